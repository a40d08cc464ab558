"""Teammates behind a token, set up as the manual says."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from projectl import Rules, simulate
from projectl.workspace.comments import CommentStore
from projectl.workspace.folder import Workspace
from projectl.workspace.job_queue import JobQueue
from tests.accessibility import violations
from tests.notebook_files import write_notebook
from tests.serving import find_nginx, nginx, serving, settle, wait_until

MANUAL = Path(__file__).parents[2] / "docs" / "serving.md"
PASSWORD = "four by five"
REFUSED = "Failed to load resource: the server responded with a status of 403"


@pytest.fixture
def proxied(tmp_path):
    """A dashboard on an empty workspace, and its address behind the proxy."""
    if not find_nginx():
        assert not os.environ.get("CI"), "CI must have nginx"
        pytest.skip("nginx is not installed")
    location = re.search(r"```nginx(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]
    options = ("--prefix", "/projectl", "--token", PASSWORD, "--preheat", "0", "--no-starter")
    with serving(tmp_path / "workspace", *options) as server:
        upstream = server.url.removesuffix("/projectl/")
        with nginx(tmp_path, location.replace("http://127.0.0.1:8866", upstream)) as port:
            yield server, f"http://127.0.0.1:{port}/projectl/"
    assert "Traceback" not in server.log.read_text(encoding="utf-8")


def test_a_run_outlives_its_tab_and_a_teammate_takes_it_over(proxied, new_tab):
    server, address = proxied
    workspace = Workspace(server.workspace)
    queue = JobQueue(workspace)

    ada = new_tab()
    ada.goto(f"{address}?page=runs&token={PASSWORD}")
    settle(ada)
    expect(ada).to_have_url(f"{address}?page=runs")
    ada.locator(".pl-name").fill("<b>Ada")
    ada.get_by_label("Games").fill("600")
    ada.get_by_role("textbox", name="Name", exact=True).fill("first try")
    ada.get_by_role("button", name="Start").dblclick()
    wait_until(queue.recent)
    ada.close(run_before_unload=True)
    wait_until(lambda: not server.children("ipykernel_launcher"))

    ben = new_tab(may_log=[REFUSED])
    ben.goto(f"{address}?page=runs")
    ben.get_by_label("Token or password").fill(PASSWORD)
    ben.get_by_role("button", name="Sign in").click()
    settle(ben)
    row = ben.locator(".pl-row[data-run]")
    expect(row).to_contain_text(re.compile(r"first try600 games.*<b>Ada"))

    assert [job.kind for job in queue.recent()].count("simulate") == 1

    link = {"page": "replay", "run": "first try", "game": "3", "step": "12"}
    CommentStore(workspace).add("move", "Ada", "Look here", run="first try", label="3", link=link)
    row.get_by_role("button", name="Rename").click()
    for name, outcome in [("../out", "cannot be a name"), ("baseline", "")]:
        ben.locator("dialog input").fill(name)
        ben.keyboard.press("Enter")
        expect(ben.locator("dialog .pl-notice")).to_contain_text(outcome)
    expect(row).to_contain_text("baseline")

    ben.locator("[data-do=open_comment]").click()
    expect(ben.locator(".pl-board svg").first).to_be_visible()
    expect(ben).to_have_url(re.compile(r"/projectl/\?page=replay&run=baseline&game=3&step=12&"))
    ben.go_back()
    expect(row).to_be_visible()

    ben.may_log = [""]
    server.process.terminate()
    expect(ben.get_by_text("The dashboard is not answering")).to_be_visible()


def test_a_tab_whose_kernel_is_killed_says_so_and_comes_back(proxied, new_tab):
    server, address = proxied
    tab = new_tab(may_log=[""])
    tab.goto(f"{address}?page=runs&token={PASSWORD}")
    settle(tab)
    # With its clock stopped, the page cannot give up after a long silence: it has to find out.
    tab.evaluate("() => { const now = Date.now(); Date.now = () => now; }")
    (kernel,) = server.children("ipykernel_launcher")
    kernel.kill()
    with tab.expect_navigation():
        tab.get_by_role("link", name="Reload").click()
    expect(tab.get_by_role("button", name="Start")).to_be_visible()
    assert server.children("ipykernel_launcher") not in ([], [kernel])


NOTEBOOK = [
    "# Does a longer ending leave fewer cards unfinished?",
    """
import polars as pl
import projectl
from projectl.analysis import Measure, compare

run = projectl.selected_run()
stuck = Measure("stuck", "Players left with a card", "seats", pl.col("unfinished") > 0, share=True)
played = projectl.Design(run.rules, run.deck, name=run.path.name)
longer = played.changed({"final_rounds": 3}, "longer")
comparison = compare(played, longer, len(run), "quick", measures=[stuck])
comparison
""",
    "comparison.plot()",
]


def test_a_notebook_with_a_measure_of_its_own_is_published_behind_the_token(tmp_path, new_tab, cli):
    workspace = Workspace(tmp_path)
    simulate(60, rules=Rules(row_size=3), out=workspace.runs.path("narrow"), progress=False)
    notebook = write_notebook(tmp_path / "notebooks" / "longer_endings.ipynb", *NOTEBOOK)
    with serving(tmp_path, "--token", PASSWORD, "--preheat", "0", "--no-starter") as server:
        assert cli("publish", notebook, "--workspace", tmp_path).code == 0
        address = f"{server.url}?page=team&notebook=longer+endings"
        tab = new_tab(1280, may_log=[REFUSED])
        assert tab.goto(address).status == 403
        expect(tab.get_by_label("Token or password")).to_be_visible()
        assert "unfinished" not in tab.content() and not server.children("ipykernel_launcher")

        tab.goto(f"{address}&token={PASSWORD}")
        page = tab.locator(".pl-published")
        expect(page).to_contain_text("Does a longer ending")
        expect(page).to_contain_text(re.compile("narrow.*longer"))
        expect(page.locator("tr", has_text="Players left with a card").first).to_contain_text("%")
        expect(page.locator(".pl-chart .main-svg").first).to_be_visible()
        expect(page).not_to_contain_text("import polars")
        assert not violations(tab)
    assert "Traceback" not in server.log.read_text(encoding="utf-8")
