"""The built site in Chromium. Run `legal-entropy build` first."""

import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
import yaml
from game_play import DESKTOP, PHONE, play_through
from playwright.sync_api import expect
from selectolax.lexbor import LexborHTMLParser

from legal_entropy_utils import load_results
from legal_entropy_utils.locations import ROOT
from legal_entropy_utils.publish.execution import execute_all, notebook_call

pytestmark = pytest.mark.browser

SITE = ROOT / "_build" / "html"
TOC = yaml.safe_load((ROOT / "_toc.yml").read_bytes())
PAGES = [
    TOC["root"],
    *(entry["file"] for part in TOC["parts"] for entry in part["chapters"] if "file" in entry),
    *(f"notebooks/corpora/{corpus}" for corpus in load_results().corpora),
]
devices = pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def address():
    assert SITE.is_dir(), "run `legal-entropy build` first"
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=SITE)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def visit(browser, address):
    """Open a page. The test fails on a script error, a missing file or a request that leaves."""
    problems, pages = [], []

    def stop(route):
        problems.append(route.request.url)
        route.abort()

    def open_page(name, device=DESKTOP, query=""):
        page = browser.new_page(**device)
        pages.append(page)
        page.route(lambda url: not url.startswith(address), stop)
        page.on("pageerror", problems.append)
        page.on("response", lambda response: response.ok or problems.append(response.url))
        page.goto(f"{address}{name}.html{query}")
        return page

    yield open_page
    for page in pages:
        page.close()
    assert problems == []


@cache
def parsed(path):
    return LexborHTMLParser(path.read_text(encoding="utf-8"))


@devices
@pytest.mark.parametrize("name", PAGES)
def test_a_page_shows_whole(visit, name, device):
    page = visit(name, device)
    expect(page.locator("article .math:not(:has(mjx-container))")).to_have_count(0, timeout=20_000)
    expect(page.locator("mjx-merror, .stderr, .traceback, .problematic")).to_have_count(0)
    assert page.evaluate("[...document.images].every(image => image.naturalWidth && image.alt)")
    assert page.evaluate("document.documentElement.scrollWidth") <= device["viewport"]["width"]


@pytest.mark.parametrize("name", PAGES)
def test_a_page_is_light_and_its_links_lead_somewhere(name):
    path = SITE / f"{name}.html"
    assert path.stat().st_size < 3_000_000
    for link in parsed(path).css("a[href]"):
        url = urlsplit(link.attributes["href"])
        if not url.scheme:
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            assert target.is_file(), url
            if url.fragment:
                assert parsed(target).css_first(f'[id="{unquote(url.fragment)}"]'), url


def test_search_finds_a_term(visit):
    page = visit("search", query="?q=Huffman")
    expect(page.locator("#search-results a[href*='appendix-tree']").first).to_be_visible()


def test_the_phone_menu_opens(visit):
    page = visit(TOC["root"], PHONE)
    link = page.locator(".bd-sidebar-primary a[href*='information/surprise']")
    expect(link).not_to_be_in_viewport()
    page.locator(".primary-toggle:visible").first.tap()
    expect(link).to_be_in_viewport()


@devices
def test_a_token_table_filters_and_sorts(visit, device):
    table = visit("notebooks/corpora/scotus", device).locator(".token-table")
    tokens = load_results().tokens("scotus")
    matching = tokens[tokens.index.str.contains("certiorari", case=False)]
    table.get_by_label("Find a token").fill("Certiorari")
    expect(table.get_by_role("status")).to_contain_text(f"of {len(matching)} matching")
    table.get_by_role("button", name="Exact").click()
    expect(table.locator("tbody td").first).to_have_text(matching["entropy_exact"].idxmin())


@devices
def test_the_guessing_game_plays_to_its_bounds(visit, device):
    play_through(visit("notebooks/information/guessing", device), touch=device is PHONE)


def test_every_chapter_downloads_as_a_notebook_that_runs_alone(tmp_path):
    calls = []
    for name in (name for name in PAGES if name.startswith("notebooks/")):
        page = SITE / f"{name}.html"
        link = parsed(page).css_first("a.btn-download-source-button").attributes["href"]
        target = tmp_path / name / "download.ipynb"
        target.parent.mkdir(parents=True)
        nbformat.validate(nbformat.read(page.parent / link, as_version=4))
        calls.append(notebook_call(page.parent / link, target, load_results()))
    execute_all(calls, 2)
    assert len(list(tmp_path.rglob("download.ipynb"))) == len(calls)
