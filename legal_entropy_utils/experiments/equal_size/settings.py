"""The tables of a study file that say how corpora are sampled and models trained."""

from typing import Annotated, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from legal_entropy_utils.measures.paper_settings import LEAST_WORDS, PAPER_SETTINGS
from legal_entropy_utils.options import Options, Words
from legal_entropy_utils.sampling.draws import Unit
from legal_entropy_utils.text.phrases import MIN_COUNT, THRESHOLDS


class ModelSettings(Options, frozen=True):
    """gensim's `Word2Vec` keywords."""

    vector_size: PositiveInt = PAPER_SETTINGS["vector_size"]
    window: PositiveInt = PAPER_SETTINGS["window"]
    epochs: PositiveInt = PAPER_SETTINGS["epochs"]
    min_count: PositiveInt = PAPER_SETTINGS["min_count"]
    sample: float = Field(default=PAPER_SETTINGS["sample"], ge=0, lt=1)
    alpha: float = Field(default=PAPER_SETTINGS["alpha"], gt=0, lt=1)
    min_alpha: float = Field(default=PAPER_SETTINGS["min_alpha"], ge=0, lt=1)


class PhraseSettings(Options, frozen=True):
    """gensim's `Phrases` keywords, with a pass for each threshold."""

    min_count: PositiveInt = MIN_COUNT
    thresholds: tuple[Annotated[float, Field(gt=0)], ...] = Field(default=THRESHOLDS, max_length=2)


class SamplingSettings(Options, frozen=True):
    """How corpora are compared at equal size."""

    replicates: int = Field(default=5, ge=3)
    # Without sizes: half the smallest corpus, up to `largest_size`.
    sizes: tuple[Words, ...] = ()
    largest_size: Words = 1_000_000
    # The first unit is the one that `comparisons.csv` reports.
    units: tuple[Unit, ...] = Field(default=("pooled",), min_length=1)
    block_words: int = Field(default=1_000, ge=10)
    # The least text that a word2vec model is trained on.
    minimum_words: Words = LEAST_WORDS

    @model_validator(mode="after")
    def _sizes_are_trainable(self) -> Self:
        if min([*self.sizes, self.largest_size]) < self.minimum_words:
            raise ValueError(f"a size is under minimum_words, {self.minimum_words:,}")
        return self


class Method(Options, frozen=True):
    """The part of a study that every experiment follows."""

    seed: int = Field(default=2020, ge=0)
    trainer: Literal["kernel", "gensim"] = "kernel"
    model: ModelSettings = ModelSettings()
    phrases: PhraseSettings = PhraseSettings()
    sampling: SamplingSettings = SamplingSettings()
