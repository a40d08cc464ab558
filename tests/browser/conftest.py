"""One dashboard and one Chromium for the whole session. Tests share the workspace."""

import os
from urllib.parse import urlencode, urlsplit

import pytest

import projectl
from projectl.workspace.folder import Workspace
from tests.serving import chromium, find_chromium, leave, serving, settle

SAMPLE_GAMES = 2_000
PATIENCE_MS = 180_000


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        assert not os.environ.get("CI"), "CI must have Chromium on PATH"
        pytest.skip("Chromium is not on PATH")
    from playwright.sync_api import expect

    expect.set_options(timeout=PATIENCE_MS)
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def dashboard(browser, tmp_path_factory):
    """A server whose workspace holds a run named `sample`."""
    workspace = Workspace(tmp_path_factory.mktemp("workspace"))
    projectl.simulate(games=SAMPLE_GAMES, bots=["quick"], seed=1, out=workspace.runs.path("sample"))
    with serving(workspace.root, "--preheat", "1") as server:
        yield server


@pytest.fixture
def workspace(dashboard):
    return Workspace(dashboard.workspace)


@pytest.fixture
def new_tab(browser):
    """Open a tab as a new viewer. Console errors and requests to other hosts fail the test."""
    tabs, problems = [], []

    def note_request(request):
        address = urlsplit(request.url)
        if address.scheme in ("http", "https") and address.hostname not in (
            "localhost",
            "127.0.0.1",
        ):
            problems.append(f"Request to {request.url}")

    def note_message(message):
        if message.type == "error":
            note(message.page, f"{message.text} ({message.location['url']})")

    def note(tab, problem):
        if not problem.startswith(tuple(tab.may_log)):
            problems.append(problem)

    def open_tab(width=1366, height=768, may_log=()):
        context = browser.new_context(viewport={"width": width, "height": height})
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", note_request)
        tab = context.new_page()
        tab.may_log = may_log
        tab.on("console", note_message)
        tab.on("pageerror", lambda error: note(tab, str(error)))
        tabs.append(tab)
        return tab

    yield open_tab
    found = list(problems)
    for tab in tabs:
        leave(tab)
    assert not found


@pytest.fixture
def visit(dashboard, new_tab):
    """`visit("replay", game=3)` gives a Playwright page. A traceback in the log fails the test."""
    already_logged = dashboard.log.stat().st_size

    def open_page(page="overview", *, run="sample", width=1366, height=768, **params):
        tab = new_tab(width, height)
        tab.goto(f"{dashboard.url}?{urlencode({'page': page, 'run': run, **params})}")
        settle(tab)
        return tab

    yield open_page
    logged = dashboard.log.read_bytes()[already_logged:].decode(errors="replace")
    assert "Traceback" not in logged, logged
