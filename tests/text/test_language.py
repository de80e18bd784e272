import pytest

from legal_entropy_utils.errors import InputError
from legal_entropy_utils.text.language import language_code, survey_languages, unspaced_share

ENGLISH = "The court of appeals held that the statute does not reach the conduct charged here. "
GERMAN = "Das Berufungsgericht hat die Klage abgewiesen, weil der Anspruch verjährt gewesen sei. "
CITATIONS = "BGHZ 12, 34, 36; NJW 2001, 123 Rn. 4; § 242 Abs. 1 BGB; 347 U.S. 483, 495 (1954); "


def test_shares_follow_the_amount_of_text():
    shares = survey_languages([GERMAN * 10] * 100 + [ENGLISH * 3000])
    assert list(shares) == ["en", "de"]
    assert shares["de"] == pytest.approx(0.26, abs=0.02)


@pytest.mark.parametrize(("prose", "code"), [(ENGLISH, "en"), (GERMAN, "de")])
def test_citations_are_no_second_language(prose, code):
    assert survey_languages([prose * 10 + CITATIONS * 20] * 30) == {code: 1.0}


def test_close_standards_are_one_language():
    texts = [
        "Općinski sud je odbio zahtjev tužioca jer on nije učestvovao u postupku, niti je tokom "
        "januara dostavio dokaze o uslovima pod kojima je sa opštinom zaključio ugovor.",
        "Županijski sud odbio je žalbu tuženika jer tijekom siječnja nije sudjelovao u postupku, "
        "niti je dostavio dokaze o uvjetima pod kojima je s tvrtkom sklopio ugovor o najmu.",
    ]
    assert len({next(iter(survey_languages([text]))) for text in texts}) == 2
    assert list(survey_languages(texts).values()) == [1]


def test_short_and_empty_texts():
    assert survey_languages(["", "Die Klage wird abgewiesen.", "Sie ist unzulässig."]) == {"de": 1}
    assert survey_languages([]) == survey_languages(["", "12 34"]) == {}


@pytest.mark.parametrize(
    ("text", "share"),
    [
        ("", 0),
        (GERMAN, 0),
        ("대법원 판결", 0),
        ("本件上告を棄却する。", 1),
        ("ศาล", 1),
        ("法院 ab 12", 0.5),
    ],
)
def test_unspaced_share(text, share):
    assert unspaced_share(text) == share


@pytest.mark.parametrize("given", ["de", "DE", "de-DE", " de_AT ", "German"])
def test_language_code(given):
    assert language_code(given) == "de"


@pytest.mark.parametrize("given", ["", "xx", "12", "de DE", "../de"])
def test_nonsense_is_no_language(given):
    with pytest.raises(InputError, match="--language"):
        language_code(given)
