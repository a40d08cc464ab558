"""Replays kernel steps and fills the raw rows of every table, whoever played the game."""

from typing import Any

from projectl.kernel.geometry import N_SHAPES, SHAPE_OF, SPLIT_SHAPE
from projectl.kernel.jit import compiled
from projectl.kernel.play import apply, between_actions, is_automatic, play_goes_on, proceed
from projectl.kernel.start import lay_out, shuffle
from projectl.kernel.state import BLACK, NONE, UNKNOWN, WHITE, CompiledRules, Event, Stage, State
from projectl.kernel.steps import Step, parts_of
from projectl.runs.recording.firings import close_abilities, follow_abilities
from projectl.runs.recording.puzzle_rows import close_cards, follow_cards
from projectl.runs.recording.rows import (
    BLACK_KINDS,
    MOST_OPENING_COUNT,
    OPENING_BITS,
    GameLog,
    Row,
    Rows,
)
from projectl.runs.recording.standings import end_round, write_result, write_story

AllRows = tuple[Rows, Rows, Rows, Rows, Rows, Rows, Rows]  # in the order of `schema.TABLES`


@compiled
def record_deals(
    table: State,
    rules: CompiledRules,
    seed_key: int,
    deals: Any,
    steps: Any,
    ends: Any,
    no_reshuffles: Any,
    log: GameLog,
    rows: AllRows,
) -> None:
    """Record games that were dealt from a seed. Each one's steps stop at its entry in `ends`."""
    start = 0
    for index in range(len(ends)):
        shuffle(table, rules, seed_key, deals[index])
        lay_out(table, rules)
        record_game(table, rules, steps[start : ends[index]], no_reshuffles, log, rows)
        start = ends[index]


@compiled
def record_game(
    table: State, rules: CompiledRules, steps: Any, reshuffles: Any, log: GameLog, rows: AllRows
) -> None:
    """Record a whole game, on a table that has just been laid out.

    `reshuffles` is each new white deck in turn, top card first, or empty for the kernel's own.
    """
    game, seats, pieces = rows[0][log.game], rows[1][log.game], rows[5][log.game]
    puzzles, actions, rounds, firings = rows[2], rows[3], rows[4], rows[6]
    first_puzzle, first_round, first_firing = log.n_puzzles, log.n_rounds, log.n_abilities
    _begin_game(table, rules, log, pieces)
    follow_cards(table, rules, log, puzzles, 0)
    follow_abilities(table, rules, log, game, firings)
    log.step = restacked = 0
    for step in steps:
        action = actions[log.n_actions]
        if between_actions(table):
            _begin_action(table, log, action, step)
        action["n_codes"] += 1
        apply(table, rules, step)
        while is_automatic(table):
            if table.stage == Stage.RESHUFFLE and len(reshuffles):
                for place in range(table.deck_size[WHITE] - 1, -1, -1):
                    table.decks[WHITE, place] = reshuffles[restacked]
                    restacked += 1
            elif table.stage == Stage.NEW_TURN and table.round_number != log.round_number:
                end_round(table, rules, log, rounds)  # before the next one's abilities give points
            proceed(table, rules)
        if between_actions(table):
            _end_action(table, rules, log, action, game, seats[log.seat], pieces)
            follow_cards(table, rules, log, puzzles, action["pieces"])
            if rules.moments:
                follow_abilities(table, rules, log, game, firings)
            if table.turns_played != log.turn:
                _change_turn(table, log, pieces)
                round_is_over = table.round_number != log.round_number or not play_goes_on(table)
                if round_is_over and log.rounds_ended < log.round_number:
                    end_round(table, rules, log, rounds)
            log.step += 1
            log.n_actions += 1
    write_result(table, rules, log, game, seats)
    write_story(rules, log, game, seats, rounds[first_round : log.n_rounds])
    close_cards(table, rules, log, puzzles, first_puzzle, seats)
    close_abilities(log, firings, first_firing, seats)
    log.game += 1


@compiled
def _begin_game(table: State, rules: CompiledRules, log: GameLog, pieces: Rows) -> None:
    log.step, log.kind, log.round_number = -1, NONE, 1
    log.turn = log.rounds_ended = log.drawn[WHITE] = log.drawn[BLACK] = 0
    for card in range(rules.n_cards):
        log.seen[card] = False
    for seat in range(rules.players):
        log.has_opened[seat] = False
    for shape in range(N_SHAPES):
        pieces[shape]["game"], pieces[shape]["shape"] = log.game, shape
        pieces[shape]["fewest"] = table.reserve[shape]
    _begin_turn(table, log, pieces)


@compiled
def _begin_turn(table: State, log: GameLog, pieces: Rows) -> None:
    player = table.players[table.seat]
    for shape in range(N_SHAPES):
        log.idle[shape] = player.supply[shape]
        pieces[shape]["owned_turns"] += player.supply[shape] + player.placed[shape]


@compiled
def _change_turn(table: State, log: GameLog, pieces: Rows) -> None:
    log.has_opened[log.seat] = True
    for shape in range(N_SHAPES):
        pieces[shape]["idle_turns"] += max(log.idle[shape], 0)
        pieces[shape]["empty_turns"] += table.reserve[shape] == 0
    if play_goes_on(table):
        _begin_turn(table, log, pieces)


@compiled
def _begin_action(table: State, log: GameLog, action: Row, step: int) -> None:
    kind, first, second = parts_of(step)
    log.kind, log.first, log.seat = kind, first, table.seat
    log.round_number, log.turn = table.round_number, table.turns_played
    action["game"], action["step"], action["type"] = log.game, log.step, kind
    action["round"], action["seat"] = table.round_number, table.seat
    action["card"] = action["shape"] = action["new_shape"] = NONE
    action["pieces"] = action["n_codes"] = 0
    if kind == Step.GAIN or kind == Step.REWARD:  # a choice that is a move reads as a Gain
        action["type"], action["new_shape"] = Step.GAIN, first
    elif kind == Step.EXCHANGE:
        action["shape"], action["new_shape"] = first, second
    elif kind == Step.GHOST:
        action["shape"] = SPLIT_SHAPE[second]
    if action["shape"] != NONE:
        log.idle[action["shape"]] -= 1


@compiled
def _end_action(
    table: State,
    rules: CompiledRules,
    log: GameLog,
    action: Row,
    game: Row,
    seat: Row,
    pieces: Rows,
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
            log.idle[shape] -= log.kind != Step.GHOST
        elif event.kind == Event.REWARDED and event.detail != NONE:
            pieces[event.detail]["rewarded"] += 1
        elif event.kind == Event.SHORTAGE:
            pieces[event.detail]["shortages"] += 1
        elif event.kind == Event.TRIGGERED and event.detail == NONE:
            game["trigger_round"], game["trigger_seat"] = log.round_number, log.seat
            game["trigger_step"] = log.step + 1
    for shape in range(N_SHAPES):
        pieces[shape]["fewest"] = min(pieces[shape]["fewest"], table.reserve[shape])
    if log.kind == Step.REWARD:
        return  # it cost no action
    seat["action_counts"][log.kind] += 1
    if not log.has_opened[log.seat]:
        took_black = log.kind == Step.TAKE and rules.cards[action["card"]].colour == BLACK
        drew_black = log.kind == Step.DRAW and log.first == BLACK
        label = log.kind + (BLACK_KINDS if took_black or drew_black else 0)
        if seat["opening_counts"] >> OPENING_BITS * label & MOST_OPENING_COUNT < MOST_OPENING_COUNT:
            seat["opening_counts"] += 1 << OPENING_BITS * label
