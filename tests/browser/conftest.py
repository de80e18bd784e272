import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from legal_entropy_utils.locations import ROOT

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    """The system's Chromium or Chrome, or else Playwright's own."""
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("google-chrome")
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="session")
def site():
    folder = ROOT / "_build" / "html"
    assert folder.is_dir(), "run `legal-entropy build` first"
    return folder
