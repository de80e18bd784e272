"""Fit the adaptive model's prior weights, on text that none of the book's results uses.

    uv run python benchmarks/cache_weights.py CORPUS...

Each CORPUS is anything that `legal-entropy measure` can read. The weights minimise the mean of
the corpora's bits per character, under static models of each size. docs/method.md names the text.
"""

import sys

import numpy as np
from scipy.optimize import minimize

from legal_entropy_utils import read_documents
from legal_entropy_utils.experiments import score_folds
from legal_entropy_utils.measures.adaptive import bits_with_cache
from legal_entropy_utils.sampling.held_out_corpus import HeldOutCorpus
from legal_entropy_utils.text.tokenised import TokenisedText

SIZES = (10_000, 100_000)


def main() -> None:
    settings = []
    for path in sys.argv[1:]:
        text = TokenisedText.of_texts(document.text for document in read_documents(path))
        corpus = HeldOutCorpus.of_text(text, np.arange(len(text)))
        for words in SIZES:
            splits = [scored.split for scored in score_folds(corpus, [], words, seed=0)]
            settings.append((splits, text.characters[text.ids].sum()))

    def cost(logarithms: np.ndarray) -> float:
        weights = np.exp(logarithms)
        rates = [
            sum(bits_with_cache(s.test, s.static_bits, prior_weights=weights).sum() for s in splits)
            / characters
            for splits, characters in settings
        ]
        return float(np.mean(rates))

    fit = minimize(cost, np.log([2_000, 10, 10]), method="L-BFGS-B", options={"ftol": 1e-6})
    print(f"Prior weights {np.exp(fit.x).round(1)} give {fit.fun:.4f} bits per character.")


if __name__ == "__main__":
    main()
