"""Making a move by clicking on a board and on the panel beside it, or by typing it."""

from collections.abc import Callable
from functools import partial

from projectl.draw.scene import Marks, Target
from projectl.game.game import Game
from projectl.game.moves import IllegalMove, Move
from projectl.model.shapes import orientations
from projectl.widgets.kit.inputs import ClickArea, Keys
from projectl.widgets.kit.layout import Stack, text_box, visible
from projectl.widgets.kit.styles import STATIC, use_styles
from projectl.widgets.kit.text import Notice
from projectl.widgets.play.draft import Draft
from projectl.widgets.play.draft_markup import draft_html

KEYS = {"r": "turn", "f": "flip", "m": "start master", "Escape": "back"}


class Composer(Stack):
    """Its owner has the board: it passes on `click` and `hover`, and draws `marked` marks.

    `on_move` gets only legal moves. `keyboard` belongs in a box that also holds the board.
    """

    def __init__(self, on_move: Callable[[Move], object], redraw: Callable[[], object]) -> None:
        use_styles(STATIC / "play.css")
        self._on_move, self._redraw = on_move, redraw
        self.draft: Draft | None = None
        self._pointed: Target | None = None
        self.panel = ClickArea(on_click=lambda data: self.do(data["do"], data["value"]))
        self.typed = text_box(
            placeholder="Or type a move, then Enter: take W12", on_enter=self._enter
        )
        self.notice = Notice()
        self.keyboard = Keys({key: partial(self.do, *do.split()) for key, do in KEYS.items()})
        super().__init__(
            self.panel, self.notice, self.typed.add_class("pl-wide"), classes="pl-composer"
        )

    def show(self, game: Game | None) -> None:
        """Start a move in this position. With None, or when the game is over, it hides."""
        self.draft = Draft(game) if game and not game.over else None
        self.notice.clear()
        visible(self, bool(self.draft))
        if self.draft:
            self.panel.html = draft_html(self.draft)

    def marked(self, marks: Marks) -> Marks:
        return self.draft.marked(marks, self._pointed) if self.draft else marks

    def click(self, target: Target) -> None:
        self._pointed = target
        self._try(lambda draft: draft.click(target))

    def hover(self, target: Target | None) -> None:
        before, self._pointed = self._pointed, target
        hand = self.draft.hand if self.draft else None
        if hand and hand.landing(before) != hand.landing(target):
            self._redraw()

    def do(self, command: str, value: str = "") -> None:
        """What a button or key asks for."""
        self._try(lambda draft: _obey(draft, command, value))

    def _enter(self, text: str) -> None:
        if text.strip() and self._try(lambda _: Move.parse(text)):
            self.typed.value = ""

    def _try(self, change: Callable[[Draft], Move | None]) -> bool:
        """Whether the change made a move."""
        if not (draft := self.draft):
            return False
        try:
            move = change(draft)
            move = move and draft.game.copy().play(move)
        except IllegalMove as error:
            self.notice.show(str(error), "warning")
            return False
        self.notice.clear()
        if move:
            draft.cancel()
            self._on_move(move)
        else:
            self.panel.html = draft_html(draft)
            self._redraw()
        return bool(move)


def _obey(draft: Draft, command: str, value: str) -> Move | None:
    """A click may arrive after its button has gone, and then it does nothing."""
    hand = draft.hand
    match command:
        case "start" if not draft.move and draft.of_kind(value):
            return draft.begin(Move(value))
        case "begin" if (move := Move.parse(value)) in draft.legal:
            return draft.begin(move)
        case "choose" if int(value) < len(draft.choices):
            return draft.choose(draft.choices[int(value)])
        case "finish":
            return draft.finish()
        case "back":
            draft.take_back()
        case "pick" if not (draft.choices or draft.row):
            draft.pick(value)
        case "turn" | "flip" if hand:
            draft.hand = hand.turn() if command == "turn" else hand.flip()
        case "hold" if hand and int(value) in orientations(hand.mask):
            draft.hand = hand.held_as(int(value))
    return None
