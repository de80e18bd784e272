"""What a reader of the results must know about each corpus before trusting a number."""

from collections.abc import Iterator

from legal_entropy_utils.experiments.equal_size.plan import (
    FEWEST_WORDS_TO_COMPARE,
    UNSPACED_LIMIT,
    Planner,
)
from legal_entropy_utils.sampling.prepared import Corpus
from legal_entropy_utils.text.sentences import LEGAL_LANGUAGES

# Smaller shares are quotations, or the detector's mistakes.
_NOTABLE_SHARE = 0.1


def notices(corpus: Corpus, planner: Planner) -> list[str]:
    """Sentences about this corpus's size, script, language and overlap with the others."""
    return [*_size(corpus, planner), *_language(corpus), *_overlaps(corpus, planner)]


def _size(corpus: Corpus, planner: Planner) -> Iterator[str]:
    least = planner.method.sampling.minimum_words
    if corpus.about["unspaced"] <= UNSPACED_LIMIT:
        has = f"it has {corpus.words:,} words and needs"
        if corpus.words < least:
            yield (
                f"It is too small for local entropy: {has} {least:,}, or {2 * least:,} to be "
                "compared by it. It was measured with gzip alone."
            )
        elif corpus.words < 2 * least and len(planner.corpora) > 1:
            yield f"It is too small to be compared by local entropy: {has} {2 * least:,}."
    if corpus.words < FEWEST_WORDS_TO_COMPARE and len(planner.corpora) > 1:
        yield f"A comparison at equal size needs at least {FEWEST_WORDS_TO_COMPARE:,} words."


def _language(corpus: Corpus) -> Iterator[str]:
    unspaced, shares = corpus.about["unspaced"], corpus.about["languages"]
    if unspaced >= _NOTABLE_SHARE:
        left_out = " Local entropy was left out." if unspaced > UNSPACED_LIMIT else ""
        yield (
            f"{unspaced:.0%} of its letters are in a script without spaces between words, where "
            f"a token is a whole run of letters and not a word.{left_out}"
        )
    notable = {language: share for language, share in shares.items() if share >= _NOTABLE_SHARE}
    listed = ", ".join(f"{share:.0%} {language}" for language, share in notable.items())
    if len(notable) > 1:
        yield f"It mixes languages ({listed}), which moves every measure: split it by language."
    elif notable and corpus.language not in notable:
        yield f"Its language was given as {corpus.language}, but it reads as {listed}."
    if corpus.language not in LEGAL_LANGUAGES:
        yield (
            f"Its language ({corpus.language}) got the general sentence splitter: only English "
            "and German have rules for legal abbreviations."
        )


def _overlaps(corpus: Corpus, planner: Planner) -> Iterator[str]:
    for other in planner.corpora.values():
        shared = corpus.documents["fingerprint"].isin(other.documents["fingerprint"])
        if other is not corpus and shared.any():
            examples = ", ".join(corpus.documents["id"][shared].head(3))
            yield (
                f"It shares {shared.sum():,} of its {len(shared):,} documents with {other.name} "
                f"(such as {examples}), which pulls their difference towards zero."
            )
