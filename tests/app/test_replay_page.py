import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import projectl
from projectl import Game, ProjectLError
from projectl.app.pages.replay import ReplayPage
from projectl.app.session import Params, Session
from projectl.game import AnnotatedGame, Position, SeatPosition
from projectl.widgets.kit.feedback import toasts
from projectl.workspace.folder import Workspace
from projectl.workspace.library import OpenGame, entries, position_keys
from tests.tables import SHORT


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return projectl.simulate(games=3, bots="quick", out=tmp_path_factory.mktemp("run") / "sample")


@pytest.fixture
def workspace(tmp_path, run):
    workspace = Workspace(tmp_path)
    shutil.copytree(run.path, workspace.runs.path("sample"))
    workspace.games.add("short", SHORT)
    return workspace


def visit(workspace, **link):
    session = Session(workspace, "Ada")
    page = ReplayPage(session)
    session.on_go = lambda: page.show(Params(session.params))
    session.go("replay", run="sample", **link)
    return page


def write(page, text):
    tool = page.viewer.tools.choose("Annotate")
    tool.comment.value = text
    tool.save()
    return tool


def saved(workspace, name="short"):
    return AnnotatedGame.read(workspace.games.find(name))


def test_the_link_follows_the_game_and_move(workspace, run):
    page = visit(workspace, game=1, step=5)
    assert page.viewer.position.moves == run.game(1).moves[:5]
    page.viewer.stepper.do("next action")
    assert page.session.params == {"game": "1", "step": "6"}
    page.number.value = 2
    assert page.session.params == {"game": "2", "step": "0"}
    assert workspace.games.names() == ["short"]


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ({"game": 7}, "no game 7"),
        ({"game": "x"}, "whole number"),
        ({"saved": "shirt"}, "Did you mean short"),
        ({"saved": "../short"}, "cannot be a name"),
    ],
)
def test_a_bad_link_says_what_is_wrong(workspace, link, message):
    page = visit(workspace, **link)
    assert message in page.notice.message and page.notice in page.children


def test_a_link_to_a_move_that_has_gone_opens_the_end(workspace):
    assert visit(workspace, saved="short", step="4-3.1").viewer.step == 7


def test_two_people_annotating_a_runs_game_share_one_copy(workspace):
    ada, ben = visit(workspace, game=1, step=2), visit(workspace, game=1, step=3)
    write(ada, "Ada's")
    write(ben, "Ben's")
    assert ada.session.params["saved"] == ben.session.params["saved"] == "game 1 of sample"
    ada.refresh()
    assert "Ben's" in ada.viewer.moves.html
    assert visit(workspace, game=1, step=2).viewer.node.comment == "Ada's"

    ada.viewer.tools.current.change_line("delete")
    assert len(visit(workspace, game=1).viewer.node.line()) > 3  # the run's game is still whole


def test_comments_written_at_once_on_one_move_are_both_kept(workspace):
    write(visit(workspace, saved="short", step=2), "First.")
    ada, ben = (visit(workspace, saved="short", step=2) for _ in "ab")
    write(ada, "First. More from Ada.")
    write(ben, "Ben disagrees.")
    assert saved(workspace).node(2).comment == "First. More from Ada.\n\nBen disagrees."
    write(ada, "Ada, reworded.")
    assert saved(workspace).node(2).comment == "Ada, reworded.\n\nBen disagrees."


def test_a_comment_lands_on_its_move_after_somebody_rearranged_or_deleted_it(workspace):
    ada, ben = visit(workspace, saved="short", step=2), visit(workspace, saved="short", step=5)
    ada.viewer.edit(lambda game, node: game.promote(game.add(node, "take W12")))
    write(ben, "Moved.")
    assert saved(workspace).node("5-3.1").comment == "Moved."
    ada.viewer.go_to("3-3.1")
    with pytest.raises(ProjectLError, match="Somebody has just added"):
        ada.viewer.tools.choose("Annotate").change_line("delete")
    ada.refresh()
    ada.viewer.tools.current.change_line("delete")
    write(ben, "Back again.")
    assert saved(workspace).node("5-3.1").comment == "Back again."


def test_writers_in_parallel_lose_nothing(workspace, run):
    def annotate(step):
        with OpenGame.of_run(workspace, run.game(0), "sample", 0).editing() as game:
            game.node(step).comment = f"Note {step}"

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(annotate, range(6)))
    line = saved(workspace, "game 0 of sample").main_line()
    assert [node.comment for node in line[:6]] == [f"Note {step}" for step in range(6)]


def test_a_draft_survives_others_edits_and_is_saved_on_leaving(workspace):
    page = visit(workspace, saved="short", step=1)
    page.viewer.tools.choose("Annotate").comment.value = "Half a thought"
    write(visit(workspace, saved="short", step=4), "Elsewhere.")
    page.refresh()
    page.session.go("replay", game=0)
    assert saved(workspace).node(1).comment == "Half a thought"
    assert page.session.params == {"game": "0", "step": "0"}


def test_team_comments_stay_with_a_move_when_its_game_is_saved(workspace):
    page = visit(workspace, game=2, step=4)
    thread = page.viewer.tools.choose("Team").thread
    thread._draft.value = "Why this?"
    thread._post()
    page.viewer.tools.choose("Save").save()
    workspace.games.rename("game 2 of sample", "kept")
    later = visit(workspace, saved="kept", step=4)
    assert later.viewer.moves.html.count("pl-remarks") == 1
    assert "Why this?" in later.viewer.tools.choose("Team").thread._list.html


