"""A player's puzzles: starting one, placing pieces, completing it and its reward."""

from projectl.kernel.credits import earn_for_event
from projectl.kernel.geometry import CELLS_OF, SHAPE_OF
from projectl.kernel.jit import compiled
from projectl.kernel.reserve import substitute_offer, take_piece
from projectl.kernel.state import (
    AMBASSADOR_REWARD,
    NO_REWARD,
    NONE,
    ONE_ARROW,
    TWO_ARROWS,
    CompiledRules,
    Event,
    Player,
    Stage,
    State,
    TileKind,
)
from projectl.kernel.steps import note


@compiled
def start_puzzle(player: Player, rules: CompiledRules, card: int) -> int:
    """Lay a card in the player's first free slot, and return that slot."""
    slot = 0
    while player.puzzles[slot].card != NONE:
        slot += 1
    puzzle = player.puzzles[slot]
    puzzle.card, puzzle.open, puzzle.n_pieces = card, rules.cards[card].area, 0
    player.n_puzzles += 1
    return slot


@compiled
def place_piece(table: State, slot: int, placement: int) -> None:
    player = table.players[table.seat]
    puzzle = player.puzzles[slot]
    player.supply[SHAPE_OF[placement]] -= 1
    player.placed[SHAPE_OF[placement]] += 1
    puzzle.open &= ~CELLS_OF[placement]
    puzzle.pieces[puzzle.n_pieces] = placement
    puzzle.n_pieces += 1
    note(table, Event.PLACED, puzzle.card, placement)


@compiled
def is_full(player: Player, slot: int) -> bool:
    puzzle = player.puzzles[slot]
    return puzzle.card != NONE and puzzle.open == 0 and puzzle.n_pieces > 0


@compiled
def complete_puzzle(table: State, rules: CompiledRules, slot: int) -> int:
    """Take the pieces back, score the card and free its slot. Returns the card."""
    player = table.players[table.seat]
    puzzle = player.puzzles[slot]
    card = puzzle.card
    for piece in range(puzzle.n_pieces):
        player.placed[SHAPE_OF[puzzle.pieces[piece]]] -= 1
        player.supply[SHAPE_OF[puzzle.pieces[piece]]] += 1
    player.points += rules.cards[card].points
    player.n_completed += 1
    player.n_puzzles -= 1
    table.whereabouts[card] = table.seat
    puzzle.card = NONE
    note(table, Event.COMPLETED, card, slot)
    return card


@compiled
def give_reward(table: State, rules: CompiledRules, card: int) -> None:
    """Hand over a card's reward, or set the stage in which the player chooses it."""
    player = table.players[table.seat]
    reward = rules.cards[card].reward
    table.rewarding = card
    if reward == NO_REWARD:
        return
    if reward == AMBASSADOR_REWARD:
        player.new_ambassadors += 1
    elif reward in (ONE_ARROW, TWO_ARROWS):
        table.arrows = 1 if reward == ONE_ARROW else 2
        for _ in range(table.arrows):
            earn_for_event(table, rules, TileKind.UPGRADE, NONE)
        table.stage = Stage.LEVEL_UP
    elif table.reserve[reward] > 0:
        take_piece(table, player, reward)
        note(table, Event.REWARDED, card, reward)
    else:
        note(table, Event.SHORTAGE, card, reward)
        if substitute_offer(table, rules, reward):
            table.stage = Stage.REWARD
        else:
            note(table, Event.REWARDED, card, NONE)


@compiled
def resolve_puzzles(table: State, rules: CompiledRules) -> None:
    """Complete the action's full puzzles in the order listed, pausing for any choice of reward."""
    while table.stage == Stage.RESOLVING and table.n_resolved < table.n_touched:
        slot = table.touched[table.n_resolved]
        table.n_resolved += 1
        if is_full(table.players[table.seat], slot):
            card = complete_puzzle(table, rules, slot)
            earn_for_event(table, rules, TileKind.COMPLETE, NONE)
            give_reward(table, rules, card)
