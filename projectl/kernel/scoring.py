"""Scores, ties and winners."""

from projectl.kernel.geometry import N_SHAPES
from projectl.kernel.jit import compiled
from projectl.kernel.state import NONE, Design, Table


@compiled
def score(table: Table, design: Design, seat: int) -> float:
    """The score so far. The penalty and the seat's bonus count once it has said Done."""
    player = table.players[seat]
    points = float(player.points - player.touch_points)
    if player.finished:
        points += design.half_point_bonus[seat] / 2
        if design.unfinished_penalty:
            for slot in range(design.puzzle_slots):
                if player.puzzles[slot].card != NONE:
                    points -= design.cards[player.puzzles[slot].card].points
    return points


@compiled
def _standing(table: Table, design: Design, seat: int) -> tuple[float, int, int, int]:
    """What seats are ordered by: score, then Credits, completed puzzles and pieces left."""
    player = table.players[seat]
    if not design.tie_break:
        return score(table, design, seat), 0, 0, 0
    pieces = 0
    for shape in range(N_SHAPES):
        pieces += player.supply[shape]
    return score(table, design, seat), player.credits + 0, player.n_completed + 0, pieces


@compiled
def rank(table: Table, design: Design, seat: int) -> int:
    """1 for a winner; level seats share a rank. The solo opponent wins ties."""
    if design.solo:
        return 1 if score(table, design, seat) > table.opponent_points else 2
    own = _standing(table, design, seat)
    ahead = 0
    for other in range(design.players):
        ahead += _standing(table, design, other) > own
    return 1 + ahead


@compiled
def win_share(table: Table, design: Design, seat: int) -> float:
    """1, 0, or this seat's share of a tied win."""
    if rank(table, design, seat) > 1:
        return 0.0
    winners = 0
    for other in range(design.players):
        winners += rank(table, design, other) == 1
    return 1 / winners
