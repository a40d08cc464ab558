"""The `quick` bot: list sensible options, score each with a small fitted network, take the best."""

from projectl.bots.aimless import random_step
from projectl.bots.dice import jitter, roll
from projectl.bots.machine import read_out, weigh
from projectl.bots.mind import Character, Family, Habit, Mind
from projectl.bots.options import add_option, allows
from projectl.bots.outlook import describe_turn, race, take_stock, turns_left
from projectl.bots.placing import compose, list_placings, placeable_pieces, placing_step
from projectl.bots.taking import list_recycles, list_takes, opponent_threat
from projectl.bots.touches import next_touch
from projectl.bots.trading import list_splits, list_trades, note_wishes
from projectl.kernel.credits import INSERT_COST, event_credits
from projectl.kernel.jit import compiled
from projectl.kernel.refusals import may_master
from projectl.kernel.state import BLACK, MAX_ROW, NONE, CompiledRules, Stage, State, TileKind
from projectl.kernel.steps import Step, parts_of, step_of

NEAR_TIE = 0.1  # the usual noise on scores, which are in log-odds
SHUNNED = -1000.0
BEST, SECOND_BEST, ANY = -2, -3, -4


@compiled
def choose_quickly(
    mind: Mind, table: State, rules: CompiledRules, character: Character, noise: float, forced: int
) -> None:
    """Leave an action in `mind.steps`: option number `forced`, or the BEST under some noise."""
    mind.n_steps, mind.n_options, mind.habit = 0, 0, Habit.NEUTRAL
    if table.stage == Stage.TOUCHING:
        done = step_of(Step.DONE, 0, 0)
        add_step(mind, next_touch(mind, table, rules) if allows(character, Habit.TOUCH) else done)
        return
    list_options(mind, table, rules, character)
    score_options(mind)
    _add_character(mind, table, rules, character, noise)
    if table.stage == Stage.PLACING and table.action == Step.GHOST and table.n_touched == 0:
        compose(mind, placeable_pieces(mind, table), 0)
        _add_picked(mind, table)
    elif mind.n_options == 0 or table.stage in (Stage.PLACING.value, Stage.RETURNING.value):
        # Only a random step leaves a Master or a Recycle half done, so another carries it on.
        add_step(mind, random_step(mind, table, rules, character))
    else:
        if mind.master != NONE:
            mind.options[mind.master].score += compose(mind, mind.free, 1)
        if forced == SECOND_BEST:
            mind.options[_best_option(mind)].score += SHUNNED
        elif forced == ANY:
            forced = roll(mind, mind.n_options)
        spell_out(mind, table, rules, _best_option(mind) if forced < 0 else forced)


@compiled
def list_options(mind: Mind, table: State, rules: CompiledRules, character: Character) -> None:
    player = table.players[table.seat]
    mind.n_options, mind.master = 0, NONE
    mind.turns_left = turns_left(table, rules, table.seat)
    take_stock(mind, player)
    list_placings(mind, table, rules)
    describe_turn(mind, table, rules)
    if table.stage == Stage.PLACING:
        return
    acting = table.stage == Stage.ACTING
    if acting and table.actions_left == 0:
        mind.n_options = mind.n_placings = 0
        if player.credits >= INSERT_COST and allows(character, Habit.INSERT):
            features = add_option(mind, Family.OTHER, Habit.INSERT, Step.INSERT).features
            features[18] = 1
            features[19] = event_credits(table, rules, TileKind.INSERT, NONE)
    else:
        if acting:
            _list_master(mind, table, rules, character)
            list_takes(mind, table, rules, character)
            if rules.recycle and allows(character, Habit.RECYCLE):
                list_recycles(mind, table, rules)
            if allows(character, Habit.GHOST):
                list_splits(mind, table, rules)
        note_wishes(mind, table, rules)
        list_trades(mind, table, rules, character)
    if table.stage == Stage.LEVEL_UP:
        add_option(mind, Family.OTHER, Habit.NEUTRAL, Step.FINISH).features[20] = 1
    elif acting and (rules.may_pass or table.actions_left == 0):
        features = add_option(mind, Family.OTHER, Habit.PASS, Step.PASS).features
        features[4] = 1
        features[5] = table.actions_left == 0
        features[21] = opponent_threat(mind, table, rules) / 3 if rules.solo else 0


