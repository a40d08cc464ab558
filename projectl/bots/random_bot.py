"""The `random` bot, which is also what other bots fall back on when no option makes sense."""

import numpy as np

from projectl.bots.config import ActionClass, BotConfig
from projectl.bots.features.options import allows
from projectl.bots.rng import roll
from projectl.bots.scratch import Scratch
from projectl.kernel.jit import compiled
from projectl.kernel.legal import legal_steps
from projectl.kernel.state import CompiledRules, State
from projectl.kernel.steps import Step, parts_of

CLASS_OF_STEP = np.array(
    [ActionClass.__members__.get(kind.name, ActionClass.NEUTRAL) for kind in Step]
)


@compiled
def random_step(scratch: Scratch, table: State, rules: CompiledRules, config: BotConfig) -> int:
    """A forbidden step is taken only when the rules leave no other."""
    legal, allowed = legal_steps(table, rules, scratch.legal), 0
    for step in scratch.legal[:legal]:
        kind, first, _ = parts_of(step)
        colour = ActionClass.NEUTRAL.value
        if kind == Step.TAKE:
            colour = rules.cards[table.rows[first]].colour
        elif kind == Step.DRAW:
            colour = first
        if allows(config, CLASS_OF_STEP[kind]) and allows(config, colour):
            scratch.legal[allowed] = step
            allowed += 1
    return scratch.legal[roll(scratch, allowed or legal)]
