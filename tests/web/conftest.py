"""Fixtures for the tests in a real browser. `scripts/web --test` builds the site and runs them."""

import pytest
from playwright.sync_api import expect, sync_playwright

from bench.web_page import launch_chromium, served
from tests.web.playground import PATIENCE_MS, Playground

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def site():
    with served() as address:
        yield address


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def chromium(playwright):
    with launch_chromium(playwright) as browser:
        yield browser


@pytest.fixture
def visit(chromium, site):
    """Opens pages, each in a profile of its own. None may log an error or leave its site."""
    visited = []

    def open_page(path="", *, address=site, browser=chromium, **options):
        visited.append(Playground(browser, address, **options))
        visited[-1].page.goto(address + path)
        return visited[-1]

    yield open_page
    for playground in visited:
        playground.close()
    assert [problem for playground in visited for problem in playground.problems] == []
