"""What the sentences on cards and in the house rules mean to a seat."""

from typing import Any

from projectl.bots.scratch import Scratch
from projectl.kernel.jit import compiled
from projectl.kernel.state import CompiledRules, State


@compiled
def ability_worth(
    scratch: Scratch, table: State, rules: CompiledRules, seat: int, card: int
) -> float:
    """Roughly the points that sentences add to a card, if this seat completes it."""
    return 0.0


@compiled
def pile_worth(scratch: Scratch, table: State, rules: CompiledRules, seat: int) -> float:
    """Roughly the points that a seat has yet to get from its pile and the house rules."""
    return 0.0


@compiled
def describe_abilities(
    scratch: Scratch, table: State, rules: CompiledRules, seat: int, card: int, out: Any
) -> None:
    """Fill in `out`, a record of `feature_names.ABILITY` that starts at zero."""
