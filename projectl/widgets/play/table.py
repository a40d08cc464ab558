"""The table at which a game is played or recorded."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import ipywidgets as widgets

from projectl.analysis.reviewing.sentences import in_words
from projectl.bots import bot
from projectl.bots.judge import best_lines
from projectl.draw.scene import Marks, last_move
from projectl.game.game import Game
from projectl.game.moves import Move
from projectl.game.narration import narrate, outcome
from projectl.game.unnamed_cards import unnamed_cards, unseen_cards
from projectl.model.errors import ProjectLError
from projectl.text.markup import concat, tag
from projectl.widgets.board import Board
from projectl.widgets.kit.inputs import ClickArea, Ticker
from projectl.widgets.kit.layout import (
    Stack,
    button,
    columns,
    on_change,
    text_box,
    toolbar,
    visible,
)
from projectl.widgets.kit.styles import STATIC, use_styles
from projectl.widgets.play.card_picker import CardPicker
from projectl.widgets.play.composer import Composer
from projectl.widgets.play.controls import key, prompt, seat_dot
from projectl.workspace.sitting import Sitting

BOT_PAUSE = 0.55  # seconds between a bot's actions, so that a person can follow them
HINT_PLAYOUTS = 2048
MOVES_TOLD = 40


class PlayTable(Stack):
    """`on_play` is called after each move, name and undo; an error from it takes that back."""

    def __init__(self, on_play: Callable[[Sitting], object] | None = None) -> None:
        use_styles(STATIC / "moves.css", STATIC / "play.css")
        self._changed = on_play
        self.sitting: Sitting
        self._hint: tuple[Move, ...] = ()
        self.composer = composer = Composer(self.play, self._draw_board)
        self.board = Board(composer.click, composer.hover, room=140)
        self.status = ClickArea(on_click=lambda _: self._follow_hint())
        self.picker = CardPicker(self.name_cards)
        self.names_typed = on_change(text_box(placeholder="Or type names: W12 B3"), self._typed)
        self._naming = Stack(
            self.picker, self.names_typed.add_class("pl-wide"), classes="pl-naming"
        )
        self.undo_button = button("Undo", self.undo)
        self.hint_button = button("Hint", self.hint)
        self.extras = Stack()  # for the owner's controls
        self.story = widgets.HTML().add_class("pl-log")
        self.ticker = Ticker(BOT_PAUSE, self.let_bot_act, running=False)
        buttons = toolbar(self.undo_button, self.hint_button)
        parts = (buttons, self.status, self._naming, composer, self.extras, self.story)
        side = Stack(*parts, classes="pl-panel pl-play-side")
        super().__init__(
            columns(self.board, side), composer.keyboard, self.ticker, classes="pl-play"
        )

    def show(self, sitting: Sitting) -> None:
        self.sitting, self._hint, game = sitting, (), sitting.game
        unnamed = unnamed_cards(game) if sitting.recording else []
        visible(self._naming, bool(unnamed))
        if unnamed:
            self.picker.show(unseen_cards(game, unnamed[0]))
        self.composer.show(None if unnamed or sitting.bot_to_move else game)
        self.ticker.running = bool(sitting.bot_to_move)
        self._undone = sitting.undone()
        self.undo_button.disabled = self._undone is None
        visible(self.hint_button, not sitting.recording).disabled = not self.composer.draft
        self._heading = _heading(sitting, unnamed)
        self.status.html = self._heading
        self.story.value = _log_html(game)
        self._draw_board()

    def play(self, move: Move | str) -> None:
        game = self.sitting.game.copy()
        game.play(move)
        self._become(game)

    def let_bot_act(self) -> None:
        if name := self.sitting.bot_to_move:
            self.play(bot(name).choose(self.sitting.game))

    def name_cards(self, names: str) -> None:
        """Enter cards that have turned up, in the order in which they did."""
        game = self.sitting.game.copy()
        for name in names.replace(",", " ").split():
            card = game.setup.card(name)
            if card.deck not in unnamed_cards(game):
                raise ProjectLError(f"{card.id} is {card.deck}, and no such card needs a name now.")
            game.reveal(card.id)
        self._become(game)

    def undo(self) -> None:
        if self._undone:
            self._become(self._undone)

    def hint(self) -> None:
        if self.composer.draft:
            self.composer.show(self.sitting.game)
            [hint] = best_lines(self.sitting.game, HINT_PLAYOUTS, count=1)
            self._hint = hint.moves
            advice = f"{in_words(hint.moves)}: about {hint.win:.0%} to win."
            words = tag("span", advice[0].upper() + advice[1:])
            notice = tag("div.pl-notice.pl-info.pl-hint", words, key("Do it", "hint"))
            self.status.html = concat(self._heading, notice)
            self._draw_board()

    def _follow_hint(self) -> None:
        if self._hint:
            game = self.sitting.game.copy()
            for move in self._hint:
                game.play(move)
            self._become(game)

    def _typed(self, names: str) -> None:
        if names.strip():
            self.name_cards(names)
            self.names_typed.value = ""

    def _become(self, game: Game) -> None:
        sitting = replace(self.sitting, game=game)
        if self._changed:
            self._changed(sitting)
        self.show(sitting)

    def _draw_board(self) -> None:
        marks = Marks(last_move(self.sitting.game), self._hint)
        self.board.show(self.sitting.seen(), self.composer.marked(marks))


def _heading(sitting: Sitting, unnamed: Sequence[str]) -> str:
    game = sitting.game
    if unnamed:
        order = ", from left to right" * (len(unnamed) > 1)
        left = prompt(f"Click its face below. {len(unnamed)} to name{order}.")
        return tag("div.pl-heading", f"Which {unnamed[0]} card has turned up?") + left
    return tag("div.pl-heading", not game.over and seat_dot(game.seat), outcome(game))


def _log_html(game: Game) -> str:
    """The latest move first."""
    told = reversed(game.history[-MOVES_TOLD:])
    return concat(tag("p", seat_dot(played.seat), narrate(played, game)) for played in told)
