"""The rows of `puzzles`: each follows a card from turning up to what became of it."""

from projectl.kernel.geometry import CELLS_OF, LEVEL
from projectl.kernel.jit import compiled
from projectl.kernel.play import play_goes_on
from projectl.kernel.refusals import Refusal, take_refusal
from projectl.kernel.state import (
    BLACK,
    MAX_POSITIONS,
    MAX_ROW,
    NONE,
    UNKNOWN,
    WHITE,
    CompiledRules,
    Event,
    State,
)
from projectl.kernel.steps import Step
from projectl.model.abilities.terms import Effect
from projectl.runs.recording.rows import (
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
    GameLog,
    Row,
    Rows,
)
from projectl.runs.recording.standings import CELLS, PENDING, PIECES, SCORE, lead
from projectl.runs.recording.tilings import DOWN_SHIFT, HAS_RIGHT_NEIGHBOUR


@compiled
def follow_cards(
    table: State, rules: CompiledRules, log: GameLog, puzzles: Rows, placed: int
) -> None:
    """Note the events of an action that placed `placed` pieces, or of the lay-out."""
    opponent_is_due = rules.solo and table.turns_played != log.turn
    for index in range(table.n_events):
        event = table.events[index]
        if event.kind == Event.REVEALED:
            puzzles[log.n_puzzles] = log.blank_puzzle
            _reveal(table, rules, log, puzzles[log.n_puzzles], event, opponent_is_due)
            log.n_puzzles += 1
        elif event.kind == Event.TAKEN:
            blind = event.detail == NONE
            log.row_of[event.card] = log.n_puzzles - 1 if blind else log.row_at[event.detail]
            row = puzzles[log.row_of[event.card]]
            if not blind:
                _leave_row(rules, log, row, event.detail, log.turn + 1)
            row["fate"], row["taker"] = UNFINISHED, log.seat
            row["taken_step"], row["taken_round"] = log.step + 1, log.round_number
            row["actions"], row["pieces"], row["touches"], row["tiling"] = 1.0, 0, 0, 0
        elif event.kind == Event.PLACED:
            _place(log, puzzles[log.row_of[event.card]], CELLS_OF[event.detail], placed)
        elif event.kind == Event.COMPLETED:
            row = puzzles[log.row_of[event.card]]
            row["fate"] = FINISHED
            row["finished_step"], row["finished_round"] = log.step + 1, log.round_number
        elif event.kind == Event.RECYCLED or event.kind == Event.OPPONENT_TOOK:
            row = puzzles[log.row_at[event.detail]]
            _leave_row(rules, log, row, event.detail, log.turn + 1)
            row["fate"] = RECYCLED if event.kind == Event.RECYCLED else OPPONENT
            opponent_is_due = False


@compiled
def _reveal(
    table: State, rules: CompiledRules, log: GameLog, row: Row, event: Row, opponent_is_due: bool
) -> None:
    card, position = event.card, event.detail
    colour = _colour_drawn(rules, log, position)
    row["game"], row["step"], row["round"] = log.game, log.step + 1, log.round_number
    row["card"], row["colour"], row["fate"] = NONE if card == UNKNOWN else card, colour, LEFT
    row["first"], row["order"] = not log.seen[card], log.drawn[colour]
    log.seen[card] = card != UNKNOWN
    log.drawn[colour] += 1
    if position == NONE:
        row["how"], row["can_take"] = BLIND, True
        _note_next_seat(table, rules, log, row, log.seat)
        row["pending_lead"] -= rules.cards[card].points
        _undo_gifts(table, rules, row, card)
        return
    row["how"] = OPENING if log.step < 0 else RECYCLE if log.kind == Step.RECYCLE else REFILL
    log.row_at[position], log.offered_from[position] = log.n_puzzles, table.turns_played
    if play_goes_on(table) and not opponent_is_due:
        legal = take_refusal(table, rules, position) == Refusal.LEGAL
        row["can_take"] = legal and table.actions_left > 0
        _note_next_seat(table, rules, log, row, table.seat)


@compiled
def _undo_gifts(table: State, rules: CompiledRules, row: Row, card: int) -> None:
    """A row holds how things stood before its card, whose ability has fired if it was drawn."""
    for index in range(table.n_events):
        event = table.events[index]
        if event.kind == Event.FIRED and event.card == card:
            effect = rules.phrases[event.detail].effect
            if effect == Effect.POINTS:
                row["lead"] -= event.amount
            elif effect == Effect.ACTIONS:
                row["actions_left"] = max(0, row["actions_left"] - event.amount)
            elif effect == Effect.GAIN and event.amount != NONE:
                row["piece_lead"] -= 1
                row["cell_lead"] -= LEVEL[event.amount]


@compiled
def _colour_drawn(rules: CompiledRules, log: GameLog, position: int) -> int:
    """Found from where the card came from, as a playtest may never have named it."""
    if rules.solo:
        return WHITE if log.drawn[WHITE] < rules.dealt[WHITE] else BLACK
    return log.first if position == NONE else position // MAX_ROW % 2


@compiled
def _note_next_seat(table: State, rules: CompiledRules, log: GameLog, row: Row, seat: int) -> None:
    row["next_seat"] = seat
    in_turn = play_goes_on(table) and table.turns_played == log.turn
    row["actions_left"] = table.actions_left if in_turn or row["how"] != BLIND else 0
    row["lead"] = lead(table, rules, seat, SCORE)
    row["pending_lead"] = lead(table, rules, seat, PENDING)
    row["piece_lead"] = lead(table, rules, seat, PIECES)
    row["cell_lead"] = lead(table, rules, seat, CELLS)


@compiled
def _leave_row(rules: CompiledRules, log: GameLog, row: Row, position: int, turns: int) -> None:
    since = log.offered_from[position]
    if rules.line_clear:  # a side is on offer every other turn
        side = position // MAX_ROW // 2
        turns, since = (turns + 1 - side) // 2, (since + 1 - side) // 2
    row["turns_offered"] = turns - since


@compiled
def _place(log: GameLog, row: Row, cells: int, placed: int) -> None:
    row["pieces"] += 1
    row["tiling"] |= cells & cells >> 1 & HAS_RIGHT_NEIGHBOUR | (cells & cells >> 5) << DOWN_SHIFT
    if log.kind == Step.TOUCH:
        row["touches"] += 1
    else:
        row["actions"] += 1 / placed


@compiled
def close_cards(
    table: State, rules: CompiledRules, log: GameLog, puzzles: Rows, first: int, seats: Rows
) -> None:
    """Once the seats' results are known, finish a game's rows, which start at `first`."""
    for position in range(MAX_POSITIONS):
        if table.rows[position] != NONE:
            _leave_row(rules, log, puzzles[log.row_at[position]], position, table.turns_played)
    for index in range(first, log.n_puzzles):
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
