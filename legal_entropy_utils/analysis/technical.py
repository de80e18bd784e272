"""What is left of a gap in held-out bits without some kinds of token."""

from collections.abc import Sequence
from itertools import product

import pandas as pd

from legal_entropy_utils.analysis.comparisons import Estimate, select
from legal_entropy_utils.analysis.pairs import corpus_gap
from legal_entropy_utils.analysis.tables import Measured, learning_curves
from legal_entropy_utils.catalogue import HEADLINE, bits_column
from legal_entropy_utils.measures.repeats import RUN_WORDS

RUN_LENGTHS = (8, 7, 6, 5, 4, 3)


def folds_without(
    results: Measured, kinds: Sequence[str] = (), run_words: int = RUN_WORDS
) -> pd.DataFrame:
    """The largest models' folds, as if all their characters cost what the other tokens' do.

    A token counts as repeated if it is in a run of `run_words` words that the model has read.
    """
    tokens, curves = results.table("token_kinds"), learning_curves(results)
    tokens["repeated"] = tokens["longest_repeat"] >= run_words
    folds = select(curves, unit="stretch", words=curves["words"].max()).set_index(
        ["corpus", "fold"]
    )
    rest = tokens[~tokens[list(kinds)].any(axis=1)].groupby(["corpus", "fold"])
    for column in ("bits", "adaptive_bits"):
        folds[column] = rest[column].sum() / rest["characters"].sum() * folds["characters"]
    return folds.reset_index()


def technical_shares(results: Measured, a: str = "scotus", b: str = "bgh-criminal") -> pd.DataFrame:
    """The `share` of the gap that lies in repeated passages and citations, from `low` to `high`.

    There is a row for each `measure` and length of run, as measured and `adjusted` for language.
    """
    whole, rows = folds_without(results), []
    for run_words in RUN_LENGTHS:
        rest = folds_without(results, ["repeated", "citation"], run_words)
        for measure, adjusted in product((HEADLINE, "adaptive_bits"), (False, True)):
            column = bits_column(measure)

            def gap(bits: pd.Series, adjusted: bool = adjusted) -> Estimate:
                return corpus_gap(results, whole.assign(bits=bits), a, b, adjusted=adjusted)

            total, part = gap(whole[column]).difference, whole[column] - rest[column]
            share = gap(part).difference / total
            # The delta method: a ratio errs as the part does, less that share of the whole.
            margin = gap(part - share * whole[column]).high / abs(total)
            rows.append((measure, adjusted, run_words, share, share - margin, share + margin))
    return pd.DataFrame(rows, columns=["measure", "adjusted", "run_words", "share", "low", "high"])
