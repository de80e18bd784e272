"""Why two corpora differ in held-out bits: repeated passages, and single words."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from legal_entropy_utils.analysis.comparisons import Rate, select, training_overlap
from legal_entropy_utils.analysis.pairs import PAIR, Parliaments, fold_gaps
from legal_entropy_utils.analysis.tables import Measured
from legal_entropy_utils.catalogue import HEADLINE
from legal_entropy_utils.experiments.held_out.scoring import Scored
from legal_entropy_utils.runner.jobs import Tables
from legal_entropy_utils.sampling.folds import FEWEST_FOLDS
from legal_entropy_utils.sampling.held_out_corpus import HeldOutCorpus

_PAIRS, _WORDS = 100, 20
_COLUMNS = [*PAIR, "words", "token", "count_a", "count_b", "bits", "noise"]


def gaps_without_repeats(results: Measured) -> pd.DataFrame:
    """For each pair: the gap in all text, and the `fresh` one outside repeated passages.

    `repeated_a` and `repeated_b` are the shares of words in a passage that the training text has.
    """
    pairs = select(results.table("comparisons"), measure=HEADLINE)
    folds = results.table("stratum_folds" if results.has("stratum_folds") else "held_out")
    # Results of format 2 were not adjusted for language.
    parliaments = Parliaments.of(results, adjusting="adjusted" in pairs)
    gaps = fold_gaps(folds, parliaments, Rate("fresh_bits", "fresh_characters"))
    sums = folds.groupby(["corpus", "words"])[["fresh_words", "test_words"]].sum()
    shares = 1 - sums["fresh_words"] / sums["test_words"]
    found = [
        (gap.a, gap.b, *gap.total.estimate(), shares[gap.a, gap.words], shares[gap.b, gap.words])
        for gap in gaps
    ]
    columns = [*PAIR, "fresh", "fresh_low", "fresh_high", "repeated_a", "repeated_b"]
    return pairs.join(pd.DataFrame(found, columns=columns).set_index(PAIR), on=PAIR)


class TokenParts:
    """The uses, bits and characters in a fold of each token that may be `shown`."""

    # A token is listed for a pair that uses it this often, as a word2vec model needs too.
    FEWEST_USES = 20

    def __init__(self, corpus: HeldOutCorpus, shown: list[str]) -> None:
        self.tokens = pd.Index(shown)
        self.types = pd.Index(corpus.text.types).get_indexer(self.tokens)
        self.characters = corpus.text.characters

    def __call__(self, scored: Scored) -> Tables:
        ids, size = scored.split.test.ids, len(self.characters)
        uses = np.bincount(ids, minlength=size)
        sums = {"count": uses, "bits": np.bincount(ids, scored.bits[HEADLINE], size)}
        parts = pd.DataFrame(sums).assign(characters=uses * self.characters).iloc[self.types]
        is_used = (self.types >= 0) & (parts["count"] > 0)
        return {"token_parts": parts.assign(token=self.tokens)[is_used].reset_index(drop=True)}


def gap_words(
    parts: pd.DataFrame, folds: pd.DataFrame, pairs: pd.DataFrame, languages: Mapping[str, str]
) -> pd.DataFrame:
    """`gap_words.csv`: for the clearest pairs in one language, the tokens that move the gap most.

    A token's `bits` are what it costs above the pair's mean rate, per character of `a`, less the
    same in `b`. Over all tokens they sum to the gap. Two samples of one corpus would give values
    within `noise` of zero for all the listed tokens, 19 times in 20.
    """
    pairs = select(pairs, measure=HEADLINE).sort_values("p_adjusted", kind="stable")
    pairs = pairs[pairs["corpus_a"].map(languages) == pairs["corpus_b"].map(languages)].head(_PAIRS)
    by_side, rates, sides = parts.groupby(["corpus", "words"]), {}, {}
    for key in {(name, pair.words) for pair in pairs.itertuples() for name in pair[1:3]}:
        own = select(folds, corpus=key[0], words=key[1])
        rates[key] = own["bits"].sum() / own["characters"].sum()
        tokens = by_side.get_group(key) if key in by_side.groups else parts.iloc[:0]
        sides[key] = _token_rates(tokens, own, rates[key])
    reach, found = stdtrit(2 * (FEWEST_FOLDS - 1), 1 - 0.025 / _WORDS), []
    for pair in pairs.itertuples():
        first, second = (pair.corpus_a, pair.words), (pair.corpus_b, pair.words)
        a, b = sides[first].align(sides[second], fill_value=0)
        rate = (rates[first] + rates[second]) / 2
        words = {
            "count_a": a["count"],
            "count_b": b["count"],
            "bits": a["bits"] - b["bits"] - rate * (a["characters"] - b["characters"]),
            "noise": reach * np.sqrt(a["variance"] + b["variance"]),
        }
        common = pd.DataFrame(words)[a["count"] + b["count"] >= TokenParts.FEWEST_USES]
        largest = common.loc[common["bits"].abs().nlargest(_WORDS).index].reset_index()
        found.append(largest.assign(**{name: getattr(pair, name) for name in _COLUMNS[:3]}))
    return pd.concat(found)[_COLUMNS] if found else pd.DataFrame(columns=_COLUMNS)


def _token_rates(tokens: pd.DataFrame, folds: pd.DataFrame, rate: float) -> pd.DataFrame:
    """Each token's bits and characters per character of the corpus, and its excess's variance."""
    count, size = len(folds), folds["characters"].sum()
    excess = (tokens["bits"] - rate * tokens["characters"]) * count / size
    columns = tokens[["count", "bits", "characters"]].assign(excess=excess, square=excess**2)
    sums = columns.groupby(tokens["token"]).sum()
    # A fold without the token has no row, and an excess of zero.
    variance = (sums.pop("square") - sums.pop("excess") ** 2 / count).clip(lower=0) / (count - 1)
    sums[["bits", "characters"]] /= size
    return sums.assign(variance=variance * (1 / count + training_overlap(folds)))
