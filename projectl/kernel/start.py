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
    Design,
    Table,
)
from projectl.kernel.turns import begin_turn

TILES_DRAWN = (2, 2, 6)  # from sets A, B and C


@compiled
def shuffle(table: Table, design: Design, seed_key: int, deal: int) -> None:
    """Order everything random for deal number `deal` of a seed, given as `key_of(seed)`."""
    key = mix(seed_key, deal)
    for colour in (WHITE, BLACK):
        deck = table.decks[colour]
        size = 0
        for card in range(design.n_cards):
            if design.cards[card].colour == colour:
                insert_by_hash(deck, size, card, design.cards, key)
                size += 1
        left_out = size - design.dealt[colour]
        for place in range(design.dealt[colour]):
            deck[place] = deck[place + left_out]
        table.deck_size[colour] = design.dealt[colour]
    for round_index in range(FINESSE_ROUNDS):
        table.tiles[round_index] = NONE
    if design.finesse:
        _draw_tiles(table, design, key)


@compiled
def _draw_tiles(table: Table, design: Design, key: int) -> None:
    pile = np.empty(design.n_tiles, np.int32)
    laid = 0
    for group in range(len(TILES_DRAWN)):
        size = 0
        for tile in range(design.n_tiles):
            if design.tiles[tile].group == group:
                insert_by_hash(pile, size, tile, design.tiles, mix(key, 1))
                size += 1
        for place in range(TILES_DRAWN[group]):
            insert_by_hash(table.tiles, laid, pile[place], design.tiles, mix(key, 2))
            laid += 1


@compiled
def lay_out(table: Table, design: Design) -> None:
    """Clear the table, hand out the starting pieces and deal the rows."""
    table.turns_played = table.n_events = table.last_round = table.markers_home = 0
    table.triggered = table.cut_short = False
    table.known_below[WHITE] = table.known_below[BLACK] = 0
    table.bank = BANK if design.finesse else 0
    table.locks[0], table.locks[1], table.locks[2] = 1, 2, 1
    table.lock_stock, table.opponent_points = design.solo_locks, 0
    for card in range(design.n_cards):
        table.whereabouts[card] = UNSEEN
    table.whereabouts[UNKNOWN] = UNSEEN
    # Reshuffles follow from the order of the decks, so a record needs no seed to go on.
    table.shuffle_key = 0
    if design.endless_white:
        for colour in (WHITE, BLACK):
            for place in range(table.deck_size[colour]):
                card = table.decks[colour, place]
                table.shuffle_key = mix(table.shuffle_key, design.cards[card].key)
    for position in range(MAX_POSITIONS):
        table.rows[position] = NONE
    for shape in range(N_SHAPES):
        table.reserve[shape] = design.stock[shape]
    for seat in range(design.players):
        _seat_player(table, design, seat)
    begin_turn(table, design)
    for row in range(design.n_rows):
        refill_row(table, design, row)


@compiled
def _seat_player(table: Table, design: Design, seat: int) -> None:
    player = table.players[seat]
    player.n_puzzles = player.n_completed = player.points = 0
    player.touches = player.touch_points = 0
    player.credits = player.new_credits = player.ambassadors = player.new_ambassadors = 0
    player.finished = False
    for slot in range(MAX_SLOTS):
        player.puzzles[slot].card = NONE
    for shape in range(N_SHAPES):
        player.placed[shape] = 0
        player.supply[shape] = design.start_pieces[seat, shape]
        table.reserve[shape] -= player.supply[shape]
