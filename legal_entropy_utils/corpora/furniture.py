"""What printing adds to a text: running heads, stamps, page and line numbers, page labels."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import accumulate, chain, compress, count, pairwise

from legal_entropy_utils.corpora.decoding import repaired
from legal_entropy_utils.corpora.document import Unreadable
from legal_entropy_utils.corpora.paragraphs import SENTENCE_END, has_letters, to_paragraphs

Page = list[str]

# Furniture lies within so many lines of a page's top or bottom, and its lines are no longer.
_EDGE_LINES, _LONGEST_LINE = 5, 200
_LONGEST_PAGE = 80
_NUMBER = re.compile(r"\d{1,9}")
_PAGE_WORD = r"(?:page|seite|p[aá]gina|strana|blz\.)"
_PAGE_NUMBER = re.compile(rf"(?i)[-–—\[( ]*(?:{_PAGE_WORD} ?)?\d{{1,3}}(?: ?/ ?\d+)?[-–—\]) ]*")
_PAGE_OF = re.compile(rf"(?i)\b{_PAGE_WORD}:? \d+ (?:of|von|sur|de|di|van) \d+(?![,.;]|\d| [a-z])")
_PAGE_LIKE = re.compile(rf"(?i){_PAGE_WORD}:?#|^[-–—\[]?#[-–—\]]?$")
_LINE_NUMBER = re.compile(r"\s*(\d{1,4})(?:\s+|$)")
_PAGE_LABEL = re.compile(r"\*(?<!\bat\s\*)(?<!\d{4},\s\*)(?<![\d*]\*)\*{0,2}(\d{1,4})(?![\d*])")
_NOTE_LABEL = re.compile(r"(\d{1,3}|\*) ?(?=[^\W\d_]{2}|[A-Z] |[\"“„(\[§])")
_RULE = re.compile(r"[-_—–─ ]{5,}")
# What PDF extractors write for a glyph whose character they do not know.
_LOST_GLYPH, _MAX_LOST_GLYPHS_PER_WORD = re.compile(r"\(cid:\d+\)"), 0.02


def running_text(text: str) -> str:
    """Plain text in the form of a document: repaired, without furniture, a paragraph a line."""
    text, lost = _LOST_GLYPH.subn("", repaired(text))
    if lost and lost > _MAX_LOST_GLYPHS_PER_WORD * len(text.split()):
        raise Unreadable("broken font", advice="Extract the text from its PDF again.")
    if "*" in text:
        text = _without_page_labels(text)
    pages = without_line_numbers([page.split("\n") for page in text.strip().split("\f")])
    lines = running_lines(pages if len(pages) > 1 else _pages_of(pages[0]))
    if not any(map(has_letters, lines)):
        raise Unreadable("no text")
    return to_paragraphs("\n".join(lines))


def running_lines(pages: list[Page], small: Collection[str] = ()) -> list[str]:
    """The lines without furniture, footnotes last. Those in `small` are set in smaller type."""
    pages = _cleared(pages)
    if len(pages) == 1 and not small:
        return pages[0]
    body: list[str] = []
    notes: list[str] = []
    last_note = 0
    for page, following in pairwise([*pages, []]):
        unfinished = bool(notes) and not _ends_sentence(notes[-1])
        start = _start_of_notes(page, following, small, last_note, unfinished)
        text = "\n".join(page[:start]).rstrip()
        for line in page[start:]:
            label = _NOTE_LABEL.match(line := line.strip())
            if label and label[1] in ("*", "1", str(last_note + 1)):
                last_note = last_note if label[1] == "*" else int(label[1])
                text = _call(label[1]).sub("", text, count=1)
                notes += ["", line[label.end() :]]
            elif line and not _RULE.fullmatch(line):
                notes.append(line)
        lines = text.split("\n") if text else []
        # Text with a paragraph a line has no margin by which its halves could be rejoined later.
        if body and _runs_on(text) and len(body[-1] + lines[0]) > _LONGEST_LINE:
            body[-1] += " " + lines.pop(0)
        body += lines
    return [*body, "", *notes] if notes else body


def _cleared(pages: list[Page]) -> list[Page]:
    filled = [list(compress(count(), map(str.strip, page))) for page in pages]
    edges = []
    inner: set[str] = set()
    for page, places in zip(pages, filled, strict=True):
        outer = places[:_EDGE_LINES] + places[-_EDGE_LINES:]
        edges.append({_pattern(page[i]) for i in outer if len(page[i].strip()) < _LONGEST_LINE})
        if len(pages) > 1:
            inner.update(page[i].strip() for i in places[_EDGE_LINES:-_EDGE_LINES])
    pages_with = Counter(words for edge in edges for words in {words for words, _ in edge})

    def is_furniture(line: str, number: int) -> bool:
        if len(line) >= _LONGEST_LINE:
            return False
        stamp = _PAGE_OF.search(line) and not _reads_as_text(line)
        if stamp or _PAGE_NUMBER.fullmatch(line) or _RULE.fullmatch(line):
            return True
        words, numbers = _pattern(line)
        if line in inner:
            return False
        if _reads_as_text(line) and not numbers:
            return pages_with[words] > max(2, len(pages) / 2)
        if pages_with[words] > max(2, len(pages) / 4) and not _ends_sentence(line):
            return True
        # Left and right pages may have different heads. A number stays, or counts the pages.
        return any(
            other == words and all(b - a in (0, step) for a, b in zip(numbers, theirs, strict=True))
            for step in (-2, -1, 1, 2)
            if 0 <= number + step < len(pages)
            for other, theirs in edges[number + step]
        )

    cleared = []
    for number, (page, places) in enumerate(zip(pages, filled, strict=True)):
        for end in (0, -1):
            for _ in range(_EDGE_LINES):
                if places and is_furniture(page[places[end]].strip(), number):
                    del places[end]
        cleared.append(page[places[0] : places[-1] + 1] if places else [])
    return cleared


def _pattern(line: str) -> tuple[str, tuple[int, ...]]:
    """A line's words, whatever their spacing, and its numbers.

    A leading number is moved to the end, since left and right pages mirror their heads.
    """
    if leading := _LINE_NUMBER.match(line):
        line = f"{line[leading.end() :]} {leading[1]}"
    words = "".join(_NUMBER.sub("#", line.replace("#", "")).split())
    return words, tuple(map(int, _NUMBER.findall(line)))


def _reads_as_text(line: str) -> bool:
    words = line.split()
    running = sum(word[0].islower() for word in words)
    return (running > 3 and running > len(words) / 2) or (running > 0 and _ends_sentence(line))


def _runs_on(line: str) -> bool:
    """Whether a line begins in mid-sentence, and not with a list's "b)"."""
    start = line.lstrip()[:3]
    return start[:1].islower() and ")" not in start


