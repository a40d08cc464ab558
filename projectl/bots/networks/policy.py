"""The policy network, which scores each of the mover's options in log-odds.

An option's units add up its own features, the context and its card's terms. The context is also
boiled down to a summary, which sets how much each unit counts in this position.
"""

from typing import Any

import numpy as np

from projectl.bots.feature_names import CONTEXT, OPTION_FEATURES, scales
from projectl.bots.scratch import (
    IN_MASTER,
    MAX_OPTIONS,
    N_CONTEXT,
    N_FEATURES,
    SUMMARY,
    Family,
    Option,
    Scratch,
    Weights,
)
from projectl.bots.simd import normalise, read_out, rectify, sum_terms, weigh, weigh_three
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
    first = 0
    while first < scratch.n_options:
        # Up to three of a family at once. Where there are fewer, the last is scored again.
        options, family = scratch.options, scratch.options[first].family
        second = first + _is_of(scratch, first + 1, family)
        third = second + _is_of(scratch, second + 1, family)
        three = options[first], options[second], options[third]
        for place in range(3):
            _start_units(scratch, weights, context, three[place], place)
        layer = weights.families[family].features
        weigh_three(scratch.units, three[0].features, three[1].features, three[2].features, layer)
        for place in range(3):
            three[place].score = read_out(scratch.units[place], context.heads[family])
        for place in range(3 if family == Family.PLACING else 0):
            three[place].score_in_master = read_out(scratch.units[place], context.heads[IN_MASTER])
        first = third + 1


@compiled
def _is_of(scratch: Scratch, index: int, family: int) -> bool:
    return (index < scratch.n_options) & (scratch.options[index % MAX_OPTIONS].family == family)


@compiled
def _start_units(
    scratch: Scratch, weights: Weights, context: Any, option: Option, place: int
) -> None:
    own_terms = weights.cards[scratch.deck.first_copy[option.card], option.family]
    sum_terms(scratch.units[place], context.shared[option.family], own_terms)


@compiled
def find_units(scratch: Scratch, weights: Weights, context: Any, option: Option) -> Any:
    """Those of one option, as `score_options` found them."""
    _start_units(scratch, weights, context, option, 0)
    units = scratch.units[0]
    weigh(units, units, option.features, weights.families[option.family].features)
    return units
