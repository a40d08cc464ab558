import shutil
from pathlib import Path

import polars as pl
import pytest

from projectl import ProjectLError, simulate
from projectl.analysis import Filters, means
from projectl.analysis.explore import sql
from projectl.app.pages.explore import ExplorePage
from projectl.app.pages.team import TeamPage
from projectl.app.session import Session
from projectl.plots.answers import plot_answer
from projectl.widgets.kit.feedback import toasts
from projectl.workspace import published
from projectl.workspace.folder import Workspace
from projectl.workspace.measures import save_measure, saved_measures
from projectl.workspace.pins import Pin, add_pin
from tests.notebook_files import write_notebook

SAMPLES = Path(__file__).parents[1] / "samples"


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    monkeypatch.setattr(sql, "run_isolated", lambda work, *_, **__: work())
    workspace = Workspace(tmp_path)
    for name, games in (("a", 20), ("b", 7)):
        simulate(games, out=workspace.runs.path(name), progress=False)
    return workspace


def visit(workspace, run="a", page_class=TeamPage, **params):
    session = Session(workspace, "Ada")
    session.go("team", run=run, **params)
    page = page_class(session)
    page.show(session.params)
    return page


def answered(page):
    for panel in page.panels.values():
        panel.task.wait()
    return page.panels


def test_a_pin_answers_for_each_viewers_run_and_is_computed_once(workspace, monkeypatch):
    asked = "SELECT COUNT(*) AS games FROM selection"
    explore = visit(workspace, page_class=ExplorePage, view="sql", winner=0, sql=asked)
    box = explore.explorer.view
    box.run_button.click()
    box.task.wait()
    box.editor.type("SELECT 'not what was answered'")
    box.uses["Pin for the team"].click()
    explore.dialog.answer("Wins of the <b>1st</b> seat")
    for run in "ab":
        [panel] = answered(visit(workspace, run)).values()
        assert panel.answer.item() == Filters(winner=0).select(workspace.open_run(run)).count()
    assert "Won by the 1st seat" in panel.note.text
    monkeypatch.setattr(sql, "run_isolated", None)
    [panel] = visit(Workspace(workspace.root, read_only=True)).panels.values()
    assert panel.answer is not None and panel.unpin_button.layout.display == "none"


def test_a_pin_that_fails_leaves_the_others_and_unpinning_can_be_undone(workspace):
    add_pin(workspace, Pin(title="wrong", sql="SELECT nothing FROM games"))
    shutil.copy(SAMPLES / "pin-1.json", workspace.pins.path("stored"))
    workspace.pins.path("damaged").write_text("{")
    page = visit(workspace)
    panels = answered(page)
    assert "nothing" in panels["wrong"].task.notice.message
    assert "damaged.json is damaged" in panels["damaged"].notice.message
    assert list(panels["stored"].chart.figure.data[0].x) == ["0", "1"]
    panels["stored"].look.value = "points"
    panels["stored"].unpin_button.click()
    assert "stored" not in page.panels
    toasts().undo()
    assert page.panels["stored"].look.value == "points"


def test_a_query_is_saved_as_a_measure_and_removing_it_can_be_undone(workspace):
    def offered(asked, **filters):
        page = visit(workspace, page_class=ExplorePage, view="sql", sql=asked, **filters)
        page.explorer.view.run_button.click()
        page.explorer.view.task.wait()
        page.explorer.view.uses["Save as a measure"].click()
        return page

    assert not offered("SELECT game, rounds FROM games").measures.form.sql
    assert not offered("SELECT game, 1 AS value FROM selection", winner=0).measures.form.sql
    page = offered("SELECT game, rounds > 7 AS value FROM games; -- a note")
    form = page.measures.form
    for label, within, problem in (
        ("", "", "Say what it measures"),
        ("Rounds", "", "already a measure rounds"),
        ("8 or <more> rounds", "10..", "needs two ends"),
    ):
        form.label.value, form.within.value = label, within
        form.save_button.click()
        assert problem in form.problem.message
    form.within.value = "0..1"
    form.save_button.click()
    assert page.session.link == {"page": "overview", "run": "a", "topic": "own"}
    [saved], run = saved_measures(workspace.root), workspace.open_run("a")
    assert (saved.share, saved.matters, *saved.within) == (True, 0.02, 0, 0.01)
    assert means(run, [saved])["mean"].item() == (run.games.collect()["rounds"] > 7).mean()

    rows = visit(workspace, page_class=ExplorePage, view="sql").measures.rows
    assert "8 or &lt;more&gt; rounds" in rows.html and "from 0% to 1%" in rows.html
    rows._on_click({"remove": saved.name})
    save_measure(workspace, saved)
    toasts().undo()
    assert {one.name for one in saved_measures(workspace.root)} == {saved.name, f"{saved.name}-2"}


