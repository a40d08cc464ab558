"""What a recipe has to fill, as the one integer that `recipes` is asked about."""

from projectl.kernel.jit import compiled
from projectl.kernel.state import CompiledRules, Puzzle


@compiled
def area_of(rules: CompiledRules, card: int) -> int:
    """A card that nobody has started."""
    return rules.cards[card].area + 0


@compiled
def area_left(rules: CompiledRules, puzzle: Puzzle) -> int:
    return puzzle.open + 0
