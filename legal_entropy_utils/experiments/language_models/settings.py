"""The `[language_models]` table of a study file."""

from typing import Annotated, Self

from pydantic import Field, PositiveInt, model_validator

from legal_entropy_utils.measures.pretrained import Precision
from legal_entropy_utils.options import Options


class LanguageModelSettings(Options, frozen=True):
    """The models, and how much text they read."""

    source: str = "gutenberg"
    # Hugging Face names, or folders.
    causal_models: tuple[str, ...] = ("distilbert/distilgpt2", "HuggingFaceTB/SmolLM2-135M")
    masked_model: str = "FacebookAI/xlm-roberta-base"
    # "auto" is bfloat16 on a processor that has instructions for it, and else float32.
    precision: Precision = "auto"
    ngram_orders: tuple[Annotated[int, Field(ge=1, le=13)], ...] = Field((3, 5, 10), min_length=1)

    # Each passage gives one position at each of these context lengths.
    contexts: tuple[PositiveInt, ...] = Field((1, 2, 3, 4, 5, 7, 10, 15, 25, 50, 100), min_length=1)
    passages: PositiveInt = 5_000
    # A long context is dear, so each long passage gives its last `long_positions` positions.
    long_context: PositiveInt = 500
    long_passages: PositiveInt = 500
    long_positions: PositiveInt = 20
    batches: int = Field(50, ge=2)

    # The masked model reads this many excerpts of each corpus, and scores one subword in `stride`.
    excerpts: int = Field(800, ge=2)
    excerpt_words: PositiveInt = 60
    stride: PositiveInt = 8
    # Translations of each other, which are read at the same places of the same documents.
    parallel: tuple[str, ...] = ("europarl-en", "europarl-de")

    @model_validator(mode="after")
    def _check_design(self) -> Self:
        if self.long_context - self.long_positions < max(self.contexts):
            raise ValueError(
                "long_context less long_positions must be at least the longest context"
            )
        if min(self.passages, self.long_passages) < self.batches:
            raise ValueError("passages and long_passages must be at least batches")
        return self

    def source_names(self) -> list[str]:
        """The sources that these jobs read, beside the corpora."""
        return [self.source]
