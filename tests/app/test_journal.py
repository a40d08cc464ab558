import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import projectl
from projectl import Design, ProjectLError
from projectl.analysis import compare, sweep
from projectl.app.pages.design import DesignPage
from projectl.app.pages.journal import JournalPage
from projectl.app.parts.run_keeper import RunKeeper
from projectl.app.session import Params, Session
from projectl.app.worker import drain
from projectl.workspace.database import connect
from projectl.workspace.drafts import DraftStore
from projectl.workspace.folder import Workspace

SAMPLES = Path(__file__).parent.parent / "samples"
CLASSIC = Design.preset()


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


@pytest.fixture
def journal(workspace, monkeypatch):
    """As in a notebook beside its workspace."""
    monkeypatch.delenv("PROJECTL_JOURNAL")
    monkeypatch.setenv("PROJECTL_AUTHOR", "Ada")
    monkeypatch.chdir(workspace.root.parent)
    return projectl.journal()


def shown(page_class, workspace, **link):
    session = Session(workspace, "Ben")
    session.follow(link)
    page = page_class(session)
    page.show(Params(session.params))
    return page


def test_an_idea_is_filed_before_it_is_saved_and_keeps_its_result_and_decision(journal):
    idea = CLASSIC.changed({"final_rounds": 3})
    comparison = compare(CLASSIC, idea, games=40, bots="quick")
    [unsaved] = journal.table().filter(parent="classic")["name"]
    journal.reject(unsaved, "Too long.")
    journal.save(idea.replace(name="long"), "Time to finish.")

    table = journal.table()
    assert table["name"].to_list() == ["classic", "long", "revised"]
    row = table.row(1, named=True)
    assert (row["author"], row["intent"], row["decision"]) == ("Ada", "Time to finish.", "rejected")
    assert (row["changes"], row["reason"]) == (["final_rounds: 1 → 3"], "Too long.")
    rounds = comparison.metrics.filter(name="rounds").select("a", "b").row(0)
    assert tuple(table["rounds"][:2]) == rounds
    [filed] = journal.results("long")
    assert journal.open(filed).verdict() == comparison.verdict()
    assert journal.open(journal.results(unsaved)[0].id).changes == comparison.changes


def test_only_what_was_asked_for_is_filed_and_only_once(journal, tmp_path):
    for _ in range(2):
        sweep(CLASSIC, "final_rounds=0,1", games=10, bots="quick")
    projectl.simulate(2)
    run = projectl.simulate(3, out=tmp_path / "elsewhere")
    filed = journal.results("classic")
    assert [one.title for one in filed] == ["Run elsewhere", "Sweep of final_rounds"]
    assert journal.open(filed[0]).path == run.path
    assert len(journal.table()) == 2


def test_a_result_is_returned_even_if_it_cannot_be_filed(journal, workspace, caplog):
    workspace.database.mkdir()
    assert compare(CLASSIC, Design.preset("revised"), games=10, bots="quick").state == "complete"
    assert "not in the journal" in caplog.text


def test_figures_of_different_players_are_never_mixed(journal, workspace):
    wide = journal.save(CLASSIC.changed({"row_size": 5}, "wide"))
    runs = {
        name: projectl.simulate(4, rules=design.rules, players=count, out=workspace.runs.path(name))
        for name, design, count in [("a", CLASSIC, 2), ("b", wide, 2), ("c", wide, 3)]
    }
    means = {name: run.games.collect()["rounds"].mean() for name, run in runs.items()}
    assert journal.table("rounds")["rounds"].to_list() == [means["a"], means["b"], None]
    assert journal.table("rounds", players=3)["rounds"].to_list() == [None, means["c"], None]
    with pytest.raises(ProjectLError, match="Did you mean rounds"):
        journal.table("round")

    keeper = RunKeeper(Session(workspace))
    keeper.rename("b", "renamed")
    keeper.delete("c")
    assert [(one.title, one.author) for one in journal.results("wide")] == [("Run renamed", "Ada")]


def test_a_workspace_of_the_first_release_opens_with_its_designs_runs_and_jobs(workspace):
    stored = json.loads((SAMPLES / "experiments-1.json").read_bytes())
    shutil.copy(SAMPLES / "comments-2.sqlite", workspace.database)
    shutil.copy(SAMPLES / "design-1.json", workspace.designs.path("planks"))
    for name in ("run-1", "run-1-playtests", "study-1"):
        shutil.copytree(SAMPLES / name, workspace.runs.path(name))
    against, design = stored["compare"]["designs"]
    order = json.dumps({"design": design, "against": against, "games": 40})
    with closing(sqlite3.connect(workspace.database)) as old, old:
        old.execute(
            "INSERT INTO jobs (id, kind, title, arguments, link, author, created, state, result)"
            " VALUES (77, 'compare', '', ?, '{}', 'Ada', 1, 'done', ?)",
            (order, json.dumps(stored["compare"])),
        )
    with connect(workspace.database, write=True) as database:
        database.execute("DELETE FROM jobs")  # as when 200 later jobs have pushed it out

    designs = projectl.journal(workspace.root).to_dict()["designs"]
    planks = next(one for one in designs if one["name"] == "planks")
    assert (planks["parent"], planks["author"]) == ("revised", "Ada")
    assert planks["intent"] == "Twelve of each."
    titles = {result["title"] for one in designs for result in one["results"]}
    assert titles == {"Comparison", "Run run-1", "Run run-1-playtests", "Study study-1"}
    panel = shown(DesignPage, workspace, job=77).lab.panel("compare")
    assert (panel.verdict.comparison.changes, panel.pane.stale) == (["B1: points 4 → 5"], False)


