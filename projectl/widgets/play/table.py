"""The table at which a game is played or recorded."""

import secrets
from collections.abc import Callable
from dataclasses import replace

from projectl.analysis.reviewing.hints import Hint, hint
from projectl.bots import bot
from projectl.draw.scene import Marks, last_move
from projectl.game.corrections import Recording
from projectl.game.moves import Move
from projectl.game.unnamed_cards import unnamed_cards, unseen_cards
from projectl.model.cards import Card
from projectl.text.markup import concat, tag
from projectl.widgets.board import Board
from projectl.widgets.kit.inputs import ClickArea, Ticker
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import Stack, button, columns, text_box, toolbar, visible
from projectl.widgets.kit.styles import STATIC, use_styles
from projectl.widgets.play.card_picker import CardPicker
from projectl.widgets.play.composer import Composer
from projectl.widgets.play.controls import key
from projectl.widgets.play.table_markup import heading_html, log_html, record_html, renaming_html
from projectl.workspace.sitting import Sitting

BOT_PAUSE = 0.55  # seconds between a bot's actions, so that a person can follow them


class PlayTable(Stack):
    """`on_play` is called after each change to the game; an error from it takes that back."""

    def __init__(self, on_play: Callable[[Sitting], object] | None = None) -> None:
        use_styles(STATIC / "moves.css", STATIC / "play.css")
        self._changed = on_play
        self.sitting: Sitting
        self._hint: tuple[Move, ...] = ()
        self.composer = composer = Composer(self.play, self._draw_board)
        self.board = Board(composer.click, composer.hover, room=140)
        self.status, self.story = (ClickArea(on_click=self._clicked) for _ in range(2))
        self.picker = CardPicker(self.name_cards)
        self.names_typed = text_box(placeholder="Or type names: W12 B3", on_enter=self._typed)
        self._naming = Stack(
            self.picker, self.names_typed.add_class("pl-wide"), classes="pl-naming"
        )
        self.undo_button = button("Undo", self.undo, repeats=True)
        self.redo_button = button("Redo", self.redo, repeats=True)
        self.hint_button, self.task = button("Hint", self.hint), JobView()
        self.extras = Stack()  # for the owner's controls
        self.ticker = Ticker(BOT_PAUSE, self.let_bot_act, running=False)
        buttons = toolbar(self.undo_button, self.redo_button, self.hint_button)
        parts = (buttons, self.task, self.status, self._naming, composer, self.extras)
        side = Stack(*parts, self.story.add_class("pl-log"), classes="pl-panel pl-play-side")
        super().__init__(
            columns(self.board, side), composer.keyboard, self.ticker, classes="pl-play"
        )

    def show(self, sitting: Sitting) -> None:
        """Sit down to another game."""
        self._past: list[Sitting] = []
        self._undone: list[Sitting] = []
        self._seed = secrets.randbits(63)  # so that a casual bot stays the same kind of person
        self.sitting = sitting
        self._draw()

    def play(self, move: Move | str) -> None:
        """While a recorded move is being corrected, this one replaces it or goes before it."""
        record = self._record
        self._become(record.inserted(move) if self._inserting else record.changed(move))

    def let_bot_act(self) -> None:
        if name := self.sitting.bot_to_move:
            self.play(bot(name, self._seed).choose(self.sitting.game))

    def name_cards(self, names: str) -> None:
        """Enter the cards that have turned up, or the true name of one that is being renamed."""
        if self._renaming:
            self._become(self.sitting.record.renamed(self._renaming, names.strip()))
        else:
            self._become(self._record.named(names.replace(",", " ").split()))

    def undo(self) -> None:
        now, game = self.sitting, self.sitting.undone()
        if earlier := self._past[-1] if self._past else game and replace(now, game=game):
            self._keep(earlier)
            del self._past[-1:]
            self._undone.append(now)
            self._draw()

    def redo(self) -> None:
        if self._undone:
            now = self.sitting
            self._keep(self._undone[-1])
            self._undone.pop()
            self._past.append(now)
            self._draw()

    def hint(self) -> None:
        game = self.sitting.game

        def show(found: Hint | None) -> None:
            if found and game is self.sitting.game:
                self._draw()
                self._hint, words = found.moves, tag("span", found.sentence)
                notice = tag("div.pl-notice.pl-info.pl-hint", words, key("Do it", "hint"))
                self.status.html = concat(heading_html(self._record), notice)
                self._draw_board()

        if self.composer.draft:
            self.task.start("Thinking", lambda **controls: hint(game, **controls), show)

    def _clicked(self, data: dict[str, str]) -> None:
        """A click may arrive after its button has gone, and then it does nothing."""
        value, record = data.get("value", ""), self._record
        match data["do"]:
            case "hint" if self._hint:
                for move in self._hint:
                    record = record.inserted(move)
                self._become(record)
            case "correct" if int(value) < len(self.sitting.game.history):
                self._draw(chosen=int(value))
            case "way":
                self._draw(chosen=self._chosen, inserting=value == "insert")
            case "rename":
                self._draw(renaming=value)
            case "delete" if record.waiting:
                self._become(record.deleted())
            case "shift":
                self._become(record.shifted())
            case "cancel":
                self._draw()

    def _typed(self, names: str) -> None:
        if names.strip():
            self.name_cards(names)
            self.names_typed.value = ""

    def _become(self, record: Recording) -> None:
        before = self.sitting
        self._keep(before.with_record(record))
        self._past += [] if before.bot_to_move else [before]
        self._undone = []
        self._draw()

    def _keep(self, other: Sitting) -> None:
        sitting = self.sitting.with_record(other.record)
        if self._changed:
            self._changed(sitting)
        self.sitting = sitting

    def _draw(self, chosen: int | None = None, inserting: bool = False, renaming: str = "") -> None:
        """`chosen` is the step of a recorded move to correct, and `renaming` a misnamed card."""
        sitting, whole = self.sitting, self.sitting.record
        self._chosen, self._inserting, self._renaming = chosen, inserting, renaming
        self._hint = ()
        self._record = record = whole if chosen is None else whole.rewound(chosen)
        game, faces = record.game, list[Card]()
        if renaming:
            wrong = game.setup.card(renaming)
            faces = [card for card in game.setup.cards if card.deck == wrong.deck and card != wrong]
        elif sitting.recording and (unnamed := unnamed_cards(game)):
            faces = unseen_cards(game, unnamed[0])
        visible(self._naming, bool(faces))
        self.picker.show(faces)
        self.composer.show(None if faces or sitting.bot_to_move else game)
        self.ticker.running = bool(sitting.bot_to_move)
        self.undo_button.disabled = not (self._past or sitting.undone())
        self.redo_button.disabled = not self._undone
        visible(self.hint_button, not sitting.recording).disabled = not self.composer.draft
        visible(self.extras, chosen is None and not renaming)
        heading = heading_html(record, chosen is not None, inserting)
        self.status.html = renaming_html(renaming) if renaming else heading
        self.story.html = record_html(whole, chosen) if sitting.recording else log_html(game)
        self._draw_board()

    def _draw_board(self) -> None:
        record = self._record
        dashed = self._hint or [later.move for later in record.waiting[:1] if not record.misfit]
        marks = Marks(last_move(record.game), () if unnamed_cards(record.game) else dashed)
        self.board.show(self.sitting.with_record(record).seen(), self.composer.marked(marks))
