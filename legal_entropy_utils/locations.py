"""Where the book, the studies and the cache are, in a checkout and in an installed wheel."""

import os
from pathlib import Path

from platformdirs import user_cache_path

PACKAGE = Path(__file__).resolve().parent
# The wheel carries the checkout's book, notebooks and data under `bundled`.
ROOT = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parent
STUDIES = ROOT / "data" / "studies"
PUBLISHED_RESULTS = ROOT / "data" / "results"
EXPERIMENT_NOTEBOOKS = ROOT / "notebooks" / "experiments"

RESULTS_VARIABLE = "LEGAL_ENTROPY_RESULTS"
CACHE_VARIABLE = "LEGAL_ENTROPY_CACHE"
MIRROR_VARIABLE = "LEGAL_ENTROPY_MIRROR"
STUDY_VARIABLE = "LEGAL_ENTROPY_STUDY"


def cache_folder() -> Path:
    """The folder for downloads, cleaned corpora and measurements. It is safe to delete."""
    return Path(os.environ.get(CACHE_VARIABLE) or user_cache_path("legal-entropy")).resolve()
