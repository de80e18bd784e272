"""The results folder: its tables as CSV files that are safe in a spreadsheet, and `run.json`."""

import hashlib
import io
import json
import os
import re
from collections.abc import Mapping
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import pandas as pd

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.locations import PUBLISHED_RESULTS, RESULTS_VARIABLE
from legal_entropy_utils.study import migrations

# Read as text whatever they hold: `null` is a German word, and `2014` a fine name for a corpus.
_TEXT_COLUMNS = ["corpus", "corpus_a", "corpus_b", "token", "contexts", "id", "date", "variant"]
_TEXT_COLUMNS += ["period", "stratum", "text_language"]
# Our own numbers in `documents.csv`. Any other column there is a field of the user's input.
DOCUMENT_MEASURES = ["bytes", "words", "gzip_ratio", "gzip_ratio_fixed", "held_out_bits"]
DOCUMENT_MEASURES += ["repeated_share", "training_words"]
# A number as Python writes it, which `0001` and `1.10` are not.
_PLAIN_NUMBER = r"-?(?:0|[1-9]\d{0,14})(?:\.0|\.\d*[1-9])?(?:e[+-]\d\d+)?"
_FORMULA = r"'*[=+\-@\t\r]"
_UNSAFE_IN_A_PATH = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^[. ]|[. ]$')
_RESERVED = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d|notebooks|.*\.(csv|json|html|ipynb))")


def folder_name(corpus: str) -> str:
    """The corpus's name where that is a safe folder name, and else a safe stand-in."""
    safe = _UNSAFE_IN_A_PATH.sub("_", corpus[:60])
    if safe == corpus and not _RESERVED.fullmatch(corpus):
        return corpus
    return f"{safe}-{hashlib.sha256(corpus.encode()).hexdigest()[:8]}"


def _replace_in_text(table: pd.DataFrame, pattern: str, replacement: str) -> pd.DataFrame:
    text = table.select_dtypes(include=["object", "string"]).columns
    return table.replace(dict.fromkeys(text, re.compile(pattern)), replacement, regex=True)


def csv_text(table: pd.DataFrame) -> str:
    """A table as CSV in which no text can run as a formula: such text gets an apostrophe."""
    escaped = _replace_in_text(table, f"^({_FORMULA})", r"'\1")
    escaped = escaped.rename(columns=lambda heading: re.sub(f"^({_FORMULA})", r"'\1", str(heading)))
    return escaped.to_csv(index=False, float_format="%.8g", lineterminator="\n")


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write a CSV file that is safe in a spreadsheet."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(csv_text(table).encode())


def _typed(column: pd.Series) -> pd.Series:
    """A column of `documents.csv` as numbers or truth values, if that loses nothing of its text."""
    if column.name in ("id", "date", "text_language"):
        return column
    if column.name in DOCUMENT_MEASURES or column.dropna().str.fullmatch(_PLAIN_NUMBER).all():
        return pd.to_numeric(column)
    truth = column.str.lower().map({"true": True, "false": False})
    return truth if truth.count() == column.count() else column


@lru_cache(maxsize=128)
def _parsed(text: str, has_fields: bool) -> pd.DataFrame:
    """Remembered, since a report reads each table many times."""
    kinds = (
        str if has_fields else dict.fromkeys(_TEXT_COLUMNS, str) | {"distinguishable": "boolean"}
    )
    table = pd.read_csv(
        io.StringIO(text, newline=""), dtype=kinds, keep_default_na=False, na_values=[""]
    )
    # A table's headings may be a user's text too.
    table = table.rename(columns=lambda heading: re.sub(f"^'({_FORMULA})", r"\1", heading))
    table = _replace_in_text(table, f"^'({_FORMULA})", r"\1")
    return table.apply(_typed) if has_fields else table


