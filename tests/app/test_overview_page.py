import shutil

import pytest

import projectl
from projectl import ProjectLError, Rules
from projectl.analysis import Filters, report
from projectl.analysis.studies import plan as study_plan
from projectl.app.pages.overview import OverviewPage
from projectl.app.session import Params, Session
from projectl.app.worker import drain
from projectl.workspace.folder import Workspace

RULES = Rules(seat_bonus=(0, 8))


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    run = projectl.simulate(200, rules=RULES, out=tmp_path_factory.mktemp("runs") / "tilted")
    report(run)
    return run.path


@pytest.fixture
def open_page(measured, tmp_path):
    def open_page(read_only=False, **params):
        session = Session(Workspace(tmp_path, read_only=read_only), "Ada")
        shutil.copytree(measured, session.workspace.runs.path("tilted"), dirs_exist_ok=True)
        session.follow({"run": "tilted", **params})
        page = OverviewPage(session)
        page.show(session.params)
        return page

    return open_page


def click(page, **data):
    page.findings.children[0]._on_click(data)


def test_a_grown_run_shows_its_last_report_until_a_job_has_measured_the_rest(open_page):
    page = open_page(read_only=True)
    session = page.session
    assert not session.jobs.active()
    assert page.study_button.layout.display == "none"
    projectl.simulate(250, out=session.run_path, resume=True)
    page.show(Params())
    assert page.report.about.games == 200
    drain(session.workspace)
    page.loader.refresh()
    assert page.report.about.games == 250


def test_a_threshold_goes_into_the_link_and_comes_back_from_it(open_page):
    page = open_page()
    assert page.findings.findings[0].kind == "seat"
    page.thresholds_button.click()
    page.controls.boxes["win"].value = 60
    assert page.session.link["threshold"] == "60"
    for shown in (page, open_page(threshold=60)):
        assert "seat" not in {finding.kind for finding in shown.findings.findings}
    with pytest.raises(ProjectLError, match="threshold should be a number"):
        open_page(threshold="nan")


def test_findings_and_charts_lead_to_their_games(open_page):
    page = open_page(topic="length")
    page.questions._charts[0]._on_click({"customdata": [2, 11.0, ""]})
    assert page.session.link == {"page": "explore", "run": "tilted", "players": "2", "rounds": "11"}
    click(page, finding="seats:2", action="games")
    assert page.session.params == {"players": "2", "winner": "1"}
    click(page, finding="dead:unchecked", card="W22")
    assert (page.session.page, page.session.params) == ("cards", {"card": "W22"})


def test_every_point_that_shows_a_hand_leads_somewhere(open_page):
    page = open_page()
    session, followed = page.session, set()
    for topic in page.report.answers():
        page.questions._choose({"topic": topic})
        for chart in page.questions._grid.children:
            for keys in [trace.customdata for trace in chart.figure.data if trace.customdata]:
                session.go("overview")
                # The 1st seat wins none of these games, so its point has none to show.
                chart._on_click({"customdata": list(keys[-1 if topic == "seats" else 0])})
                if session.page == "cards":
                    assert session.params["card"] in session.open_run().deck
                else:
                    assert Filters.from_link(session.params).select(session.open_run()).count()
                followed.add(session.page)
    assert followed == {"cards", "explore"}


def test_a_comment_stays_with_its_finding(open_page):
    page = open_page()
    click(page, finding="seats:2", action="comments")
    assert page.findings.children[1] is page.thread
    page.thread._draft.value = "Too generous."
    page.thread._post()
    [comment] = page.session.comments.recent()
    assert comment.link["finding"] == "seats:2" and "2nd seat" in comment.label
    assert "1 comment<" in open_page().findings.children[0].html
    strict = open_page(threshold=60, finding="seats:2")
    assert "on an earlier finding" in strict._earlier.html
    assert strict.thread in strict.findings.children and "Too generous" in strict.thread._list.html


def test_a_study_is_sized_remembered_and_then_checks_the_findings(open_page, monkeypatch):
    for name in ("_ladder", "_player_counts", "_actions"):
        monkeypatch.setattr(study_plan, name, lambda *_: [])
    monkeypatch.setattr("projectl.bots.STYLES", ())
    monkeypatch.setattr(study_plan, "GAMES", {"main": (30, 2), "repeats": (16, 0)})
    page = open_page()
    page.study_button.click()
    assert not page.session.jobs.active()
    assert "games, about" in page.study_size.label
    page.start_button.click()

    page = open_page()  # as after a reload
    assert page.study_job.job.active and page.study_button.layout.display == "none"
    page.start_button.click()
    assert len(page.session.jobs.active()) == 1
    for view in (page.study_job, page.loader):
        drain(page.session.workspace)
        view.refresh()
    assert page.session.run_name == "tilted"
    assert page.findings.findings[0].holds != "unchecked"

    page.study_button.click()
    assert page.session.run_name == "tilted-study"
    assert page.session.open_run().rules == RULES
    page.show(Params())
    assert page.report.about.study and page.study_button.layout.display == "none"
