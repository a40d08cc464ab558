"""Turning a checked `Setup` into the kernel's `CompiledRules` record."""

from functools import lru_cache

from projectl.kernel.chance import key_of
from projectl.kernel.solo import GRID
from projectl.kernel.state import (
    COMPILED_RULES,
    NO_REWARD,
    NONE,
    UNKNOWN,
    CompiledRules,
    TileKind,
    new,
)
from projectl.model.cards import COLOURS, REWARDS
from projectl.model.rules import SOLO_LOCKS
from projectl.model.setup import Setup
from projectl.model.shapes import SHAPES


@lru_cache(maxsize=64)
def compile_rules(setup: Setup) -> CompiledRules:
    """The record is shared between games, so never write to it."""
    compiled_rules = new(COMPILED_RULES)
    _copy_rules(compiled_rules, setup)
    compiled_rules.n_cards, compiled_rules.n_tiles = len(setup.cards), len(setup.tiles)
    cards, tiles = compiled_rules.cards, compiled_rules.tiles
    for number, card in enumerate(setup.cards):
        colour, reward = COLOURS.index(card.deck), REWARDS.index(card.reward)
        # The first copy keeps the plain id's place in the shuffle when copies are added.
        cards[number] = (key_of(card.id.removesuffix(".1")), card.mask, card.points, colour, reward)
    cards[UNKNOWN] = (0, 0, 0, NONE, NO_REWARD)
    for number, tile in enumerate(setup.tiles):
        shapes = sum(1 << SHAPES.index(shape) for shape in tile.shapes)
        kind = TileKind[tile.kind.upper()]
        tiles[number] = (key_of(tile.id), "ABC".index(tile.group), kind, shapes, tile.pays)
    return compiled_rules


def _copy_rules(compiled_rules: CompiledRules, setup: Setup) -> None:
    rules = setup.rules
    for name, value in rules:
        if name in compiled_rules.dtype.names and name not in ("solo", "start_pieces"):
            compiled_rules[name] = NONE if value is None else value
    compiled_rules.players = setup.players
    compiled_rules.n_rows = 4 if rules.line_clear else 2
    if rules.solo:
        compiled_rules.solo, compiled_rules.solo_locks = True, SOLO_LOCKS[rules.solo]
        compiled_rules.n_rows = compiled_rules.row_size = GRID
        compiled_rules.recycle, compiled_rules.endgame_black_limit = False, NONE
    compiled_rules.dealt[:] = [setup.count(colour) for colour in COLOURS]
    compiled_rules.stock[:] = [rules.stock_of(shape) for shape in SHAPES]
    for seat, hand in enumerate(rules.hands(setup.players)):
        compiled_rules.start_pieces[seat] = [hand.count(shape) for shape in SHAPES]
        compiled_rules.half_point_bonus[seat] = round(2 * rules.bonus_of(seat))
