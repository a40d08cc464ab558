import re
import shutil

import pytest
from filelock import FileLock

import projectl
from projectl import ProjectLError
from projectl.analysis.studies.study import prepare_study
from projectl.app.pages.runs import RunsPage
from projectl.app.pages.runs_form import TYPED
from projectl.app.parts.run_keeper import RunKeeper
from projectl.app.session import Params, Session
from projectl.app.worker import drain
from projectl.game.annotated import AnnotatedGame
from projectl.model.designs import Design
from projectl.runs.store.folder import LOCK
from projectl.workspace.designs import DesignStore
from projectl.workspace.folder import Workspace

SHEET = b"game;seat;score\n1;1;20\n1;2;18\n2;1;11\n2;2;15\n"


@pytest.fixture(scope="module")
def stored_run(tmp_path_factory):
    return projectl.simulate(games=20, seed=3, out=tmp_path_factory.mktemp("runs") / "a")


@pytest.fixture
def session(tmp_path, stored_run):
    workspace = Workspace(tmp_path / "workspace")
    shutil.copytree(stored_run.path, workspace.runs.path("a"))
    session = Session(workspace, "Ada")
    session.follow({"page": "runs", "run": "a"})
    return session


def opened(session, **params):
    page = RunsPage(session)
    page.show(Params(params))
    return page


def press(page, action, answer=None, **data):
    page._act({"do": action, **data})
    if answer is not None:
        page.dialog.answer(answer)


def upload(page, files):
    for name, content in files.items():
        page.importer.upload.on_file(name, content)
    page.importer.upload._on_done()
    accept(page.importer)


def accept(importer):
    importer.task.wait()
    if not importer.review.accept.disabled:
        importer.review.accept.click()
        importer.task.wait()


def test_the_form_plays_a_saved_design_with_mixed_bots(session):
    design = Design.preset("revised").changed({"W9.points": 0}, name="cheap")
    DesignStore(session.workspace).save(design)
    page = opened(session, design="cheap")
    form = page.form
    assert (form.bots.value, opened(session, design="revised").form.bots.value) == (
        "adapted",
        "quick",
    )
    form.games.value, form.players.value, form.seed.value = 6, 3, 5
    form.bots.value, form.lineup.value = TYPED, "quick, rusher, farmer"
    form.start.click()
    assert "waiting its turn" in page.runs.html
    drain(session.workspace)
    page.refresh()

    run = session.workspace.open_run("cheap-3p")
    assert (len(run), run.seed, run.rotate) == (6, 5, True)
    assert (run.rules, run.deck) == (design.rules, design.deck)
    assert "3 players · quick v rusher v farmer · revised rules, own deck" in page.runs.html
    assert "Ada, just now" in page.runs.html


def test_the_player_count_follows_a_variant_and_stand_ins_are_unofficial(session):
    form = opened(session).form
    form._use_rules(projectl.Rules(solo="normal", ghost=True))
    assert form.players.value == 1
    assert "unofficial" in form.problem.message
    assert not form.start.disabled


@pytest.mark.parametrize(
    ("control", "value", "message"),
    [
        ("games", 0, "from 1 to"),
        ("players", 6, "black cards"),
        ("seed", -1, "seed"),
        ("lineup", "quack", "quack"),
        ("lineup", "json:loads", "json:loads"),
    ],
)
def test_the_form_says_what_is_wrong_before_anything_starts(
    session, monkeypatch, control, value, message
):
    monkeypatch.setenv("PROJECTL_BUILTIN_BOTS_ONLY", "1")
    form = opened(session).form
    form.bots.value, form.lineup.value = TYPED, "quick"
    getattr(form, control).value = value
    assert message in form.problem.message
    assert form.start.disabled
    form.start.click()
    assert session.jobs.recent() == []


def test_a_study_starts_and_an_unfinished_one_resumes(session):
    page = opened(session, new="study")
    page.form.size.value = "small"
    page.form.start.click()
    prepare_study(session.workspace.runs.path("begun"), size="small")
    press(page, "resume", run="begun")
    started, resumed = session.jobs.active()
    assert (started.kind, started.arguments["size"]) == ("study", "small")
    assert (resumed.kind, resumed.arguments) == ("study", {"run": "begun", "resume": True})


