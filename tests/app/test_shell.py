import pytest

from projectl.app import shell
from projectl.app.pages import Page
from projectl.app.session import Session
from projectl.app.worker import drain
from projectl.workspace import starter
from projectl.workspace.folder import Workspace


class CountingPage(Page):
    needs_run = True

    def show(self, params):
        self.shown = (self.session.run_path.name, params.integer("step"))


@pytest.fixture
def frame(tmp_path, monkeypatch):
    monkeypatch.setattr(shell, "page_class", lambda name: CountingPage)
    return shell.Shell(Session(Workspace(tmp_path)))


def add_run(frame, name):
    folder = frame.session.workspace.runs.path(name)
    folder.mkdir()
    (folder / "run.json").touch()


def content(frame):
    return frame.children[1].children[0]


def words(frame):
    return " ".join(getattr(child, "text", "") for child in content(frame).children)


def test_an_empty_workspace_shows_its_starter_run_coming_and_then_the_page(frame, monkeypatch):
    monkeypatch.setattr(starter, "STARTER_GAMES", 10)
    workspace = frame.session.workspace
    assert starter.queue_starter_run(workspace)
    assert not starter.queue_starter_run(workspace)
    frame.session.follow({})
    assert "Simulating your first run" in words(frame)
    drain(workspace)
    frame._poll()
    assert content(frame).shown == ("starter", 0)
    assert not starter.queue_starter_run(workspace)


def test_a_waiting_viewer_gets_a_run_that_came_from_elsewhere(frame):
    frame.session.follow({"page": "replay", "step": "4"})
    assert "no games" in words(frame)
    add_run(frame, "copied")
    frame._poll()
    assert content(frame).shown == ("copied", 4)


def test_a_link_restores_the_view_and_a_tab_returns_to_it(frame):
    for name in "ab":
        add_run(frame, name)
    link = {"page": "replay", "run": "b", "step": "7"}
    frame.session.follow(link)
    assert (content(frame).shown, frame.session.link) == (("b", 7), link)
    frame.session.remember(step=8)
    frame._return_to("cards")
    frame._return_to("replay")
    assert content(frame).shown == ("b", 8)


@pytest.mark.parametrize(
    ("link", "message"),
    [
        ({"page": "replya"}, "Did you mean replay?"),
        ({"run": "gone"}, "no run 'gone'"),
        ({"run": "../a"}, "cannot be a name"),
        ({"step": "x"}, "whole number"),
    ],
)
def test_a_bad_link_is_explained_and_offers_a_way_on(frame, link, message):
    add_run(frame, "a")
    frame.session.follow(link)
    assert message in words(frame)
    content(frame).children[-1].click()
    assert content(frame).shown == ("a", 0)
