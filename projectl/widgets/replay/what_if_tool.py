"""The replay viewer's panel for trying other moves."""

import threading
from functools import partial

import ipywidgets as widgets
import polars as pl

from projectl.analysis.reviewing.continuations import what_if
from projectl.analysis.reviewing.hints import judge_for, suited
from projectl.draw.scene import Marks, Target
from projectl.game.game import Game
from projectl.game.moves import Move
from projectl.game.tree import Node
from projectl.jobs.progress import Progress
from projectl.model.errors import ProjectLError
from projectl.text.markup import concat, tag
from projectl.text.numbers import estimate
from projectl.text.words import count
from projectl.widgets.kit.inputs import ClickArea
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.play.composer import Composer
from projectl.widgets.play.controls import group, key, seat_dot
from projectl.widgets.replay import edits
from projectl.widgets.replay.markup import brief
from projectl.widgets.replay.tools import Tool
from projectl.widgets.replay.viewer import Viewer

CONTINUATIONS = {"quick": 2000, "search:16": 200}
PLAYS_ON = "search:64"
MOVES_SHOWN = 3


class WhatIfTool(Tool):
    """A move made here starts or continues a variation, which is compared with what it replaces."""

    uses_board = True

    def __init__(self, viewer: Viewer) -> None:
        self._viewer = viewer
        self._node: Node | None = None
        self.composer = Composer(lambda move: self._add([move]), viewer.draw_board)
        self.task = JobView()
        self.outcomes = widgets.HTML()
        bots = [
            key("Bot's turn", "turn", tip="A bot plays the rest of this turn"),
            key("Play out", "game", tip="Bots play this game to its end, as a variation"),
            key("Odds", "odds", "quick", tip="How thousands of continuations end"),
            key("Stronger", "odds", "search:16", tip="The odds with a stronger, slower bot"),
        ]
        self.bots = ClickArea(group("", bots), self._clicked)
        super().__init__(self.bots, self.outcomes, self.task, self.composer, self.composer.keyboard)

    def show(self) -> None:
        viewer = self._viewer
        if viewer.node is not self._node:
            self._node = viewer.node
            self.task.stop()
            self.outcomes.value = ""
            self.composer.show(viewer.position)

    def marked(self, marks: Marks) -> Marks:
        return self.composer.marked(marks)

    def click(self, target: Target) -> None:
        self.composer.click(target)

    def hover(self, target: Target | None) -> None:
        self.composer.hover(target)

    def measure(self, player: str = "quick") -> None:
        """Show how the game ends from here, beside the line that this variation replaces."""
        game, node = self._viewer.annotated, self._viewer.node
        fork, lines = _rivals(node)
        bots, games = suited(game.setup, player), CONTINUATIONS[player]
        work = partial(what_if, game.game(fork), *lines, bots=bots, games=games)

        def show(found: pl.DataFrame) -> None:
            if node is self._node and len(found):
                self.outcomes.value = _outcomes_html(found, lines, game.game(fork))

        self.task.start("Playing on", work, show)

    def _clicked(self, data: dict[str, str]) -> None:
        if data["do"] == "odds":
            self.measure(data["value"])
        else:
            self._let_bots_play(whole_game=data["do"] == "game")

    def _let_bots_play(self, whole_game: bool) -> None:
        node, position = self._viewer.node, self._viewer.position
        if position.over:
            raise ProjectLError("The game is over here. Step back to let bots play on.")

        def add(moves: list[Move]) -> None:
            if moves and node is self._node:
                self._add(moves)

        self.task.start("Thinking", partial(_bot_moves, position.copy(), whole_game), add)

    def _add(self, moves: list[Move]) -> None:
        self._viewer.edit(edits.explore(moves))
        self._node = None
        self.show()
        if self._viewer.node.depth and not self._viewer.position.over:
            self.measure()


def _rivals(node: Node) -> tuple[Node, list[list[Move]]]:
    """Where the node's variation forks; then the line replaced, if any, and the variation."""
    line = node.line()[: node.step + 1]
    firsts = [n for n in line if n.parent and n is not n.parent.children[0]]
    if not firsts or not (fork := firsts[-1].parent):
        return node, [[]]
    replaced = fork.children[0].line()[fork.step + 1 : node.step + 1]
    ours = line[fork.step + 1 :]
    if ours[0].move == replaced[0].move:  # it goes on from the end of that line
        fork, replaced, ours = ours[0], replaced[1:], ours[1:]
    return fork, [[n.move for n in nodes if n.move] for nodes in (replaced, ours)]


def _bot_moves(
    position: Game, whole_game: bool, progress: Progress, stop: threading.Event
) -> list[Move]:
    game, moves = position.copy(), list[Move]()
    player = judge_for(game.setup, suited(game.setup, PLAYS_ON), progress=progress, stop=stop)
    while not game.over and (whole_game or (game.seat, game.round) == _turn(position)):
        if not player or stop.is_set():
            return []
        moves.append(game.play(player.choose(game)))
        if any(event.kind == "revealed" and not event.card for event in game.history[-1].events):
            break  # the record does not say which card comes next
    return moves


def _turn(game: Game) -> tuple[int, int]:
    return game.seat, game.round


def _outcomes_html(found: pl.DataFrame, lines: list[list[Move]], fork: Game) -> str:
    rows = [concat(tag("th", heading) for heading in ("", "Wins", "Score"))]
    for index, (line, seats) in enumerate(zip(lines, found.iter_slices(fork.players), strict=True)):
        told = "; ".join(map(brief, line[:MOVES_SHOWN])) + "…" * (len(line) > MOVES_SHOWN)
        title = f"{('Instead of', 'With')[index]}: {told}" if line else "As it stands"
        rows.append(tag("td", tag("b", title), colspan=3, title=title))
        for row in seats.to_dicts():
            if len(lines) == 1 or row["seat"] == fork.seat:
                wins = estimate(row["win"], row["low"], row["high"], ".0%")
                score = estimate(row["score"], row["score_low"], row["score_high"], ".1f")
                name = seat_dot(row["seat"]) + fork.names[row["seat"]]
                rows.append(concat(tag("td", cell) for cell in (name, wins, score)))
    mover = found.filter(seat=fork.seat).row(-1, named=True)
    low, high = mover["change_low"], mover["change_high"]
    unclear = ", so no clear change" * (low <= 0 <= high)
    change = f"Win chance {estimate(mover['change'], low, high, '+.1%')}{unclear}. "
    return tag("table.pl-figures", (tag("tr", row) for row in rows)) + tag(
        "div.pl-muted",
        len(lines) > 1 and tag("b", change),
        f"{count(mover['games'], 'game')} by {mover['bots']}",
        f"{', unofficial' * fork.setup.unofficial}; 95% intervals.",
    )
