"""The table `[traditions]` of a study file."""

import re
from typing import Literal, Self

from pydantic import model_validator

from legal_entropy_utils.options import Options, Words
from legal_entropy_utils.sampling.origins import CorpusSettings


class Court(Options, frozen=True):
    """A court or parliament. Without a tradition, it is a sample that tests a rival explanation."""

    label: str
    tradition: Literal["common law", "civil law", "European", "parliament"] | None = None
    # Courts of one country are not independent evidence on a tradition.
    country: str | None = None
    # Its text is that of a corpus of the study or of another entry, or else comes from a source.
    corpus: str | None = None
    language: str | None = None
    source: str | None = None
    reader: str | None = None
    # Patterns that a document's id and text must have, and its first and last year.
    ids: re.Pattern[str] | None = None
    mentions: re.Pattern[str] | None = None
    years: tuple[int, int] | None = None

    def origin(self) -> CorpusSettings:
        """How its source is read."""
        return CorpusSettings(language=self.language, source=self.source, reader=self.reader)

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if bool(self.corpus) == bool(self.source and self.origin()):
            raise ValueError("give either a corpus or a source")
        return self


class TraditionSettings(Options, frozen=True):
    """The courts, and how many words each one's model learns from."""

    words: Words = 100_000
    courts: dict[str, Court]
