"""The job that measures one sample of a corpus."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from legal_entropy_utils.experiments.training import Recipe, train
from legal_entropy_utils.runner.jobs import Tables
from legal_entropy_utils.sampling import draws
from legal_entropy_utils.sampling.prepared import Corpus
from legal_entropy_utils.sampling.treatments import treated_sample

_ENTROPIES = ["entropy_paper", "entropy_exact", "entropy_counted"]
_BINS_A_BIT = 10


def measure_sample(
    corpus: Corpus,
    draw: draws.Draw,
    recipe: Recipe | None,
    text_measures: dict[str, Callable[[bytes], float]],
    labels: dict[str, Any],
    lead: Corpus | None = None,
    treatment: str | None = None,
    details: bool = False,
) -> Tables:
    """One replicate: a fresh sample with its own phrases and model, if there is a recipe."""
    keys = {"corpus": corpus.name, **labels, "unit": draw.unit, "words": draw.words}
    keys["seed"] = draw.seed
    available = corpus.documents["words"].to_numpy()[draws.population(corpus, draw)].sum()
    row = {**keys, "population": available, "design_effect": draws.design_effect(corpus, draw)}
    if treatment:
        sample = treated_sample(corpus, draw, treatment)
    else:
        sentences = draws.sample_sentences(corpus, draw, lead)
        sample = corpus.sentences.take(sentences)
        text = draws.sample_text(corpus, sentences)
        row |= {name: measure(text) for name, measure in text_measures.items()}
    row["words_used"] = len(sample.ids)
    tables = {}
    if recipe:
        tokens, _ = train(sample, recipe, draw.seed, f"A sample of {corpus.name}")
        row["vocabulary"] = len(tokens)
        for measure in _ENTROPIES:
            row[measure] = tokens[measure].mean()
            row[f"{measure}_weighted"] = np.average(tokens[measure], weights=tokens["count"])
        if details:
            tables["bands"] = _bands(tokens, recipe["model"]["min_count"], keys)
            tables["histograms"] = _histograms(tokens, keys)
    return {"replicates": pd.DataFrame([row]), **tables}


def _bands(tokens: pd.DataFrame, min_count: int, keys: dict[str, Any]) -> pd.DataFrame:
    """Mean entropies within bands of count that double, each named by its lowest count."""
    band = (min_count * 2 ** np.log2(tokens["count"] / min_count).astype(int)).rename("band")
    grouped = tokens.groupby(band)
    bands = grouped[_ENTROPIES].mean().round(5).assign(tokens=grouped.size()).reset_index()
    return pd.DataFrame(keys, index=bands.index).join(bands)


def _histograms(tokens: pd.DataFrame, keys: dict[str, Any]) -> pd.DataFrame:
    """A row a measure: how many tokens fall into each tenth of a bit from 0 up, as a list."""
    measures = ["entropy_paper", "entropy_exact"]
    bins = [(tokens[measure] * _BINS_A_BIT).clip(0).astype(int) for measure in measures]
    counts = [" ".join(map(str, np.bincount(numbers))) for numbers in bins]
    return pd.DataFrame({**keys, "measure": measures, "counts": counts})
