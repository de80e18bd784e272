"""Repeated passages: runs of eight words that also stand somewhere else."""

import numpy as np
import pandas as pd

RUN_WORDS = 8


def number_runs(words: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """A number for the run that starts at each word, or -1 where it would leave its document."""
    count = max(len(words) - RUN_WORDS + 1, 0)
    hashes = np.zeros(count, np.uint64)
    for step in range(RUN_WORDS):
        hashes += words[step : step + count].astype(np.uint32)
        hashes *= np.uint64(0x9E3779B97F4A7C15)
        hashes ^= hashes >> np.uint64(29)
    runs = np.full(len(words), -1, np.int32)
    runs[:count] = pd.factorize(hashes)[0]
    ends = (bounds[:, None] - np.arange(1, RUN_WORDS)).ravel()
    runs[ends[ends >= 0]] = -1
    return runs


def documents_with(runs: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """For each word, how many documents have the run that starts there."""
    counts = np.zeros(runs.max(initial=0) + 2, np.int32)
    for document in np.split(runs, bounds[1:-1]):
        # An index that repeats is raised only once.
        counts[document] += 1
    counts[-1] = 0
    return counts[runs]


def inside_runs(starts: np.ndarray) -> np.ndarray:
    """Which words lie within a run whose start is marked."""
    inside = starts.copy()
    for step in range(1, RUN_WORDS):
        inside[step:] |= starts[:-step]
    return inside
