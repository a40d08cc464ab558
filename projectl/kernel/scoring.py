"""Scores, ties and winners."""

from projectl.kernel.geometry import N_SHAPES
from projectl.kernel.jit import compiled
from projectl.kernel.state import NONE, CompiledRules, Player, State


@compiled
def score(table: State, rules: CompiledRules, seat: int) -> float:
    """The score so far. The penalty and the seat's bonus count once it has said Done."""
    player = table.players[seat]
    points = float(player.points + player.scoring_points - player.touch_points)
    if player.finished:
        points += rules.half_point_bonus[seat] / 2
        for slot in range(rules.puzzle_slots):
            points -= penalty(player, rules, slot)
    return points


@compiled
def penalty(player: Player, rules: CompiledRules, slot: int) -> int:
    """What a puzzle costs if it is left unfinished. A card of negative points never pays."""
    card = player.puzzles[slot].card
    return max(0, rules.cards[card].points) if rules.unfinished_penalty and card != NONE else 0


@compiled
def _standing(table: State, rules: CompiledRules, seat: int) -> tuple[float, int, int, int]:
    """What seats are ordered by: score, then Credits, completed puzzles and pieces left."""
    player = table.players[seat]
    if not rules.tie_break:
        return score(table, rules, seat), 0, 0, 0
    pieces = 0
    for shape in range(N_SHAPES):
        pieces += player.supply[shape]
    return score(table, rules, seat), player.credits + 0, player.n_completed + 0, pieces


@compiled
def rank(table: State, rules: CompiledRules, seat: int) -> int:
    """1 for a winner; level seats share a rank. The solo opponent wins ties."""
    if rules.solo:
        return 1 if score(table, rules, seat) > table.opponent_points else 2
    own = _standing(table, rules, seat)
    ahead = 0
    for other in range(rules.players):
        ahead += _standing(table, rules, other) > own
    return 1 + ahead


@compiled
def win_share(table: State, rules: CompiledRules, seat: int) -> float:
    """1, 0, or this seat's share of a tied win."""
    if rank(table, rules, seat) > 1:
        return 0.0
    winners = 0
    for other in range(rules.players):
        winners += rank(table, rules, other) == 1
    return 1 / winners
