import pytest

import projectl
from projectl.app.pages import page_class
from projectl.app.pages.runs import RunsPage
from projectl.app.session import Params, Session
from projectl.app.worker import drain
from projectl.runs import import_run
from projectl.widgets.explore.explorer import VIEWS
from projectl.workspace.folder import Workspace

LOG = """\
version,Ivy,Jon,Kit,first
1,23,19,,Ivy
1,22,26,,Jon
2,24,29,,Jon
2,31,25,,Ivy
2,20,18,,Ivy
2,28,27,,Ivy
2,19,21,15,Kit
"""


@pytest.fixture
def page(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    projectl.simulate(200, "quick", seed=3, workers=1, out=workspace.runs.path("bots"))
    (tmp_path / "club.csv").write_text(LOG)
    import_run(tmp_path / "club.csv", workspace.runs.path("club"))
    session = Session(workspace, "Ada")
    page = RunsPage(session)
    session.on_go = lambda: page.show(session.params)
    session.go("runs", run="bots", compare="club")
    return page


def shown(page):
    drain(page.session.workspace)
    page.comparison.task.refresh()
    return {row["name"]: row for row in page.comparison.verdict.comparison.metrics.to_dicts()}


def test_six_games_are_set_beside_the_bots_with_possible_intervals(page):
    metrics = shown(page)
    assert page.comparison.verdict.comparison.games == [6, 200]
    assert metrics["score"]["a"] == pytest.approx(292 / 12)
    assert metrics["score"]["changed"]
    assert page.comparison.advice.text == "Only the games of 2 players are compared."
    shares = [row for row in metrics.values() if row["share"]]
    assert shares
    for row in shares:
        assert row["b"] - 1.1 < row["low"] < row["high"] < row["b"] + 0.1, row  # b is unsure too


def test_a_choice_of_games_hides_the_old_result_until_its_own_is_there(page):
    shown(page)
    page.comparison.menus["compare_only"].value = "version=1"
    assert page.comparison.result.layout.display == "none"
    assert shown(page)["score"]["a"] == 22.5
    page.comparison.menus["compare_only"].value = ""
    assert page.comparison.verdict.comparison.games == [6, 200]  # without playing again
    assert len(page.session.jobs.recent()) == 2


def test_a_compared_run_that_is_deleted_takes_its_result_along_and_not_the_page(page):
    shown(page)
    page._act({"do": "delete", "run": "club"})
    page.dialog.answer()
    assert page.comparison.result.layout.display == "none"
    assert "club" in page.comparison.task.notice.message
    projectl.simulate(2, "quick", workers=1, out=page.session.workspace.runs.path("club"))
    page.show(page.session.params)  # another run under the same name
    assert "club" in page.comparison.task.notice.message
    page._act({"do": "restore", "item": "1"})
    assert shown(page)["score"]["a"] == pytest.approx(292 / 12)


@pytest.mark.parametrize("kind", ["unknown seats", "all stopped", "one stopped"])
def test_games_that_tell_little_give_what_they_can_on_every_page(page, tmp_path, kind):
    session, folder = page.session, tmp_path / "files"
    folder.mkdir()
    if kind == "unknown seats":
        (folder := folder / "tally.csv").write_text("Ivy,Jon,Kit\n23,19,\n22,26,\n20,18,15\n")
    else:
        for number in range(3):
            game = session.open_run().game(number)
            game = game if number and kind == "one stopped" else game.at(30)
            game.write(folder / f"{number}.plg")
    import_run(folder, session.workspace.runs.path("few"))
    session.go("runs", compare="few")
    metrics = shown(page)
    assert ("seat_0_win" in metrics) == (kind == "one stopped")
    assert ("score" in metrics) == (kind != "all stopped")
    assert not page.comparison.task.notice.message
    session.on_go = lambda: None
    session.go("overview", run="few")
    for name in ("overview", "cards", "explore", "replay")[: 3 + ("stopped" in kind)]:
        other = page_class(name)(session)
        other.show(Params())
        drain(session.workspace)
        other.show(Params())
        for view in VIEWS.keys() - {"advice"} if name == "explore" else ():
            other.show(Params(view=view))
    assert {job.state for job in session.jobs.recent()} == {"done"}
