"""Everything on the table at one moment, as plain values for drawing and reporting."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from projectl.game.history import Played
from projectl.game.moves import Placement
from projectl.game.position import Position
from projectl.game.reasons import choice_words, shapes_in
from projectl.kernel import scoring
from projectl.kernel.compiled_rules import compile_rules
from projectl.kernel.credits import FACE_DOWN_TILES
from projectl.kernel.geometry import CELLS_OF, SHAPE_OF
from projectl.kernel.play import play_goes_on
from projectl.kernel.state import BLACK, MAX_ROW, NONE, UNKNOWN, WHITE, Stage, State
from projectl.kernel.turns import turn_order
from projectl.model.cards import COLOURS, Card, Colour, Tile
from projectl.model.setup import Setup
from projectl.model.shapes import SHAPES


@dataclass(frozen=True)
class Spot:
    """A place in a row: a card, a gap, or a card that nobody has named yet."""

    card: Card | None
    unknown: bool = False


@dataclass(frozen=True)
class Row:
    colour: Colour | None  # None for a row of the solo grid
    side: int  # Line Clear: 0 is the left (white marker), 1 the right
    spots: tuple[Spot, ...]


@dataclass(frozen=True)
class Puzzle:
    card: Card | None  # None for a blind Take that nobody has named yet
    slot: int
    pieces: tuple[Placement, ...]
    open: int  # mask of the cells still to fill


@dataclass(frozen=True)
class SeatState:
    name: str
    supply: dict[str, int]
    puzzles: tuple[Puzzle, ...]  # in the order taken
    completed: int
    done: tuple[Card, ...] | None  # None in a view, for a face-down pile
    score: float | None  # likewise
    touches: int
    credits: int
    new_credits: int
    ambassadors: int
    new_ambassadors: int
    slots: int = 0  # room for unfinished puzzles, which abilities may have changed


@dataclass(frozen=True)
class SoloOpponent:
    locks: tuple[int, ...]
    stock: int
    pile: tuple[Card, ...]
    score: int


@dataclass(frozen=True)
class Snapshot:
    setup: Setup
    phase: str  # play, touches or over
    round: int
    seat: int
    side: int
    actions_left: int
    masters_left: int
    triggered: bool
    last_round: int | None  # once triggered; Line Clear ends by its markers instead
    cut_short: bool
    rows: tuple[Row, ...]
    deck_sizes: dict[Colour, int]
    reserve: dict[str, int]
    seats: tuple[SeatState, ...]
    winners: tuple[int, ...]
    markers: tuple[int, ...]  # Line Clear: the seats that hold the white and the black marker
    opponent: SoloOpponent | None
    tiles: tuple[Tile | None, ...]  # Finesse: one per round, None if face down
    bank: int
    choice: tuple[str, ...] = ()  # if the mover must first gain one of these shapes, for an ability
    choice_reason: str = ""

    def face_up(self, colour: Colour) -> list[str | None]:
        """The ids on offer in one colour, without gaps; None for an unnamed card."""
        return [
            spot.card.id if spot.card else None
            for row in self.rows
            for spot in row.spots
            if (spot.card.deck == colour if spot.card else spot.unknown and row.colour == colour)
        ]


def score_of(table: State, setup: Setup, seat: int) -> float:
    """A whole score comes back as an int, so that it prints as one."""
    score = scoring.score(table, compile_rules(setup), seat)
    return int(score) if score.is_integer() else score


def winners_of(table: State, setup: Setup) -> tuple[int, ...]:
    seats = range(setup.players) if table.stage == Stage.OVER else ()
    return tuple(seat for seat in seats if scoring.rank(table, compile_rules(setup), seat) == 1)


def snapshot_of(
    table: State, setup: Setup, names: Sequence[str], history: Sequence[Played], start: Position
) -> Snapshot:
    rules, choosing = setup.rules, table.stage == Stage.REWARD
    cards: dict[tuple[str, int], list[str]] = {}  # by event kind and seat, in order
    for seat, things in enumerate(start.seats):
        cards["taken", seat] = [setup.card(card).id for card in things.puzzles]
        cards["completed", seat] = list(things.done)
    for played in history:
        for event in played.events:
            if event.card:
                cards.setdefault((event.kind, event.seat), []).append(event.card)
    opponent = SoloOpponent(
        tuple(table.locks.tolist()),
        int(table.lock_stock),
        tuple(map(setup.card, cards.get(("opponent_took", 0), ()))),
        int(table.opponent_points),
    )
    return Snapshot(
        setup=setup,
        phase="over" if table.stage == Stage.OVER else "play" if play_goes_on(table) else "touches",
        round=int(table.round_number),
        seat=int(table.seat),
        side=int(table.side),
        actions_left=max(0, int(table.actions_left)),
        masters_left=max(0, rules.masters_per_turn - int(table.masters_used)),
        triggered=bool(table.triggered),
        last_round=int(table.last_round) if table.triggered and not rules.line_clear else None,
        cut_short=bool(table.cut_short),
        rows=tuple(_row(table, setup, row) for row in range(compile_rules(setup).n_rows)),
        deck_sizes=dict(zip(COLOURS, table.deck_size.tolist(), strict=True)),
        reserve=_counts(setup, table.reserve.tolist()),
        seats=tuple(_seat(table, setup, seat, name, cards) for seat, name in enumerate(names)),
        winners=winners_of(table, setup),
        markers=_markers(table, setup),
        opponent=opponent if rules.solo else None,
        tiles=tuple(
            None if index < FACE_DOWN_TILES else setup.tiles[tile]
            for index, tile in enumerate(table.tiles.tolist() if rules.finesse else ())
        ),
        bank=int(table.bank),
        choice=tuple(shapes_in(table.offer)) if choosing else (),
        choice_reason=choice_words(table, setup) if choosing else "",
    )


def _markers(table: State, setup: Setup) -> tuple[int, ...]:
    if not setup.rules.line_clear:
        return ()
    first = int(table.turns_played) // 2 * 2
    return tuple(turn_order(compile_rules(setup), first + side)[0] for side in (WHITE, BLACK))


def _counts(setup: Setup, counts: Iterable[int]) -> dict[str, int]:
    pairs = zip(SHAPES, counts, strict=True)
    return {shape: count for shape, count in pairs if setup.rules.stock_of(shape)}


def _row(table: State, setup: Setup, row: int) -> Row:
    numbers = table.rows[row * MAX_ROW :][: compile_rules(setup).row_size].tolist()
    spots = tuple(
        Spot(None, card == UNKNOWN) if card in (NONE, UNKNOWN) else Spot(setup.cards[card])
        for card in numbers
    )
    return Row(None, 0, spots) if setup.rules.solo else Row(COLOURS[row % 2], row // 2, spots)


def _seat(
    table: State, setup: Setup, seat: int, name: str, cards: dict[tuple[str, int], list[str]]
) -> SeatState:
    player = table.players[seat]
    taken = {card: order for order, card in enumerate(cards.get(("taken", seat), ()))}
    puzzles = [
        _puzzle(setup, slot, card, area, pieces[:count].tolist())
        for slot, (card, area, count, pieces) in enumerate(player.puzzles.tolist())
        if card != NONE
    ]
    puzzles.sort(key=lambda puzzle: taken[puzzle.card.id] if puzzle.card else 1 << 30)
    return SeatState(
        name=name,
        supply=_counts(setup, player.supply.tolist()),
        puzzles=tuple(puzzles),
        completed=int(player.n_completed),
        done=tuple(map(setup.card, cards.get(("completed", seat), ()))),
        score=score_of(table, setup, seat),
        touches=int(player.touches),
        credits=int(player.credits),
        new_credits=int(player.new_credits),
        ambassadors=int(player.ambassadors),
        new_ambassadors=int(player.new_ambassadors),
        slots=int(player.slots),
    )


def _puzzle(setup: Setup, slot: int, number: int, area: int, pieces: list[int]) -> Puzzle:
    if number == UNKNOWN:
        return Puzzle(None, slot, (), 0)
    card = setup.cards[number]
    placed = (Placement(card.id, SHAPES[SHAPE_OF[piece]], int(CELLS_OF[piece])) for piece in pieces)
    return Puzzle(card, slot, tuple(placed), area)
