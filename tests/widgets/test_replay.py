import json
import re

import plotly.graph_objects as go
import pytest

from projectl import Game, Move, ProjectLError
from projectl.draw.scene import Marks, Target, palette
from projectl.game import Review
from projectl.plots import plot_board
from projectl.widgets import Board, Replay, SideBySide, game_html
from projectl.widgets.replay import export
from projectl.widgets.replay.markup import moves_html
from tests.tables import SCRIPT, short_game


def send(widget, event, **content):
    widget._dispatch(None, {"event": event, **content}, [])


def click(area, **data):
    send(area, "click", data=data)


def test_the_figure_passes_plotlys_own_checks():
    game = Game(["<b>Ada</b>", "Ben"], seed=1)
    marks = Marks(ghosts=[Move.parse("gain 1")], selectable={Target("deck", "white")})
    figure = go.Figure(json.loads(plot_board(game.snapshot(), marks).to_json()))
    assert "&lt;b&gt;Ada&lt;/b&gt;" in figure.data[0].text
    assert palette.GHOST in [shape.line.color for shape in figure.layout.shapes]


def test_the_board_reports_clicks_as_targets():
    clicked = []
    board = Board(clicked.append)
    board.show(short_game().game().snapshot(), Marks(selectable={Target("supply", "1", 0)}))
    area = board.children[1]
    assert re.findall(r'<g class="pl-selectable" ([^>]*) tabindex', area.html) == [
        'data-kind="supply" data-name="1" data-seat="0"'
    ]
    click(area, kind="supply", name="1", seat="0")
    click(area, kind="puzzle", name="B4", cell="b3")
    assert clicked == [Target("supply", "1", 0), Target("puzzle", "B4", cell="b3")]


def test_every_way_of_stepping():
    steps = []
    viewer = Replay(short_game(), on_step=steps.append)
    for key in ("ArrowRight", "ArrowDown", "PageDown", "End", "ArrowUp", "ArrowLeft", "Home"):
        send(viewer.stepper.keyboard, "key", key=key)
    send(viewer.stepper.slider, "slide", step=99)
    send(viewer.moves, "pick", address="4")
    click(viewer.timeline.children[-1], step="2")
    assert steps == [0, 1, 3, 6, 7, 6, 5, 0, 7, 4, 2]
    assert "That completes W9" in viewer.story.value
    assert viewer.moves.current == "2"


def test_autoplay_stops_at_the_end_and_starts_again_from_the_start():
    viewer = Replay(short_game(), step=5)
    viewer.stepper.do("play")
    for _ in range(4):
        send(viewer.stepper.children[-1], "tick")
    assert (viewer.step, viewer.stepper.playing) == (7, False)
    viewer.stepper.do("play")
    assert (viewer.step, viewer.stepper.playing) == (0, True)


def test_a_game_without_moves_and_things_that_are_no_game():
    viewer = Replay(Game(seed=1))
    for command in ("next turn", "back round", "end"):
        viewer.stepper.do(command)
    assert viewer.step == 0
    with pytest.raises(ProjectLError, match="no move 3"):
        viewer.go_to(3)
    with pytest.raises(ProjectLError, match="shows a Game"):
        Replay("game.plg")


def test_annotating():
    game = short_game()
    viewer = Replay(game, step=2)
    tool = viewer.tools.choose("Annotate")
    tool.set_mark("!")
    tool.comment.value = "A *cheap* piece."
    for target in [
        Target("card", "W12"),
        Target("card", "B3", cell="c3"),
        *[Target("card", "B4")] * 2,
    ]:
        tool.click(target)
    tool.move.value = "take W12; gain 1"
    tool.add()
    node = game.node(2)
    assert (node.mark, node.comment) == ("!", "A *cheap* piece.")
    assert (node.cards, node.cells) == (("W12",), (("B3", "c3"),))
    assert (viewer.node.address, tool.comment.value) == ("4-3.1", "")
    assert "<em>cheap</em>" in viewer.moves.html

    tool.change_line("promote")
    assert viewer.node.address == "4"
    viewer.go_to(3)
    tool.change_line("delete")
    assert game.game().moves == short_game().game().moves


def test_the_move_list_gives_each_node_its_address():
    game = short_game()
    inner = game.add_line(game.node(2), ["take W12", "gain 1"])
    game.add(inner.parent, "take B3")
    game.add(game.node(2), "take B3")
    game.add(game.root, "gain 1")
    listed = re.findall(r'data-node="([^"]+)"', moves_html(game))
    assert sorted(listed) == sorted(node.address for node in game.nodes())


def test_a_labelled_move_shows_the_better_line_and_the_win_chances():
    game = short_game()
    better = (Move.parse("take W12"),)
    game.node(3).review = Review("blunder", 0.2, 0, (0.3, 0.7), better, "W12 was there to take.")
    viewer = Replay(game, step=3)
    assert "W12 was there to take." in viewer.story.value
    assert palette.GHOST in viewer.board.chart.spec
    assert viewer.timeline.chart.figure.data[-1].y == (0.3,)
    viewer.go_to(4)
    assert palette.GHOST not in viewer.board.chart.spec


def test_side_by_side_opens_where_the_games_part():
    one = short_game().game()
    other = one.at(2)
    other.play("take W12")
    pair = SideBySide(one, other)
    assert pair.step == 3
    pair.stepper.do("end")
    assert "exchanges" in pair.halves[0].story.value
    assert "takes W12" in pair.halves[1].story.value


def test_an_export_keeps_script_as_text(monkeypatch):
    game = short_game()
    game.title = game.node(1).comment = game.headers["place"] = f"{SCRIPT} [x](javascript:ran=1)"
    page = game_html(game)
    assert page.count("<script") == 2
    assert "<img" not in page and 'href="javascript' not in page
    monkeypatch.setattr(export, "MAX_POSITIONS", 5)
    with pytest.raises(ProjectLError, match="at most 5 positions"):
        game_html(game)