def _ends_sentence(line: str) -> bool:
    return bool(SENTENCE_END.search(line.rstrip().rstrip("0123456789")[-6:]))


def without_line_numbers(pages: list[Page]) -> list[Page]:
    """Take off numbers that count the lines, one by one or in fives, if they cover the text."""
    lines = list(filter(str.strip, chain(*pages)))
    found = [(place, m) for place, m in enumerate(map(_LINE_NUMBER.match, lines)) if m]
    counting: dict[int, int] = {}
    covered = 0
    for (place, number), (following, next_number) in pairwise(found):
        step = int(next_number[1]) - int(number[1])
        if step == 1 or (step == 5 and 3 <= following - place <= 5):
            counting |= {place: number.end(), following: next_number.end()}
            covered += step
        elif place in counting and step < 0 and next_number[1] in ("1", "5"):
            counting[following] = next_number.end()  # a new page
    if len(counting) < 4 or covered < len(lines) / 3:
        return pages
    # Among numbered lines an empty one ends a paragraph; a column of bare numbers says nothing.
    bare = sum(end == len(lines[place]) for place, end in counting.items()) > len(counting) / 2
    ends = (counting.get(place, 0) for place in range(len(lines)))
    cut = [[(line, next(ends) if line.strip() else 0) for line in page] for page in pages]
    return [[x[end:] for x, end in page if not (bare and 0 < end == len(x))] for page in cut]


