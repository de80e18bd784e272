"""The course's measurements for its exercises on other languages and on speech."""

import io

import numpy as np
import pandas as pd
from scipy.io import wavfile

from legal_entropy_utils.experiments.course.parliaments import sittings
from legal_entropy_utils.measures.ngrams import KneserNey, ngram_entropy
from legal_entropy_utils.measures.shannon import word_entropy
from legal_entropy_utils.runner.jobs import Tables
from legal_entropy_utils.sampling.prepared import Files
from legal_entropy_utils.text.tokens import tokenise


def compare_languages(translations: Files, days: list[str], order: int) -> Tables:
    """Each day's proceedings in each language, scored by a model of the other half of the days."""
    rows = []
    for language, texts in sittings(translations, days).items():
        # Each language keeps its own letters: a-z would leave nothing of Greek.
        by_day = {day: " ".join(tokenise(t.lower())) for day, t in zip(days, texts, strict=True)}
        alphabet = "".join(sorted(set(" ".join(by_day.values()))))
        halves = [" ".join(by_day[day] for day in days[first::2]) for first in (1, 0)]
        models = [KneserNey(half, order, alphabet) for half in halves]
        for number, day in enumerate(days):
            text, words = by_day[day], by_day[day].split()
            rows.append(
                {
                    "language": language,
                    "day": day,
                    "characters": len(text),
                    "words": len(words),
                    "letter_entropy": ngram_entropy(text, 1),
                    "word_entropy": word_entropy(words),
                    "held_out_bits": models[number % 2].surprisal(text).sum(),
                }
            )
    return {"language_entropy": pd.DataFrame(rows)}


def count_speech(recordings: Files) -> Tables:
    """How often each sample value occurs in spoken digits, and each first and second difference."""
    sounds = [wavfile.read(io.BytesIO(data)) for _, data in recordings]
    counts = []
    for order in range(3):
        # Leading zeros make the differences lossless: summing restores each recording.
        signals = [np.diff(np.pad(wave.astype(int), (order, 0)), order) for _, wave in sounds]
        values, times = np.unique(np.concatenate(signals), return_counts=True)
        counts.append(pd.DataFrame({"differences": order, "value": values, "count": times}))
    sizes = [(len(wave), len(wave) / rate) for rate, wave in sounds]
    return {
        "speech_counts": pd.concat(counts, ignore_index=True),
        "speech_recordings": pd.DataFrame(sizes, columns=["samples", "seconds"]),
    }
