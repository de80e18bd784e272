"""Which corpora, periods and strata are measured, and at which sizes."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import combinations, compress
from typing import Any

import pandas as pd

from legal_entropy_utils.analysis.pairs import Parliaments
from legal_entropy_utils.experiments.equal_size.settings import Method
from legal_entropy_utils.experiments.held_out.documents import document_jobs
from legal_entropy_utils.experiments.held_out.gap_parts import TokenParts
from legal_entropy_utils.experiments.held_out.jobs import measure_held_out
from legal_entropy_utils.experiments.held_out.periods import periods
from legal_entropy_utils.experiments.held_out.settings import FEWEST_WORDS, SIZES, largest_size
from legal_entropy_utils.runner.jobs import Job
from legal_entropy_utils.sampling.held_out_corpus import HeldOutCorpus
from legal_entropy_utils.sampling.prepared import Corpus
from legal_entropy_utils.sampling.selection import Selection, strata
from legal_entropy_utils.sampling.shared_tokens import used_by_several_cases

Documents = tuple[int, ...]

# Larger models of a period would cost time, and hardly change its trend.
_PERIOD_WORDS = 100_000


@dataclass(frozen=True)
class HeldOutPlanner:
    """Turns a study's settings and its prepared corpora into calls of the one held-out job."""

    method: Method
    corpora: Mapping[str, Corpus]
    # For each translation, its original.
    leads: Mapping[str, str]
    _tokenised: dict[str, HeldOutCorpus] = field(default_factory=dict)

    def tokenised(self, name: str) -> HeldOutCorpus:
        """A corpus in tokens and cases. Each is tokenised once, when it is first needed."""
        if name not in self._tokenised:
            self._tokenised[name] = HeldOutCorpus.of_corpus(self.corpora[name])
        return self._tokenised[name]

    def documents(self, name: str) -> Documents:
        """The documents that a corpus is measured by: those in its own language."""
        return Selection().documents(self.corpora[name])

    def cases(self, name: str) -> list[list[int]]:
        """Those documents by case. There are none if the cases could not be put together."""
        corpus, cases = self.tokenised(name), defaultdict(list)
        measured = set(() if corpus.scattered else self.documents(name))
        for number, case in zip(corpus.numbers.tolist(), corpus.cases.tolist(), strict=True):
            if number in measured:
                cases[case].append(number)
        return list(cases.values())

    def words(self, name: str) -> int:
        """The words in those documents."""
        return int(self.tokenised(name).case_bounds(self.documents(name))[-1])

    def reach(self, name: str, documents: Documents) -> int:
        """The most training words that these documents of a corpus allow, or 0."""
        if self.tokenised(name).scattered:
            return 0
        bounds = self.tokenised(name).case_bounds(documents)
        return largest_size(bounds, self.method.held_out.largest_size)

    def lack(self, name: str) -> str | None:
        """What keeps a corpus from having a verdict, if anything does."""
        if self.tokenised(name).scattered:
            return (
                "its documents seem to be paragraphs of longer cases in a mixed order, so a model "
                "would learn from the case that it predicts. Sort the rows by case, or join each "
                "case into one document"
            )
        if self.words(name) < FEWEST_WORDS:
            return f"it has {self.words(name):,} words, and a verdict needs {FEWEST_WORDS:,}"
        if not self.reach(name, self.documents(name)):
            return f"it has too few cases to leave {SIZES[0]:,} words of others to learn from"
        return None

    def job(
        self,
        table: str,
        name: str,
        words: int,
        documents: Documents | None = None,
        labels: Mapping[str, Any] | None = None,
        part: str = "",
        **design: Any,
    ) -> Job:
        """Measure a corpus, or the `documents` that make a named `part` of it, into this table."""
        # Rows with one `sample` test the same text or its translation, and are paired.
        sample = " | ".join(filter(None, [self.leads.get(name, name), part]))
        arguments = {
            "corpus": self.tokenised(name),
            "table": table,
            "labels": {"corpus": name, **(labels or {}), "sample": sample},
            "models": self.method.functions("folds"),
            "words": words,
            "seed": self.method.seed,
            "documents": documents or self.documents(name),
        }
        return Job(measure_held_out, arguments | design)

    def jobs(self) -> Iterator[Job]:
        """Every corpus whole, by stratum if that is asked for, by period, and by document."""
        whole = {name: self.documents(name) for name in self.corpora if not self.lack(name)}
        sizes = self._sizes(whole, self.leads)
        # A corpus that meets no other is measured at its own largest size.
        sizes |= {n: {self.reach(n, own)} for n, own in whole.items() if n not in sizes}
        details: dict[str, Any] = {}
        if len(whole) > 1 and self.method.within is None:
            details = {"breakdown": TokenParts, "shown": self._shown_tokens(whole)}
        for name in whole:
            for words in sorted(sizes[name]):
                yield self.job("held_out", name, words, **details)
            yield from self.period_jobs("periods", name)
        if self.method.within is not None:
            for stratum, parts in strata(self.corpora, self.method.within).items():
                for name, own in self._sizes(parts, {}).items():
                    for words in sorted(own):
                        labels = {"stratum": stratum}
                        yield self.job("stratum_folds", name, words, parts[name], labels, stratum)
        both_forms = [(corpus, self.tokenised(name)) for name, corpus in self.corpora.items()]
        yield from document_jobs(both_forms, self.method.seed, self.method.held_out.passages)

    def period_jobs(self, table: str, name: str, **design: Any) -> Iterator[Job]:
        """Each period under models of its own, all of one size, if there are two or more."""
        starts, limit = self.method.periods_of(name) or (None, _PERIOD_WORDS)
        found = periods(self.corpora[name], self.tokenised(name), starts)
        words = min([limit, *(period.largest_size for period in found)])
        for period in found if len(found) > 1 else []:
            labels = {"period": period.name, "year": period.mean_year}
            yield self.job(table, name, words, period.documents, labels, period.name, **design)

    def strata_sizes(self) -> pd.DataFrame:
        """`strata.csv`: each corpus's words in each stratum, and whether they are enough."""
        rows = [
            (name, stratum, self.tokenised(name).case_bounds(own)[-1], self.reach(name, own) > 0)
            for stratum, parts in strata(self.corpora, str(self.method.within)).items()
            for name, own in parts.items()
        ]
        for name in self.corpora:
            # The documents with no value have a row with no stratum.
            if rest := self.words(name) - sum(row[2] for row in rows if row[0] == name):
                rows.append((name, "", rest, False))
        return pd.DataFrame(rows, columns=["corpus", "stratum", "words", "large_enough"])

    def _sizes(
        self, parts: Mapping[str, Documents], leads: Mapping[str, str]
    ) -> dict[str, set[int]]:
        """The sizes of each corpus: for each pair, the largest that all terms of its gap reach."""
        reach = {name: size for name, own in parts.items() if (size := self.reach(name, own))}
        languages = {name: self.corpora[name].language for name in reach}
        parliaments, sizes = Parliaments(languages, leads), defaultdict(set)
        limits = reach | parliaments.shipped_folds.groupby("corpus")["words"].max().to_dict()
        for pair in combinations(reach, 2):
            names = parliaments.weights(*pair) or pair
            for name in reach.keys() & names:
                sizes[name].add(int(min(limits[term] for term in names)))
        return dict(sorted(sizes.items()))

    def _shown_tokens(self, judged: Iterable[str]) -> list[str]:
        """The tokens of these corpora that results may name, in an order that hides the text's."""
        shown: set[str] = set()
        for name in judged:
            corpus = self.tokenised(name)
            # The rarest tokens could never be listed among those that make a gap.
            allowed = corpus.text.counts() >= TokenParts.FEWEST_USES / 2
            if not self.method.held_out.passages:
                dates = self.corpora[name].documents["date"].iloc[corpus.numbers]
                allowed &= used_by_several_cases(corpus.text, corpus.cases, dates)
            shown.update(compress(corpus.text.types, allowed))
        return sorted(shown)
