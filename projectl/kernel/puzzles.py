"""A player's puzzles: starting one, placing pieces, completing it and its reward."""

from projectl.kernel.abilities import begin_moment
from projectl.kernel.credits import earn_for_event
from projectl.kernel.geometry import CELLS_OF, N_SHAPES, SHAPE_OF
from projectl.kernel.jit import compiled
from projectl.kernel.reserve import substitute_offer, take_piece
from projectl.kernel.state import NONE, CompiledRules, Event, Player, Stage, State
from projectl.kernel.steps import note
from projectl.model.abilities.terms import Moment

LASTING = 1 << Moment.TURN | 1 << Moment.SCORING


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
    player.n_puzzles -= 1
    add_to_pile(table, rules, card)
    puzzle.card = NONE
    note(table, Event.COMPLETED, card, slot)
    return card


@compiled
def add_to_pile(table: State, rules: CompiledRules, card: int) -> None:
    player, face = table.players[table.seat], rules.cards[card]
    player.points += face.points
    player.n_completed += 1
    player.in_pile[face.colour] += 1
    table.whereabouts[card] = table.seat
    if face.ability.moments & LASTING:
        table.lasting[table.n_lasting] = card
        table.n_lasting += 1


@compiled
def give_reward(table: State, rules: CompiledRules, card: int) -> None:
    """Hand over a card's piece, or wait for the player to choose its substitute."""
    reward = rules.cards[card].reward
    table.rewarding = card
    if reward >= N_SHAPES:
        return  # any other reward is the first phrase of the card's ability
    if table.reserve[reward] > 0:
        take_piece(table, table.players[table.seat], reward)
        note(table, Event.REWARDED, card, reward)
        return
    note(table, Event.SHORTAGE, card, reward)
    table.offer = substitute_offer(table, rules, reward)
    table.choosing, table.choice_is_move = NONE, False
    if table.offer:
        table.stage = Stage.REWARD
    else:
        note(table, Event.REWARDED, card, NONE)


@compiled
def resolve_next_puzzle(table: State, rules: CompiledRules) -> None:
    """Complete the next puzzle that the action listed, if it is full."""
    player, slot = table.players[table.seat], table.touched[table.n_resolved]
    table.n_resolved += 1
    if is_full(player, slot):
        card = complete_puzzle(table, rules, slot)
        earn_for_event(table, rules, Moment.COMPLETE, NONE)
        give_reward(table, rules, card)
        begin_moment(table, rules, Moment.COMPLETE, card, player.puzzles[slot].n_pieces)
