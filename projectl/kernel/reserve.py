"""Which shapes the reserve offers for a Gain, an Exchange or a missing reward, as bit sets."""

from projectl.kernel.geometry import LEVEL, N_SHAPES, TOP_LEVEL
from projectl.kernel.jit import compiled
from projectl.kernel.state import CompiledRules, Player, State

ANY_SKIP = 2


@compiled
def in_stock(table: State, lowest: int, highest: int) -> int:
    """The shapes in stock from one level to another, both included."""
    shapes = 0
    for shape in range(N_SHAPES):
        if lowest <= LEVEL[shape] <= highest and table.reserve[shape] > 0:
            shapes |= 1 << shape
    return shapes


@compiled
def nearest_in_stock(table: State, lowest: int, highest: int) -> int:
    """The shapes of the first level in that range which has any."""
    for level in range(lowest, highest + 1):
        shapes = in_stock(table, level, level)
        if shapes:
            return shapes
    return 0


@compiled
def gain_offer(table: State, rules: CompiledRules) -> int:
    return nearest_in_stock(table, 1, TOP_LEVEL if rules.gain_substitute else 1)


@compiled
def exchange_offer(table: State, rules: CompiledRules, given: int, ceiling: int) -> int:
    """What `given` may become. The ceiling is level 4, or 5 for a Level Up arrow."""
    level = LEVEL[given]
    offer = in_stock(table, level - rules.exchange_down, min(level, ceiling)) & ~(1 << given)
    if rules.exchange_same_shape and level <= ceiling:
        offer |= 1 << given
    reach = ceiling if rules.exchange_skip == ANY_SKIP else level + 1 + rules.exchange_skip
    return offer | nearest_in_stock(table, level + 1, min(reach, ceiling))


@compiled
def substitute_offer(table: State, rules: CompiledRules, reward: int) -> int:
    """What may replace a reward that is out of stock."""
    if not rules.reward_substitute:
        return 0
    level = LEVEL[reward]
    same_level = in_stock(table, level, level)
    if same_level:
        return same_level
    return in_stock(table, 1, level - 1) | nearest_in_stock(table, level + 1, TOP_LEVEL)


@compiled
def take_piece(table: State, player: Player, shape: int) -> None:
    table.reserve[shape] -= 1
    player.supply[shape] += 1


@compiled
def return_piece(table: State, player: Player, shape: int) -> None:
    player.supply[shape] -= 1
    table.reserve[shape] += 1
