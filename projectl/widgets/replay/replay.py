"""The replay viewer with its usual tools."""

from collections.abc import Callable

from projectl.game.annotated import AnnotatedGame
from projectl.game.game import Game
from projectl.widgets.replay.annotator import Annotator
from projectl.widgets.replay.review_tool import ReviewTool
from projectl.widgets.replay.viewer import Viewer
from projectl.widgets.replay.what_if_tool import WhatIfTool


class Replay(Viewer):
    """Steps through a game: `Replay(game)`, or `Replay(game, step=20)` to start at a move.

    A step is a number of moves played, "end", or the address of a move in a variation. What is
    written under Annotate goes into `annotated`; `annotated.write("game.plg")` keeps it.
    """

    def __init__(
        self,
        game: Game | AnnotatedGame | None = None,
        step: int | str = 0,
        on_step: Callable[[int], object] | None = None,
    ) -> None:
        super().__init__(on_step)
        self.tools.add("Annotate", lambda: Annotator(self))
        self.tools.add("Review", lambda: ReviewTool(self))
        self.tools.add("What if", lambda: WhatIfTool(self))
        if game is not None:
            self.show(game, step)
