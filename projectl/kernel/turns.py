"""Turn order, and the end of play."""

from projectl.kernel.abilities import begin_moment, fire
from projectl.kernel.credits import earn_for_event
from projectl.kernel.jit import compiled
from projectl.kernel.state import BLACK, FINESSE_ROUNDS, NONE, WHITE, CompiledRules, Stage, State
from projectl.model.abilities.terms import Moment

BOTH_MARKERS = 1 << WHITE | 1 << BLACK


@compiled
def turn_order(rules: CompiledRules, turn: int) -> tuple[int, int, int]:
    """The seat, round and side of a turn, counting a game's turns from 0."""
    if not rules.line_clear:
        rounds_played = turn // rules.players
        first = rounds_played if rules.rotate_first_player else 0
        return (first + turn) % rules.players, rounds_played + 1, WHITE
    step, side = turn // 2, turn % 2
    ahead = rules.players // 2 if side == BLACK else 0
    return (step + ahead) % rules.players, step // rules.players + 1, side


@compiled
def place_in_round(table: State, rules: CompiledRules, seat: int) -> int:
    """How many seats play before this one in the present round."""
    return (seat + 1 - table.round_number) % rules.players if rules.rotate_first_player else seat


@compiled
def begin_turn(table: State, rules: CompiledRules) -> None:
    table.seat, table.round_number, table.side = turn_order(rules, table.turns_played)
    table.actions_left = rules.actions_per_turn
    table.actions_taken = table.masters_used = table.black_takes = 0
    table.stage = Stage.NEW_TURN if rules.moments >> Moment.TURN & 1 else Stage.ACTING


@compiled
def open_turn(table: State, rules: CompiledRules) -> None:
    """Fire the abilities of a turn that has just begun, if it waits for that."""
    if table.stage == Stage.NEW_TURN:
        table.stage = Stage.RESOLVING
        begin_moment(table, rules, Moment.TURN, NONE, 0)
        fire(table, rules)


@compiled
def end_turn(table: State, rules: CompiledRules) -> None:
    player = table.players[table.seat]
    earn_for_event(table, rules, Moment.TURN_END, NONE)
    player.credits += player.new_credits
    player.ambassadors += player.new_ambassadors
    player.new_credits = player.new_ambassadors = table.actions_left = 0
    if rules.solo:
        table.stage = Stage.OPPONENT
    else:
        next_turn(table, rules)


@compiled
def next_turn(table: State, rules: CompiledRules) -> None:
    """Start the next seat's turn, or the finishing touches if play is over."""
    table.turns_played += 1
    _, next_round, next_side = turn_order(rules, table.turns_played)
    if rules.line_clear:
        if table.triggered and next_side == WHITE:
            for marker in (WHITE, BLACK):
                if turn_order(rules, table.turns_played + marker)[0] == 0:
                    table.markers_home |= 1 << marker
        ended = table.markers_home == BOTH_MARKERS
    else:
        ended = table.triggered and next_round > table.last_round
    ended = ended or (rules.finesse and next_round > FINESSE_ROUNDS)
    table.cut_short = not ended and next_round > rules.round_limit
    if ended or table.cut_short:
        table.stage, table.seat = Stage.TOUCHING, 0
    else:
        begin_turn(table, rules)
