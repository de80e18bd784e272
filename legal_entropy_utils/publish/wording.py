"""Names and sentences that the chapters and the scorecard share."""

from collections.abc import Iterable

from legal_entropy_utils.analysis import paper
from legal_entropy_utils.study.results import Results

# The measures as a heading names them, and as a sentence does.
LOCAL_NAMES = {"entropy_paper": "Paper's formula", "entropy_exact": "Exact"}
NAMES = {**LOCAL_NAMES, "gzip_ratio": "gzip"}
PHRASES = {
    "entropy_paper": "the paper's formula",
    "entropy_exact": "the exact measure",
    "gzip_ratio": "gzip",
}


def listed(words: Iterable[str]) -> str:
    """One or more words, as in `a, b and c`."""
    *most, last = words
    return f"{', '.join(most)} and {last}" if most else last


def phrased(measures: Iterable[str]) -> str:
    """One or more measures, as in `the exact measure and gzip`."""
    return listed(PHRASES[measure] for measure in measures)


def civil_note(results: Results) -> str:
    """The sentence that goes with every result from the civil corpus."""
    share = (results.summary["sentences"] / paper.TABLE_1["sentences"])["bgh-civil"]
    warning = ", so its results are only indicative" if share < 0.25 else ""
    return f"Our BGH civil corpus has {share:.0%} as many sentences as the paper's{warning}."


def source_notes(results: Results, corpus: str) -> list[str]:
    """What the run noted about a corpus, and for the book's civil corpus how small it is."""
    ours = corpus == "bgh-civil" and "source" in results.settings["corpora"].get(corpus, {})
    return results.about(corpus)["notes"] + ([civil_note(results)] if ours else [])
