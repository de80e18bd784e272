"""The tables of a study file that say how corpora are sampled and models trained."""

from collections.abc import Callable, Sequence
from pkgutil import resolve_name
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveInt, field_validator, model_validator

from legal_entropy_utils.catalogue import COMPARED, HEADLINE, MEASURES
from legal_entropy_utils.experiments.held_out.settings import HeldOutSettings
from legal_entropy_utils.measures.paper_settings import LEAST_WORDS, PAPER_SETTINGS
from legal_entropy_utils.options import Options, Words
from legal_entropy_utils.sampling.draws import Unit
from legal_entropy_utils.text.phrases import MIN_COUNT, THRESHOLDS

_FUNCTIONS = {
    HEADLINE: "held_out:static_bits",
    "adaptive_bits": "adaptive:adaptive_bits",
    "gzip_ratio": "compression:inverse_compression_ratio",
}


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
    measures: tuple[str, ...] = Field(default=COMPARED, min_length=1)
    # A field of the documents: corpora are compared within each of its values.
    within: str | None = None
    held_out: HeldOutSettings = HeldOutSettings()
    model: ModelSettings = ModelSettings()
    phrases: PhraseSettings = PhraseSettings()
    sampling: SamplingSettings = SamplingSettings()

    @field_validator("measures", mode="before")
    @classmethod
    def _one_is_a_list(cls, names: object) -> object:
        return [names] if isinstance(names, str) else names

    @field_validator("measures")
    @classmethod
    def _known_measures(cls, names: tuple[str, ...]) -> tuple[str, ...]:
        if unknown := set(names) - set(COMPARED):
            raise ValueError(f"{min(unknown)!r} is none of {', '.join(COMPARED)}")
        # Every other model of folds is judged beside the one that gives the verdict.
        needs_headline = any(MEASURES[name].needs == "folds" for name in names)
        return tuple(dict.fromkeys([HEADLINE] * needs_headline + list(names)))

    @model_validator(mode="after")
    def _within_has_folds(self) -> Self:
        if self.within is not None and not self.asks_for("folds"):
            raise ValueError(f"within needs the measure {HEADLINE}")
        return self

    def functions(self, need: str) -> dict[str, Callable[..., Any]]:
        """The function of each of its measures that is computed from this."""
        return {
            name: resolve_name(f"legal_entropy_utils.measures.{_FUNCTIONS[name]}")
            for name in self.measures
            if MEASURES[name].needs == need
        }

    def periods_of(self, corpus: str) -> tuple[Sequence[int], int] | None:
        """The years at which a corpus's periods start and the training size, if they are set."""
        return None

    def needs_sentences(self) -> bool:
        """Whether its corpora must be split into sentences."""
        return self.asks_for("model")

    def asks_for(self, need: str) -> bool:
        """Whether one of its measures is computed from this."""
        return any(MEASURES[name].needs == need for name in self.measures)