def test_titles_tags_search_and_deleting(workspace):
    ada, ben = (visit(workspace, saved="short").viewer.tools.choose("Save") for _ in "ab")
    ada.title.value, ada.tags.value = "A quick start", "opening"
    ben.tags.value = "teaching, "
    (entry,) = entries(workspace)
    assert (entry.title, entry.tags) == ("A quick start", ("teaching", "opening"))
    assert visit(workspace, view="library", search="QUICK ben").library.table.frame.height == 1
    assert visit(workspace, view="library", search="endgame").library.table.frame.height == 0
    ada.delete()
    assert workspace.games.names()
    ada.delete()
    assert not workspace.games.names()
    toasts().undo()
    assert saved(workspace).title == "A quick start"


def test_uploads_are_checked_and_replace_nothing(workspace):
    workspace.games.path("damaged").write_text("players: 2\n{")
    view = visit(workspace, view="library").library
    view.upload.on_file("short.plg", SHORT.replace("\n", "\r\n").encode("utf-16"))
    view.upload.on_file("bad.plg", f"{SHORT}take W1".encode())
    view.upload._on_done()
    assert "Added 1 game." in view.notice.message and "bad.plg, line 14" in view.notice.message
    assert sorted(workspace.games.names()) == ["damaged", "short", "short-2"]
    assert ">damaged</span>" in view.table.html


def test_a_read_only_page_offers_no_way_to_write(workspace):
    page = visit(Workspace(workspace.root, read_only=True), game=0)
    tabs = page.viewer.tools.children[0].html
    assert "Annotate" not in tabs and "Save" not in tabs
    with pytest.raises(ProjectLError, match="read-only"):
        page.viewer.edit(lambda game, node: None)


def test_a_typed_comment_is_in_the_files_and_stays_on_its_move_during_autoplay(workspace):
    page = visit(workspace, saved="short", step=1)
    box = page.viewer.tools.choose("Annotate").comment
    page.viewer.stepper.do("play")
    first = box.subject
    page.viewer.stepper._tick()
    box._on_type(first, "H")  # a key that was on its way
    assert not page.viewer.stepper.playing
    box.type("On move two")
    for download in page._actions.children[-2:]:
        assert "On move two" in download.make()[1]
    assert [node.comment for node in saved(workspace).main_line()[1:4]] == ["H", "On move two", ""]


@pytest.mark.parametrize(("meanwhile", "kept"), [("", "Mine."), ("Ben's.", "Ben's.\n\nMine.")])
def test_a_draft_from_before_a_reload_replaces_only_what_its_writer_saw(workspace, meanwhile, kept):
    subject = write(visit(workspace, saved="short", step=2), "Mien.").comment.subject
    if meanwhile:
        write(visit(workspace, saved="short", step=2), meanwhile)
    page = visit(workspace, saved="short", step=5)
    box = page.viewer.tools.built("Annotate").comment
    assert subject.startswith(box.recalled)
    box._on_type(subject, "Mine.")
    assert (saved(workspace).node(2).comment, page.viewer.step) == (kept, 5)


def test_a_draft_brings_back_a_move_that_is_deleted_under_it(workspace):
    ada, ben = (visit(workspace, saved="short", step=5) for _ in "ab")
    ada.viewer.tools.choose("Annotate").comment.type("Still typing")
    ben.viewer.tools.choose("Annotate").change_line("delete")
    ada.refresh()
    assert (ada.viewer.step, saved(workspace).node(5).comment) == (5, "Still typing")


def test_a_runs_game_keeps_its_notes_and_links_after_promote_and_rename(workspace, run):
    page = visit(workspace, game=1, step=4)
    write(page, "Kept.")
    page.session.comments.add(page.viewer.positions[page.viewer.node], "Ben", "Why this?")
    page.viewer.edit(lambda game, _: game.promote(game.add(game.root, "pass")))
    workspace.games.rename("game 1 of sample", "lesson")

    again = visit(workspace, game=1, step=4)
    assert again.viewer.position.moves == run.game(1).moves[:4]
    assert again.viewer.node.comment == "Kept."
    write(again, "Kept. And more.")
    assert sorted(workspace.games.names()) == ["lesson", "short"]
    linked = visit(workspace, saved="lesson", step=1, comment=1).viewer
    assert linked.node.address == "4-1.1"
    assert "Why this?" in linked.tools.current.thread._list.html


def test_deleted_moves_come_back_by_undo_or_from_the_bin(workspace):
    write(visit(workspace, saved="short", step=5), "Precious.")
    before = saved(workspace).to_text()
    page = visit(workspace, saved="short", step=3)
    page.viewer.tools.choose("Annotate").change_line("delete")
    assert len(saved(workspace).nodes()) == 3
    toasts().undo()
    assert saved(workspace).to_text() == before
    [item] = page.session.bin.items()
    assert saved(workspace, page.session.bin.restore(item.id)).to_text() == before


def test_team_comments_of_the_first_release_still_find_their_moves():
    samples = Path(__file__).parents[1] / "samples"
    start = Position(round=3, seats=[SeatPosition(supply=["1"])])
    games = [
        AnnotatedGame(projectl.open_run(samples / "run-1").game(0)),
        AnnotatedGame.read(samples / "game-1.plg"),
        AnnotatedGame(Game(2, seed=1, position=start)),
    ]
    assert [position_keys(game)[game.main_line()[-1]] for game in games] == [
        "move:55d0747cd8a600b3:ad2afee818a608cd",
        "move:4d5b5a602fb01c54:b7b983ea357d1cb1",
        "move:8b3f6e114e6e6e1e:",
    ]
