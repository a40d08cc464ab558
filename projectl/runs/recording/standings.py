"""Who is ahead: the rows of `rounds`, and each game's result and story."""

from projectl.kernel.geometry import LEVEL, N_SHAPES
from projectl.kernel.jit import compiled
from projectl.kernel.scoring import rank, score, win_share
from projectl.kernel.state import NONE, CompiledRules, State
from projectl.runs.recording.rows import GameLog, Row, Rows

SCORE, PENDING, PIECES, CELLS = range(4)
SOLO_OPPONENT = 1  # as a leader


@compiled
def figure(table: State, rules: CompiledRules, seat: int, measure: int) -> float:
    """A seat's score so far, its points on unfinished puzzles, or its pieces or cells.

    A seat bonus comes at scoring, so it is no lead during play.
    """
    player = table.players[seat]
    if measure == SCORE:
        return score(table, rules, seat)
    total = 0
    if measure == PENDING:
        for slot in range(rules.puzzle_slots):
            if player.puzzles[slot].card != NONE:
                total += rules.cards[player.puzzles[slot].card].points
    else:
        for shape in range(N_SHAPES):
            owned = player.supply[shape] + player.placed[shape]
            total += owned * LEVEL[shape] if measure == CELLS else owned
    return float(total)


@compiled
def lead(table: State, rules: CompiledRules, seat: int, measure: int) -> float:
    """A seat's figure less the best other seat's. The solo opponent has only a score."""
    own = figure(table, rules, seat, measure)
    if rules.solo:
        return own - table.opponent_points if measure == SCORE else own
    best = -1e9
    for other in range(rules.players):
        if other != seat:
            best = max(best, figure(table, rules, other, measure))
    return own - best


@compiled
def end_round(table: State, rules: CompiledRules, log: GameLog, rounds: Rows) -> None:
    log.round_ends[log.round_number], log.rounds_ended = log.step + 1, log.round_number
    for seat in range(rules.players):
        row = rounds[log.n_rounds]
        log.n_rounds += 1
        row["game"], row["round"], row["seat"] = log.game, log.round_number, seat
        row["score"] = figure(table, rules, seat, SCORE)
        row["lead"] = lead(table, rules, seat, SCORE)
        row["pieces"] = figure(table, rules, seat, PIECES)
        row["piece_lead"] = lead(table, rules, seat, PIECES)


@compiled
def write_result(table: State, rules: CompiledRules, log: GameLog, game: Row, seats: Rows) -> None:
    game["game"], game["rounds"], game["actions"] = log.game, table.round_number, log.step
    game["cut_short"] = table.cut_short
    for seat in range(rules.players):
        row = seats[seat]
        row["game"], row["seat"] = log.game, seat
        row["score"], row["rank"] = score(table, rules, seat), rank(table, rules, seat)
        row["win"] = win_share(table, rules, seat)
        row["margin"] = lead(table, rules, seat, SCORE)
        row["unfinished"] = table.players[seat].n_puzzles
        row["pieces"] = figure(table, rules, seat, PIECES)
        if row["win"] > 0 or rules.solo:
            game["top_score"], game["margin"] = row["score"], abs(row["margin"])
            game["tied"] = 0 < row["win"] < 1
        if row["win"] == 1:
            game["winner"] = seat
    if rules.solo:
        game["opponent_score"] = table.opponent_points


@compiled
def write_story(rules: CompiledRules, log: GameLog, game: Row, seats: Rows, rounds: Rows) -> None:
    """Lead changes, the winner's comeback and the deciding round, from a game's `rounds`."""
    winner, leader = game["winner"], NONE
    deficit, decided = 0.0, 1
    for index in range(len(rounds)):
        row = rounds[index]
        row["win"] = seats[row["seat"]]["win"]
        if row["lead"] > 0:
            leader = _pass_lead(game, leader, row["seat"])
        elif rules.solo and row["lead"] < 0:
            leader = _pass_lead(game, leader, SOLO_OPPONENT)
        if row["seat"] == winner and row["lead"] <= 0:
            decided = row["round"] + 1
            if -row["lead"] > deficit:
                deficit = -row["lead"]
                game["comeback_step"] = log.round_ends[row["round"]]
    if winner >= 0:
        _pass_lead(game, leader, winner)
        game["comeback"], game["decided_round"] = deficit, decided
        by_scoring = decided > game["rounds"]
        game["decided_step"] = log.step if by_scoring else log.round_ends[decided]
    elif rules.solo:
        _pass_lead(game, leader, SOLO_OPPONENT)


@compiled
def _pass_lead(game: Row, old: int, new: int) -> int:
    if old != NONE and old != new:
        game["lead_changes"] += 1
    return new
