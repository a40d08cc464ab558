"""The policy network, which scores each of the mover's options in log-odds.

An option's units add up its own features, the context and its card's terms. The context is also
boiled down to a summary, which sets how much each unit counts in this position.
"""

import numpy as np

from projectl.bots.feature_names import ABILITY, CONTEXT, OPTION_FEATURES, flattened, scales
from projectl.bots.scratch import (
    IN_MASTER,
    N_CONTEXT,
    N_FEATURES,
    SUMMARY,
    WIDTH,
    Family,
    Option,
    Scratch,
    Weights,
)
from projectl.bots.simd import normalise, read_out, weigh, weigh_first
from projectl.kernel.jit import compiled

CONTEXT_SCALES = scales(CONTEXT, N_CONTEXT)
FEATURE_SCALES = np.array([scales(named, N_FEATURES) for named in OPTION_FEATURES.values()])
# How many of each family's features are in use without abilities, and with them: an even number.
_ALL = np.array([len(list(flattened(named))) for named in OPTION_FEATURES.values()])
_PLAIN = _ALL - [
    ABILITY.itemsize // 4 * ("ability" in (named.names or ())) for named in OPTION_FEATURES.values()
]
ROWS = (np.array([_PLAIN, _ALL]) + 1) // 2 * 2


@compiled
def score_options(scratch: Scratch, weights: Weights) -> None:
    """The features are left divided by their typical sizes."""
    context = scratch.context
    normalise(context.inputs, CONTEXT_SCALES)
    weigh(context.shared, scratch.zeros, context.inputs, weights.context)
    for unit in range(WIDTH):
        context.shared[SUMMARY, unit] = max(context.shared[SUMMARY, unit], np.float32(0))
    weigh(context.heads, weights.heads, context.shared[SUMMARY], weights.gates)
    for index in range(scratch.n_options):
        option = scratch.options[index]
        normalise(option.features, FEATURE_SCALES[option.family])
    for index in range(scratch.n_options):
        option = scratch.options[index]
        find_units(scratch, weights, context, option)
        option.score = read_out(scratch.units, context.heads[option.family])
        if option.family == Family.PLACING:
            option.score_in_master = read_out(scratch.units, context.heads[IN_MASTER])


@compiled
def find_units(scratch: Scratch, weights: Weights, context: Option, option: Option) -> None:
    family = option.family
    weigh_first(
        scratch.units,
        context.shared[family],
        weights.cards[scratch.deck.first_copy[option.card], family],
        option.features,
        weights.families[family].features,
        ROWS[int(scratch.sees_abilities), family],
    )
