"""One action of the `casual` bot: of the few that it thinks of, the one that it wants most."""

from projectl.bots.casual.noticing import FAR_OFF, look_over, turns_to_come
from projectl.bots.casual.wants import consider, consider_cards, consider_trades
from projectl.bots.config import ActionClass, BotConfig
from projectl.bots.features.abilities import look_ahead
from projectl.bots.features.options import allows
from projectl.bots.quick import add_step
from projectl.bots.random_bot import random_step
from projectl.bots.rng import happens, roll
from projectl.bots.scratch import Scratch
from projectl.bots.simd import count_bits
from projectl.bots.tiling.areas import area_left
from projectl.bots.tiling.bags import ALL
from projectl.bots.tiling.recipes import placement_for
from projectl.bots.touches import next_touch
from projectl.kernel.credits import INSERT_COST
from projectl.kernel.geometry import LEVEL, N_SHAPES
from projectl.kernel.jit import compiled
from projectl.kernel.legal import legal_steps
from projectl.kernel.refusals import may_master
from projectl.kernel.state import MAX_ROW, NONE, CompiledRules, Stage, State
from projectl.kernel.steps import Step, parts_of, step_of

LEAST_WANT = -1.0
VARIETY = 0.24
FINISHING = 0.5  # how much more it wants the piece that completes a puzzle


@compiled
def choose_casually(
    scratch: Scratch, table: State, rules: CompiledRules, config: BotConfig
) -> None:
    """Leave an action in `scratch.steps`."""
    if table.stage == Stage.TOUCHING:
        touching = allows(config, ActionClass.TOUCH)
        add_step(
            scratch, next_touch(scratch, table, rules) if touching else step_of(Step.DONE, 0, 0)
        )
        return
    seen = scratch.casual
    seen.want, seen.step = LEAST_WANT, NONE
    _be_somebody(scratch, config)
    look_ahead(scratch, table, rules)
    look_over(scratch, table, rules)
    if table.stage == Stage.REWARD or table.stage == Stage.LEVEL_UP:
        _consider_gifts(scratch, table, rules, config)
    elif table.stage == Stage.ACTING and table.actions_left == 0:
        inserts = table.players[table.seat].credits >= INSERT_COST and allows(
            config, ActionClass.INSERT
        )
        consider(scratch, 0.0, step_of(Step.INSERT if inserts else Step.PASS, 0, 0))
    elif table.stage == Stage.ACTING:
        _consider_placing(scratch, table, rules, config)
        consider_trades(scratch, table, rules, config)
        consider_cards(scratch, table, rules, config)
    if seen.step == NONE:
        add_step(scratch, random_step(scratch, table, rules, config))
    else:
        _spell_out(scratch, table, rules)


@compiled
def _be_somebody(scratch: Scratch, config: BotConfig) -> None:
    """No two people at a table are alike: each is a little sharper or slower than the dials say."""
    person, own, usual = scratch.casual.person, scratch.casual.dials, config.dials
    form = VARIETY * ((person >> 8 & 255) / 127.5 - 1)
    own.sight = min(max(usual.sight + form, 0.0), 1.0)
    own.masters = min(max(usual.masters + form, 0.0), 1.0)
    own.planning = min(max(usual.planning + form, 0.0), 1.0)
    own.building = usual.building + VARIETY * ((person >> 16 & 255) / 127.5 - 1)


@compiled
def _consider_placing(
    scratch: Scratch, table: State, rules: CompiledRules, config: BotConfig
) -> None:
    seen, masters = scratch.casual, scratch.casual.dials.masters
    turns = turns_to_come(table, rules)
    pieces, together = 0, 0.0
    for place in range(seen.n_puzzles):
        intent = seen.intents[place]
        intent.in_master = False
        if intent.ready:
            want = 1 + FINISHING * (count_bits(intent.recipe) == 1) - 0.05 * place
            want += 0.3 * (turns < FAR_OFF) - 0.2 * (intent.ready != intent.recipe)
            consider(scratch, want, step_of(Step.PLACE, place, 0))
            intent.in_master = pieces < 2 or happens(scratch, 0.3 + 0.7 * masters)
            pieces, together = pieces + intent.in_master, together + want * intent.in_master
    kind = NONE
    if may_master(table, rules) and allows(config, ActionClass.MASTER):
        kind = Step.MASTER.value
    elif table.players[table.seat].ambassadors and allows(config, ActionClass.AMBASSADOR):
        kind = Step.AMBASSADOR.value
    # It has a chance at each action, so a turn's chance is about the dial.
    if kind != NONE and pieces > 1 and happens(scratch, 0.03 + masters * (0.3 + 0.67 * masters)):
        # A planner would rather take another card first, to have more to place.
        waits = (
            table.actions_left > 1
            and seen.spare
            and happens(scratch, scratch.casual.dials.planning)
        )
        consider(scratch, seen.want + 0.01 if waits else together, step_of(kind, 0, 0))


@compiled
def _consider_gifts(
    scratch: Scratch, table: State, rules: CompiledRules, config: BotConfig
) -> None:
    """A choice of reward, or a free exchange: a piece that it lacks, or else a large one."""
    seen, lacking = scratch.casual, 0
    for place in range(seen.n_puzzles):
        lacking |= seen.intents[place].lacking
    for step in scratch.legal[: legal_steps(table, rules, scratch.legal)]:
        kind, first, second = parts_of(step)
        want = roll(scratch, 100) / 1000
        if kind == Step.REWARD:
            want += LEVEL[first] + 2 * (lacking & ALL[first] != 0)
        elif kind == Step.LEVEL_UP:
            spared = seen.spare & ALL[first] and allows(config, ActionClass.LEVEL_UP)
            gain = LEVEL[second] - LEVEL[first] + (lacking & ALL[second] != 0) - 0.5
            want += gain if spared else LEAST_WANT
        consider(scratch, want, step)


@compiled
def _spell_out(scratch: Scratch, table: State, rules: CompiledRules) -> None:
    seen = scratch.casual
    kind, first, _ = parts_of(seen.step)
    add_step(
        scratch, _placing(scratch, table, rules, kind, first) if kind == Step.PLACE else seen.step
    )
    if kind == Step.MASTER or kind == Step.AMBASSADOR:
        for place in range(seen.n_puzzles):
            if seen.intents[place].in_master:
                add_step(scratch, _placing(scratch, table, rules, Step.ADD.value, place))
        add_step(scratch, step_of(Step.FINISH, 0, 0))
    elif kind == Step.RECYCLE:
        for position in range(first * MAX_ROW, first * MAX_ROW + rules.row_size):
            if table.rows[position] != NONE:
                add_step(scratch, step_of(Step.RETURN, position, 0))


@compiled
def _placing(scratch: Scratch, table: State, rules: CompiledRules, kind: int, place: int) -> int:
    """People put the largest piece down first."""
    intent, shape = scratch.casual.intents[place], N_SHAPES - 1
    while not intent.ready & ALL[shape]:
        shape -= 1
    area = area_left(rules, table.players[table.seat].puzzles[intent.slot])
    where = placement_for(scratch.recipe_cache, area, intent.recipe, shape, intent.within_reach)
    return step_of(kind, intent.slot, where)
