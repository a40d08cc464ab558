from projectl import Game
from projectl.widgets import Replay
from tests.positions import play


def viewer_of(*moves):
    return Replay(play(Game(["<i>Ada", "Ben"], seed=1), *moves))


def test_a_review_in_a_notebook_leads_to_the_better_line():
    viewer = viewer_of("pass", "gain 1")
    tool = viewer.tools.choose("Review")
    tool.summary._on_click({"do": "start"})
    tool.task.wait()
    assert "&lt;i&gt;Ada" in tool.summary.html

    verdict = viewer.annotated.node(1).review
    tool.summary._on_click({"do": verdict.label, "value": "0"})
    assert viewer.step == 1
    tool.summary._on_click({"do": "better"})
    assert [node.move for node in viewer.node.line()[1:]] == list(verdict.better)


def test_another_move_makes_a_variation_and_is_compared_with_the_one_played():
    viewer = viewer_of("pass")
    tool = viewer.tools.choose("What if")
    tool.composer.typed.value = "gain 1"
    tool.task.wait()
    assert viewer.node.address == "1-1.1"
    assert all(text in tool.outcomes.value for text in ("Instead of: pass", "With: gain 1"))
    assert "<i>" not in tool.outcomes.value

    tool.bots._on_click({"do": "turn"})
    tool.task.stop()
    tool.task.wait()
    assert (viewer.position.seat, viewer.node.depth) == (1, 1)
    assert [str(move) for move in viewer.annotated.game().moves] == ["pass"]
