"""How often the verdict tells a court from itself, and how often from another court.

    uv run python benchmarks/calibration.py [--mirror DIR] [--trials 200] [--seed N]

Each trial deals random decisions of the published study's courts into two corpora, files them
as the scenario says, and asks for the verdict. Every other trial has no dates.
"""

import argparse
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from legal_entropy_utils import Document, load_study
from legal_entropy_utils.analysis.pairs import compare_pairs
from legal_entropy_utils.corpora.document import Ledger
from legal_entropy_utils.corpora.duplicates import without_duplicates
from legal_entropy_utils.experiments.held_out.plan import largest_size
from legal_entropy_utils.experiments.held_out.scoring import Scorer
from legal_entropy_utils.experiments.held_out.settings import FEWEST_WORDS
from legal_entropy_utils.locations import cache_folder
from legal_entropy_utils.runner.workers import Workers
from legal_entropy_utils.sampling.folds import stretch_folds
from legal_entropy_utils.sampling.inputs import Gatherer
from legal_entropy_utils.text.pieces import Pieces


class Side(NamedTuple):
    words: int
    filed: Callable[[list[str]], list[str]] = list
    # Only from the court's longest decisions, which hold this share of its words.
    longest: float = 1


class Court(NamedTuple):
    texts: list[str]
    words: np.ndarray


def one_file(texts: list[str]) -> list[str]:
    return ["\n".join(texts)]


def paragraphs(texts: list[str]) -> list[str]:
    rows = [Document("", None, line) for text in texts for line in text.splitlines()]
    return [row.text for row in without_duplicates(rows, Ledger())]


LEAST = FEWEST_WORDS
SCENARIOS = {
    "Equal, the smallest accepted": (Side(LEAST), Side(LEAST)),
    "Equal, 80,000 words": (Side(80_000), Side(80_000)),
    "Unequal, the smallest against 150,000": (Side(LEAST), Side(150_000)),
    "A few long documents, 60,000 words": (Side(60_000, longest=0.15),) * 2,
    "One file of 120,000 words against 40,000": (Side(120_000, one_file), Side(40_000)),
    "A paragraph a row against documents, 40,000": (Side(40_000, paragraphs), Side(40_000)),
}


def dealt(court: Court, random: np.random.Generator, longest: float) -> Iterator[int]:
    """The numbers of the court's decisions in random order."""
    by_length = np.argsort(-court.words)
    enough = np.searchsorted(np.cumsum(court.words[by_length]), longest * court.words.sum()) + 1
    return iter(random.permutation(by_length[:enough]))


def corpus(court: Court, numbers: Iterator[int], side: Side, dated: bool) -> Scorer:
    chosen = [next(numbers)]
    while court.words[chosen].sum() < side.words:
        chosen.append(next(numbers))
    texts = [court.texts[number] for number in (sorted(chosen) if dated else chosen)]
    return Scorer(Pieces.of(side.filed(texts)))


def verdict(a: Scorer, b: Scorer, seed: int) -> pd.DataFrame:
    """The pair's row of `comparisons.csv`, or none where the verdict is declined."""
    words = min(largest_size(side.pieces.word_bounds) for side in (a, b))
    folds = [
        {"corpus": name, **scored.row}
        for name, side in ({"a": a, "b": b} if words else {}).items()
        for scored in side.score(stretch_folds(side.pieces.word_bounds), words, seed)
    ]
    return compare_pairs(pd.DataFrame(), pd.DataFrame(folds), "ab", "pooled")


def trials(courts: tuple[Court, Court], sides: tuple[Side, Side], count: int, seed: int) -> str:
    """A table row's cells: verdicts given, those that tell the two apart, and the mean gap."""
    rows = []
    for trial in range(count):
        random = np.random.default_rng([seed, trial])
        first = dealt(courts[0], random, sides[0].longest)
        second = first if courts[1] is courts[0] else dealt(courts[1], random, sides[1].longest)
        pair = map(corpus, courts, (first, second), sides, [trial % 2 == 0] * 2)
        rows.append(verdict(*pair, seed=2020))
    found = pd.concat(rows)
    apart = found["distinguishable"].sum()
    return f"{len(found)} | {apart} | {found['difference'].mean():+.3f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mirror", type=Path)
    parser.add_argument("--trials", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options, study, cache = parser.parse_args(), load_study("published"), cache_folder()
    gather = Gatherer(
        study.sources, options.mirror, cache / "downloads", cache / "inputs", Workers()
    )
    names = ["scotus", "bgh-criminal"]
    courts = {}
    for name, read in gather.corpora({name: study.corpora[name] for name in names}).corpora.items():
        texts = [text.decode() for text in read.document_bytes()]
        courts[name] = Court(texts, np.diff(Scorer.of(read).pieces.word_bounds))
    print("| Court | Scenario | Verdicts | Told apart | Mean gap |\n|---|---|--:|--:|--:|")
    for name, court in courts.items():
        for scenario, sides in SCENARIOS.items():
            found = trials((court, court), sides, options.trials, options.seed)
            print(f"| {name} | {scenario} | {found} |", flush=True)
    sides = (Side(200_000), Side(200_000))
    found = trials((courts[names[0]], courts[names[1]]), sides, options.trials // 5, options.seed)
    print(f"| both | Two courts, 200,000 words | {found} |")


if __name__ == "__main__":
    main()
