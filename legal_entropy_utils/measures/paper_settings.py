"""The paper's settings, apart from the code that needs gensim, which is slow to import."""

from typing import Any

# From the paper's text and, for the last four, from its authors' code.
PAPER_SETTINGS: dict[str, Any] = {
    "sg": 1,
    "hs": 1,
    "negative": 0,
    "vector_size": 300,
    "window": 2,
    "epochs": 30,
    "min_count": 20,
    "sample": 6e-5,
    "alpha": 0.03,
    "min_alpha": 0.0007,
}
# On less text a model hardly leaves its start weights, and its entropy only says how many tokens
# reached `min_count`.
LEAST_WORDS = 75_000
