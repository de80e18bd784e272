"""The jobs that test the measures themselves: relabelling, a known source, other compressors."""

import pandas as pd

from legal_entropy_utils.experiments.training import Recipe, train
from legal_entropy_utils.measures import contexts
from legal_entropy_utils.measures.compression import COMPRESSORS, compressed_size
from legal_entropy_utils.measures.markov import sample_walks
from legal_entropy_utils.measures.word2vec_entropy import local_entropy, relabelled
from legal_entropy_utils.runner.jobs import Tables
from legal_entropy_utils.sampling import draws
from legal_entropy_utils.sampling.prepared import Corpus

_STATES, _WALK_LENGTH = 300, 25


def measure_relabelling(corpus: Corpus, draw: draws.Draw, recipe: Recipe) -> Tables:
    """Each token's entropies before and after the branch labels of one model are swapped."""
    sample = corpus.sentences.take(draws.sample_sentences(corpus, draw))
    tokens, model = train(sample, recipe, draw.seed, corpus.name)
    measures = ["entropy_paper", "entropy_exact"]
    both = tokens[["count", *measures]].join(
        local_entropy(relabelled(model), allow_small=True)[measures].add_suffix("_relabelled")
    )
    return {"relabelling": both.round(4).reset_index().assign(corpus=corpus.name, words=draw.words)}


def measure_known_source(words: int, variant: str, recipe: Recipe, seed: int) -> Tables:
    """Both measures on a synthetic Markov chain, beside the truth for a step and for the window."""
    weights = contexts.graded_chain(_STATES)
    walks = sample_walks(weights, words // _WALK_LENGTH, _WALK_LENGTH, seed)
    tokens, model = train(
        walks, {**recipe, "phrases": {"thresholds": ()}}, seed, "The known source"
    )
    truth = {
        "entropy_step": contexts.window_entropy(weights, 1),
        "entropy_window": contexts.window_entropy(weights, model.window),
    }
    table = tokens.drop(columns="contexts").join(pd.DataFrame(truth, index=list(walks.types)))
    return {"known_source": table.round(4).reset_index().assign(variant=variant)}


def compare_compressors(corpus: Corpus, size: int, seed: int) -> Tables:
    """Each compressor on random documents of `size` bytes in all: joined, and one by one."""
    listed = corpus.documents.sample(frac=1, random_state=seed)
    chosen = listed[listed["bytes"].cumsum() - listed["bytes"] < size].sort_index()
    texts = [
        corpus.text[start : start + length].tobytes()
        for start, length in zip(chosen["start"], chosen["bytes"], strict=True)
    ]
    rows = [
        {
            "corpus": corpus.name,
            "size": size,
            "compressor": compressor,
            "documents": len(texts),
            "bytes": sum(map(len, texts)),
            "joined": compressed_size(b"\n".join(texts), compressor),
            "separate": sum(compressed_size(text, compressor) for text in texts),
        }
        for compressor in COMPRESSORS
    ]
    return {"compressors": pd.DataFrame(rows)}
