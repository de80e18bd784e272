"""Strata: the documents of each corpus that have one value of a field, such as the subject."""

from collections import defaultdict
from collections.abc import Mapping

from legal_entropy_utils.corpora.fields import plain_name, plain_value
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.sampling.prepared import Corpus


def strata(corpora: Mapping[str, Corpus], field: str) -> dict[str, dict[str, tuple[int, ...]]]:
    """For each value of a field, as first spelt, the documents of each corpus that have it."""
    values = {name: _values(corpus, field) for name, corpus in corpora.items()}
    # A small group may have only empty cells, which need not keep the others from being compared.
    lacking = [corpora[name] for name in corpora if not any(values[name])]
    if lacking and len(corpora) - len(lacking) < 2:
        names = ", ".join(map(repr, _field_names(lacking[0]))) or "none"
        raise InputError(
            f"{lacking[0].name} has no column or header field {field!r} with a value to compare "
            f"within. Besides its text, id, date and group it has: {names}."
        )
    spellings: dict[str, str] = {}
    found: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for name, corpus in corpora.items():
        for number in corpus.measured:
            if value := values[name][number]:
                found[spellings.setdefault(plain_value(value), value)][name].append(number)
    return {value: {name: tuple(own) for name, own in found[value].items()} for value in found}


def _values(corpus: Corpus, field: str) -> list[str]:
    """Each document's value of one of the input's fields, or else its `year`. It may be empty."""
    matches = [name for name in _field_names(corpus) if plain_name(name) == plain_name(field)]
    if not matches and plain_name(field) == "year":
        return corpus.documents["date"].str[:4].tolist()
    listed = (corpus.about["fields"].get(name, {}) for name in corpus.documents["id"])
    return [next(filter(None, map(fields.get, matches)), "") for fields in listed]


def _field_names(corpus: Corpus) -> list[str]:
    return list(dict.fromkeys(name for own in corpus.about["fields"].values() for name in own))
