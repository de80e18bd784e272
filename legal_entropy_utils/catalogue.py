"""Every measure and every variant of the method, named once. An unknown name is an error."""

from dataclasses import dataclass
from typing import Literal, TypeVar

from legal_entropy_utils.errors import InputError

Entry = TypeVar("Entry")


class Catalogue(dict[str, Entry]):
    """Entries by name."""

    def __missing__(self, name: str) -> Entry:
        raise InputError(f"Unknown name {name!r}. The known ones are: {', '.join(self)}.")


@dataclass(frozen=True)
class Measure:
    """A column of the results. Lower always means more predictable."""

    # As a heading or an axis names it, and as a sentence does.
    label: str
    phrase: str
    unit: str
    format: str
    # What it is computed from: folds, a word2vec model, or a sample's text.
    needs: Literal["folds", "model", "text"]
    # Whether `comparisons.csv` and the report have it.
    compared: bool = True

    @property
    def axis(self) -> str:
        """The label with its unit."""
        return f"{self.label} ({self.unit})" if self.unit else self.label


MEASURES = Catalogue(
    held_out_bits=Measure("Held-out bits", "held-out bits", "bits per character", ".2f", "folds"),
    adaptive_bits=Measure(
        "Adaptive bits", "the adaptive model", "bits per character", ".2f", "folds"
    ),
    entropy_exact=Measure("Local entropy, exact", "the exact measure", "bits", ".2f", "model"),
    entropy_paper=Measure(
        "Local entropy, paper's formula", "the paper's formula", "bits", ".2f", "model"
    ),
    entropy_counted=Measure(
        "Counted context entropy", "counted entropy", "bits", ".2f", "model", compared=False
    ),
    gzip_ratio=Measure("Inverse gzip ratio", "gzip", "", ".3f", "text"),
)
COMPARED = tuple(name for name, measure in MEASURES.items() if measure.compared)
# The one measure that gets a verdict, and the two forms of the paper's local entropy.
HEADLINE = "held_out_bits"
LOCAL = ("entropy_paper", "entropy_exact")


def measure_named(name: str) -> Measure:
    """The catalogue's entry, or else one for a user's own model, which is a measure of folds."""
    return MEASURES.get(name) or Measure(name, name, "bits per character", ".2f", "folds")


def bits_column(measure: str) -> str:
    """The column of a table of folds that holds a measure's sum of bits."""
    return "bits" if measure == HEADLINE else measure


# The ways in which the notebook `robustness` measures the two courts, and their labels.
VARIANTS = Catalogue(
    {
        "baseline": "As in the paper",
        "deduplicated": "Repeats dropped",
        "masked": "Citations masked",
        "shuffled": "Words shuffled",
        "keyword": "One topic",
        "window 5": "Window of 5",
        "no stop words": "No stop words",
        "no phrases": "No phrases",
        "no subsampling": "No subsampling",
    }
)