def test_a_chart_takes_an_interval_or_says_what_it_needs():
    rows = pl.DataFrame({"card": ["<b>", "B"], "won": [0.5, 0.6], "low": 0.4, "high": 0.75})
    [bars] = plot_answer(rows, "bars", "Wins", "").data
    assert bars.x[0] == "&lt;b&gt;" and bars.error_y.array == pytest.approx((0.25, 0.15))
    for bad, message in (
        (rows[["card"]], "columns of numbers"),
        (rows[["low", "won"]], "different"),
    ):
        with pytest.raises(ProjectLError, match=message):
            plot_answer(bad, "bars", "Wins", "")


def shown(page):
    page.notebook.task.wait()
    return [getattr(part, "spec", None) or part.value for part in page.notebook.outputs.children]


def test_a_page_gets_the_run_and_keeps_its_error_to_itself(workspace, cli, monkeypatch):
    cells = [
        "# Lengths <script>",
        "import projectl\nrun = projectl.selected_run()\n"
        "print('<i>', len(run), run.path)\nrun.games.collect().head(1)",
        "import plotly.graph_objects as go\ngo.Figure(go.Bar(y=[len(run)]))",
        "open('/no/such/secret')",
        "print('never reached')",
    ]
    write_notebook(workspace.root / "notebooks" / "game_lengths.ipynb", *cells)
    assert cli("publish", "game_lengths.ipynb", "--workspace", workspace.root).code == 0
    title, printed, table, chart, error = outputs = shown(visit(workspace, "b"))
    assert "<h1>Lengths &lt;script&gt;" in title and f"&lt;i&gt; 7 {Path('runs/b')}" in printed
    assert "<table" in table and '"y": [7]' in chart
    assert "Code cell 3 of this notebook failed with FileNotFoundError" in error
    assert "secret" not in error

    monkeypatch.setattr(published, "run_isolated", None)
    assert shown(visit(workspace, "b", notebook="game lengths")) == outputs
    assert cli("publish", "--workspace", workspace.root).out.split("\n")[0] == "game lengths"
    cli("publish", "--remove", "Game lengths?", "--workspace", workspace.root)
    gone = visit(workspace, notebook="game lengths")._body.children[0]
    assert "no page 'game lengths'" in gone.children[1].text


def test_a_stored_page_runs_and_one_that_never_ends_is_stopped(workspace, monkeypatch):
    published.publish(workspace, write_notebook(workspace.root / "loop.ipynb", "while True: pass"))
    shutil.copy(SAMPLES / "page-1.json", workspace.pages.path("stored"))
    assert shown(visit(workspace, notebook="stored"))[1] == "<pre>20</pre>"
    monkeypatch.setattr(published, "MAX_SECONDS", 0.1)
    page = visit(workspace, notebook="loop")
    assert not shown(page) and "stopped at its limit" in page.notebook.task.notice.message


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("print(1)", "is not a Jupyter notebook"),
        ('{"cells": []}', "is empty"),
        (
            '{"cells": [{"cell_type": "code", "source": ["%time 1\\n", "def f(:"]}]}',
            "cell 1, line 2",
        ),
    ],
)
def test_what_cannot_run_is_not_published(tmp_path, cli, content, message):
    (tmp_path / "bad.ipynb").write_text(content)
    outcome = cli("publish", tmp_path / "bad.ipynb", "--workspace", tmp_path)
    assert outcome.code == 2 and "bad.ipynb" in outcome.err and message in outcome.err
    assert not Workspace(tmp_path).pages.names()
