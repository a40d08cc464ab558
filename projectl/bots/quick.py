"""The `quick` bot: list sensible options, score each with a small fitted network, take the best."""

from projectl.bots.config import ActionClass, BotConfig
from projectl.bots.feature_names import OTHER
from projectl.bots.features.abilities import look_ahead, urge_to_end
from projectl.bots.features.context import describe_turn, next_rival
from projectl.bots.features.options import add_option, allows
from projectl.bots.features.placing import compose, list_placings, placeable_pieces, placing_step
from projectl.bots.features.plans import expect_offers, expect_supply, pieces_of, take_stock
from projectl.bots.features.standing import lead_of, turns_left
from projectl.bots.features.taking import list_recycles, list_takes, opponent_threat
from projectl.bots.features.trading import list_splits, list_trades, note_wishes
from projectl.bots.game_plans import keep_to_plan
from projectl.bots.networks.policy import score_options
from projectl.bots.random_bot import random_step
from projectl.bots.rng import jitter
from projectl.bots.scratch import Family, Scratch, Weights
from projectl.bots.simd import named
from projectl.bots.touches import next_touch
from projectl.kernel.credits import INSERT_COST, event_credits
from projectl.kernel.jit import compiled
from projectl.kernel.refusals import may_master
from projectl.kernel.state import BLACK, MAX_ROW, NONE, CompiledRules, Stage, State
from projectl.kernel.steps import Step, parts_of, step_of
from projectl.model.abilities.terms import Moment

NEAR_TIE = 0.1  # the usual noise on scores, which are in log-odds
SHUNNED = -1000.0
BEST, SECOND_BEST = 1, 2


@compiled
def choose_quickly(
    scratch: Scratch,
    table: State,
    rules: CompiledRules,
    weights: Weights,
    config: BotConfig,
    noise: float,
    rank: int,
) -> None:
    """Leave an action in `scratch.steps`: the BEST or the SECOND_BEST, under some noise."""
    scratch.n_steps, scratch.n_options, scratch.action_class = 0, 0, ActionClass.NEUTRAL
    if table.stage == Stage.TOUCHING:
        done = step_of(Step.DONE, 0, 0)
        add_step(
            scratch,
            next_touch(scratch, table, rules) if allows(config, ActionClass.TOUCH) else done,
        )
        return
    list_options(scratch, table, rules, config)
    score_options(scratch, weights)
    add_leanings(scratch, table, rules, config, noise)
    if table.stage == Stage.PLACING and table.action == Step.GHOST and table.n_touched == 0:
        compose(scratch, placeable_pieces(scratch, table), 0)
        _add_picked(scratch, table, rules)
    elif scratch.n_options == 0 or table.stage in (Stage.PLACING.value, Stage.RETURNING.value):
        # Only a random step leaves a Master or a Recycle half done, so another carries it on.
        add_step(scratch, random_step(scratch, table, rules, config))
    else:
        if scratch.master != NONE:
            scratch.options[scratch.master].score += compose(scratch, scratch.free, 1)
        keep_to_plan(scratch, table, rules, weights)
        if rank == SECOND_BEST:
            scratch.options[best_option(scratch)].score += SHUNNED
        spell_out(scratch, table, rules, best_option(scratch))


@compiled
def list_options(scratch: Scratch, table: State, rules: CompiledRules, config: BotConfig) -> None:
    player = table.players[table.seat]
    scratch.n_options, scratch.master = 0, NONE
    scratch.turns_left = turns_left(table, rules, table.seat)
    look_ahead(scratch, table, rules)
    take_stock(scratch, player)
    expect_supply(scratch, table, rules)
    rival = next_rival(table, rules)
    scratch.rival_owned = pieces_of(table.players[rival])[1]
    if player.n_puzzles < player.slots:
        expect_offers(scratch, table, rules, table.seat, scratch.owned)
        expect_offers(scratch, table, rules, rival, scratch.rival_owned)
    list_placings(scratch, table, rules)
    describe_turn(scratch, table, rules)
    if table.stage == Stage.PLACING:
        return
    acting = table.stage == Stage.ACTING
    if acting and table.actions_left == 0:
        scratch.n_options = scratch.n_placings = 0
        if player.credits >= INSERT_COST and allows(config, ActionClass.INSERT):
            features = named(
                add_option(scratch, Family.OTHER, ActionClass.INSERT, Step.INSERT).features, OTHER
            )
            features.insert = 1
            features.insert_credits = event_credits(table, rules, Moment.INSERT, NONE)
    else:
        if acting:
            _list_master(scratch, table, rules, config)
            list_takes(scratch, table, rules, config)
            if rules.recycle and allows(config, ActionClass.RECYCLE):
                list_recycles(scratch, table, rules)
            if allows(config, ActionClass.GHOST):
                list_splits(scratch, table, rules)
        note_wishes(scratch, table, rules)
        list_trades(scratch, table, rules, config)
    if table.stage == Stage.LEVEL_UP:
        named(
            add_option(scratch, Family.OTHER, ActionClass.NEUTRAL, Step.FINISH).features, OTHER
        ).keeps_pieces = 1
    elif acting and (rules.may_pass or table.actions_left == 0):
        features = named(
            add_option(scratch, Family.OTHER, ActionClass.PASS, Step.PASS).features, OTHER
        )
        features.passes = 1
        features.out_of_actions = table.actions_left == 0
        features.opponent_threat = opponent_threat(scratch, table, rules) if rules.solo else 0