@compiled
def _list_master(mind: Mind, table: State, rules: CompiledRules, character: Character) -> None:
    if mind.n_placings == 0:
        return
    if may_master(table, rules) and allows(character, Habit.MASTER):
        option = add_option(mind, Family.OTHER, Habit.MASTER, Step.MASTER)
    elif table.players[table.seat].ambassadors > 0 and allows(character, Habit.AMBASSADOR):
        option = add_option(mind, Family.OTHER, Habit.AMBASSADOR, Step.AMBASSADOR)
        option.features[1] = 1
    else:
        return
    mind.master = mind.n_options - 1
    option.features[0] = 1
    option.features[2] = event_credits(table, rules, TileKind.MASTER, NONE)
    option.features[3] = mind.options[0].slot == mind.options[mind.n_placings - 1].slot


@compiled
def score_options(mind: Mind) -> None:
    weights, ready = mind.weights, 0
    for index in range(mind.n_options):
        option = mind.options[index]
        shared = mind.context_units[option.family]
        if not ready >> option.family & 1:
            weigh(shared, mind.nothing, mind.context, weights.context[option.family])
            ready |= 1 << option.family
        weigh(mind.units, shared, option.features, weights.option[option.family])
        option.score = read_out(mind.units, weights.score[option.family])
        if option.family == Family.PLACING:
            option.score_in_master = read_out(mind.units, weights.score_in_master)


@compiled
def _add_character(
    mind: Mind, table: State, rules: CompiledRules, character: Character, noise: float
) -> None:
    # A table of cautious players could wait for ever, so in a long game everyone gets on with it.
    usual_rounds = 16 + 6 * rules.dealt[BLACK] / (rules.players * rules.actions_per_turn)
    impatience = max(0.0, table.round_number - usual_rounds)
    stalling = character.stalls_when_ahead and race(mind, table, rules, table.seat)[0] > 0
    for index in range(mind.n_options):
        option = mind.options[index]
        option.score += character.leaning[option.habit] + noise * jitter(mind)
        if option.habit == Habit.PLACE:
            option.score += impatience
            option.score_in_master += noise * (jitter(mind) - jitter(mind)) / 2
        elif option.habit == Habit.BLACK:
            option.score += SHUNNED if stalling else 2 * impatience
        elif index == mind.master:
            option.score += impatience
        elif option.habit == Habit.GAIN:
            option.score += impatience / 2


@compiled
def _best_option(mind: Mind) -> int:
    best, highest = 0, -1e9
    for index in range(mind.n_options):
        score = mind.options[index].score
        best, highest = index if score > highest else best, max(score, highest)
    return best


@compiled
def spell_out(mind: Mind, table: State, rules: CompiledRules, index: int) -> None:
    """Turn an option into steps. A Master places the pieces in `mind.picked`."""
    option = mind.options[index]
    mind.n_steps, mind.habit = 0, option.habit
    if option.family == Family.PLACING:
        add_step(mind, placing_step(mind, table, Step.PLACE, index))
        return
    add_step(mind, option.step)
    kind, row, _ = parts_of(option.step)
    if index == mind.master:
        _add_picked(mind, table)
    elif kind == Step.RECYCLE:
        for position in range(row * MAX_ROW, row * MAX_ROW + rules.row_size):
            if table.rows[position] != NONE:
                add_step(mind, step_of(Step.RETURN, position, 0))


@compiled
def _add_picked(mind: Mind, table: State) -> None:
    for pick in range(mind.n_picked):
        add_step(mind, placing_step(mind, table, Step.ADD, mind.picked[pick]))
    add_step(mind, step_of(Step.FINISH, 0, 0))


@compiled
def add_step(mind: Mind, step: int) -> None:
    mind.steps[mind.n_steps] = step
    mind.n_steps += 1
