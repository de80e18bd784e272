"""The job that trains word2vec on a whole corpus, and gives each token's local entropies."""

from itertools import compress

import numpy as np
import pandas as pd

from legal_entropy_utils.encoded import Encoded
from legal_entropy_utils.experiments.training import Recipe, train
from legal_entropy_utils.runner.jobs import Tables
from legal_entropy_utils.sampling.prepared import Corpus
from legal_entropy_utils.sampling.shared_tokens import used_by_several_cases
from legal_entropy_utils.text.phrases import join_phrases


def measure_vocabulary(
    corpus: Corpus, recipe: Recipe, seed: int, cases: list[int] | None = None
) -> Tables:
    """Given each document's case, it lists only the tokens that several cases use.

    The size of the vocabulary and its mean entropies are always those of all its tokens.
    """
    use_gensim = recipe["trainer"] == "gensim"
    joined = join_phrases(corpus.sentences, **recipe["phrases"], use_gensim=use_gensim)
    tokens = train(joined, {**recipe, "phrases": {"thresholds": ()}}, seed, corpus.name)[0].round(4)
    means = tokens[["entropy_paper", "entropy_exact"]].mean().add_prefix("mean_")
    whole = pd.DataFrame([{"corpus": corpus.name, "vocabulary": len(tokens), **means}])
    if cases is not None:
        documents = Encoded(joined.ids, joined.bounds[corpus.document_bounds], joined.types)
        is_shown = used_by_several_cases(documents, np.array(cases), corpus.documents["date"])
        shown = set(compress(joined.types, is_shown))
        tokens = tokens[tokens.index.isin(shown)]
        contexts = [" ".join(filter(shown.__contains__, c.split())) for c in tokens["contexts"]]
        tokens = tokens.assign(contexts=contexts)
    return {"tokens": tokens.reset_index().assign(corpus=corpus.name), "vocabularies": whole}
