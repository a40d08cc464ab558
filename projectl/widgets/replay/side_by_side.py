"""Two games under one set of controls, such as one deal under two designs."""

from collections.abc import Sequence

import ipywidgets as widgets

from projectl.draw.scene.marks import marks_at
from projectl.game.annotated import AnnotatedGame
from projectl.game.game import Game
from projectl.game.stepping import first_difference
from projectl.widgets.board import Board
from projectl.widgets.kit.layout import Stack, button, columns, toolbar
from projectl.widgets.kit.text import heading, muted
from projectl.widgets.replay.markup import story_html
from projectl.widgets.replay.stepper import Stepper


class _Half(Stack):
    def __init__(self) -> None:
        self.title, self.board = heading(""), Board()
        self.story = widgets.HTML().add_class("pl-story")
        super().__init__(self.title, self.board, self.story, classes="pl-main")

    def load(self, game: Game, title: str) -> None:
        self.annotated, self.title.text = AnnotatedGame(game), title
        self.line = self.annotated.main_line()

    def go_to(self, step: int) -> None:
        node = self.line[min(step, len(self.line) - 1)]
        game = self.annotated.game(node)
        self.board.show(game.snapshot(), marks_at(node, game))
        self.story.value = story_html(self.annotated, node, game)


class SideBySide(Stack):
    """Without a `step`, it opens just after the first move that differs."""

    def __init__(
        self,
        one: Game,
        other: Game,
        titles: Sequence[str] = ("Before", "After"),
        step: int | None = None,
    ) -> None:
        self.halves = (_Half(), _Half())
        self.stepper = Stepper(self.go_to)
        self._difference = muted()
        self._jump = button("Go there", lambda: self.go_to(self.parting or 0))
        super().__init__(
            columns(*self.halves, least=400),
            self.stepper,
            toolbar(self._difference, self._jump),
            self.stepper.keyboard,
        )
        self.show(one, other, titles, step)

    def show(
        self,
        one: Game,
        other: Game,
        titles: Sequence[str] = ("Before", "After"),
        step: int | None = None,
    ) -> None:
        for half, game, title in zip(self.halves, (one, other), titles, strict=True):
            half.load(game, title)
        self.parting = first_difference(*(half.line for half in self.halves))
        same = "Both games have the same moves."
        self._difference.text = f"The games part at move {self.parting}." if self.parting else same
        self._jump.layout.display = None if self.parting else "none"
        self.stepper.play(False)
        self.go_to((self.parting or 0) if step is None else step)

    def go_to(self, step: int) -> None:
        """The shorter game waits at its end."""
        longer = max((half.line for half in self.halves), key=len)
        self.step = max(0, min(step, len(longer) - 1))
        for half in self.halves:
            half.go_to(self.step)
        self.stepper.show(longer, self.step)
