"""The `[course]` table of a study file."""

from pydantic import Field

from legal_entropy_utils.options import Options

# The sittings that NLTK's EuroParl sample has in full in every language.
_DAYS = ("01-17", "01-18", "02-02", "02-03", "02-14", "02-15", "02-16")


class CourseSettings(Options, frozen=True):
    """The sources and sizes of the course's measurements."""

    # The names of three sources.
    books: str = "gutenberg"
    translations: str = "europarl-languages"
    speech: str = "speech"
    # English: n-grams up to this length, held-out blocks, and the blocks that compressors read.
    # Longer n-grams of 27 symbols do not fit in 64 bits.
    highest_order: int = Field(10, ge=3, le=13)
    block_characters: int = Field(1_000, ge=10)
    held_out_blocks: int = Field(200, ge=2)
    compression_block_characters: int = Field(10_000, ge=10)
    # Languages: the files to compare, without their endings, and the character model's order.
    days: tuple[str, ...] = Field(tuple(f"ep-00-{day}" for day in _DAYS), min_length=2)
    language_order: int = Field(6, ge=1, le=8)
    # Corpora: disjoint samples of each, of this many words or as many as the smallest allows.
    samples: int = Field(6, ge=2)
    sample_words: int = Field(100_000, ge=2)
    # Decades: the corpus, the most words in a sample, and how often its documents are halved.
    dated_corpus: str = "scotus"
    decade_words: int = Field(200_000, ge=2)
    decade_splits: int = Field(5, ge=2)
    smoothing: float = Field(0.05, gt=0, lt=1)

    def source_names(self) -> list[str]:
        """The sources that the jobs read."""
        return [self.books, self.translations, self.speech]
