import pytest
from chapters import definitions
from game_play import DESKTOP, PHONE, RANKS, check_bounds, guess_with_ranks, play_through
from playwright.sync_api import expect

from legal_entropy_utils.corpora.passages import GUESSING_PASSAGES
from legal_entropy_utils.corpora.samples import news
from legal_entropy_utils.measures.guessing import play_text
from legal_entropy_utils.measures.ngrams import KneserNey
from legal_entropy_utils.text.alphabet import ALPHABET, to_shannon_alphabet

guessing_game = definitions("notebooks/information/guessing.ipynb").guessing_game

TITLE, PRINTED = next(iter(GUESSING_PASSAGES.items()))
TEXT = to_shannon_alphabet(PRINTED)
MODEL = KneserNey(to_shannon_alphabet(news()[:50_000]), 5, ALPHABET)
RECORDED = play_text(MODEL, TEXT).ranks
MARKUP = '"></script><u>5-gram</u>'


@pytest.fixture
def open_game(browser):
    game = guessing_game(GUESSING_PASSAGES, MODEL, {TITLE: {MARKUP: RECORDED}}, {"B": (0.6, 1.3)})
    problems = []

    def open_on(device=DESKTOP):
        page = browser.new_page(**device)
        page.on("pageerror", problems.append)
        page.on("request", problems.append)
        page.set_content(
            f'<!doctype html><meta name="viewport" content="width=device-width">{game}'
        )
        return page, page.locator(".guessing-game")

    yield open_on
    assert problems == []


def paste(game, text):
    game.get_by_label("Passage").select_option(label="Your own text…")
    game.locator("textarea").fill(text)
    game.get_by_role("button", name="Play this text").click()


def test_ranks_from_another_text_are_refused():
    with pytest.raises(ValueError, match="a rank for each character"):
        guessing_game({"A": "four"}, MODEL, {"A": {"model": [1, 2]}}, {})


@pytest.mark.browser
@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_a_reader_gets_pythons_bounds(open_game, device):
    play_through(open_game(device)[0], touch=device is PHONE)


@pytest.mark.browser
def test_the_models_are_scored_on_the_same_characters(open_game):
    _, game = open_game()
    game.get_by_label("Your guess").focus()
    guess_with_ranks(game, TEXT, [1] * 40)
    check_bounds(game, "You", [1] * 40)
    check_bounds(game, "3-gram", play_text(MODEL, TEXT[:40], 2).ranks)
    check_bounds(game, MARKUP, RECORDED[:40])
    game.get_by_role("button", name="Start again").click()
    guess_with_ranks(game, TEXT, RANKS[:3])
    check_bounds(game, "You", RANKS[:3])


@pytest.mark.browser
def test_a_pasted_text_is_folded_as_in_python_and_help_plays_as_the_opponent(open_game):
    page, game = open_game()
    pasted = "  <i>ﬁnal</i> GROẞE Straße, 12 cafe\u0301s — İş\n日本 SØREN Łódź đðħŧıŋÆœÞ ok "
    text = to_shannon_alphabet(pasted)
    paste(game, pasted)
    page.keyboard.press("Tab")
    for _ in text:
        page.keyboard.press("Enter")
    expect(game.get_by_role("img")).to_have_accessible_name(f"Text so far: {text}")
    check_bounds(game, "You", play_text(MODEL, text, 2).ranks)


@pytest.mark.browser
def test_a_text_without_letters_is_kept_and_a_long_one_is_cut(open_game):
    _, game = open_game()
    paste(game, "123 …")
    expect(game.get_by_role("status")).to_contain_text("none of the letters")
    expect(game.locator("textarea")).to_have_value("123 …")
    paste(game, "word " * 1_000)
    expect(game.get_by_role("status")).to_contain_text("first 2000 characters")


@pytest.mark.browser
def test_only_new_symbols_typed_in_the_game_count(open_game):
    page, game = open_game()
    page.evaluate("window.heard = []; addEventListener('keydown', ({key}) => heard.push(key))")
    page.keyboard.press("1")
    game.get_by_role("button", name="Z", exact=True).click()
    for key in ["z", "Z", "7", "/", "ArrowRight", "Control+b", " "]:
        page.keyboard.press(key)
    expect(game.get_by_role("button", name="Z", exact=True)).to_be_disabled()
    expect(game.get_by_role("status")).to_have_text("Not space. 2 misses so far.")
    page.keyboard.insert_text(TEXT[0].upper())
    check_bounds(game, "You", [3])
    assert page.evaluate("heard") == ["1", "Control", "b"]


@pytest.mark.browser
def test_typing_plays_at_once_and_after_choosing_a_passage(open_game):
    page, game = open_game()
    guess_with_ranks(game, TEXT, [1] * 8)
    expect(game.get_by_role("img")).to_have_accessible_name(f"Text so far: {TEXT[:8].strip()}")
    title, printed = list(GUESSING_PASSAGES.items())[1]
    choice = game.get_by_label("Passage")
    choice.focus()
    choice.select_option(label=title)
    # In a list, this letter would choose "Your own text".
    page.keyboard.press("y")
    expect(choice).to_have_value(title)
    page.keyboard.press(to_shannon_alphabet(printed)[0])
    check_bounds(game, "You", [2])


@pytest.mark.browser
def test_starting_again_keeps_a_pasted_text(open_game):
    page, game = open_game()
    paste(game, "Søren")
    page.keyboard.type("so")
    game.get_by_role("button", name="Start again").click()
    page.keyboard.type("soren")
    expect(game.get_by_role("status")).to_contain_text("The end")
    check_bounds(game, "You", [1] * 5)
    game.get_by_role("button", name="Paste another").click()
    expect(game.locator("textarea")).to_be_focused()


@pytest.mark.browser
def test_each_passage_keeps_its_game(open_game):
    _, game = open_game()
    game.get_by_label("Your guess").focus()
    guess_with_ranks(game, TEXT, RANKS)
    paste(game, "so")
    guess_with_ranks(game, "so", [3])
    game.get_by_label("Passage").select_option(label=TITLE)
    check_bounds(game, "You", RANKS)
    game.get_by_label("Passage").select_option(label="Your own text…")
    check_bounds(game, "You", [3])


@pytest.mark.browser
@pytest.mark.parametrize("way", ["click", "tap", "press"])
def test_space_is_a_guess_after_guess_for_me(open_game, way):
    page, game = open_game(DESKTOP | {"has_touch": True})
    paste(game, "abc")
    getattr(game.get_by_role("button", name="Guess for me"), way)(*["Enter"] * (way == "press"))
    page.keyboard.press(" ")
    expect(game.get_by_role("status")).to_have_text("Not space. 1 miss so far.")
    expect(game.get_by_role("img")).to_have_accessible_name("Text so far: a")
