"""The `[robustness]` table of a study file."""

from pydantic import Field, PositiveInt

from legal_entropy_utils.options import Options, Words


class RobustnessSettings(Options, frozen=True):
    """The experiments behind the part "Does it hold?"."""

    # The court that the paper finds higher, and the one that it finds lower.
    courts: tuple[str, str] = ("scotus", "bgh-criminal")
    words: Words = 1_000_000
    keyword: str = "fraud"
    # The first year of each period of the first court, and the year after the last.
    periods: tuple[int, ...] = Field(
        default=(1924, 1941, 1958, 1975, 1992, 2004, 2014), min_length=2
    )
    period_words: Words = 500_000
    compressor_bytes: tuple[PositiveInt, ...] = (2_000_000, 12_000_000)
    known_source_words: Words = 500_000
    calibration_splits: int = Field(default=40, ge=1)
    calibration_words: Words = 100_000
