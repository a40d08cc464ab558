"""Setting a game up: `shuffle` orders the decks and tiles, then `lay_out` deals."""

import numpy as np

from projectl.kernel.chance import mix
from projectl.kernel.credits import BANK
from projectl.kernel.decks import insert_by_hash, refill_row
from projectl.kernel.geometry import N_SHAPES
from projectl.kernel.jit import compiled
from projectl.kernel.state import (
    BLACK,
    FINESSE_ROUNDS,
    MAX_POSITIONS,
    MAX_SLOTS,
    NONE,
    UNKNOWN,
    UNSEEN,
    WHITE,
    CompiledRules,
    State,
)
from projectl.kernel.turns import begin_turn, open_turn

TILES_DRAWN = (2, 2, 6)  # from sets A, B and C


@compiled
def shuffle(table: State, rules: CompiledRules, seed_key: int, deal: int) -> None:
    """Order everything random for deal number `deal` of a seed, given as `key_of(seed)`."""
    key = mix(seed_key, deal)
    for colour in (WHITE, BLACK):
        deck = table.decks[colour]
        size, room = 0, rules.dealt[colour]
        for card in range(rules.n_cards):
            if rules.cards[card].colour == colour and rules.cards[card].certain:
                room -= 1
            elif rules.cards[card].colour == colour:
                insert_by_hash(deck, size, card, rules.cards, key)
                size += 1
        for place in range(room):
            deck[place] = deck[place + size - room]
        table.deck_size[colour] = room
    if rules.has_certain:
        _add_certain_cards(table, rules, key)
    for round_index in range(FINESSE_ROUNDS):
        table.tiles[round_index] = NONE
    if rules.finesse:
        _draw_tiles(table, rules, key)


@compiled
def _add_certain_cards(table: State, rules: CompiledRules, key: int) -> None:
    """Slip in the cards that are in every game, each as likely to lie in one place as another."""
    for card in range(rules.n_cards):
        face = rules.cards[card]
        if face.certain:
            deck, size = table.decks[face.colour], int(table.deck_size[face.colour])
            chosen = mix(mix(key, face.key), 0) % (size + 1)
            for place in range(size, chosen, -1):
                deck[place] = deck[place - 1]
            deck[chosen] = card
            table.deck_size[face.colour] += 1


@compiled
def _draw_tiles(table: State, rules: CompiledRules, key: int) -> None:
    pile = np.empty(rules.n_tiles, np.int32)
    laid = 0
    for group in range(len(TILES_DRAWN)):
        size = 0
        for tile in range(rules.n_tiles):
            if rules.tiles[tile].group == group:
                insert_by_hash(pile, size, tile, rules.tiles, mix(key, 1))
                size += 1
        for place in range(TILES_DRAWN[group]):
            insert_by_hash(table.tiles, laid, pile[place], rules.tiles, mix(key, 2))
            laid += 1


@compiled
def lay_out(table: State, rules: CompiledRules) -> None:
    """Set the table, and start the first turn."""
    set_table(table, rules)
    open_turn(table, rules)


@compiled
def set_table(table: State, rules: CompiledRules) -> None:
    """Clear the table, hand out the starting pieces and deal the rows."""
    table.moment, table.n_lasting = NONE, 0
    table.turns_played = table.n_events = table.last_round = table.markers_home = 0
    table.triggered = table.cut_short = False
    table.known_below[WHITE] = table.known_below[BLACK] = 0
    table.bank = BANK if rules.finesse else 0
    table.locks[0], table.locks[1], table.locks[2] = 1, 2, 1
    table.lock_stock, table.opponent_points = rules.solo_locks, 0
    for card in range(rules.n_cards):
        table.whereabouts[card] = UNSEEN
    table.whereabouts[UNKNOWN] = UNSEEN
    # Reshuffles follow from the order of the decks, so a record needs no seed to go on.
    table.shuffle_key = 0
    if rules.endless_white:
        for colour in (WHITE, BLACK):
            for place in range(table.deck_size[colour]):
                card = table.decks[colour, place]
                table.shuffle_key = mix(table.shuffle_key, rules.cards[card].key)
    for position in range(MAX_POSITIONS):
        table.rows[position] = NONE
    for shape in range(N_SHAPES):
        table.reserve[shape] = rules.stock[shape]
    for seat in range(rules.players):
        _seat_player(table, rules, seat)
    begin_turn(table, rules)
    for row in range(rules.n_rows):
        refill_row(table, rules, row)


@compiled
def _seat_player(table: State, rules: CompiledRules, seat: int) -> None:
    player = table.players[seat]
    player.n_puzzles = player.n_completed = player.points = 0
    player.in_pile[WHITE] = player.in_pile[BLACK] = player.scoring_points = 0
    player.slots = rules.start_slots
    player.touches = player.touch_points = 0
    player.credits = player.new_credits = player.ambassadors = player.new_ambassadors = 0
    player.finished = False
    for slot in range(MAX_SLOTS):
        player.puzzles[slot].card = NONE
    for shape in range(N_SHAPES):
        player.placed[shape] = 0
        player.supply[shape] = rules.start_pieces[seat, shape]
        table.reserve[shape] -= player.supply[shape]
