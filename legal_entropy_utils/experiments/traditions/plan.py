"""Read the atlas's courts, and plan a job for each, or for each of a user's corpora."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from legal_entropy_utils.analysis.atlas import published_parliaments
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.experiments.language_models.court_jobs import read_excerpts
from legal_entropy_utils.experiments.language_models.settings import LanguageModelSettings
from legal_entropy_utils.experiments.traditions.excerpts import (
    FEWEST_DECISIONS,
    Decisions,
    excerpts_of,
)
from legal_entropy_utils.experiments.traditions.jobs import court_decisions, measure_court, unplaced
from legal_entropy_utils.experiments.traditions.settings import TraditionSettings
from legal_entropy_utils.runner.jobs import Job
from legal_entropy_utils.sampling.corpus_settings import CorpusSettings
from legal_entropy_utils.sampling.inputs import Gatherer, Inputs
from legal_entropy_utils.sampling.prepared import Corpus

_DESCRIPTION = {"label", "own_name", "tradition", "docket", "several", "terms"}
# How many excerpts of a court a pretrained model reads, and how many words of each.
_MODEL_EXCERPTS, _MODEL_WORDS = 8, 400


class Sample(NamedTuple):
    """An entry's decisions, and the start of its row. An empty folder has no corpus."""

    corpus: Corpus | None
    decisions: Decisions
    about: dict[str, Any]


def read_courts(
    settings: TraditionSettings,
    study_corpora: Mapping[str, CorpusSettings],
    prepared: Mapping[str, Corpus],
    gather: Gatherer,
) -> Iterator[Sample]:
    """Read the courts apart from the study's corpora, so that they leave only numbers."""
    courts = settings.courts
    # The folders of one source are read together, so that its archive is opened once.
    origins = {}
    for name, court in courts.items():
        if court.folder:
            folders = {
                c.folder for c in courts.values() if c.folder and c.origin() == court.origin()
            }
            together = court.origin().model_copy(update={"folders": tuple(sorted(folders))})
            origins[f"{court.source} {court.reader}"] = together
        elif court.source:
            origins[name] = court.origin()
    texts = {**prepared, **gather.corpora(origins, split=False).corpora}
    for name, court in courts.items():
        lender = courts.get(court.corpus or name)
        lender = lender if lender and lender.source else None
        corpus = texts.get((lender and lender.folder) or court.corpus or name)
        source = (lender or study_corpora[str(court.corpus)]).source
        url = gather.sources[source].url if source else ""
        place = re.sub(r"^\w+://(github\.com/)?|/archive/.*", "", url)
        yield Sample(
            corpus,
            [[number] for number in court.documents(corpus)] if corpus else [],
            {
                "corpus": name,
                "language": court.language or (corpus and corpus.language),
                **court.model_dump(include=_DESCRIPTION),
                **dict.fromkeys(["jurisdiction", "country"], court.jurisdiction or court.label),
                "source": f"{place}, {court.folder}" if court.folder else place,
            },
        )


def tradition_jobs(samples: list[Sample], seed: int) -> Iterator[Job]:
    """A job for each court and parliament."""
    spoken = [about["language"] for *_, about in samples if about["tradition"] == "parliament"]
    for corpus, decisions, about in samples:
        if corpus is None:
            yield Job(unplaced, {"about": about, "reason": "its folder has no readable decision"})
        elif spoken.count(about["language"]) != 1:
            name, language = about["corpus"], about["language"]
            raise InputError(f"traditions.courts.{name} needs one parliament in {language!r}.")
        else:
            arguments = {"corpus": corpus, "decisions": decisions, "about": about}
            yield Job(measure_court, arguments | {"seed": seed, "checks": True})


def court_model_jobs(
    samples: list[Sample], settings: LanguageModelSettings, seed: int
) -> Iterator[Job]:
    """The last causal model reads a part of each English sample's excerpts, a job for each."""
    model = {"model": settings.causal_models[-1], "precision": settings.precision}
    for corpus, decisions, about in samples:
        if corpus and about["language"] == "en" and about["tradition"]:
            is_parliament = about["tradition"] == "parliament"
            found = excerpts_of(court_decisions(corpus, decisions, is_parliament, seed))
            if len(found) >= FEWEST_DECISIONS:
                # The parliament is every court's yardstick, and so must be more precise.
                count = min(len(found), _MODEL_EXCERPTS * (4 if is_parliament else 1))
                chosen = [found[n * len(found) // count][0] for n in range(count)]
                excerpts = [" ".join(words[:_MODEL_WORDS]) for words in chosen]
                arguments = {"name": about["corpus"], "excerpts": excerpts, **model}
                yield Job(read_excerpts, arguments, needs_torch=True)


def placement_jobs(
    inputs: Inputs, decisions: Callable[[str], Decisions], seed: int
) -> Iterator[Job]:
    """A job for each of a user's corpora, which is set against the published parliaments.

    `decisions` gives the documents of each of a corpus's cases.
    """
    languages = sorted(set(published_parliaments()["language"]))
    for name, corpus in inputs.corpora.items():
        about = {"corpus": name, "label": inputs.about[name]["label"], "language": corpus.language}
        if corpus.language in languages:
            arguments = {"corpus": corpus, "decisions": decisions(name)}
            yield Job(measure_court, arguments | {"about": about, "seed": seed, "checks": False})
        else:
            reason = f"its language is {corpus.language}, and the atlas has {', '.join(languages)}"
            yield Job(unplaced, {"about": about, "reason": reason})
