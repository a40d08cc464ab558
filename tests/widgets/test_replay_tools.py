import pytest

from projectl import Game
from projectl.game import AnnotatedGame
from projectl.widgets import Replay, game_html
from projectl.widgets.replay.what_if_tool import CONTINUATIONS
from tests.positions import play


@pytest.fixture(autouse=True)
def few_continuations(monkeypatch):
    monkeypatch.setitem(CONTINUATIONS, "quick", 50)


def viewer_of(*moves):
    return Replay(play(Game(["<i>Ada", "Ben"], seed=1), *moves))


def test_a_review_in_a_notebook_leads_to_the_better_line():
    viewer = viewer_of("pass", "gain 1")
    tool = viewer.tools.choose("Review")
    tool.summary._on_click({"do": "start"})
    tool.task.wait()
    assert "&lt;i&gt;Ada" in tool.summary.html
    assert all(words in game_html(viewer.annotated) for words in ("Accuracy", "Turning points"))

    verdict = viewer.annotated.node(1).review
    tool.summary._on_click({"steps": "1"})
    assert viewer.step == 1
    tool.summary._on_click({"do": "better"})
    assert [node.move for node in viewer.node.line()[1:]] == list(verdict.better)


def test_another_move_makes_a_variation_and_is_compared_with_the_one_played():
    viewer = viewer_of("pass")
    tool = viewer.tools.choose("What if")
    tool.composer.typed.enter("gain 1")
    tool.task.wait()
    assert viewer.node.address == "1-1.1"
    assert all(text in tool.outcomes.value for text in ("Instead of: pass", "With: gain 1"))
    assert "<i>" not in tool.outcomes.value

    tool.bots._on_click({"do": "turn"})
    tool.task.wait()
    tool.task.stop()
    tool.task.wait()
    assert (viewer.position.seat, viewer.node.depth) == (1, 1)
    assert [str(move) for move in viewer.annotated.game().moves] == ["pass"]


def test_what_if_at_the_end_of_a_game_leaves_its_main_line_alone():
    viewer = viewer_of("gain 1")
    viewer.go_to("end")
    tool = viewer.tools.choose("What if")
    tool.composer.typed.enter("pass")
    tool.task.wait()
    assert all(text in tool.outcomes.value for text in ("As it stands", "With: pass"))
    viewer.go_to("end")
    tool.bots._on_click({"do": "turn"})
    tool.task.wait()
    tool.task.stop()
    tool.task.wait()
    stored = AnnotatedGame.from_text(viewer.annotated.to_text())
    assert [str(move) for move in stored.game().moves] == ["gain 1"]
    assert len(stored.root.children) == 2
    assert stored.game(stored.node(viewer.node.address)).moves == viewer.position.moves

    viewer.go_to("1-1.1")
    viewer.tools.choose("Annotate").change_line("delete")
    assert len(viewer.annotated.nodes()) == 2
