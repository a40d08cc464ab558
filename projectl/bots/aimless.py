"""The `random` bot, which is also what other bots fall back on when no option makes sense."""

import numpy as np

from projectl.bots.dice import roll
from projectl.bots.mind import Character, Habit, Mind
from projectl.bots.options import allows
from projectl.kernel.jit import compiled
from projectl.kernel.legal import legal_steps
from projectl.kernel.state import CompiledRules, State
from projectl.kernel.steps import Step, parts_of

HABIT_OF_STEP = np.array([Habit.__members__.get(kind.name, Habit.NEUTRAL) for kind in Step])


@compiled
def random_step(mind: Mind, table: State, rules: CompiledRules, character: Character) -> int:
    """A forbidden step is taken only when the rules leave no other."""
    legal, allowed = legal_steps(table, rules, mind.legal), 0
    for step in mind.legal[:legal]:
        kind, first, _ = parts_of(step)
        colour = Habit.NEUTRAL.value
        if kind == Step.TAKE:
            colour = rules.cards[table.rows[first]].colour
        elif kind == Step.DRAW:
            colour = first
        if allows(character, HABIT_OF_STEP[kind]) and allows(character, colour):
            mind.legal[allowed] = step
            allowed += 1
    return mind.legal[roll(mind, allowed or legal)]