class Results:
    """A results folder, read on demand. Without a `folder`, its files are the `texts`."""

    def __init__(self, folder: Path | None, texts: Mapping[str, str] | None = None) -> None:
        self.folder: Any = folder
        self.texts = texts or {}

    @cached_property
    def _opened(self) -> tuple[dict[str, Any], Mapping[str, str]]:
        """`run.json` in today's format, and the files that are read from memory."""
        if not self.folder:
            return json.loads(self.texts["run.json"]), self.texts
        try:
            run = json.loads((self.folder / "run.json").read_bytes())
            version = int(run["format_version"])
        except (OSError, ValueError, KeyError, TypeError):
            raise InputError(f"{self.folder} is not a results folder: no valid run.json.") from None
        if version > migrations.FORMAT_VERSION:
            raise InputError(f"{self.folder} has format {version}: upgrade legal-entropy.")
        return run, migrations.migrate_results(run, self.folder)

    @property
    def run(self) -> dict[str, Any]:
        """`run.json`: the format version, the study's settings, digests and package versions."""
        return self._opened[0]

    @property
    def settings(self) -> dict[str, Any]:
        """The study file, with every default filled in."""
        return self.run["settings"]

    @property
    def corpora(self) -> list[str]:
        """The corpora's names, in the study's order."""
        return list(self.run["corpora"])

    def about(self, corpus: str) -> dict[str, Any]:
        """A corpus's label, language, digests and notes."""
        if corpus not in self.run["corpora"]:
            known = ", ".join(self.corpora)
            raise InputError(f"Unknown corpus {corpus!r}. The known ones are: {known}.")
        return self.run["corpora"][corpus]

    def label(self, corpus: str) -> str:
        """A corpus's name for readers."""
        return self.about(corpus)["label"]

    def _in_memory(self) -> Mapping[str, str]:
        is_whole = self.folder and (self.folder / "run.json").exists()
        return self._opened[1] if is_whole else self.texts

    def text(self, file: str) -> str:
        """One of the folder's files."""
        if file in self._in_memory():
            return self._in_memory()[file]
        if not (self.folder and (self.folder / file).is_file()):
            raise InputError(f"The results in {self.folder or 'memory'} have no {file}.")
        return (self.folder / file).read_bytes().decode("utf-8-sig")

    def has(self, name: str) -> bool:
        """Whether the study made this table."""
        file = f"{name}.csv"
        return file in self._in_memory() or bool(self.folder and (self.folder / file).is_file())

    def table(self, name: str) -> pd.DataFrame:
        """The table `<name>.csv`. Only an empty cell counts as missing.

        `replicates`, `bands` and `histograms` come with the rows that `robustness` adds to them.
        """
        text = self.text(f"{name}.csv")
        rows = _parsed(text, name.endswith("/documents")).copy()
        if name in migrations.SHARED_TABLES and self.has(f"robustness_{name}"):
            return pd.concat([rows, self.table(f"robustness_{name}")], ignore_index=True)
        return rows

    def predates(self, name: str) -> bool:
        """Whether these results are older than this part of the method, and so cannot have it."""
        return name in self.run["experiments"]["paper"].get("predates", ())

    def _with_later_columns(self, name: str, rows: pd.DataFrame) -> pd.DataFrame:
        later = migrations.LATER_COLUMNS[name]
        return rows.assign(**{column: later[column] for column in later if column not in rows})

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Sizes and whole-corpus measures, indexed by corpus."""
        return self.table("summary").set_index("corpus")

    @cached_property
    def replicates(self) -> pd.DataFrame:
        """A row for each sample that was measured."""
        return self.table("replicates")

    @cached_property
    def comparisons(self) -> pd.DataFrame:
        """Differences between corpora at equal size, with 95% intervals."""
        rows = self._with_later_columns("comparisons", self.table("comparisons"))
        return rows.astype({"distinguishable": "boolean"})

    @cached_property
    def courts(self) -> pd.DataFrame:
        """The corpora or courts that have a place on the atlas, if any."""
        rows = self.table("courts") if self.has("courts") else pd.DataFrame(columns=["corpus"])
        return self._with_later_columns("courts", rows)

    def tokens(self, corpus: str) -> pd.DataFrame:
        """A corpus's vocabulary with counts and entropies, indexed by token."""
        self.about(corpus)
        return self.table(f"{folder_name(corpus)}/tokens").set_index("token")

    def documents(self, corpus: str) -> pd.DataFrame:
        """A corpus's documents with their sizes, measures and fields, and `year` where dated."""
        self.about(corpus)
        documents = self.table(f"{folder_name(corpus)}/documents")
        return documents.assign(year=pd.to_numeric(documents["date"].str[:4]).astype(float))


def load_results(folder: str | Path | None = None) -> Results:
    """Open a results folder of any release.

    Parameters
    ----------
    folder : path, optional
        By default the results that the book is being built from, or else the published study's.

    Returns
    -------
    Results
        Its tables, which are read when they are asked for.

    Examples
    --------
    >>> load_results().label("scotus")
    'Supreme Court'
    """
    return Results(Path(folder or os.environ.get(RESULTS_VARIABLE) or PUBLISHED_RESULTS))
