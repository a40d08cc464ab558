"""What a seat's position comes to: the time left, its points, and the race with its rivals."""

import numpy as np

from projectl.bots.features.abilities import ability_worth
from projectl.bots.scratch import Scratch
from projectl.kernel.geometry import FIRST_PLACEMENT, LEVEL, N_SHAPES
from projectl.kernel.jit import compiled
from projectl.kernel.state import (
    BLACK,
    FINESSE_ROUNDS,
    NO_REWARD,
    NONE,
    WHITE,
    CompiledRules,
    Player,
    State,
)
from projectl.kernel.turns import place_in_round, turn_order
from projectl.model.cards import REWARDS

FAR_OFF = 8  # turns; an end that is further away makes no difference yet
# The share of an empty grid's placements that each shape has: a measure of how easily it fits.
VERSATILITY = np.diff(FIRST_PLACEMENT) / np.diff(FIRST_PLACEMENT).max()
# An Ambassador or an arrow counts as a middling piece, and has a feature of its own.
REWARD_LEVEL = np.array([*LEVEL, *(2 * (reward != "none") for reward in REWARDS[N_SHAPES:])])


@compiled
def seats_after(table: State, rules: CompiledRules, seat: int) -> int:
    """How many seats move later in this round."""
    return rules.players - 1 - place_in_round(table, rules, seat)


@compiled
def is_yet_to_move(table: State, rules: CompiledRules, seat: int) -> bool:
    return seats_after(table, rules, seat) < seats_after(table, rules, table.seat)


@compiled
def turns_left(table: State, rules: CompiledRules, seat: int) -> int:
    """The most turns that a seat can have after the one under way, up to FAR_OFF."""
    last_round = rules.round_limit
    if rules.finesse:
        last_round = min(last_round, FINESSE_ROUNDS)
    if not rules.line_clear:
        if table.triggered:
            last_round = min(last_round, table.last_round)
        return min(FAR_OFF, last_round - table.round_number + is_yet_to_move(table, rules, seat))
    count, home = 0, table.markers_home + 0
    for turn in range(table.turns_played + 1, table.turns_played + 1 + FAR_OFF * rules.players):
        mover, round_number, side = turn_order(rules, turn)
        if table.triggered and side == WHITE:
            home |= (mover == 0) + 2 * (turn_order(rules, turn + 1)[0] == 0)
        if home == 3 or round_number > last_round:
            break
        count += mover == seat
    return min(FAR_OFF, count)


@compiled
def draws_left(table: State, rules: CompiledRules) -> float:
    """Cards per player that must still be drawn to trigger the end."""
    if rules.solo:
        return (table.deck_size[WHITE] + table.deck_size[BLACK]) / 2
    return table.deck_size[BLACK] / rules.players


@compiled
def points_of(scratch: Scratch, table: State, rules: CompiledRules, seat: int, card: int) -> float:
    """What completing a card is worth to a seat, its abilities included."""
    points = float(rules.cards[card].points)
    if scratch.sees_abilities:
        points += ability_worth(scratch, table, rules, seat, card, NONE)
    return points * scratch.deck.per_point


@compiled
def points_to_come(scratch: Scratch, table: State, rules: CompiledRules, seat: int) -> float:
    """From abilities in the seat's pile, and from house rules."""
    if not scratch.sees_abilities:
        return 0.0
    return scratch.outlooks[seat].pile * scratch.deck.per_point


@compiled
def touch_profit(scratch: Scratch, rules: CompiledRules, card: int, pieces: int) -> float:
    """What finishing touches would gain on a card in hand that is this many pieces short."""
    gain = rules.cards[card].points * (1 + rules.unfinished_penalty) - rules.touch_cost * pieces
    return max(0, gain) * scratch.deck.per_point


@compiled
def reward_level(rules: CompiledRules, card: int) -> int:
    return REWARD_LEVEL[rules.cards[card].reward]


@compiled
def has_special_reward(rules: CompiledRules, card: int) -> bool:
    return rules.cards[card].reward >= N_SHAPES and rules.cards[card].reward != NO_REWARD


@compiled
def banked(scratch: Scratch, table: State, rules: CompiledRules, seat: int) -> float:
    player = table.players[seat]
    points = (
        player.points
        + player.scoring_points
        - player.touch_points
        + rules.half_point_bonus[seat] / 2
    )
    return points * scratch.deck.per_point


@compiled
def pending_points(scratch: Scratch, player: Player, rules: CompiledRules) -> float:
    points = 0
    for slot in range(rules.puzzle_slots):
        if player.puzzles[slot].card != NONE:
            points += rules.cards[player.puzzles[slot].card].points
    return points * scratch.deck.per_point


@compiled
def lead_of(scratch: Scratch, table: State, rules: CompiledRules, seat: int) -> tuple[float, float]:
    """The lead over the best rival: with half the points of puzzles under way, and without."""
    if rules.solo:
        lead = banked(scratch, table, rules, seat) - table.opponent_points * scratch.deck.per_point
        return lead, lead
    own = own_banked = best = best_banked = -1e6
    for other in range(rules.players):
        sure = banked(scratch, table, rules, other) + points_to_come(scratch, table, rules, other)
        standing = sure + pending_points(scratch, table.players[other], rules) / 2
        if other == seat:
            own, own_banked = standing, sure
        else:
            best, best_banked = max(best, standing), max(best_banked, sure)
    return own - best, own_banked - best_banked
