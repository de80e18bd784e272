"""From the jobs' rows to the files of a results folder."""

import pandas as pd

from legal_entropy_utils.analysis.pairs import Parliaments, compare_pairs
from legal_entropy_utils.experiments.equal_size.plan import Planner
from legal_entropy_utils.experiments.held_out.gap_parts import gap_words
from legal_entropy_utils.experiments.held_out.periods import trends
from legal_entropy_utils.runner.jobs import Tables
from legal_entropy_utils.sampling.inputs import Inputs
from legal_entropy_utils.study.results import DOCUMENT_MEASURES, folder_name

_TOKEN_COLUMNS = ["token", "count", "entropy_paper", "entropy_exact", "contexts", "entropy_counted"]
_VOCABULARY_COLUMNS = ["corpus", "vocabulary", "mean_entropy_paper", "mean_entropy_exact"]
_REPLICATE_COLUMNS = ["corpus", "experiment", "variant", "replicate", "unit", "words", "seed"]


def assemble(tables: Tables, inputs: Inputs, planner: Planner) -> Tables:
    """Every table of the folder, by its path without `.csv`."""
    tables = dict(tables)
    tokens = tables.pop("tokens", pd.DataFrame(columns=["corpus", *_TOKEN_COLUMNS]))
    documents = tables.pop("documents")
    if "document_bits" in tables:
        documents = documents.merge(tables.pop("document_bits"), "left", on=["corpus", "number"])
    documents["text_language"] = documents.pop("text_language")
    for name, rows in documents.round(6).groupby("corpus", sort=False):
        own, fields = folder_name(name), inputs.corpora[name].about["fields"]
        rows = rows.sort_values("date", key=lambda dates: dates.mask(dates == ""), kind="stable")
        tables[f"{own}/tokens"] = tokens.loc[tokens["corpus"] == name, _TOKEN_COLUMNS]
        tables[f"{own}/documents"] = _with_fields(rows.drop(columns=["corpus", "number"]), fields)
    vocabularies = tables.pop("vocabularies", pd.DataFrame(columns=_VOCABULARY_COLUMNS))
    tables["summary"] = tables["summary"].join(vocabularies.set_index("corpus"), on="corpus")
    tables.setdefault("replicates", pd.DataFrame(columns=_REPLICATE_COLUMNS))
    if "periods" in tables:
        tables["trends"] = trends(tables["periods"])
    token_parts = tables.pop("token_parts", None)
    if len(inputs.corpora) > 1:
        tables |= _pairs(tables, token_parts, planner)
    tables["dropped"] = pd.DataFrame(inputs.dropped, columns=["corpus", "id", "reason"])
    return tables


def _pairs(tables: Tables, token_parts: pd.DataFrame | None, planner: Planner) -> Tables:
    """The comparisons, of whole corpora or else within strata, and the words behind them."""
    languages = {name: corpus.language for name, corpus in planner.corpora.items()}
    unit, replicates = planner.method.sampling.units[0], tables["replicates"]
    models = list(planner.method.functions("folds"))
    if planner.method.within is not None:
        folds = tables.get("stratum_folds", pd.DataFrame(columns=["stratum"]))
        pairs = compare_pairs(replicates, folds, Parliaments(languages, {}), unit, models)
        return pairs | {"strata": planner.held_out.strata_sizes()}
    folds = tables.get("held_out", pd.DataFrame())
    pairs = compare_pairs(replicates, folds, Parliaments(languages, planner.leads), unit, models)
    if token_parts is not None:
        pairs["gap_words"] = gap_words(token_parts, folds, pairs["comparisons"], languages)
    return pairs


def _with_fields(documents: pd.DataFrame, fields: dict[str, dict[str, str]]) -> pd.DataFrame:
    """The input's own fields after ours. One that has the name of ours gets `input_` before it."""
    given = pd.DataFrame([fields.get(name, {}) for name in documents["id"]], documents.index)
    for name in {*documents, *DOCUMENT_MEASURES, "year"}.intersection(given):
        free = f"input_{name}"
        while free in given:
            free = f"input_{free}"
        given = given.rename(columns={name: free})
    return documents.join(given)
