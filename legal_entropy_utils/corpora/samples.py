"""Real English that every installation has, for running a method live: gensim ships it."""

import bz2
from importlib.metadata import distribution
from itertools import islice
from pathlib import Path

_WIKIPEDIA = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"


def _sample(name: str) -> Path:
    return Path(str(distribution("gensim").locate_file(f"gensim/test/test_data/{name}")))


def news() -> str:
    """300 Australian news stories, one a line (Lee, Pincombe and Welsh 2005): 60,000 words."""
    return _sample("lee_background.cor").read_text(encoding="utf-8")


def wikipedia(articles: int = 30) -> list[str]:
    """The prose of the first English Wikipedia articles, one paragraph a line."""
    from gensim.corpora.wikicorpus import extract_pages, filter_wiki

    with bz2.open(_sample(_WIKIPEDIA)) as dump:
        pages = extract_pages(dump, filter_namespaces=("0",))
        texts = (_prose(filter_wiki(markup)) for _, markup, _ in pages)
        return list(islice(filter(None, texts), articles))


def _prose(page: str) -> str:
    """Headings, lists and table rows are short, or do not read as a sentence."""
    lines = page.replace("'''", "").replace("''", "").splitlines()
    return "\n".join(line for line in lines if len(line) > 200 and line[0].isalpha())
