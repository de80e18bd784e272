"""From the jobs' rows to the files of a results folder."""

import pandas as pd

from legal_entropy_utils.analysis.pairs import compare_pairs
from legal_entropy_utils.experiments.held_out.gap_parts import gap_words
from legal_entropy_utils.runner.jobs import Tables
from legal_entropy_utils.sampling.inputs import Inputs
from legal_entropy_utils.study.results import folder_name

_TOKEN_COLUMNS = ["token", "count", "entropy_paper", "entropy_exact", "contexts", "entropy_counted"]
_REPLICATE_COLUMNS = ["corpus", "experiment", "variant", "replicate", "unit", "words", "seed"]


def assemble(tables: Tables, inputs: Inputs, unit: str) -> Tables:
    """Every table of the folder, by its path without `.csv`."""
    tables = dict(tables)
    tokens = tables.pop("tokens", pd.DataFrame(columns=["corpus", *_TOKEN_COLUMNS]))
    documents = tables.pop("documents")
    if "document_bits" in tables:
        documents = documents.join(tables.pop("document_bits").drop(columns="corpus"))
    for name, rows in documents.round(6).groupby("corpus", sort=False):
        own, fields = folder_name(name), inputs.corpora[name].about["fields"]
        tables[f"{own}/tokens"] = tokens.loc[tokens["corpus"] == name, _TOKEN_COLUMNS]
        tables[f"{own}/documents"] = _with_fields(rows.drop(columns="corpus"), fields)
    means = tokens.groupby("corpus").agg(
        vocabulary=("token", "size"),
        mean_entropy_paper=("entropy_paper", "mean"),
        mean_entropy_exact=("entropy_exact", "mean"),
    )
    tables["summary"] = tables["summary"].join(means, on="corpus")
    replicates = tables.setdefault("replicates", pd.DataFrame(columns=_REPLICATE_COLUMNS))
    parts = tables.pop("token_parts", None)
    if len(inputs.corpora) > 1:
        folds = tables.get("held_out", pd.DataFrame())
        tables["comparisons"] = compare_pairs(replicates, folds, list(inputs.corpora), unit)
        if parts is not None:
            languages = {name: corpus.language for name, corpus in inputs.corpora.items()}
            tables["gap_words"] = gap_words(parts, tables["comparisons"], languages)
    tables["dropped"] = pd.DataFrame(inputs.dropped, columns=["corpus", "id", "reason"])
    return tables


def _with_fields(documents: pd.DataFrame, fields: dict[str, dict[str, str]]) -> pd.DataFrame:
    """The input's own fields after ours. One that has the name of ours gets `input_` before it."""
    given = pd.DataFrame([fields.get(name, {}) for name in documents["id"]], documents.index)
    for name in {*documents, "year"}.intersection(given):
        free = f"input_{name}"
        while free in given:
            free = f"input_{free}"
        given = given.rename(columns={name: free})
    return documents.join(given)
