"""A game that can be played, stepped through, drawn and saved."""

import copy
import secrets
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Integral
from os import PathLike
from typing import TYPE_CHECKING, Any, NamedTuple

from projectl.game import deal as deals
from projectl.game import options
from projectl.game.action import Action
from projectl.game.deal import Deal, Order
from projectl.game.history import Played, happenings
from projectl.game.moves import IllegalMove, Move, Placement
from projectl.game.names import shown_names
from projectl.game.position import Position, arrange
from projectl.game.snapshot import Snapshot, score_of, snapshot_of, winners_of
from projectl.game.summary import summary_of
from projectl.game.view import View
from projectl.kernel.chance import key_of
from projectl.kernel.compiled_rules import compile_rules
from projectl.kernel.hidden import conceal
from projectl.kernel.play import apply, is_automatic, play_goes_on, proceed
from projectl.kernel.start import lay_out, set_table
from projectl.kernel.state import IN_PLAY, STATE, UNKNOWN, WHITE, Stage, State, from_bytes, new
from projectl.model.cards import Colour
from projectl.model.deck import Deck
from projectl.model.designs import Design, parts_of
from projectl.model.errors import DeckError, ProjectLError
from projectl.model.rules import Rules
from projectl.model.setup import set_up
from projectl.model.texts import tidy
from projectl.text.words import seat_name

if TYPE_CHECKING:
    from projectl.game.annotated import AnnotatedGame

Ids = Iterable[str | None]
MAX_NAME_LENGTH = 200


class Checkpoint(NamedTuple):
    """A position, small enough to keep one for every move of an annotated game."""

    table: bytes
    deal: Deal
    reshuffles: int


