"""The list of options that a bot chooses from."""

from projectl.bots.config import BotConfig
from projectl.bots.scratch import N_FEATURES, Option, Scratch
from projectl.kernel.credits import current_tile, event_credits
from projectl.kernel.jit import compiled
from projectl.kernel.state import NONE, UNKNOWN, CompiledRules, State
from projectl.model.abilities.terms import Moment


@compiled
def allows(config: BotConfig, action_class: int) -> bool:
    return not config.forbidden >> action_class & 1


@compiled
def add_option(scratch: Scratch, family: int, action_class: int, step: int) -> Option:
    option = scratch.options[scratch.n_options]
    scratch.n_options += 1
    option.family, option.action_class, option.step = family, action_class, step
    option.card = UNKNOWN
    for feature in range(N_FEATURES):
        option.features[feature] = 0
    return option


@compiled
def trade_pay(table: State, rules: CompiledRules, given: int, taken: int) -> int:
    """What a trade adds to this round's Credits, as an event or at the end of the turn."""
    if current_tile(table, rules) == NONE:
        return 0
    player = table.players[table.seat]
    before = event_credits(table, rules, Moment.TURN_END, NONE)
    player.supply[max(given, 0)] -= given != NONE
    player.supply[taken] += 1
    after = event_credits(table, rules, Moment.TURN_END, NONE)
    player.supply[max(given, 0)] += given != NONE
    player.supply[taken] -= 1
    return after - before + event_credits(table, rules, Moment.UPGRADE, NONE)