@compiled
def _list_master(scratch: Scratch, table: State, rules: CompiledRules, config: BotConfig) -> None:
    if scratch.n_placings == 0:
        return
    if may_master(table, rules) and allows(config, ActionClass.MASTER):
        option = add_option(scratch, Family.OTHER, ActionClass.MASTER, Step.MASTER)
    elif table.players[table.seat].ambassadors > 0 and allows(config, ActionClass.AMBASSADOR):
        option = add_option(scratch, Family.OTHER, ActionClass.AMBASSADOR, Step.AMBASSADOR)
        named(option.features, OTHER).ambassador = 1
    else:
        return
    scratch.master = scratch.n_options - 1
    named(option.features, OTHER).master = 1
    named(option.features, OTHER).master_credits = event_credits(table, rules, Moment.MASTER, NONE)
    named(option.features, OTHER).one_puzzle = (
        scratch.options[0].slot == scratch.options[scratch.n_placings - 1].slot
    )


@compiled
def add_leanings(
    scratch: Scratch, table: State, rules: CompiledRules, config: BotConfig, noise: float
) -> None:
    # A table of cautious players could wait for ever, so in a long game everyone gets on with it.
    usual_rounds = 16 + 6 * rules.dealt[BLACK] / (rules.players * rules.actions_per_turn)
    impatience = max(0.0, table.round_number - usual_rounds)
    stalling = config.stalls_when_ahead and lead_of(scratch, table, rules, table.seat)[0] > 0
    for index in range(scratch.n_options):
        option = scratch.options[index]
        option.score += config.leaning[option.action_class] + noise * jitter(scratch)
        if scratch.sees_abilities and option.family == Family.TAKING:
            option.score += urge_to_end(option)
        if option.action_class == ActionClass.PLACE:
            option.score += impatience
            option.score_in_master += noise * (jitter(scratch) - jitter(scratch)) / 2
        elif option.action_class == ActionClass.BLACK:
            option.score += SHUNNED if stalling else 2 * impatience
        elif index == scratch.master:
            option.score += impatience
        elif option.action_class == ActionClass.GAIN:
            option.score += impatience / 2


@compiled
def best_option(scratch: Scratch) -> int:
    best, highest = 0, -1e9
    for index in range(scratch.n_options):
        score = scratch.options[index].score
        best, highest = index if score > highest else best, max(score, highest)
    return best


@compiled
def spell_out(scratch: Scratch, table: State, rules: CompiledRules, index: int) -> None:
    """Turn an option into steps. A Master places the pieces in `scratch.picked`."""
    option = scratch.options[index]
    scratch.n_steps, scratch.action_class = 0, option.action_class
    if option.family == Family.PLACING:
        add_step(scratch, placing_step(scratch, table, rules, Step.PLACE, index))
        return
    add_step(scratch, option.step)
    kind, row, _ = parts_of(option.step)
    if index == scratch.master:
        _add_picked(scratch, table, rules)
    elif kind == Step.RECYCLE:
        for position in range(row * MAX_ROW, row * MAX_ROW + rules.row_size):
            if table.rows[position] != NONE:
                add_step(scratch, step_of(Step.RETURN, position, 0))


@compiled
def _add_picked(scratch: Scratch, table: State, rules: CompiledRules) -> None:
    for pick in range(scratch.n_picked):
        add_step(scratch, placing_step(scratch, table, rules, Step.ADD, scratch.picked[pick]))
    add_step(scratch, step_of(Step.FINISH, 0, 0))


@compiled
def add_step(scratch: Scratch, step: int) -> None:
    scratch.steps[scratch.n_steps] = step
    scratch.n_steps += 1
