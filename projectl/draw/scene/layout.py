"""Where each part of the table goes. It depends on the set-up alone, so nothing jumps about."""

from dataclasses import dataclass
from functools import lru_cache
from math import ceil

from projectl.draw.scene.canvas import Box
from projectl.draw.scene.faces import CARD_HEIGHT, CARD_WIDTH
from projectl.model.setup import Setup

WIDTH = 1000
HEIGHT = 570  # with this shape, the table and its controls fit a laptop's screen
GAP = 8
STATUS = 34
MARKET_WIDTH = 600  # at most
SIDE_TITLES = 18
LOCKS = 26
NAME_LINE = 30
SUPPLY_BELOW = 38
SUPPLY_BESIDE = 120
PILE = 26
RESERVE = 66  # at least
TILES = 132
OPPONENT = 66
LARGEST_CELL = 17
SMALLEST_CELL = 9  # rather than go below this, the table grows taller


@dataclass(frozen=True)
class Layout:
    height: float
    market: Box
    market_cell: float
    sides_abreast: bool  # Line Clear: left and right, unless the rows are too long for that
    reserve: Box
    tiles: Box | None
    opponent: Box | None
    seats: tuple[Box, ...]
    seat_cell: float
    supply_beside: bool
    piles: bool


@lru_cache(maxsize=64)
def layout_of(setup: Setup) -> Layout:
    if setup.rules.solo:
        return _solo(setup)
    options = [
        _with_seats_in(setup, columns, beside)
        for columns in range(1, min(setup.players, 3) + 1)
        for beside in (False, True)
    ]
    return max(options, key=_merit)


def _merit(layout: Layout) -> float:
    """Large cards, in a table that needs no more height and has no empty chair."""
    full = layout.seats[-1].right > WIDTH - 2 * GAP
    return layout.seat_cell / max(layout.height, HEIGHT) ** 2 * (1 if full else 0.8)


def _cell_to_fit(width: float, cards: int) -> float:
    return min(LARGEST_CELL, (width - GAP * (cards + 1)) / cards / CARD_WIDTH)


def _span(cards: int, size: float) -> float:
    return cards * (size + GAP) + GAP


def _with_seats_in(setup: Setup, columns: int, beside: bool) -> Layout:
    """The market above, and the players under it with cards as large as will fit."""
    rules = setup.rules
    abreast = rules.line_clear and rules.row_size <= 4
    across = 1 + rules.row_size * (2 if abreast else 1)
    down = 4 if rules.line_clear and not abreast else 2
    titles = SIDE_TITLES * down // 2 if rules.line_clear else 0
    lines = ceil(setup.players / columns)
    seat_width = (WIDTH - GAP) / columns - GAP
    trim = NAME_LINE + (GAP if beside else SUPPLY_BELOW)

    for_cards = HEIGHT - STATUS - titles - _span(down, 0) - _span(lines, trim)
    even = max(SMALLEST_CELL, for_cards / (down + lines) / CARD_HEIGHT)
    cell = min(even, _cell_to_fit(seat_width - SUPPLY_BESIDE * beside, setup.most_slots))
    spare = for_cards - lines * cell * CARD_HEIGHT - down * cell * CARD_HEIGHT
    piles = spare >= lines * PILE
    seat_height = cell * CARD_HEIGHT + trim + PILE * piles
    for_market = for_cards - lines * (seat_height - trim)
    market_cell = min(
        max(SMALLEST_CELL, for_market / down / CARD_HEIGHT), _cell_to_fit(MARKET_WIDTH, across)
    )

    least = RESERVE + GAP + TILES if rules.finesse else RESERVE
    market_height = max(least, titles + _span(down, market_cell * CARD_HEIGHT))
    market = Box(GAP, STATUS, _span(across, market_cell * CARD_WIDTH), market_height)
    reserve, tiles = _reserve_and_tiles(setup, _right_of(market, STATUS, market_height))
    seats = tuple(
        Box(
            GAP + seat % columns * (seat_width + GAP),
            market.bottom + GAP + seat // columns * (seat_height + GAP),
            seat_width,
            seat_height,
        )
        for seat in range(setup.players)
    )
    height = seats[-1].bottom + GAP
    return Layout(
        height, market, market_cell, abreast, reserve, tiles, None, seats, cell, beside, piles
    )


def _solo(setup: Setup) -> Layout:
    """The grid on the left; the opponent, the reserve and the player on the right."""
    market_cell = LARGEST_CELL + 1
    market = Box(GAP, STATUS, _span(4, market_cell * CARD_WIDTH), 0)
    opponent = _right_of(market, STATUS, OPPONENT)
    cell = _cell_to_fit(opponent.width, setup.most_slots)
    seat_height = NAME_LINE + cell * CARD_HEIGHT + SUPPLY_BELOW + PILE
    least = RESERVE + GAP + TILES if setup.rules.finesse else RESERVE
    others = OPPONENT + seat_height + 2 * GAP
    market = market._replace(
        height=max(least + others, LOCKS + _span(3, market_cell * CARD_HEIGHT))
    )
    between = _right_of(market, opponent.bottom + GAP, market.height - others)
    reserve, tiles = _reserve_and_tiles(setup, between)
    seats = (_right_of(market, between.bottom + GAP, seat_height),)
    height = market.bottom + GAP
    return Layout(
        height, market, market_cell, False, reserve, tiles, opponent, seats, cell, False, True
    )


def _right_of(market: Box, y: float, height: float) -> Box:
    return Box(market.right + GAP, y, WIDTH - market.right - 2 * GAP, height)


def _reserve_and_tiles(setup: Setup, room: Box) -> tuple[Box, Box | None]:
    if not setup.rules.finesse:
        return room, None
    reserve = room._replace(height=room.height - TILES - GAP)
    return reserve, room._replace(y=room.bottom - TILES, height=TILES)
