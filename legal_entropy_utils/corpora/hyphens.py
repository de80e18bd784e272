"""Words that a line end broke."""

import re
from collections import Counter
from itertools import pairwise

# PDFium's mark for a hyphen that ends a printed line. It leaves the line break out.
LINE_END_HYPHEN = "\ufffe"

_BREAK = re.compile(r"[\ufffe\x02]\n?|-\n(?<=\w-\n)")
_WORD = re.compile(r"[^\W\d]+(?:-[^\W\d]+)*")
_NO_LETTER = re.compile(r"[\W\d]")
# After these, a hyphen stands for a word part that is left out: "Straf- und Zivilsenat".
_CONJUNCTIONS = frozenset(["und", "oder", "bzw", "sowie", "bis", "and", "or"])


def mend_hyphenation(text: str, typeset: bool = True) -> str:
    """Join the words broken at "-\\n", a soft hyphen or `LINE_END_HYPHEN`. Pass a whole document.

    "Revi-/sion" is told from "well-/known" by how the document spells the word elsewhere, and a
    word that occurs once follows the document's habit. If it shows none, `typeset` text is taken
    to divide words, and other text to break only at hyphens that were there.
    """
    parts = _BREAK.split(text.replace("\xad\n", "").replace("\xad", ""))
    if len(parts) == 1:
        return parts[0]
    spelt = set(_WORD.findall(" ".join(set(" ".join(parts).lower().split()))))
    compounds = {pair for word in spelt for pair in pairwise(word.split("-"))}
    words = {part for word in spelt for part in word.split("-")}
    capitals = text.isupper()
    habit: Counter[str | None] = Counter()
    joints: list[str | None] = []
    for before, after in pairwise(parts):
        head, tail = _NO_LETTER.split(before[-59:])[-1], _NO_LETTER.split(after, maxsplit=1)[0]
        left, right = head.lower(), tail.lower()
        # "EU-Recht", "EU-weit" and "12-15" are no divided words.
        divisible = head and tail[:1].islower() and not head[1:][-1:].isupper()
        in_capitals = head and tail and (head + tail).isupper()
        if (divisible or in_capitals) and ((left, right) in compounds or left + right in words):
            joints.append("-" if (left, right) in compounds else "")
            habit[joints[-1]] += 1
        elif (right if capitals else tail) in _CONJUNCTIONS:
            joints.append("- ")
        else:
            joints.append(None if divisible or (in_capitals and capitals) else "-")
    usual = "" if habit[""] + typeset > habit["-"] else "-"
    mended = (usual if joint is None else joint for joint in joints)
    return parts[0] + "".join(joint + part for joint, part in zip(mended, parts[1:], strict=True))
