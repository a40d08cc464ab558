"""What the sentences on cards and in the house rules mean to a seat.

Call `look_ahead` for a position first, and the rest only if `scratch.sees_abilities`.
"""

from typing import Any

from projectl.bots.feature_names import ABILITY, TAKING
from projectl.bots.features.forecast import forecast
from projectl.bots.scratch import AT_ONCE, Option, Scratch
from projectl.bots.simd import count_bits, named
from projectl.kernel.geometry import N_SHAPES
from projectl.kernel.jit import compiled
from projectl.kernel.puzzles import LASTING
from projectl.kernel.state import (
    BLACK,
    FINESSE_ROUNDS,
    HOUSE,
    NONE,
    WHITE,
    CompiledRules,
    Stage,
    State,
)
from projectl.model.abilities.terms import Effect, Moment

# Black cards are hardly taken in the first rounds, and then at a steady rate.
OPENING_ROUNDS, ROUNDS_PER_DRAW = 4, 0.6
CELLS_PER_PIECE, ROUNDS_PER_PIECE = 3.4, 0.4
ANY_MOMENT = 1 << Moment.TAKE | 1 << Moment.COMPLETE | LASTING
CLEAR_GAIN, LOG_ODDS_A_POINT = 2.0, 80.0
AT_ONCE_SIZE = ABILITY.metadata["at_once"]  # type: ignore[index]


@compiled
def look_ahead(scratch: Scratch, table: State, rules: CompiledRules) -> None:
    """Work out how long the game has to run, and each seat's outlook."""
    if not scratch.sees_abilities:
        return
    scratch.rounds_to_come = _rounds_to_come(table, rules)
    for seat in range(rules.players):
        outlook = scratch.outlooks[seat]
        outlook.pile = outlook.per_card[WHITE] = outlook.per_card[BLACK] = 0
        for shape in range(N_SHAPES):
            outlook.per_piece[shape] = outlook.per_shape[shape] = 0
        for index in range(table.n_lasting + 1):
            source = table.lasting[index] if index < table.n_lasting else HOUSE
            if source == HOUSE or table.whereabouts[source] == seat:
                outlook.pile += forecast(scratch, table, rules, seat, source, LASTING, NONE, 0, 0.0)


@compiled
def _rounds_to_come(table: State, rules: CompiledRules) -> float:
    if table.stage == Stage.TOUCHING:
        return 0.0
    last = min(rules.round_limit, FINESSE_ROUNDS) if rules.finesse else rules.round_limit
    if table.triggered:
        return float(max(0, min(last, table.last_round) - table.round_number))
    draws = table.deck_size[BLACK] / (2 if rules.solo else rules.players)
    to_trigger = max(0, OPENING_ROUNDS - table.round_number) + ROUNDS_PER_DRAW * draws
    return min(float(last - table.round_number), to_trigger + rules.final_rounds)


@compiled
def ability_worth(
    scratch: Scratch, table: State, rules: CompiledRules, seat: int, card: int, to_place: int
) -> float:
    """Roughly the points that sentences add to a card, if this seat completes it.

    It will take `to_place` more pieces; with NONE, as many as its size suggests.
    """
    face, outlook = rules.cards[card], scratch.outlooks[seat]
    moments = 1 << Moment.SCORING if table.stage == Stage.TOUCHING else ANY_MOMENT
    worth = outlook.per_card[BLACK if face.colour == BLACK else WHITE] + 0.0
    if face.reward < N_SHAPES and table.stage != Stage.TOUCHING:
        worth += piece_worth(scratch, table, seat, face.reward, 0)
    house = rules.cards[HOUSE].ability.moments & ~LASTING
    if not (face.ability.moments | house) & moments:
        return worth
    placed, cells = 0, face.area
    for slot in range(rules.puzzle_slots):
        puzzle = table.players[seat].puzzles[slot]
        if puzzle.card == card:
            placed, cells, moments = puzzle.n_pieces, puzzle.open, moments & ~(1 << Moment.TAKE)
    to_place = int(count_bits(cells) / CELLS_PER_PIECE + 0.9) if to_place == NONE else to_place
    wait = min(scratch.rounds_to_come, ROUNDS_PER_PIECE * max(0, to_place - 1))
    for source in (card + 0, HOUSE):
        worth += forecast(
            scratch, table, rules, seat, source, moments, card, placed + to_place, wait
        )
        moments &= ~LASTING
    return worth


@compiled
def piece_worth(scratch: Scratch, table: State, seat: int, shape: int, besides: int) -> float:
    """What a piece adds to bonuses that count pieces. `besides` is 1 if it is already owned."""
    outlook, player = scratch.outlooks[seat], table.players[seat]
    only_one = player.supply[shape] + player.placed[shape] == besides
    return outlook.per_piece[shape] + outlook.per_shape[shape] * only_one + 0.0


@compiled
def describe_abilities(
    scratch: Scratch, table: State, rules: CompiledRules, card: int, to_place: int, out: Any
) -> float:
    """Fill in a `feature_names.ABILITY` for the mover. Returns the card's whole worth."""
    gives, per_point = scratch.gives, scratch.deck.per_point
    for effect in range(len(gives)):
        gives[effect] = 0
    worth = ability_worth(scratch, table, rules, table.seat, card, to_place)
    out.ability_worth = worth * per_point
    out.at_once = gives[AT_ONCE] * per_point
    out.points = gives[Effect.POINTS.value] * per_point
    out.actions = gives[Effect.ACTIONS.value]
    out.masters = gives[Effect.MASTERS.value]
    out.slots = gives[Effect.SLOTS.value]
    out.piece_levels = gives[Effect.GAIN.value]
    out.ends_game = gives[Effect.END.value]
    return (rules.cards[card].points + worth) * per_point


@compiled
def urge_to_end(taking: Option) -> float:
    """What to add to the score of a Take that ends the game, once its features are scaled.

    Learning does not find this by itself: such a card is worth taking only at rare moments.
    """
    ability = named(taking.features, TAKING).ability
    gain = ability.at_once * AT_ONCE_SIZE - CLEAR_GAIN
    return LOG_ODDS_A_POINT * gain if ability.ends_game > 0 and gain > 0 else 0.0
