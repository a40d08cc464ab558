"""The compiled part of learning: play a lesson's games, and sum their gradients."""

from typing import Any

from projectl.bots.config import BotConfig
from projectl.bots.driver import choose_steps, look_as
from projectl.bots.networks.policy import score_options
from projectl.bots.networks.value import estimate
from projectl.bots.quick import BEST, add_leanings, choose_quickly, list_options, spell_out
from projectl.bots.rng import happens, roll
from projectl.bots.scratch import MAX_OPTIONS, Scratch, Weights
from projectl.bots.training.exploring import draw_option, follow_whim, take_a_whim
from projectl.bots.training.gradients import learn
from projectl.bots.training.trajectories import (
    MAX_DECISIONS,
    MAX_NOTED,
    Lesson,
    Seating,
    Trajectories,
)
from projectl.kernel.chance import mix
from projectl.kernel.jit import compiled
from projectl.kernel.play import advance
from projectl.kernel.start import lay_out, shuffle
from projectl.kernel.state import NONE, CompiledRules, Stage

TELLING = 0.004  # an option that was all but certain, or out of the question, teaches nothing
STRAYING, STRAY_NOISE = 0.15, 3.0  # what a whim comes to in a game that is only watched


@compiled
def practise(
    one_scratch: Any,
    one_set_of_notes: Any,
    rules: CompiledRules,
    lesson: Lesson,
    weights: Weights,
    config: BotConfig,
    rival_weights: Weights,
    rival: BotConfig,
    gradient: Weights,
    extras: Any,
) -> None:
    """`extras` is as for `choose_steps`. Large records come in arrays, which pass sooner."""
    scratch, notes = one_scratch[0], one_set_of_notes[0]
    table = notes.table
    while lesson.played < lesson.games and lesson.work < lesson.most_work:
        shuffle(table, rules, lesson.key, lesson.played)
        lay_out(table, rules)
        scratch.chance, scratch.barred = mix(lesson.key, -1 - lesson.played), 0
        scratch.casual.person = scratch.chance
        chair = roll(scratch, rules.players)
        take_a_whim(scratch, notes, chair if happens(scratch, lesson.whims) else NONE)
        notes.n_decisions = notes.n_options = 0
        while table.stage != Stage.OVER:
            watching = lesson.seating == Seating.WATCH
            ours = watching or lesson.seating == Seating.SELF_PLAY or table.seat == chair
            deciding = ours and table.stage != Stage.TOUCHING and table.stage != Stage.PLACING
            if deciding:
                look_as(scratch, config)
                if (
                    notes.n_decisions + 2 > MAX_DECISIONS
                    or notes.n_options + MAX_OPTIONS > MAX_NOTED
                ):
                    _note_position(scratch, notes, rules, weights)
                    learn(scratch, notes, rules, weights, lesson, gradient)
                    notes.n_decisions = notes.n_options = 0
                _note_position(scratch, notes, rules, weights)
                lesson.decisions += 1
            lesson.work += 2 + deciding * rules.players
            key = roll(scratch, 1 << 62)
            if watching and deciding and notes.whim.seat != NONE and happens(scratch, STRAYING):
                notes.decisions[notes.n_decisions - 1].explored = True
                choose_quickly(scratch, table, rules, weights, config, STRAY_NOISE, BEST)
            elif watching or not ours:
                choose_steps(scratch, table, rules, rival_weights, rival, key, extras)
            elif not (deciding and _decide(scratch, notes, rules, lesson, weights, config)):
                choose_steps(scratch, table, rules, weights, config, key, extras)
            for index in range(scratch.n_steps):
                advance(table, rules, scratch.steps[index])
        look_as(scratch, config)
        _note_position(scratch, notes, rules, weights)
        learn(scratch, notes, rules, weights, lesson, gradient)
        lesson.played += 1


@compiled
def _note_position(
    scratch: Scratch, notes: Trajectories, rules: CompiledRules, weights: Weights
) -> None:
    decision = notes.decisions[notes.n_decisions]
    notes.n_decisions += 1
    estimate(scratch, notes.table, rules, weights)
    for seat in range(rules.players):
        decision.seats[seat] = scratch.seats[seat]
    for side in range(max(2, rules.players)):
        decision.expected[side], decision.wins[side] = scratch.expected[side], scratch.wins[side]
    decision.spread, decision.mover, decision.explored = scratch.spread, notes.table.seat, False
    decision.first_option = decision.end_option = notes.n_options


@compiled
def _decide(
    scratch: Scratch,
    notes: Trajectories,
    rules: CompiledRules,
    lesson: Lesson,
    weights: Weights,
    config: BotConfig,
) -> bool:
    """Choose the learner's move and note it, unless there is no option to choose."""
    table, decision = notes.table, notes.decisions[notes.n_decisions - 1]
    list_options(scratch, table, rules, config)
    if scratch.n_options == 0 or table.stage == Stage.RETURNING:
        return False
    score_options(scratch, weights)
    add_leanings(scratch, table, rules, config, 0.0)
    drawn = draw_option(scratch, notes)
    chosen = follow_whim(scratch, notes, table, drawn)
    option, usual = scratch.options[chosen], scratch.options[drawn]
    score = option.score + 0.0
    notes.chances[chosen, 0] -= 1
    for pick in range(scratch.n_picked if chosen == scratch.master else 0):
        score += scratch.options[scratch.picked[pick]].score_in_master
        notes.chances[scratch.picked[pick], 1] -= 1
    # A style's liking is rewarded too, or learning would simply undo it.
    liking = config.leaning[option.action_class] - config.leaning[usual.action_class] * (
        chosen != drawn
    )
    decision.bonus = notes.log_total - score - notes.entropy + liking
    decision.explored = chosen != drawn
    lesson.entropy += notes.entropy
    _note_options(scratch, notes)
    decision.end_option = notes.n_options
    if decision.end_option > decision.first_option:
        decision.context = scratch.context
    spell_out(scratch, table, rules, chosen)
    return True


@compiled
def _note_options(scratch: Scratch, notes: Trajectories) -> None:
    for index in range(scratch.n_options):
        alone, in_master = -notes.chances[index, 0], -notes.chances[index, 1]
        if abs(alone) + abs(in_master) > TELLING:
            notes.options[notes.n_options] = scratch.options[index]
            notes.slopes[notes.n_options, 0], notes.slopes[notes.n_options, 1] = alone, in_master
            notes.n_options += 1
