"""What a sentence can count about a player, and whether its tests pass."""

from typing import Any

from projectl.kernel.geometry import N_SHAPES
from projectl.kernel.jit import compiled
from projectl.kernel.state import BLACK, NONE, WHITE, CompiledRules, State
from projectl.model.abilities.terms import Count

UNBOUNDED = 30_000  # the end of a test's range that it leaves open


@compiled
def count_for(
    table: State, rules: CompiledRules, seat: int, phrase: Any, subject: int, pieces_used: int
) -> int:
    """`subject` is the card just taken or completed, the shape just placed, or NONE."""
    player, counted = table.players[seat], phrase.counted
    found = 1
    if counted == Count.CARDS:
        found = player.in_pile[WHITE] + player.in_pile[BLACK]
    elif counted == Count.WHITE_CARDS:
        found = player.in_pile[WHITE]
    elif counted == Count.BLACK_CARDS:
        found = player.in_pile[BLACK]
    elif counted == Count.UNFINISHED:
        found = player.n_puzzles
    elif counted == Count.PIECES or counted == Count.DIFFERENT or counted == Count.TWINS:
        found = 0
        for shape in range(N_SHAPES):
            owned = (player.supply[shape] + player.placed[shape]) * (phrase.shapes >> shape & 1)
            found += owned if counted == Count.PIECES else owned > (counted == Count.TWINS)
    elif counted == Count.PIECES_USED:
        found = pieces_used
    elif counted == Count.POINTS:
        found = player.points
    elif counted == Count.BEHIND:
        best = max(player.points, table.opponent_points) if rules.solo else player.points
        for rival in range(rules.players):
            best = max(best, table.players[rival].points)
        found = best - player.points
    elif counted == Count.ROUND:
        found = table.round_number
    elif counted == Count.FIRST_SEAT:
        found = seat == 0
    elif counted == Count.LATER_SEAT:
        found = seat > 0
    elif counted == Count.LAST_SEAT:
        found = seat == rules.players - 1
    elif counted == Count.WHITE:
        found = subject != NONE and rules.cards[subject].colour == WHITE
    elif counted == Count.BLACK:
        found = subject != NONE and rules.cards[subject].colour == BLACK
    elif counted == Count.PLACED:
        found = phrase.shapes >> subject & 1
    return int(found)


@compiled
def passes(phrase: Any, count: int) -> bool:
    return phrase.lowest <= max(-UNBOUNDED, min(count, UNBOUNDED)) <= phrase.highest
