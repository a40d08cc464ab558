"""Finesse: what the round's tile pays, and the bank."""

from projectl.kernel.counts import count_for, passes
from projectl.kernel.jit import compiled
from projectl.kernel.state import NONE, TEST, CompiledRules, Event, State
from projectl.kernel.steps import note

BANK = 35
INSERT_COST = 2
FACE_DOWN_TILES = 2


@compiled
def current_tile(table: State, rules: CompiledRules) -> int:
    if not rules.finesse or table.round_number <= FACE_DOWN_TILES:
        return NONE
    return table.tiles[table.round_number - 1]


@compiled
def event_credits(table: State, rules: CompiledRules, moment: int, shape: int) -> int:
    """What the round's tile pays the mover at a moment. `shape` is the piece placed, if any."""
    number = current_tile(table, rules)
    if number == NONE or not rules.tiles[number].ability.moments >> moment & 1:
        return 0
    return _tile_pays(table, rules, number, shape)


@compiled
def _tile_pays(table: State, rules: CompiledRules, number: int, shape: int) -> int:
    """A tile is one clause, whose only outcome is Credits."""
    ability = rules.tiles[number].ability
    for index in range(ability.first, ability.end):
        phrase = rules.phrases[index]
        count = count_for(table, rules, table.seat, phrase, shape, 0)
        if phrase.effect != TEST:
            return int(phrase.amount) * count
        if not passes(phrase, count):
            break
    return 0


@compiled
def earn_for_event(table: State, rules: CompiledRules, moment: int, shape: int) -> None:
    if rules.finesse:
        pay_credits(table, rules, event_credits(table, rules, moment, shape))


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
