"""A board, a move list and a chart that follow one position of a game."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager

import ipywidgets as widgets

from projectl.draw.scene import Target
from projectl.draw.scene.marks import marks_at
from projectl.game.annotated import AnnotatedGame
from projectl.game.game import Game
from projectl.game.stepping import follow, moves_to
from projectl.game.tree import Node
from projectl.model.errors import ProjectLError
from projectl.widgets.board import Board
from projectl.widgets.kit.layout import Stack, columns
from projectl.widgets.replay.edits import Edit
from projectl.widgets.replay.markup import moves_html, story_html
from projectl.widgets.replay.move_list import MoveList
from projectl.widgets.replay.stepper import Stepper
from projectl.widgets.replay.timeline import Timeline
from projectl.widgets.replay.tools import Toolbox


class Viewer(Stack):
    def __init__(self, on_step: Callable[[int], object] | None) -> None:
        self.on_step = on_step
        # The app replaces this, so that each edit goes to the newest version of a shared file.
        self.editing: Callable[[], AbstractContextManager[AnnotatedGame]] = self._in_memory
        self.board = Board(self._board_clicked, self._board_hovered, room=236)
        self.stepper = Stepper(self._step_along)
        self.timeline = Timeline(self._step_along)
        self.story = widgets.HTML().add_class("pl-story")
        self.moves = MoveList(self.go_to)
        self.tools = Toolbox(self._draw_tool_and_board)
        side = Stack(self.timeline, self.moves, self.tools, classes="pl-side")
        main = Stack(self.board, self.stepper, self.story, classes="pl-main")
        super().__init__(columns(main, side), self.stepper.keyboard, classes="pl-replay")

    @property
    def step(self) -> int:
        return self.node.step

    def show(self, game: Game | AnnotatedGame, step: int | str = 0) -> None:
        """Open another game."""
        if not isinstance(game, Game | AnnotatedGame):
            raise ProjectLError(f"Replay shows a Game, such as run.game(0), not {game!r:.60}.")
        annotated = AnnotatedGame(game) if isinstance(game, Game) else game
        node = node_at(annotated, step)
        self.leave()
        self._present(annotated, node)

    def go_to(self, step: int | str) -> None:
        self._visit(node_at(self.annotated, step))

    def update(self, annotated: AnnotatedGame) -> None:
        """Show a newer version of this game, as near to the same move as it goes."""
        self._present(annotated, follow(annotated, moves_to(self.node)))

    def edit(self, change: Edit) -> None:
        """Make a change at the move on show. If somebody has deleted that move, it comes back."""
        moves = moves_to(self.node)
        with self.editing() as annotated:
            known = follow(annotated, moves)
            node = annotated.add_line(known, moves[known.step :])
            following = change(annotated, node)
        self._present(annotated, following or node)

    def leave(self) -> None:
        """Stop autoplay, and let the open tool save what has been typed."""
        self.stepper.play(False)
        if self.tools.current:
            self.tools.current.leave()

    def show_remarks(self, counts: Mapping[Node, int]) -> None:
        """Note in the move list how many team comments each move has."""
        self.moves.html = moves_html(self.annotated, counts)

    def draw_board(self) -> None:
        marks, tool = marks_at(self.node, self.position), self.tools.current
        self.board.with_cells = bool(tool and tool.uses_board)
        self.board.show(self.position.snapshot(), tool.marked(marks) if tool else marks)

    @contextmanager
    def _in_memory(self) -> Iterator[AnnotatedGame]:
        yield self.annotated

    def _present(self, annotated: AnnotatedGame, node: Node) -> None:
        self.annotated, self.moves.html = annotated, moves_html(annotated)
        self.timeline.forget()
        self._draw(node)

    def _step_along(self, step: int) -> None:
        line = self.node.line()
        self._visit(line[max(0, min(step, len(line) - 1))])

    def _visit(self, node: Node) -> None:
        if node is self.node:
            return
        if self.tools.current:
            moves = moves_to(node)
            self.tools.current.leave()  # which may save, and so bring a newer version of the game
            node = follow(self.annotated, moves)
        self._draw(node)

    def _draw(self, node: Node) -> None:
        self.node, self.position = node, self.annotated.game(node)
        line = node.line()
        self._draw_tool_and_board()
        self.story.value = story_html(self.annotated, node, self.position)
        self.stepper.show(line, node.step)
        self.timeline.show(self.annotated, line, node.step)
        self.moves.current = node.address
        if self.on_step:
            self.on_step(node.step)

    def _draw_tool_and_board(self) -> None:
        if self.tools.current:
            self.tools.current.show()
        self.draw_board()

    def _board_clicked(self, target: Target) -> None:
        if self.tools.current:
            self.tools.current.click(target)

    def _board_hovered(self, target: Target | None) -> None:
        if self.tools.current:
            self.tools.current.hover(target)


def node_at(annotated: AnnotatedGame, step: int | str) -> Node:
    return annotated.main_line()[-1] if step == "end" else annotated.node(step)
