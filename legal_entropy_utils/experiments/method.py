"""The tables of a study file that say how corpora are sampled and models trained."""

import zlib
from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, PositiveInt, field_validator, model_validator

from legal_entropy_utils.catalogue import COMPARED, HEADLINE, MEASURES
from legal_entropy_utils.experiments.models import BUILT_IN, named_models
from legal_entropy_utils.measures.paper_settings import LEAST_WORDS, PAPER_SETTINGS
from legal_entropy_utils.sampling.draws import Unit
from legal_entropy_utils.sampling.folds import SIZES
from legal_entropy_utils.text.phrases import MIN_COUNT, THRESHOLDS

Words = Annotated[int, Field(ge=1_000)]
# The tables `model` and `phrases` of a study file, and its `trainer`.
Recipe = dict[str, Any]


class Options(BaseModel, frozen=True, extra="forbid"):
    """A table of a study file. A misspelt key is an error, not a silent default."""


class HeldOutSettings(Options, frozen=True):
    """How much text a model learns from, and whether results may quote the corpora."""

    largest_size: int = Field(default=1_000_000, ge=SIZES[0])
    passages: bool = False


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
    # Names of the catalogue, and a user's own models.
    measures: tuple[Any, ...] = Field(default=COMPARED, min_length=1)
    # A field of the documents: corpora are compared within each of its values.
    within: str | None = None
    held_out: HeldOutSettings = HeldOutSettings()
    model: ModelSettings = ModelSettings()
    phrases: PhraseSettings = PhraseSettings()
    sampling: SamplingSettings = SamplingSettings()

    @field_validator("measures", mode="before")
    @classmethod
    def _one_is_a_list(cls, names: object) -> object:
        return [names] if isinstance(names, str) or callable(names) else names

    @field_validator("measures")
    @classmethod
    def _known_measures(cls, measures: tuple[Any, ...]) -> tuple[Any, ...]:
        for measure in measures:
            if measure not in COMPARED and not callable(measure) and ".py:" not in str(measure):
                raise ValueError(f"{measure!r} is none of {', '.join(COMPARED)}, nor a function")
        # Every other model of folds is judged beside the one that gives the verdict.
        models = named_models(filter(_is_model, measures))
        return tuple(dict.fromkeys([HEADLINE] * bool(models) + list(measures)))

    @model_validator(mode="after")
    def _within_has_folds(self) -> Self:
        if self.within is not None and not self.models:
            raise ValueError(f"within needs the measure {HEADLINE}")
        return self

    @property
    def models(self) -> list[str | Callable[[str, str], float]]:
        """Those of its measures that are models for `cross_validate`."""
        return list(filter(_is_model, self.measures))

    @property
    def trains_word2vec(self) -> bool:
        """Whether it asks for local entropy, which needs the corpora split into sentences."""
        return any(name in MEASURES and MEASURES[name].needs == "model" for name in self.measures)

    def recipe(self, **changes: dict[str, Any]) -> Recipe:
        """Its way from sentences to word2vec, with changes to `model` or `phrases`."""
        recipe = self.model_dump(mode="json", include={"trainer", "model", "phrases"})
        return recipe | {part: recipe[part] | new for part, new in changes.items()}

    def seed_for(self, *names: object) -> int:
        """A seed that follows from the study's and from these names alone."""
        return zlib.crc32(repr((self.seed, *names)).encode())


def _is_model(measure: Any) -> bool:
    return measure in BUILT_IN or measure not in COMPARED
