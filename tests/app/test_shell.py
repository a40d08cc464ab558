import pytest

from projectl.app import shell
from projectl.app.pages import Page
from projectl.app.session import Session
from projectl.app.worker import drain
from projectl.widgets.kit.inputs import Ticker
from projectl.workspace import starter
from projectl.workspace.folder import Workspace
from projectl.workspace.pins import Pin, add_pin


class CountingPage(Page):
    needs_run = True
    shared = ("threshold",)

    def carried(self, params):
        return params.changed({"step": None})

    def show(self, params):
        self.shown = (self.session.run_path.name, params.integer("step"))


@pytest.fixture
def frame(tmp_path, monkeypatch):
    monkeypatch.setattr(shell, "page_class", lambda name: CountingPage)
    return shell.Shell(Session(Workspace(tmp_path)))


def add_run(frame, name, made=""):
    folder = frame.session.workspace.runs.path(name)
    folder.mkdir()
    (folder / "run.json").write_text(f'{{"created": "{made or name}"}}')


def content(frame):
    return frame.children[1].children[0]


def words(frame):
    def within(widget):
        return " ".join(
            [getattr(widget, "text", ""), *map(within, getattr(widget, "children", ()))]
        )

    return within(content(frame))


def test_an_empty_workspace_shows_its_starter_run_coming_and_then_the_page(frame, monkeypatch):
    monkeypatch.setattr(starter, "STARTER_GAMES", 10)
    workspace = frame.session.workspace
    assert starter.queue_starter_run(workspace)
    assert not starter.queue_starter_run(workspace)
    frame.session.follow({})
    assert "Simulating your first run" in words(frame)
    assert "B20" in words(frame)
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


def test_a_link_and_a_viewer_follow_their_run_and_never_its_namesake(frame):
    session, runs = frame.session, frame.session.workspace.runs
    add_run(frame, "a")
    session.follow({"page": "cards", "run": "a"})
    copied = session.address
    runs.rename("a", "b")
    add_run(frame, "a", made="later")
    frame._poll()
    assert (content(frame).shown[0], frame._bar.place["link"]["run"]) == ("b", "b")
    session.follow(copied)
    assert content(frame).shown[0] == "b"
    binned = session.bin.put(runs, "b")
    frame._poll()
    assert "in the bin" in words(frame)
    session.bin.restore(binned.id)
    frame._poll()
    assert content(frame).shown[0] == "b"


def test_settings_go_along_to_other_runs_and_pages(frame):
    for name in "ab":
        add_run(frame, name)
    frame.session.follow({"page": "overview", "run": "a", "threshold": 5, "topic": "x", "step": 3})
    frame._change_run("b")
    assert frame.session.link == {"page": "overview", "run": "b", "threshold": "5", "topic": "x"}
    frame._return_to("cards")
    assert frame.session.params == {"threshold": "5"}


def test_the_team_tab_waits_until_the_team_has_made_something(frame):
    frame._poll()
    assert not frame._bar.team_has_pages
    add_pin(frame.session.workspace, Pin(title="Lengths", sql="SELECT 1"))
    frame._poll()
    assert frame._bar.team_has_pages


def test_a_late_tick_of_a_page_that_was_left_changes_nothing(frame):
    add_run(frame, "a")
    session = frame.session
    session.go("journal")
    ticker = Ticker(1, lambda: session.remember(version="v2"))
    content(frame).children = (ticker,)
    for page, params in (("design", {}), ("journal", {"version": "v2"})):
        session.go(page)
        ticker._on_tick()
        assert session.params == params