def test_waiting_runs_never_share_a_name(session):
    keeper = RunKeeper(session)
    names = [keeper.start("simulate", "", "a", games=n).arguments["run"] for n in (1, 2, 2)]
    assert names == ["a-2", "a-3", "a-3"]
    for name in ("A", "a-2", "../a", "a/main"):
        with pytest.raises(ProjectLError):
            keeper.start("simulate", name, "", games=3)


def test_extending_gives_the_games_of_a_longer_run(session):
    page = opened(session)
    press(page, "extend", "1.5", run="a")
    assert "whole number" in page.dialog.error
    page.dialog.answer("10")
    drain(session.workspace)
    longer = projectl.simulate(games=30, seed=3)
    assert session.open_run().seats.collect().equals(longer.seats.collect())


def test_renaming_and_deleting_carry_comments_and_the_selection_along(session):
    session.comments.add("game:1", "Ben", "Odd", run="a", link={"page": "replay", "run": "a"})
    page = opened(session)
    press(page, "rename", "b & c", run="a")
    assert (session.workspace.run_names(), session.run_name) == (["b & c"], "b & c")
    assert "b &amp; c" in page.runs.html
    press(page, "open_comment", comment="1")
    assert session.link == {"page": "replay", "run": "b & c", "comment": "1"}

    press(page, "delete", run="b & c")
    assert session.workspace.run_names() == ["b & c"]
    page.dialog.answer()
    assert list(session.workspace.runs.folder.iterdir()) == session.comments.recent() == []
    assert session.run_name == ""


def test_a_run_in_use_is_neither_renamed_nor_deleted(session):
    keeper = RunKeeper(session)
    job = keeper.extend("a", 5)
    with pytest.raises(ProjectLError, match="Extend a"):
        keeper.delete("a")
    session.jobs.cancel(job.id)
    with FileLock(session.run_path / LOCK), pytest.raises(ProjectLError, match="Another program"):
        keeper.rename("a", "b")
    keeper.rename("a", "b")
    assert session.jobs.get(job.id).arguments["run"] == "b"


def test_a_damaged_run_is_listed_with_its_fault_and_can_be_deleted(session):
    (session.run_path / "run.json").write_text("{")
    html = opened(session).runs.html
    assert "is damaged" in html
    assert str(session.workspace.root) not in html
    assert 'data-do="delete"' in html
    assert 'data-do="extend"' not in html


def test_read_only_offers_no_change_and_refuses_any(session):
    page = opened(Session(Workspace(session.workspace.root, read_only=True)))
    assert re.findall(r"<button[^>]*>(\w+)", page.runs.html) == ["Compare"]
    for action, answer in [("delete", ""), ("rename", "b"), ("extend", "5")]:
        press(page, action, answer, run="a")
        assert "read-only" in page.dialog.error
    page.form.start.click()
    assert (session.workspace.run_names(), session.jobs.recent()) == (["a"], [])


def test_uploads_become_runs_whatever_their_names(session, stored_run, tmp_path):
    page = opened(session, new="import")
    upload(page, {"../../club night.csv": SHEET})
    texts = [stored_run.game(number).to_text().encode() for number in (0, 1)]
    upload(page, {"../one.plg": texts[0], "C:\\two.PLG": texts[1]})
    sheet, playtests = map(session.workspace.open_run, ("club night", "playtests"))
    assert sheet.seats.collect()["score"].to_list() == [20, 18, 11, 15]
    assert (playtests.source, len(playtests)) == ("playtests", 2)
    assert [path.name for path in tmp_path.iterdir()] == ["workspace"]


def test_a_logs_reading_is_corrected_before_anything_is_written(session):
    page = opened(session, new="import")
    review = page.importer.review
    upload(
        page, {"log.csv": b"game,name,pts,total\n1,Ivy,22,19\n1,Jon,21,21\n2,Ivy,1,1\n2,Jon,2,2"}
    )
    assert "could both be the score" in review.problems.message
    review.roles["C"].value = "extra"
    page.importer.task.wait()
    review.options["skip"].value = "4-5"
    page.importer.task.wait()
    assert (review.roles["D"].value, session.workspace.runs.names()) == ("score", ["a"])
    accept(page.importer)
    assert session.workspace.open_run("log").seats.collect()["score"].to_list() == [19, 21]


