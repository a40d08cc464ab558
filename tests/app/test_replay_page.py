import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

import projectl
from projectl import ProjectLError
from projectl.app.pages.replay import ReplayPage
from projectl.app.session import Params, Session
from projectl.game import AnnotatedGame
from projectl.workspace.folder import Workspace
from projectl.workspace.library import OpenGame, entries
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


def test_writers_in_parallel_lose_nothing(workspace):
    def annotate(step):
        with OpenGame.of_run(workspace, "sample", 0).editing() as game:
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
    ada.save()
    ben.save()
    (entry,) = entries(workspace)
    assert (entry.title, entry.tags) == ("A quick start", ("teaching", "opening"))
    assert visit(workspace, view="library", search="QUICK ben").library.table.frame.height == 1
    assert visit(workspace, view="library", search="endgame").library.table.frame.height == 0
    ada.delete()
    assert workspace.games.names()
    ada.delete()
    assert not workspace.games.names()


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
