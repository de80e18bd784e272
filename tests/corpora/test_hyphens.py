import pytest

from legal_entropy_utils.corpora.hyphens import mend_hyphenation


@pytest.mark.parametrize(
    ("broken", "mended"),
    [
        ("Land\ufffegericht", "Landgericht"),
        ("Land-\ngericht", "Landgericht"),
        ("Land\xad\ngericht", "Landgericht"),
        ("McDo-\nnald", "McDonald"),
        ("EU\ufffeRecht", "EU-Recht"),
        ("EU\ufffeweit", "EU-weit"),
        ("Ein\ufffeund Ausfuhr", "Ein- und Ausfuhr"),
        ("a prior act, pri-\nor to it", "a prior act, prior to it"),
        ("12-\n15", "12-15"),
        ("so -\nund", "so -\nund"),
        ("THE JUDG-\nMENT STANDS", "THE JUDGMENT STANDS"),
        ("a son-in-law, her son-in-\nlaw", "a son-in-law, her son-in-law"),
    ],
)
def test_a_broken_word(broken, mended):
    assert mend_hyphenation(broken) == mended


@pytest.mark.parametrize("typeset", [True, False])
def test_a_word_that_occurs_once_follows_the_documents_habit(typeset):
    assert mend_hyphenation("long-term, long-\nterm, arm-\nchair", typeset).endswith("arm-chair")
    assert mend_hyphenation("judgment, judg-\nment, arm-\nchair", typeset).endswith("armchair")
