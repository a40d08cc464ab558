"""The list of options that a bot chooses from."""

from projectl.bots.mind import N_FEATURES, Character, Mind, Option
from projectl.kernel.credits import current_tile, event_credits, turn_end_credits
from projectl.kernel.jit import compiled
from projectl.kernel.state import NONE, CompiledRules, State, TileKind


@compiled
def allows(character: Character, habit: int) -> bool:
    return not character.forbidden >> habit & 1


@compiled
def add_option(mind: Mind, family: int, habit: int, step: int) -> Option:
    option = mind.options[mind.n_options]
    mind.n_options += 1
    option.family, option.habit, option.step = family, habit, step
    for feature in range(N_FEATURES):
        option.features[feature] = 0
    return option


@compiled
def trade_pay(table: State, rules: CompiledRules, given: int, taken: int) -> int:
    """What a trade adds to this round's Credits, as an event or at the end of the turn."""
    number = current_tile(table, rules)
    if number == NONE:
        return 0
    player = table.players[table.seat]
    before = turn_end_credits(rules.tiles[number], player)
    player.supply[max(given, 0)] -= given != NONE
    player.supply[taken] += 1
    after = turn_end_credits(rules.tiles[number], player)
    player.supply[max(given, 0)] += given != NONE
    player.supply[taken] -= 1
    return after - before + event_credits(table, rules, TileKind.UPGRADE, NONE)
