"""Replays kernel steps and fills the raw rows of every table, whoever played the game."""

from typing import Any

from projectl.kernel.geometry import N_SHAPES, SHAPE_OF, SPLIT_SHAPE
from projectl.kernel.jit import compiled
from projectl.kernel.play import apply, between_actions, is_automatic, proceed
from projectl.kernel.start import lay_out, shuffle
from projectl.kernel.state import BLACK, NONE, UNKNOWN, WHITE, Design, Event, Stage, Table
from projectl.kernel.steps import Step, parts_of
from projectl.runs.card_lives import close_cards, follow_cards
from projectl.runs.rows import BLACK_KINDS, OPENING_BITS, Row, Rows, Tally
from projectl.runs.standings import end_round, write_result, write_story

AllRows = tuple[Rows, Rows, Rows, Rows, Rows, Rows]  # in the order of `schema.TABLES`


@compiled
def record_deals(
    table: Table,
    design: Design,
    seed_key: int,
    deals: Any,
    steps: Any,
    ends: Any,
    no_reshuffles: Any,
    tally: Tally,
    rows: AllRows,
) -> None:
    """Record games that were dealt from a seed. Each one's steps stop at its entry in `ends`."""
    start = 0
    for index in range(len(ends)):
        shuffle(table, design, seed_key, deals[index])
        lay_out(table, design)
        record_game(table, design, steps[start : ends[index]], no_reshuffles, tally, rows)
        start = ends[index]


@compiled
def record_game(
    table: Table, design: Design, steps: Any, reshuffles: Any, tally: Tally, rows: AllRows
) -> None:
    """Record a whole game, on a table that has just been laid out.

    `reshuffles` is each new white deck in turn, top card first, or empty for the kernel's own.
    """
    game, seats, pieces = rows[0][tally.game], rows[1][tally.game], rows[5][tally.game]
    puzzles, actions, rounds = rows[2], rows[3], rows[4]
    first_puzzle, first_round = tally.n_puzzles, tally.n_rounds
    _begin_game(table, design, tally, pieces)
    follow_cards(table, design, tally, puzzles, 0)
    tally.step = restacked = 0
    for step in steps:
        action = actions[tally.n_actions]
        if between_actions(table):
            _begin_action(table, tally, action, step)
        action["n_codes"] += 1
        apply(table, design, step)
        while is_automatic(table):
            if table.stage == Stage.RESHUFFLE and len(reshuffles):
                for place in range(table.deck_size[WHITE] - 1, -1, -1):
                    table.decks[WHITE, place] = reshuffles[restacked]
                    restacked += 1
            proceed(table, design)
        if between_actions(table):
            _end_action(table, design, tally, action, game, seats[tally.seat], pieces)
            follow_cards(table, design, tally, puzzles, action["pieces"])
            if table.turns_played != tally.turn:
                _change_turn(table, tally, pieces)
                if table.stage != Stage.ACTING or table.round_number != tally.round_number:
                    end_round(table, design, tally, rounds)
            tally.step += 1
            tally.n_actions += 1
    write_result(table, design, tally, game, seats)
    write_story(design, tally, game, seats, rounds[first_round : tally.n_rounds])
    close_cards(table, design, tally, puzzles, first_puzzle, seats)
    tally.game += 1


@compiled
def _begin_game(table: Table, design: Design, tally: Tally, pieces: Rows) -> None:
    tally.step, tally.kind, tally.round_number = -1, NONE, 1
    tally.turn = tally.drawn[WHITE] = tally.drawn[BLACK] = 0
    for card in range(design.n_cards):
        tally.seen[card] = False
    for seat in range(design.players):
        tally.has_opened[seat] = False
    for shape in range(N_SHAPES):
        pieces[shape]["game"], pieces[shape]["shape"] = tally.game, shape
        pieces[shape]["fewest"] = table.reserve[shape]
    _begin_turn(table, tally, pieces)


@compiled
def _begin_turn(table: Table, tally: Tally, pieces: Rows) -> None:
    player = table.players[table.seat]
    for shape in range(N_SHAPES):
        tally.idle[shape] = player.supply[shape]
        pieces[shape]["owned_turns"] += player.supply[shape] + player.placed[shape]


@compiled
def _change_turn(table: Table, tally: Tally, pieces: Rows) -> None:
    tally.has_opened[tally.seat] = True
    for shape in range(N_SHAPES):
        pieces[shape]["idle_turns"] += max(tally.idle[shape], 0)
        pieces[shape]["empty_turns"] += table.reserve[shape] == 0
    if table.stage == Stage.ACTING:
        _begin_turn(table, tally, pieces)


@compiled
def _begin_action(table: Table, tally: Tally, action: Row, step: int) -> None:
    kind, first, second = parts_of(step)
    tally.kind, tally.first, tally.seat = kind, first, table.seat
    tally.round_number, tally.turn = table.round_number, table.turns_played
    action["game"], action["step"], action["type"] = tally.game, tally.step, kind
    action["round"], action["seat"] = table.round_number, table.seat
    action["card"] = action["shape"] = action["new_shape"] = NONE
    action["pieces"] = action["n_codes"] = 0
    if kind == Step.GAIN:
        action["new_shape"] = first
    elif kind == Step.EXCHANGE:
        action["shape"], action["new_shape"] = first, second
    elif kind == Step.GHOST:
        action["shape"] = SPLIT_SHAPE[second]
    if action["shape"] != NONE:
        tally.idle[action["shape"]] -= 1


@compiled
def _end_action(
    table: Table, design: Design, tally: Tally, action: Row, game: Row, seat: Row, pieces: Rows
) -> None:
    for index in range(table.n_events):
        event = table.events[index]
        if event.kind == Event.TAKEN and event.card != UNKNOWN:
            action["card"] = event.card
            if seat["first_card"] == NONE:
                seat["first_card"] = event.card
        elif event.kind == Event.PLACED:
            shape = SHAPE_OF[event.detail]
            if action["card"] == NONE:
                action["card"] = event.card
            if action["shape"] == NONE:
                action["shape"] = shape
            action["pieces"] += 1
            pieces[shape]["placed"] += 1
            tally.idle[shape] -= tally.kind != Step.GHOST
        elif event.kind == Event.REWARDED and event.detail != NONE:
            pieces[event.detail]["rewarded"] += 1
        elif event.kind == Event.SHORTAGE:
            pieces[event.detail]["shortages"] += 1
        elif event.kind == Event.TRIGGERED:
            game["trigger_round"], game["trigger_seat"] = tally.round_number, tally.seat
            game["trigger_step"] = tally.step + 1
    for shape in range(N_SHAPES):
        pieces[shape]["fewest"] = min(pieces[shape]["fewest"], table.reserve[shape])
    seat["action_counts"][tally.kind] += 1
    if not tally.has_opened[tally.seat]:
        took_black = tally.kind == Step.TAKE and design.cards[action["card"]].colour == BLACK
        drew_black = tally.kind == Step.DRAW and tally.first == BLACK
        label = tally.kind + (BLACK_KINDS if took_black or drew_black else 0)
        seat["opening_counts"] += 1 << OPENING_BITS * label
