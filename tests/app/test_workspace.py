from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from projectl import ProjectLError
from projectl.workspace.folder import Workspace, check_name, safe_name

SHELVES = ("runs", "games", "designs", "results")
ESCAPING_NAMES = [
    *("..", "../outside", "../../outside", "a/../../../outside", "a/..", "/outside", "."),
    *("..\\..\\outside", "C:outside", "", " ", "a\0b", "a\nb", ".projectl", "CON", "x" * 300),
]


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


def files_outside(workspace):
    return {
        path: path.is_file() and path.read_bytes()
        for path in workspace.root.parent.rglob("*")
        if not path.is_relative_to(workspace.root)
    }


@pytest.mark.parametrize("kind", SHELVES)
def test_no_name_reaches_outside_its_shelf(workspace, kind):
    for suffix in ("", ".plg", ".json"):
        (workspace.root.parent / f"outside{suffix}").write_text("private")
    before, shelf = files_outside(workspace), getattr(workspace, kind)
    shelf.add("kept", "content")
    for name in [*ESCAPING_NAMES, str(workspace.root.parent / "outside")]:
        for attempt in (shelf.path, shelf.find, shelf.delete):
            with pytest.raises(ProjectLError):
                attempt(name)
        with pytest.raises(ProjectLError):
            shelf.rename("kept", name)
        uploaded = shelf.add(name, "upload")
        assert shelf.find(uploaded).parent == shelf.folder
    assert files_outside(workspace) == before


def test_a_link_that_leaves_the_workspace_is_neither_listed_nor_opened(workspace, tmp_path):
    (tmp_path / "outside.plg").write_text("private")
    try:
        (workspace.games.folder / "linked.plg").symlink_to(tmp_path / "outside.plg")
    except OSError:
        pytest.skip("this account cannot make links")
    assert workspace.games.names() == []
    with pytest.raises(ProjectLError, match="leaves the workspace"):
        workspace.games.find("linked")


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text(st.characters(), max_size=200) | st.text("./\\ conul1", max_size=8))
def test_any_text_gives_an_acceptable_name(text):
    assert check_name(safe_name(text)) == safe_name(text)


def test_adding_never_replaces_in_any_letter_case(workspace):
    names = [workspace.games.add(name, name) for name in ("Final", "final", "Final.plg")]
    assert names == ["Final", "final-2", "Final-3"]
    with pytest.raises(ProjectLError, match="already"):
        workspace.games.rename("Final-3", "FINAL")


def test_people_saving_and_editing_at_once_lose_nothing(workspace):
    workspace.games.add("shared", "")

    def work(person):
        own = Workspace(workspace.root)
        with own.games.editing("shared") as path:
            path.write_text(f"{path.read_text()}{person} ")
        return own.games.add("same title", str(person))

    with ThreadPoolExecutor(8) as pool:
        names = list(pool.map(work, range(8)))
    assert [workspace.games.find(name).read_text() for name in names] == list("01234567")
    assert sorted(workspace.games.find("shared").read_text().split()) == list("01234567")


def test_read_only_refuses_every_change(workspace):
    workspace.games.add("kept", "content")
    games = Workspace(workspace.root, read_only=True).games
    for change in (
        lambda: games.add("new", ""),
        lambda: games.rename("kept", "other"),
        lambda: games.delete("kept"),
        lambda: games.editing("kept").__enter__(),
    ):
        with pytest.raises(ProjectLError, match="read-only"):
            change()
    assert games.names() == ["kept"]