class Game:
    """A game of Project L.

    `players` is a count or a list of names. Whatever is not listed in `white`, `black` or `tiles`
    is dealt from `seed` and `deal`, as in a run. A list may stop short: the cards after it are
    unseen until `reveal` names them. `position` starts the game somewhere other than the beginning.
    """

    deal: Deal
    _table: State
    _reshuffles: int

    def __init__(
        self,
        players: int | Sequence[str] | None = None,
        rules: Rules | None = None,
        deck: Deck | None = None,
        seed: int | None = None,
        *,
        design: Design | None = None,
        white: Ids | None = None,
        black: Ids | None = None,
        tiles: Ids | None = None,
        reshuffles: Iterable[Ids] = (),
        deal: int = 0,
        position: Position | None = None,
    ) -> None:
        rules, deck = parts_of(design, rules, deck, players)
        listed = players if isinstance(players, list | tuple) else ()
        names = tuple(tidy(name, "A player's name", MAX_NAME_LENGTH) for name in listed)
        if not names and not isinstance(players, Integral | None):
            raise ProjectLError(f"players should be a count or a list of names, not {players!r}.")
        self.setup = set_up(len(names) or (None if players is None else int(players)), rules, deck)  # type: ignore[arg-type]
        self.names = shown_names(names) or self.unnamed(self.players)
        self.position = position
        self.notes: AnnotatedGame | None = None  # comments and variations, when read from a file
        by_seed = deals.shuffled(self.setup, secrets.randbits(63) if seed is None else seed, deal)
        self._begin(
            Deal(
                self._order("white", white, by_seed),
                self._order("black", black, by_seed),
                deals.checked_tiles(self.setup, by_seed.tiles if tiles is None else tiles),
                tuple(deals.checked_reshuffle(self.setup, order) for order in reshuffles),
            )
        )

    @staticmethod
    def unnamed(players: int) -> tuple[str, ...]:
        """What players are called when only their number is given."""
        return tuple(map(seat_name, range(players)))

    @property
    def players(self) -> int:
        return self.setup.players

    @property
    def rules(self) -> Rules:
        return self.setup.rules

    @property
    def deck(self) -> Deck:
        return self.setup.deck

    @property
    def seat(self) -> int:
        """Whose move it is, counting from 0."""
        return int(self._table["seat"])

    @property
    def round(self) -> int:
        return int(self._table["round_number"])

    @property
    def over(self) -> bool:
        return int(self._table["stage"]) == Stage.OVER

    @property
    def moves(self) -> list[Move]:
        return [played.move for played in self.history]

    @property
    def scores(self) -> list[float]:
        """Penalties and seat bonuses count once a seat has said done."""
        return [score_of(self._table, self.setup, seat) for seat in range(self.players)]

    @property
    def winners(self) -> list[int]:
        """Empty until the game is over, and when the solo opponent wins."""
        return list(winners_of(self._table, self.setup))

    def legal_moves(self) -> list[Move]:
        """Every legal move, but Masters with one piece, one order per Recycle and no Level Up."""
        return options.legal_moves(self._table, self.setup)

    def extensions(self, move: Move | str) -> list[Placement]:
        """The placements that may be added to a Master, Ambassador or Ghost: see `Move.plus`."""
        return options.extensions(self._table, self.setup, _as_move(move))

    def reward_choices(self, move: Move | str) -> list[Move]:
        """`move` with one more choice made: a substitute (required) or an arrow (optional)."""
        return options.reward_choices(self._table, self.setup, _as_move(move))

    def play(self, move: Move | str) -> Move:
        """Play a move and return it as recorded, or raise `IllegalMove` and change nothing."""
        action = Action(self._table, self.setup, _as_move(move)).perform()
        self._commit(action)
        return action.move

    def view(self) -> View:
        """What the mover may see."""
        concealed = self.copy()
        concealed.notes = None
        concealed.deal = deals.seen_only(self.deal, self._table, self.setup, self._reshuffles)
        conceal(concealed._table, compile_rules(self.setup))
        return View(concealed)

    def snapshot(self) -> Snapshot:
        """Everything on the table."""
        start = self.position or Position()
        return snapshot_of(self._table, self.setup, self.names, self.history, start)

    def copy(self) -> "Game":
        """A game that can be played on without changing this one."""
        return copy.copy(self)

    def at(self, step: int) -> "Game":
        """A copy of this game as it stood after `step` moves."""
        if not 0 <= step <= len(self.history):
            raise ProjectLError(f"There is no step {step}: the game has {len(self.history)} moves.")
        return self._retraced(self.deal, step)

    def reveal(self, card: str) -> None:
        """Name the first card of its colour that has turned up, or will, and has no name yet."""
        face = self.setup.card(card)
        orders = list(self.deal.reshuffles[: self._reshuffles])
        if face.deck == "white" and orders and None not in self.deal.white:
            index = next((i for i, order in enumerate(orders) if None in order), -1)
            orders[index] = self._named(orders[index], face.id, ())
            deal = replace(self.deal, reshuffles=tuple(orders))
        else:
            order = self._named(self.deal.of_colour(face.deck), face.id, self._cards_used())
            deal = self.deal.with_order(face.deck, order)
        replayed = self._replayed(deal)
        if replayed.deal != deal:
            raise DeckError(f"{face.id} was not among the cards that were reshuffled.")
        vars(self).update(vars(replayed))

    def dealt(self, seed: int | None = None) -> "Game":
        """A copy in which every unseen card has been dealt at random."""
        deal = deals.guessed(self.deal, self._table, self.setup, set(self._cards_used()), seed)
        if self._table.whereabouts[UNKNOWN] == IN_PLAY:
            twin = self._replayed(deal)
        else:
            twin = self._retraced(deal, len(self.history))
        # Later reshuffles would otherwise follow from the cards seen so far, as the real ones do.
        twin._table.shuffle_key = key_of(secrets.randbits(63) if seed is None else seed)
        return twin

    def to_dict(self) -> dict[str, Any]:
        return summary_of(self.snapshot(), self.deal, self.moves)

    def to_text(self) -> str:
        """The game as a `.plg` file, with any notes that it was read with."""
        return _annotated()(self).to_text()

    def write(self, path: str | PathLike[str]) -> None:
        _annotated()(self).write(path)

    @classmethod
    def from_text(cls, text: str) -> "Game":
        """Read a `.plg` file's text and play its main line."""
        return _annotated().from_text(text).game()

    @classmethod
    def read(cls, path: str | PathLike[str]) -> "Game":
        return _annotated().read(path).game()

    def _repr_svg_(self) -> str:
        from projectl.draw.svg import game_svg

        return game_svg(self)

    def __repr__(self) -> str:
        state = "over" if self.over else f"round {self.round}, {self.names[self.seat]} to move"
        return f"<Game of {self.players}, {state}, scores {self.scores}>"

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_table": self._table.tobytes(), "history": list(self.history)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _table=from_bytes(state["_table"], STATE))

    def _checkpoint(self) -> Checkpoint:
        return Checkpoint(zlib.compress(self._table.tobytes(), 1), self.deal, self._reshuffles)

    def _restored(self, checkpoint: Checkpoint, history: list[Played]) -> "Game":
        twin = self.copy()
        twin._table = from_bytes(zlib.decompress(checkpoint.table), STATE)
        twin.deal, twin._reshuffles, twin.history = checkpoint.deal, checkpoint.reshuffles, history
        return twin

    def _play_steps(self, steps: Iterable[int]) -> None:
        """Play kernel steps, as runs store them and bots choose them."""
        action = Action(self._table, self.setup)
        for step in steps:
            action.push(int(step))
            if action.complete:
                self._commit(action)
                action = Action(self._table, self.setup)
        if action.steps:
            raise IllegalMove(f"The record stops in the middle of {action.move}.")

    def _commit(self, action: Action) -> None:
        seat, number = self.seat, self.round
        turn = int(self._table["turns_played"]) + seat * (not play_goes_on(self._table))
        self._table = action.table
        self._settle()
        events = happenings(self._table, self.setup)
        self.history.append(Played(action.move, seat, number, turn, tuple(action.steps), events))

    def _settle(self) -> None:
        """Play the stages in which nobody has a choice, keeping any reshuffle in the deal."""
        while is_automatic(self._table):
            if self._table.stage == Stage.RESHUFFLE:
                index, orders = self._reshuffles, self.deal.reshuffles
                order = deals.reshuffle_order(self._table, self.setup, self.deal, index)
                deals.stack(self._table, self.setup, WHITE, order)
                orders = (*orders[:index], order, *orders[index + 1 :])
                self.deal = replace(self.deal, reshuffles=orders)
                self._reshuffles += 1
            proceed(self._table, compile_rules(self.setup))

    def _begin(self, deal: Deal) -> None:
        self.deal = deal
        self.history: list[Played] = []
        self._reshuffles = 0
        self._table = new(STATE)
        deals.load(self._table, self.setup, deal)
        if self.position:
            set_table(self._table, compile_rules(self.setup))
            arrange(self._table, self.setup, self.position)
        else:
            lay_out(self._table, compile_rules(self.setup))

    def _retraced(self, deal: Deal, moves: int) -> "Game":
        """Quickly, for a deal under which these moves are known to play as they did."""
        twin = self.copy()
        twin._begin(deal)
        twin.history = self.history[:moves]
        for played in twin.history:
            twin._retrace(played)
        return twin

    def _retrace(self, played: Played) -> None:
        for step in played.steps:
            apply(self._table, compile_rules(self.setup), step)
        self._settle()

    def _replayed(self, deal: Deal) -> "Game":
        twin = self.copy()
        twin._begin(deal)
        for move in self.moves:
            twin.play(move)
        return twin

    def _cards_used(self) -> list[str]:
        return self.position.cards_used(self.setup) if self.position else []

    def _order(self, colour: Colour, listed: Ids | None, by_seed: Deal) -> Order:
        size = (self.position or Position()).cards_left(self.setup, colour)
        used = self._cards_used()
        if listed is None:
            return tuple(card for card in by_seed.of_colour(colour) if card not in used)[:size]
        return deals.checked_order(self.setup, colour, listed, size, used)

    def _named(self, order: Order, card: str, used: Sequence[str]) -> Order:
        if card in order or card in used:
            raise DeckError(f"{card} has already turned up.")
        if None not in order:
            raise DeckError(f"{card} cannot turn up: every card of that deck is already named.")
        index = order.index(None)
        return (*order[:index], card, *order[index + 1 :])


def _annotated() -> type["AnnotatedGame"]:
    from projectl.game.annotated import AnnotatedGame  # which is built on this module

    return AnnotatedGame


def _as_move(move: Move | str) -> Move:
    if not isinstance(move, Move | str):
        raise IllegalMove(f"A move is a Move or its text, such as 'take W9', not {move!r:.60}.")
    return Move.parse(str(move))
