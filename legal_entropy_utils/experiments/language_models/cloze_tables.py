"""The corpora as a masked language model finds them, with intervals over documents."""

from functools import partial
from itertools import product

import pandas as pd

from legal_entropy_utils.analysis.comparisons import Measurement
from legal_entropy_utils.analysis.leave_one_out import jackknife
from legal_entropy_utils.analysis.measured import Measured
from legal_entropy_utils.experiments.language_models.cloze_jobs import KINDS

# Each measure's columns in the stored table.
MEASURES = {"surprisal": "bits", "entropy": "entropy"}
UNITS = ["subword", "word", "character"]
GERMAN_COURTS = ["bgh-criminal", "bgh-civil"]


def masked_documents(results: Measured) -> dict[str, pd.DataFrame]:
    """Each corpus's sums, indexed by document."""
    stored = results.table("masked_documents").set_index("id")
    return {
        name: rows.drop(columns="corpus") for name, rows in stored.groupby("corpus", sort=False)
    }


def rate(sums: pd.DataFrame, measure: str, per: str, kinds: list[str] = KINDS) -> pd.Series:
    """Bits per subword, word or character in each row of sums, from subwords of these kinds.

    Only some subwords were scored. Their mean stands for all, which were counted.
    """

    def total(name: str) -> pd.Series:
        return sums[[f"{name}_{kind}" for kind in kinds]].sum(axis=1)

    per_subword = total(MEASURES[measure]) / total("scored")
    return per_subword if per == "subword" else per_subword * total("subwords") / sums[f"{per}s"]


def language_gap(
    documents: dict[str, pd.DataFrame], measure: str, per: str, kinds: list[str] = KINDS
) -> Measurement:
    """EuroParl English less EuroParl German. A sitting is left out of both sides at once."""
    sides = pd.concat({side: documents[f"europarl-{side}"] for side in ["en", "de"]}, axis=1)
    return jackknife(
        sides.dropna(),
        lambda sums: rate(sums["en"], measure, per, kinds) - rate(sums["de"], measure, per, kinds),
    )


def masked_gaps(results: Measured, kinds: list[str] = KINDS) -> pd.DataFrame:
    """The Supreme Court less each BGH corpus, in bits: above zero is the paper's direction.

    The columns are `measure`, `per`, `corpus_b`, `adjusted`, `difference`, `low` and `high`.
    An adjusted gap is (Supreme Court - EuroParl English) - (BGH - EuroParl German).
    """
    documents = masked_documents(results)
    rows = []
    for measure, per in product(MEASURES, UNITS):
        statistic = partial(rate, measure=measure, per=per, kinds=kinds)
        supreme = jackknife(documents["scotus"], statistic)
        language = language_gap(documents, measure, per, kinds)
        for court in GERMAN_COURTS:
            raw = supreme - jackknife(documents[court], statistic)
            for adjusted, gap in [(False, raw), (True, raw - language)]:
                labels = {"measure": measure, "per": per, "corpus_b": court, "adjusted": adjusted}
                rows.append(labels | gap.row("difference"))
    return pd.DataFrame(rows)
