"""Playing and recording games: the form, the position editor and the table in one widget."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from projectl.game.game import Game
from projectl.model.deck import Deck
from projectl.model.designs import Design, parts_of
from projectl.model.errors import ProjectLError
from projectl.model.rules import Rules
from projectl.widgets.kit.layout import Stack
from projectl.widgets.play.form import USUAL_OPPONENT, NewGameForm
from projectl.widgets.play.position_editor import PositionEditor
from projectl.widgets.play.table import PlayTable
from projectl.workspace.sitting import PERSON, Sitting


class Lobby(Stack):
    """The way to a new game: its form and, if asked for, its position."""

    def __init__(
        self,
        on_start: Callable[[Sitting], object],
        open_design: Callable[[str], Design] = Design.preset,
    ) -> None:
        self._start = on_start
        self.form = NewGameForm(on_start, self._set_up, open_design)
        self.home: Stack = self.form  # an owner may put the form among other things
        super().__init__(self.form)

    @cached_property
    def editor(self) -> PositionEditor:
        return PositionEditor(lambda game: self._start(replace(self._new, game=game)), self.go_home)

    def go_home(self) -> None:
        self.children = (self.home,)

    def _set_up(self, sitting: Sitting) -> None:
        self._new = sitting
        self.editor.show(sitting.game)
        self.children = (self.editor,)


class Play(Stack):
    """Play by clicking, or record a real playtest. `game` is the game so far.

    `Play()` starts with a form, for any `design`. `Play(game, ["person", "search"])` goes
    on from a position, with a person or a built-in bot at each seat; by default the mover is a
    person and `casual` plays the others.
    """

    def __init__(
        self,
        game: Game | None = None,
        seats: Sequence[str] | None = None,
        *,
        rules: Rules | None = None,
        deck: Deck | None = None,
        design: Design | None = None,
    ) -> None:
        super().__init__()
        rules, deck = parts_of(design, rules, deck, game)
        self.table = PlayTable()
        if game is None:
            self.lobby = Lobby(self._sit_down)
            self.lobby.form.use(Design(rules or Rules(), deck or Deck.base()))
            self.children = (self.lobby,)
        elif isinstance(game, Game):
            usual = [
                PERSON if seat == game.seat else USUAL_OPPONENT for seat in range(game.players)
            ]
            self._sit_down(Sitting(game.dealt(), tuple(seats or usual)))
        else:
            raise ProjectLError(f"Play goes on from a Game, not {game!r:.60}.")

    @property
    def game(self) -> Game:
        if self.table not in self.children:
            raise ProjectLError("No game has been started yet. Press Start first.")
        return self.table.sitting.game.copy()

    def _sit_down(self, sitting: Sitting) -> None:
        self.table.show(sitting)
        self.children = (self.table,)
