"""Finesse: what the round's tile pays, and the bank."""

from typing import Any

from projectl.kernel.geometry import LEVEL, N_SHAPES
from projectl.kernel.jit import compiled
from projectl.kernel.state import NONE, CompiledRules, Event, Player, State, TileKind
from projectl.kernel.steps import note

BANK = 35
INSERT_COST = 2
FACE_DOWN_TILES = 2
LEVELS_1_TO_4 = 0b11110


@compiled
def current_tile(table: State, rules: CompiledRules) -> int:
    if not rules.finesse or table.round_number <= FACE_DOWN_TILES:
        return NONE
    return table.tiles[table.round_number - 1]


@compiled
def event_credits(table: State, rules: CompiledRules, kind: int, shape: int) -> int:
    """What the round's tile pays if it names this event (and this shape, unless NONE)."""
    number = current_tile(table, rules)
    if number != NONE:
        tile = rules.tiles[number]
        if tile.kind == kind and (shape == NONE or tile.shapes >> shape & 1):
            return tile.pays
    return 0


@compiled
def earn_for_event(table: State, rules: CompiledRules, kind: int, shape: int) -> None:
    pay_credits(table, rules, event_credits(table, rules, kind, shape))


@compiled
def turn_end_credits(tile: Any, player: Player) -> int:
    """What a tile would pay this player at the end of a turn."""
    pieces = different = levels = 0
    twins = False
    for shape in range(N_SHAPES):
        owned = player.supply[shape] + player.placed[shape]
        if owned:
            levels |= 1 << LEVEL[shape]
            twins |= owned > 1
            if tile.shapes >> shape & 1:
                pieces += owned
                different += 1
    times = 0
    if tile.kind == TileKind.OWN:
        times = pieces
    elif tile.kind == TileKind.OWN_DIFFERENT:
        times = different
    elif tile.kind == TileKind.OWN_NONE:
        times = pieces == 0
    elif tile.kind == TileKind.PUZZLES:
        times = player.n_puzzles
    elif tile.kind == TileKind.NO_PUZZLES:
        times = player.n_puzzles == 0
    elif tile.kind == TileKind.ALL_LEVELS:
        times = levels & LEVELS_1_TO_4 == LEVELS_1_TO_4
    elif tile.kind == TileKind.NO_TWINS:
        times = not twins
    return times * tile.pays


@compiled
def pay_credits(table: State, rules: CompiledRules, count: int) -> None:
    for _ in range(count):
        if table.bank == 0:
            _tax_the_richest(table, rules)
        table.bank -= 1
        table.players[table.seat].new_credits += 1
    if count:
        note(table, Event.CREDITED, NONE, count)


@compiled
def _tax_the_richest(table: State, rules: CompiledRules) -> None:
    most = 0
    for seat in range(rules.players):
        most = max(most, table.players[seat].credits + table.players[seat].new_credits)
    for seat in range(rules.players):
        player = table.players[seat]
        if player.credits + player.new_credits == most:
            if player.new_credits:
                player.new_credits -= 1
            else:
                player.credits -= 1
            table.bank += 1