def _pages_of(lines: list[str]) -> list[Page]:
    """Cut a text without form feeds at its running heads and page numbers.

    Such a line recurs at even distances, and either counts the pages or interrupts sentences.
    """
    short = {i: line for i, line in enumerate(lines) if len(line) < _LONGEST_LINE and line.strip()}
    words = "\n".join(short.values()).encode(errors="replace").translate(None, b"0123456789 \t")
    keys, alike = words.split(b"\n"), defaultdict(list)
    uses = Counter(keys)
    for place, key in zip(short, keys, strict=False):
        if uses[key] > 1:
            alike[key].append(place)
    series = [places for places in alike.values() if not _reads_as_text(lines[places[0]])]
    recurring, offsets = set(chain(*series)), [0, *accumulate(map(len, lines))]

    def interrupts(place: int) -> bool:
        following = range(place + 1, min(place + 1 + 3 * _EDGE_LINES, len(lines)))
        body = (lines[i] for i in following if i not in recurring and lines[i].strip())
        return _runs_on(next(body, ""))

    # Whether a mark also ends a page: footnote calls count upward too, but at uneven distances.
    ends_page: dict[int, bool] = {}
    for places in series:
        counting = _counting(lines, places)
        marks = counting or places
        (label, first), (_, last) = _pattern(lines[places[0]]), _pattern(lines[places[-1]])
        # Pages may differ in length if a stamp of several words counts every one of them.
        stamp = counting and len(label) > 15 and sum(last) - sum(first) == len(places) - 1 > 3
        gaps = [offsets[b] - offsets[a] for a, b in pairwise(marks)]
        gaps = gaps if stamp and min(gaps) > _LONGEST_LINE else _even(gaps)
        # A name or heading may recur evenly by chance, but not often or all through the text.
        enough = len(gaps) >= 8 or (len(gaps) >= 3 and sum(gaps) > offsets[-1] / 2)
        paged = len(gaps) >= 2 if counting else enough and min(gaps) > _LONGEST_LINE
        numbered = counting and _PAGE_LIKE.search(label)
        if numbered or (paged and sum(map(interrupts, marks)) > len(marks) / 3):
            ends_page |= dict.fromkeys(marks, bool(gaps))
    bounds = pairwise([-1, *sorted(filter(ends_page.get, ends_page)), len(lines)])
    pages = [[lines[i] for i in range(a + 1, b) if i not in ends_page] for a, b in bounds]
    return [page for page in pages if any(map(str.strip, page))] or [[]]


def _counting(lines: list[str], places: list[int]) -> list[int]:
    """The places of the lines whose numbers count upward, if most do."""
    found = [(place, _pattern(lines[place])) for place in places]
    counting = {
        place
        for (first, (words, ours)), (second, (others, theirs)) in pairwise(found)
        if second - first > 2
        and words == others
        and ours != theirs
        and all(b - a in (0, 1, 2) for a, b in zip(ours, theirs, strict=True))
        for place in (first, second)
    }
    return sorted(counting) if len(counting) > len(places) / 2 else []


def _even(gaps: list[int]) -> list[int]:
    """The distances that are near their median, if most are."""
    usual = statistics.median(gaps)
    even = [gap for gap in gaps if usual / 1.5 < gap < usual * 1.5]
    return even if len(even) >= 0.7 * len(gaps) else []


def _without_page_labels(text: str) -> str:
    """Labels such as "*356" count upward or split a word, unlike a citation's "at *3"."""
    numbers = set(map(int, _PAGE_LABEL.findall(text)))

    def cleared(label: re.Match[str]) -> str:
        before, after = text[label.start() - 1 : label.start()], text[label.end() : label.end() + 1]
        counts = {int(label[2]) - 1, int(label[2]) + 1} & numbers
        return "" if counts or (before.isalpha() and after.isalpha()) else label[0]

    return re.sub(rf"(\[)?{_PAGE_LABEL.pattern}(?(1)\])", cleared, text)


def _start_of_notes(
    page: Page, following: Page, small: Collection[str], last_note: int, unfinished: bool
) -> int:
    """Footnotes open with the next number, and are smaller, or called for, or cut a sentence."""
    smaller = len(page)
    while smaller and (page[smaller - 1].strip() in small or not page[smaller - 1].strip()):
        smaller -= 1
    if unfinished and 0 < smaller < len(page):
        return smaller
    resumes = any(_runs_on(line) for line in following[:1])
    for place in range(max(1, len(page) - _LONGEST_PAGE), len(page)):
        line, before = page[place].strip(), page[place - 1].strip()
        if unfinished and _RULE.fullmatch(line):
            return place
        label = _NOTE_LABEL.match(line)
        if not label or label[1] not in ("*", "1", str(last_note + 1)):
            continue
        if line[label.end()].islower():
            continue
        above = "\n".join(page[max(0, place - _LONGEST_PAGE) : place]).rstrip()
        cuts = resumes and _ends_sentence(page[-1]) and not _ends_sentence(above[-20:])
        if _RULE.fullmatch(before):
            return place - 1
        if 0 < smaller <= place or cuts or _call(label[1]).search(above):
            return place
    return len(page)


def _call(label: str) -> re.Pattern[str]:
    """A footnote's number where the text calls for it, as in "the statute.4 The"."""
    after_word = r"(?:(?<=[a-z]{3})|(?<=[a-z)\"”’][.,;:])|(?<=[.,][)\"”’]))"
    return re.compile(rf"{after_word}{re.escape(label)}(?!\S)")
