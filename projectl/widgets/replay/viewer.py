"""A board, a move list and a chart that follow one position of a game."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager

import ipywidgets as widgets

from projectl.draw.scene import Target
from projectl.draw.scene.marks import marks_at
from projectl.game.annotated import AnnotatedGame
from projectl.game.game import Game
from projectl.game.stepping import Branch, follow, route_to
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
from projectl.workspace.library import position_keys


class Viewer(Stack):
    def __init__(self, on_step: Callable[[int], object] | None) -> None:
        self.on_step = on_step
        # The app replaces this, so that each edit goes to the newest version of a shared file.
        self.editing: Callable[[], AbstractContextManager[AnnotatedGame]] = self._in_memory
        # The app puts the game's text, as it was before moves were deleted, in the bin.
        self.on_delete: Callable[[str, str], object] = lambda text, note: None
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
        route, shown = route_to(self.node), self.annotated
        if follow(annotated, route).step < self.step:
            self.tools.leave()  # a comment that is being typed brings its move back
        if self.annotated is shown:
            self._present(annotated, follow(annotated, route))

    def edit(self, change: Edit, at: Sequence[Branch] | None = None) -> None:
        """Make a change at the move on show, or `at` another. A deleted move comes back for it."""
        route = route_to(self.node)
        with self.editing() as annotated:
            node = follow(annotated, route if at is None else at, restore=True)
            following = change(annotated, node) or (node if at is None else None)
        self._present(annotated, following or follow(annotated, route))

    def leave(self) -> None:
        """Stop autoplay, and let the tools save what has been typed."""
        self.stepper.play(False)
        self.tools.leave()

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
        self.positions = position_keys(annotated)
        self.timeline.forget()
        self._draw(node)

    def _step_along(self, step: int) -> None:
        line = self.node.line()
        self._visit(line[max(0, min(step, len(line) - 1))])

    def _visit(self, node: Node) -> None:
        if node is self.node:
            return
        route = route_to(node)
        self.tools.leave()  # which may save, and so bring a newer version of the game
        self._draw(follow(self.annotated, route))

    def _draw(self, node: Node) -> None:
        if node not in self.positions:  # a notebook has added it
            self.positions = position_keys(self.annotated)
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
