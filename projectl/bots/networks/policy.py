"""The policy network, which scores each of the mover's options in log-odds.

An option's units add up its own features, the context and its card's terms. The context is also
boiled down to a summary, which sets how much each unit counts in this position.
"""

import numpy as np

from projectl.bots.feature_names import CONTEXT, OPTION_FEATURES, scales
from projectl.bots.scratch import (
    IN_MASTER,
    N_CONTEXT,
    N_FEATURES,
    SUMMARY,
    Family,
    Option,
    Scratch,
    Weights,
)
from projectl.bots.simd import normalise, read_out, rectify, weigh, weigh_both
from projectl.kernel.jit import compiled

CONTEXT_SCALES = scales(CONTEXT, N_CONTEXT)
FEATURE_SCALES = np.array([scales(named, N_FEATURES) for named in OPTION_FEATURES.values()])


@compiled
def score_options(scratch: Scratch, weights: Weights) -> None:
    """The features are left divided by their typical sizes."""
    context = scratch.context
    normalise(context.inputs, CONTEXT_SCALES)
    weigh(context.shared, scratch.zeros, context.inputs, weights.context)
    rectify(context.shared[SUMMARY])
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
    weigh_both(
        scratch.units,
        context.shared[family],
        weights.cards[scratch.deck.first_copy[option.card], family],
        option.features,
        weights.families[family].features,
    )
