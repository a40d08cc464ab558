"""The rows of `puzzles`: each follows a card from turning up to what became of it."""

from projectl.kernel.geometry import CELLS_OF
from projectl.kernel.jit import compiled
from projectl.kernel.legal import refusal
from projectl.kernel.refusals import Refusal
from projectl.kernel.state import (
    BLACK,
    MAX_POSITIONS,
    MAX_ROW,
    NONE,
    UNKNOWN,
    WHITE,
    Design,
    Event,
    Stage,
    Table,
)
from projectl.kernel.steps import Step, step_of
from projectl.runs.rows import (
    BLIND,
    FINISHED,
    LEFT,
    MISSING,
    OPENING,
    OPPONENT,
    RECYCLE,
    RECYCLED,
    REFILL,
    UNFINISHED,
    Row,
    Rows,
    Tally,
)
from projectl.runs.standings import CELLS, PENDING, PIECES, SCORE, lead
from projectl.runs.tilings import DOWN_SHIFT, HAS_RIGHT_NEIGHBOUR


@compiled
def follow_cards(table: Table, design: Design, tally: Tally, puzzles: Rows, placed: int) -> None:
    """Note the events of an action that placed `placed` pieces, or of the lay-out."""
    opponent_is_due = design.solo and table.turns_played != tally.turn
    for index in range(table.n_events):
        event = table.events[index]
        if event.kind == Event.REVEALED:
            puzzles[tally.n_puzzles] = tally.blank_puzzle
            _reveal(table, design, tally, puzzles[tally.n_puzzles], event, opponent_is_due)
            tally.n_puzzles += 1
        elif event.kind == Event.TAKEN:
            blind = event.detail == NONE
            tally.row_of[event.card] = tally.n_puzzles - 1 if blind else tally.row_at[event.detail]
            row = puzzles[tally.row_of[event.card]]
            if not blind:
                _leave_row(design, tally, row, event.detail, tally.turn + 1)
            row["fate"], row["taker"] = UNFINISHED, tally.seat
            row["taken_step"], row["taken_round"] = tally.step + 1, tally.round_number
            row["actions"], row["pieces"], row["touches"], row["tiling"] = 1.0, 0, 0, 0
        elif event.kind == Event.PLACED:
            _place(tally, puzzles[tally.row_of[event.card]], CELLS_OF[event.detail], placed)
        elif event.kind == Event.COMPLETED:
            row = puzzles[tally.row_of[event.card]]
            row["fate"] = FINISHED
            row["finished_step"], row["finished_round"] = tally.step + 1, tally.round_number
        elif event.kind == Event.RECYCLED or event.kind == Event.OPPONENT_TOOK:
            row = puzzles[tally.row_at[event.detail]]
            _leave_row(design, tally, row, event.detail, tally.turn + 1)
            row["fate"] = RECYCLED if event.kind == Event.RECYCLED else OPPONENT
            opponent_is_due = False


@compiled
def _reveal(
    table: Table, design: Design, tally: Tally, row: Row, event: Row, opponent_is_due: bool
) -> None:
    card, position = event.card, event.detail
    colour = _colour_drawn(design, tally, position)
    row["game"], row["step"], row["round"] = tally.game, tally.step + 1, tally.round_number
    row["card"], row["colour"], row["fate"] = NONE if card == UNKNOWN else card, colour, LEFT
    row["first"], row["order"] = not tally.seen[card], tally.drawn[colour]
    tally.seen[card] = card != UNKNOWN
    tally.drawn[colour] += 1
    if position == NONE:
        row["how"], row["can_take"] = BLIND, True
        _note_next_seat(table, design, tally, row, tally.seat)
        row["pending_lead"] -= design.cards[card].points
        return
    row["how"] = OPENING if tally.step < 0 else RECYCLE if tally.kind == Step.RECYCLE else REFILL
    tally.row_at[position], tally.offered_from[position] = tally.n_puzzles, table.turns_played
    if table.stage == Stage.ACTING and not opponent_is_due:
        row["can_take"] = refusal(table, design, step_of(Step.TAKE, position, 0)) == Refusal.LEGAL
        _note_next_seat(table, design, tally, row, table.seat)


@compiled
def _colour_drawn(design: Design, tally: Tally, position: int) -> int:
    """Found from where the card came from, as a playtest may never have named it."""
    if design.solo:
        return WHITE if tally.drawn[WHITE] < design.dealt[WHITE] else BLACK
    return tally.first if position == NONE else position // MAX_ROW % 2


@compiled
def _note_next_seat(table: Table, design: Design, tally: Tally, row: Row, seat: int) -> None:
    row["next_seat"] = seat
    in_turn = table.stage == Stage.ACTING and table.turns_played == tally.turn
    row["actions_left"] = table.actions_left if in_turn or row["how"] != BLIND else 0
    row["lead"] = lead(table, design, seat, SCORE)
    row["pending_lead"] = lead(table, design, seat, PENDING)
    row["piece_lead"] = lead(table, design, seat, PIECES)
    row["cell_lead"] = lead(table, design, seat, CELLS)


@compiled
def _leave_row(design: Design, tally: Tally, row: Row, position: int, turns: int) -> None:
    since = tally.offered_from[position]
    if design.line_clear:  # a side is on offer every other turn
        side = position // MAX_ROW // 2
        turns, since = (turns + 1 - side) // 2, (since + 1 - side) // 2
    row["turns_offered"] = turns - since


@compiled
def _place(tally: Tally, row: Row, cells: int, placed: int) -> None:
    row["pieces"] += 1
    row["tiling"] |= cells & cells >> 1 & HAS_RIGHT_NEIGHBOUR | (cells & cells >> 5) << DOWN_SHIFT
    if tally.kind == Step.TOUCH:
        row["touches"] += 1
    else:
        row["actions"] += 1 / placed


@compiled
def close_cards(
    table: Table, design: Design, tally: Tally, puzzles: Rows, first: int, seats: Rows
) -> None:
    """Once the seats' results are known, finish a game's rows, which start at `first`."""
    for position in range(MAX_POSITIONS):
        if table.rows[position] != NONE:
            _leave_row(design, tally, puzzles[tally.row_at[position]], position, table.turns_played)
    for index in range(first, tally.n_puzzles):
        row = puzzles[index]
        if row["next_seat"] != MISSING:
            row["next_win"] = seats[row["next_seat"]]["win"]
            row["next_margin"] = seats[row["next_seat"]]["margin"]
        if row["taker"] != MISSING:
            taker = seats[row["taker"]]
            row["taker_win"] = taker["win"]
            taker["taken"] += 1
            if row["fate"] != FINISHED:
                row["tiling"] = MISSING
            elif row["colour"] == WHITE:
                taker["white_finished"] += 1
            else:
                taker["black_finished"] += 1
