import pytest
from game_play import PHONE

from legal_entropy_utils.publish import chapter, published_atlas
from legal_entropy_utils.publish.outputs import captured

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def markup():
    with captured() as outputs:
        chapter("findings/atlas").show_courts(published_atlas(), "Every sample.", name="all-courts")
    return outputs[0]["data"]["text/html"]


def test_a_court_is_found_by_its_english_or_its_own_name(browser, markup):
    with browser.new_page(**PHONE) as page:
        page.set_content(markup)
        for query, courts in {
            "bundesarbeitsgericht": ["Federal Labour Court of Germany"],
            "Hogsta domstolen": ["Supreme Court of Sweden"],
            "conseil d'etat france": ["Council of State and administrative courts of France"],
            "Άρειος": ["Supreme Civil and Criminal Court of Greece"],
            "US Tax Court": ["U.S. Tax Court"],
            "Atlantis": [],
        }.items():
            page.get_by_role("searchbox").fill(query)
            assert page.locator("tbody tr:visible td:first-child").all_inner_texts() == courts
            assert page.get_by_role("status").inner_text().startswith(f"{len(courts)} of ")


def test_without_scripts_every_court_is_shown(browser, markup):
    with browser.new_page(java_script_enabled=False) as page:
        page.set_content(markup)
        assert page.locator("tbody tr:visible").count() == len(published_atlas())
        assert not page.locator("input").count()
