"""Where a notebook shows the game that was clicked. The dashboard goes to Replay instead."""

from typing import TYPE_CHECKING

from projectl.widgets.kit.inputs import Anchor
from projectl.widgets.kit.layout import Stack, button, toolbar, visible
from projectl.widgets.kit.text import heading

if TYPE_CHECKING:
    from projectl.runs import Run
    from projectl.widgets.replay import Replay


class GamePane(Stack):
    def __init__(self) -> None:
        super().__init__(classes="pl-panel")
        self.viewer: Replay | None = None
        self._anchor = Anchor()
        visible(self, False)

    def show(self, run: "Run", number: int, step: int) -> None:
        from projectl.widgets.replay import Replay

        game = run.game(number)
        if self.viewer is None:
            self.viewer, self._title = Replay(), heading("")
            close = button("Close", lambda: visible(self, False)).add_class("pl-push")
            self.children = (self._anchor, toolbar(self._title, close), self.viewer)
        self._title.text = f"Game {number}"
        self.viewer.show(game, min(step, len(game.history)))
        visible(self, True)
        self._anchor.scroll_to()
