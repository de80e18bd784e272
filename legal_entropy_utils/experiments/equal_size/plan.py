"""The jobs that every study has: each corpus whole, and all corpora at equal size."""

import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.experiments.equal_size.settings import Method
from legal_entropy_utils.experiments.equal_size.stretches import PIECE_WORDS, measure_stretches
from legal_entropy_utils.experiments.held_out.plan import HeldOutPlanner
from legal_entropy_utils.experiments.whole_corpus import measure_text
from legal_entropy_utils.runner.jobs import Job
from legal_entropy_utils.sampling.draws import Draw
from legal_entropy_utils.sampling.prepared import Corpus

Recipe = dict[str, Any]

FEWEST_WORDS_TO_COMPARE = 2 * PIECE_WORDS
# Above this share of letters in scripts without spaces, tokens are clauses and not words.
UNSPACED_LIMIT = 0.5
# A corpus a little too small for a size joins it, and the size shrinks to fit.
_SHRINK_TO = 0.8
_FEWEST_BLOCKS = 20


@dataclass(frozen=True)
class Planner:
    """Turns a study's settings and its prepared corpora into jobs."""

    method: Method
    corpora: Mapping[str, Corpus]
    # For each translation, the corpus at whose places it is sampled.
    leads: Mapping[str, str]

    @cached_property
    def held_out(self) -> HeldOutPlanner:
        """The planner of held-out jobs, which keeps the corpora in tokens."""
        return HeldOutPlanner(self.method, self.corpora, self.leads)

    def jobs(self, details: bool = False) -> Iterator[Job]:
        """Whole-corpus measures, and the replicates behind `comparisons.csv`."""
        for name, corpus in self.corpora.items():
            tokenised = self.held_out.tokenised(name)
            counts = {
                "words": tokenised.document_words.tolist(),
                "word_types": int(tokenised.text.word_types.sum()),
            }
            compress = "gzip_ratio" in self.method.measures
            yield Job(measure_text, {"corpus": corpus, **counts, "compress": compress})
        for corpus in self.trainable():
            # Not at the top, since gensim takes longer to import than held-out bits to measure.
            from legal_entropy_utils.experiments.vocabulary import measure_vocabulary

            arguments = {"corpus": corpus, "recipe": self.recipe(), "seed": self.method.seed}
            if not (corpus.about["public"] or self.method.held_out.passages):
                tokenised = self.held_out.tokenised(corpus.name)
                cases = tokenised.cases[tokenised.numbers.argsort()]
                # Paragraphs whose cases could not be found may all be of one.
                arguments["cases"] = [0] * len(cases) if tokenised.scattered else cases.tolist()
            yield Job(measure_vocabulary, arguments)
        for words, corpora in self.matched_sizes().items():
            for unit in self.method.sampling.units:
                draw: dict[str, Any] = {"words": words, "unit": unit}
                if unit == "pooled":
                    draw["pool"] = min(corpus.words for corpus in corpora)
                for corpus in corpora:
                    detailed = details and unit == self.method.sampling.units[0]
                    yield from self.replicates(corpus, "size", draw, details=detailed)
        yield from self._small_comparison()

    def trainable(self) -> list[Corpus]:
        """The corpora for which the local measure is valid."""
        return [
            corpus
            for corpus in self.corpora.values()
            if self.method.asks_for("model")
            and corpus.words >= self.method.sampling.minimum_words
            and corpus.about["unspaced"] <= UNSPACED_LIMIT
        ]

    def comparable(self) -> list[Corpus]:
        """Those for which it is also valid on half their words, the most that a sample takes."""
        needed = 2 * self.method.sampling.minimum_words
        return [corpus for corpus in self.trainable() if corpus.words >= needed]

    def matched_sizes(self) -> dict[int, list[Corpus]]:
        """Each size of comparison with the corpora that have at least twice as many words."""
        sampling, matched = self.method.sampling, {}
        comparable = self.comparable()
        for size in sampling.sizes or [sampling.largest_size]:
            needed = 2 * size * _SHRINK_TO if sampling.sizes else 0
            corpora = [corpus for corpus in comparable if corpus.words >= needed]
            if len(corpora) > 1:
                matched[matched_size(size, (corpus.words for corpus in corpora))] = corpora
        if len(comparable) > 1 and not matched:
            raise InputError(
                "No two corpora have twice as many words as any of sampling.sizes: the second "
                f"largest has {sorted(corpus.words for corpus in comparable)[-2]:,}."
            )
        return matched

    def recipe(self, **changes: dict[str, Any]) -> Recipe:
        """The study's way from sentences to a model, with changes to `model` or `phrases`."""
        recipe = self.method.model_dump(mode="json", include={"trainer", "model", "phrases"})
        return {**recipe, **{part: {**recipe[part], **new} for part, new in changes.items()}}

    def seed(self, *names: object) -> int:
        """A seed that follows from the study's and from these names alone."""
        return zlib.crc32(repr((self.method.seed, *names)).encode())

    def replicates(
        self,
        corpus: Corpus,
        experiment: str,
        draw: dict[str, Any],
        variant: str = "",
        count: int | None = None,
        seed_name: str | None = None,
        labels: Mapping[str, object] | None = None,
        **arguments: Any,
    ) -> Iterator[Job]:
        """Jobs for fresh samples. Those with one `seed_name` and size draw the same passages."""
        from legal_entropy_utils.experiments.equal_size.jobs import measure_sample

        lead = self._lead(corpus)
        name = experiment if seed_name is None else seed_name
        block_words = min(self.method.sampling.block_words, draw["words"] // _FEWEST_BLOCKS)
        arguments = {"corpus": corpus, "recipe": self.recipe(), "lead": lead, **arguments}
        arguments["text_measures"] = self.method.functions("text")
        named = {"experiment": experiment, "variant": variant, **(labels or {})}
        for replicate in range(count or self.method.sampling.replicates):
            seed = self.seed((lead or corpus).name, name, draw["words"], replicate)
            own = {
                "draw": Draw(seed=seed, block_words=block_words, **draw),
                "labels": {**named, "replicate": replicate},
            }
            yield Job(measure_sample, {**arguments, **own})

    def _lead(self, corpus: Corpus) -> Corpus | None:
        if corpus.name not in self.leads:
            return None
        lead = self.corpora[self.leads[corpus.name]]
        if not lead.documents["id"].equals(corpus.documents["id"]):
            raise InputError(f"{corpus.name} is parallel_to {lead.name}, but their ids differ.")
        return lead

    def _small_comparison(self) -> Iterator[Job]:
        """Measures of text alone, where they reach corpora that the local measure does not."""
        names = [n for n in self.corpora if self.held_out.words(n) >= FEWEST_WORDS_TO_COMPARE]
        if self.method.asks_for("text") and len(names) > max(1, len(self.comparable())):
            for name in names:
                arguments = {
                    "corpus": self.held_out.tokenised(name),
                    "documents": self.held_out.documents(name),
                    "text_measures": self.method.functions("text"),
                    "seed": self.seed(name),
                    "sound": not self.held_out.lack(name),
                }
                yield Job(measure_stretches, arguments)


def matched_size(wanted: int, available: Iterable[int]) -> int:
    """At most half the smallest: replicates that share all their text differ by seed alone."""
    return min(wanted, min(available) // 2 // 100 * 100)
