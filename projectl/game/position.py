"""A position set up by hand, from which a game may start."""

from collections import Counter
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from projectl.game.moves import Move, Placement
from projectl.kernel.compiled_rules import compile_rules
from projectl.kernel.geometry import CELLS_OF, PLACEMENT_NUMBERS
from projectl.kernel.puzzles import add_to_pile, place_piece, start_puzzle
from projectl.kernel.refusals import limit_refusal
from projectl.kernel.state import BLACK, FINESSE_ROUNDS, IN_PLAY, WHITE, Stage, State
from projectl.kernel.turns import begin_turn, open_turn, turn_order
from projectl.model.cards import Colour
from projectl.model.errors import ProjectLError, plain_problems
from projectl.model.setup import Setup
from projectl.model.shapes import SHAPES, shape_named

Count = Annotated[int, Field(ge=0, le=1000)]


class _Checked(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    def __init__(self, /, **fields: Any) -> None:
        try:
            super().__init__(**fields)
        except ValidationError as error:
            field, cause = plain_problems(error)[0]
            if field not in (known := type(self).model_fields):
                cause = f"a position has no such thing, only {', '.join(known)}"
            raise ProjectLError(f"{field}: {cause.rstrip('.')}.") from None


class SeatPosition(_Checked):
    """One player's things. A puzzle maps its card to its pieces: `{"W12": ["2 b3 c3"]}`."""

    supply: tuple[str, ...] = ()
    puzzles: dict[str, tuple[str, ...]] = {}
    done: tuple[str, ...] = ()
    credits: Count = 0
    ambassadors: Count = 0
    # What abilities have given so far. The first release had neither, and keys comments by `repr`.
    extra_points: int = Field(0, ge=-10_000, le=10_000, repr=False)
    extra_slots: int = Field(0, ge=-7, le=7, repr=False)

    @field_validator("supply")
    @classmethod
    def _shapes(cls, shapes: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(map(shape_named, shapes))

    @field_validator("done")
    @classmethod
    def _ids(cls, cards: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(card.strip().upper() for card in cards)

    @field_validator("puzzles")
    @classmethod
    def _pieces(cls, puzzles: dict[str, tuple[str, ...]]) -> dict[str, tuple[str, ...]]:
        return {
            card.strip().upper(): tuple(
                " ".join([piece.shape, *piece.cells]) for piece in _placements(card, pieces)
            )
            for card, pieces in puzzles.items()
        }


def _placements(card: str, pieces: tuple[str, ...]) -> list[Placement]:
    return [Move.parse(f"place {card} {text}").placements[0] for text in pieces]


class Position(_Checked):
    """Seats past the end of `seats` have their starting pieces; the reserve holds the rest."""

    seats: tuple[SeatPosition, ...] = ()
    round: int = Field(1, ge=1, le=1000)
    seat: int = Field(0, ge=0)
    side: int = Field(0, ge=0, le=1, description="Line Clear: 0 for the white marker, 1 for black.")
    actions_left: int | None = Field(None, ge=1, le=10)
    masters_used: Count = 0
    touching: bool = Field(False, description="Play is over and `seat` makes finishing touches.")
    last_round: int | None = Field(None, ge=1, le=1005, description="If the end is triggered.")
    white_left: Count | None = Field(None, description="White cards in the rows and the deck.")
    black_left: Count | None = Field(None, description="Black cards in the rows and the deck.")
    locks: tuple[Count, Count, Count] | None = None
    lock_stock: Count | None = None
    opponent_points: Count = 0

    def cards_used(self, setup: Setup) -> list[str]:
        """The cards that players hold."""
        used = [setup.card(card).id for seat in self.seats for card in (*seat.puzzles, *seat.done)]
        if repeated := [card for card, times in Counter(used).items() if times > 1]:
            raise ProjectLError(f"{repeated[0]} is in the position more than once.")
        return used

    def cards_left(self, setup: Setup, colour: Colour) -> int:
        used = sum(setup.card(card).deck == colour for card in self.cards_used(setup))
        left = self.white_left if colour == "white" else self.black_left
        if left is None:
            return max(0, setup.count(colour) - used)
        if left > (most := setup.available(colour) - used):
            raise ProjectLError(f"{colour}_left is {left}, but only {most} such cards remain.")
        return left


def arrange(table: State, setup: Setup, position: Position) -> None:
    """Turn a table that has just been set into the position."""
    if max(len(position.seats), position.seat + 1) > setup.players:
        raise ProjectLError(f"The position names more seats than the {setup.players} who play.")
    for seat, things in enumerate(position.seats):
        table.seat = seat
        _give(table, setup, things)
    for shape, left in zip(SHAPES, table.reserve, strict=True):
        if left < 0:
            stock = setup.rules.stock_of(shape)
            raise ProjectLError(
                f"The position uses {stock - left} of shape {shape}; there are {stock}."
            )
    if table.bank < 0:
        raise ProjectLError("The position uses more Credits than the bank holds.")
    _set_turn(table, setup, position)
    if position.locks is not None:
        table.locks[:] = position.locks
    if position.lock_stock is not None:
        table.lock_stock = position.lock_stock
    table.opponent_points, table.n_events = position.opponent_points, 0
    open_turn(table, compile_rules(setup))


def _give(table: State, setup: Setup, things: SeatPosition) -> None:
    compiled_rules, player = compile_rules(setup), table.players[table.seat]
    player.slots += things.extra_slots
    if not 1 <= player.slots <= setup.most_slots:
        raise ProjectLError(f"In this game a player has from 1 to {setup.most_slots} slots.")
    if len(things.puzzles) > player.slots:
        raise ProjectLError(f"A player has at most {player.slots} unfinished puzzles.")
    table.reserve[:] += player.supply
    player.supply[:] = 0
    for shape in things.supply:
        player.supply[SHAPES.index(shape)] += 1
    for card, pieces in things.puzzles.items():
        slot = start_puzzle(player, compiled_rules, setup.number_of(card))
        table.whereabouts[setup.number_of(card)] = IN_PLAY
        for piece in _placements(card, pieces):
            number = PLACEMENT_NUMBERS[piece.mask]
            if CELLS_OF[number] & ~player.puzzles[slot].open:
                raise ProjectLError(f"{piece} does not lie on open cells.")
            limited = compiled_rules.cards[setup.number_of(card)].limited
            if limited and limit_refusal(compiled_rules, player.puzzles[slot], number):
                raise ProjectLError(f"{piece} is not allowed by “{setup.card(card).ability}”.")
            player.supply[SHAPES.index(piece.shape)] += 1
            table.n_events = 0
            place_piece(table, slot, number)
        if not player.puzzles[slot].open:
            raise ProjectLError(f"{card} is full, so list it as done.")
    table.reserve[:] -= player.supply + player.placed
    for card in things.done:
        add_to_pile(table, compiled_rules, setup.number_of(card))
    player.points += things.extra_points
    player.credits, player.ambassadors = things.credits, things.ambassadors
    table.bank -= things.credits


def _set_turn(table: State, setup: Setup, position: Position) -> None:
    compiled_rules, rules = compile_rules(setup), setup.rules
    last = min(rules.round_limit, FINESSE_ROUNDS) if rules.finesse else rules.round_limit
    if position.round > last:
        raise ProjectLError(f"These rules end with round {last}, before round {position.round}.")
    if position.side and not rules.line_clear:
        raise ProjectLError("Only Line Clear has a second side.")
    if rules.solo and table.deck_size[WHITE] and not table.deck_size[BLACK]:
        raise ProjectLError("The solo deck ends with its black cards, so black_left cannot be 0.")
    table.turns_played = 0
    wanted = (position.seat, position.round, position.side)
    while turn_order(compiled_rules, int(table.turns_played)) != wanted:
        table.turns_played += 1
    begin_turn(table, compiled_rules)
    table.actions_left = position.actions_left or rules.actions_per_turn
    if position.actions_left:  # the turn is under way, so its abilities have fired
        table.stage = Stage.ACTING
    table.masters_used = position.masters_used
    by_ability = setup.has_abilities and bool(position.last_round)
    table.triggered = table.deck_size[BLACK] == 0 or by_ability
    if position.last_round and not (table.triggered and position.last_round >= position.round):
        raise ProjectLError("last_round needs an empty black deck, and cannot be in the past.")
    table.last_round = position.last_round or position.round + rules.final_rounds
    if position.touching:
        table.stage, table.actions_left = Stage.TOUCHING, 0
        table.players["finished"][: position.seat] = True