def test_only_the_librarys_playtests_are_imported(session, stored_run):
    for number, tags in enumerate([("playtest",), ("bots",)]):
        game = AnnotatedGame(stored_run.game(number))
        game.tags = tags
        session.workspace.games.add(tags[0], game.to_text())
    importer = opened(session, new="import").importer
    importer.from_library.click()
    accept(importer)
    assert session.workspace.open_run("playtests").games.collect()["name"].to_list() == ["playtest"]


def test_a_broken_upload_is_named_and_leaves_nothing(session, stored_run):
    page = opened(session, new="import")
    upload(page, {"good.plg": stored_run.game(0).to_text().encode(), "bad.plg": b"\n\nfly W1"})
    assert "  bad.plg" in page.importer.review.problems.message
    assert session.workspace.runs.names() == ["a"]
    assert not list(session.workspace.private.glob("import-*"))


def test_the_form_plays_what_a_name_means_now(session):
    store, page = DesignStore(session.workspace), opened(session)
    for points in (8, 3):
        store.save(Design.preset().changed({"W1.points": points}, "w"))
        page.show(Params(design="w"))
        page.form.games.value = 1
        page.form.start.click()
        store.delete("w")
    drain(session.workspace)
    runs = map(session.workspace.open_run, ("w-2p", "w-2p-2"))
    assert [run.deck["W1"].points for run in runs] == [8, 3]
    page.refresh()
    assert all(f">{label}</a>" in page.runs.html for label in ("w:v1", "w:v2", "classic"))


def test_an_extension_is_taken_back_and_its_job_cannot_bring_it_back(session):
    page, before = opened(session), session.open_run().seats.collect()
    files = set(session.run_path.glob("*/*"))
    press(page, "extend", "10", run="a")
    drain(session.workspace)
    page.refresh()
    assert 'data-do="take_back" data-games="20"' in page.runs.html
    press(page, "take_back", "", run="a", games="20")
    assert session.open_run().finished
    assert session.open_run().seats.collect().equals(before)
    assert set(session.run_path.glob("*/*")) == files
    assert ("take_back" in page.runs.html, session.jobs.recent()) == (False, [])


def test_a_stale_resume_does_what_is_still_to_do(session):
    keeper, page = RunKeeper(session), opened(session)
    stopped = keeper.start("simulate", "b", "", games=2, seed=1)
    session.jobs.cancel(stopped.id)
    keeper.start("simulate", "b", "", games=3)
    drain(session.workspace)
    page.refresh()
    assert "retry" not in page.jobs.html
    press(page, "retry", job=str(stopped.id))  # from a tab that still shows the button
    drain(session.workspace)
    assert [len(session.workspace.open_run(name)) for name in ("b", "b-2")] == [3, 2]
    with pytest.raises(ProjectLError, match="already has all"):
        press(page, "resume", run="b")


def test_a_runs_study_is_started_once_and_found_again(session):
    assert RunKeeper(session).study_of("a") == ""
    job = RunKeeper(session).start_study_of("a", "small")
    assert RunKeeper(session).start_study_of("a", "large").id == job.id
    assert RunKeeper(session).study_of("a") == "a-study"
    session.jobs.cancel(job.id)
    prepare_study(session.workspace.runs.path("of three"), size="small", players=3)
    assert RunKeeper(session).study_of("a") == ""
    prepare_study(session.workspace.runs.path("of two"), size="small")
    assert RunKeeper(session).study_of("a") == "of two"


def test_a_question_is_about_the_run_that_it_was_asked_of(session):
    page, keeper = opened(session), RunKeeper(session)
    press(page, "delete", run="a")
    keeper.rename("a", "b")
    projectl.simulate(1, out=session.workspace.runs.path("a"))
    page.dialog.answer()
    assert session.workspace.run_names() == ["a"]
    press(page, "restore", item="1")
    assert len(session.workspace.open_run("b")) == 20
