"""Surprisal and predictive entropy of subwords under a masked language model."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.measures.pretrained import Precision, Pretrained

_TEXTS_PER_PASS = 6


def hide(words: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Which subwords to mask, given each one's word: the targets and the rest of their words.

    A word's later subwords would give its earlier ones away (Kauf and Ivanova 2023).
    """
    hidden = targets.copy()
    for target in np.flatnonzero(targets):
        hidden[target:] |= words[target:] == words[target]
    return hidden


class MaskedModel(Pretrained):
    """A pretrained model that fills gaps from the text on both sides."""

    def __init__(self, name: str, precision: Precision = "auto") -> None:
        super().__init__(name, "masked", precision)
        if not self.tokeniser.is_fast or self.tokeniser.mask_token_id is None:
            raise InputError(f"{name} needs a fast tokeniser with a mask token.")

    def _subwords(self, text: str) -> pd.DataFrame:
        """A row for each token. Words are what whitespace separates; added tokens have word -1."""
        encoded = self.tokeniser(
            text,
            return_offsets_mapping=True,
            return_special_tokens_mask=True,
        )
        self.check_length(len(encoded["input_ids"]))
        word_ends = [word.end() for word in re.finditer(r"\S+", text)]
        spans = encoded["offset_mapping"]
        words = np.searchsorted(word_ends, [start for start, _ in spans], side="right")
        return pd.DataFrame(
            {
                "token": encoded["input_ids"],
                "word": np.where(encoded["special_tokens_mask"], -1, words),
                "subword": [text[start:end].strip() for start, end in spans],
            }
        )

    def score(self, texts: Sequence[str], stride: int, phases: Sequence[int]) -> pd.DataFrame:
        """A row for each subword: its text's and word's numbers, `bits` and `entropy`.

        One pass scores every `stride`-th subword of a text, starting at the text's phase. The
        other rows have no `bits` and `entropy`.
        """
        tables = [self._subwords(text).assign(text=number) for number, text in enumerate(texts)]
        for table, phase in zip(tables, phases, strict=True):
            real = table["word"] >= 0
            table["target"] = real & ((real.cumsum() - 1) % stride == phase % stride)
        # Texts of like length share a pass, so that little of it is padding.
        tables.sort(key=len)
        scored = pd.concat(
            self._score_batch(tables[first : first + _TEXTS_PER_PASS])
            for first in range(0, len(tables), _TEXTS_PER_PASS)
        )
        scored = scored[scored["word"] >= 0].sort_values("text", kind="stable", ignore_index=True)
        return scored[["text", "word", "subword", "bits", "entropy"]]

    def _score_batch(self, tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
        shape = len(tables), max(map(len, tables))
        ids = np.full(shape, self.tokeniser.pad_token_id)
        present, targets = np.zeros(shape, np.int64), np.zeros(shape, bool)
        for row, table in enumerate(tables):
            hidden = hide(table["word"].to_numpy(), table["target"].to_numpy())
            ids[row, : len(table)] = np.where(hidden, self.tokeniser.mask_token_id, table["token"])
            present[row, : len(table)] = 1
            targets[row, : len(table)] = table["target"]
        logits = self.logits(*np.nonzero(targets), input_ids=ids, attention_mask=present)

        batch = pd.concat(tables, ignore_index=True)
        nats = np.full((len(batch), 2), np.nan)
        for place, scores in zip(np.flatnonzero(batch["target"]), logits, strict=True):
            logs = scores.log_softmax(dim=0)
            nats[place] = -float(logs[batch["token"].iat[place]]), -float(logs.exp() @ logs)
        return batch.assign(bits=nats[:, 0] / np.log(2), entropy=nats[:, 1] / np.log(2))
