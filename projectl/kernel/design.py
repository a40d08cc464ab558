"""Turning a checked `Setup` into the kernel's `Design` record."""

from functools import lru_cache

from projectl.kernel.chance import key_of
from projectl.kernel.solo import GRID
from projectl.kernel.state import DESIGN, NO_REWARD, NONE, UNKNOWN, Design, TileKind, new
from projectl.model.cards import COLOURS, REWARDS
from projectl.model.rules import SOLO_LOCKS
from projectl.model.setup import Setup
from projectl.model.shapes import SHAPES


@lru_cache(maxsize=64)
def design_of(setup: Setup) -> Design:
    """The record is shared between games, so never write to it."""
    design = new(DESIGN)
    _copy_rules(design, setup)
    design.n_cards, design.n_tiles = len(setup.cards), len(setup.tiles)
    cards, tiles = design.cards, design.tiles
    for number, card in enumerate(setup.cards):
        colour, reward = COLOURS.index(card.deck), REWARDS.index(card.reward)
        # The first copy keeps the plain id's place in the shuffle when copies are added.
        cards[number] = (key_of(card.id.removesuffix(".1")), card.mask, card.points, colour, reward)
    cards[UNKNOWN] = (0, 0, 0, NONE, NO_REWARD)
    for number, tile in enumerate(setup.tiles):
        shapes = sum(1 << SHAPES.index(shape) for shape in tile.shapes)
        kind = TileKind[tile.kind.upper()]
        tiles[number] = (key_of(tile.id), "ABC".index(tile.group), kind, shapes, tile.pays)
    return design


def _copy_rules(design: Design, setup: Setup) -> None:
    rules = setup.rules
    for name, value in rules:
        if name in design.dtype.names and name not in ("solo", "start_pieces"):
            design[name] = NONE if value is None else value
    design.players = setup.players
    design.n_rows = 4 if rules.line_clear else 2
    if rules.solo:
        design.solo, design.solo_locks = True, SOLO_LOCKS[rules.solo]
        design.n_rows = design.row_size = GRID
        design.recycle, design.endgame_black_limit = False, NONE
    design.dealt[:] = [setup.count(colour) for colour in COLOURS]
    design.stock[:] = [rules.stock_of(shape) for shape in SHAPES]
    for seat, hand in enumerate(rules.hands(setup.players)):
        design.start_pieces[seat] = [hand.count(shape) for shape in SHAPES]
        design.half_point_bonus[seat] = round(2 * rules.bonus_of(seat))