def test_a_stored_journal_opens_whole_even_without_its_design_files(workspace):
    shutil.copy(SAMPLES / "comments-3.sqlite", workspace.database)
    journal = projectl.journal(workspace.root)
    [first] = journal.table().filter(author="Ada").to_dicts()
    assert (first["name"], first["decision"], first["reason"]) == ("wide:v1", "rejected", "Slow.")
    second = journal.design("wide:v2")
    assert (second.parent, second.rules.row_size) == ("wide:v1", 6)
    challenge, comparison = map(journal.open, journal.results("wide:v1"))
    assert comparison.metrics.filter(name="rounds")["b"].item() == first["rounds"]
    assert (challenge.against, challenge.dominant) == ("casual", True)
    assert challenge.examples[0].game.over
    drafts = DraftStore(workspace, "Ada")
    assert [drafts.open(one.key).deck["W9"].points for one in drafts.listed()] == [3]


def test_files_changed_by_hand_join_the_tree_and_a_damaged_one_is_named(journal, workspace):
    for name, parent, points in [("a", "b", 4), ("b", "a", 5)]:
        CLASSIC.changed({"W1": points}).replace(parent=parent).write(workspace.designs.path(name))
    assert set(journal.table()["name"]) == {"classic", "revised", "a", "b"}
    CLASSIC.changed({"W1": 16}).write(workspace.designs.path("a"))
    workspace.designs.path("bad").write_text("{")
    assert journal.table().filter(name="a")["parent"].item() == "a:v1"
    assert journal.design("a:v1").deck["W1"].points == 4
    [problem] = journal.to_dict()["problems"]
    assert problem.startswith("bad.json, line 1")


def test_the_page_files_a_job_reopens_it_and_takes_a_decision(workspace):
    store = projectl.journal(workspace.root, "Ada")
    store.save(CLASSIC.changed({"final_rounds": 3}, "long"), "<b>Time</b> to finish.")
    panel = shown(DesignPage, workspace, design="long").lab.panel("compare")
    panel.bot.value, panel.games.value = "quick", 100
    panel.start.click()
    drain(workspace)

    page = shown(JournalPage, workspace)
    assert "&lt;b&gt;Time" in page.details.html
    assert "Comparison with classic" in page.results.html
    page.why.type("Drags.")
    page._act({"row": "classic"})
    assert page.why.value == ""
    page._act({"row": "long:v1"})
    page.reject.click()
    assert "Rejected by Ben: Drags." in page.details.html

    [filed] = store.results("long")
    again = shown(DesignPage, workspace, result=filed.id)
    assert (again.menu.value, again.against.value, filed.author) == ("long", "classic", "Ben")
    assert again.lab.panel("compare").games.value == 100
    assert not again.lab.panel("compare").pane.stale


def test_a_result_from_python_reopens_under_its_own_settings_or_is_marked(journal, workspace):
    for bots in ("quick", "quick/no-draw"):
        sweep(CLASSIC, "final_rounds=0,1", games=12, bots=bots, players=[3])
    other, usual = (
        shown(DesignPage, workspace, result=one.id).lab.panel("sweep")
        for one in journal.results("classic")
    )
    assert (usual.games.value, usual.players.value, usual.bot.value) == (12, 3, "quick")
    assert (usual.pane.stale, other.pane.stale) == (False, True)


def test_the_command_lists_revises_and_decides(cli, tmp_path):
    here = ("--workspace", tmp_path / "team")
    assert cli("journal", *here).code == 2
    cli("design", "save", "wide", "--set", "row_size=5", "--note", "More choice.", *here)
    cli("compare", "classic", "wide", "--games", 20, "--bots", "quick", *here)
    cli("design", "save", "wide", "--revise", "--card", "W9.points=0", *here)
    assert "Rejected: No better." in cli("journal", "wide:v1", "--reject", "No better.", *here).out

    _, first, second, _ = cli("journal", "--json", *here).json["designs"]
    assert (first["name"], first["decision"], len(first["results"])) == ("wide:v1", "rejected", 1)
    assert (second["parent"], second["changes"]) == ("wide:v1", ["W9: points 1 → 0"])
    assert "classic → wide" in cli("journal", "--open", first["results"][0]["id"], *here).out
    assert "2 players, quick" in cli("journal", *here).out
    assert "Did you mean wide" in cli("journal", "wyde", *here).err
