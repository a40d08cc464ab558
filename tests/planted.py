"""Games with a planted blunder, whose cost is measured by playing on and not by the review."""

from itertools import count

from projectl import Game, Rules, bot
from projectl.analysis.reviewing.judging import Judge
from projectl.analysis.reviewing.moments import study_turn
from projectl.analysis.reviewing.plans import turns
from projectl.bots.judge import play_on

TRUE_LOSS = 0.25


def played_by(name, seed, rules=None, players=None):
    game = Game(players, rules, seed=seed)
    names = name.split(",")
    while not game.over:
        game.play(bot(names[game.seat % len(names)], seed).choose(game))
    return game


def wasted_turns(name="search:16"):
    """Yield (game, step): from `step` on, the mover wastes a turn that finished a black card."""
    for seed in count():
        game = played_by(name, seed, Rules.preset(("classic", "revised")[seed % 2]))
        history = game.history
        for step, first in enumerate(history):
            turn = next(turns(history[step:]))
            finished = [e.card for played in turn for e in played.events if e.kind == "completed"]
            starts = step and history[step - 1].turn != first.turn
            big = any(game.setup.card(card).points >= 3 for card in finished)
            if starts and big and first.move.kind not in ("touch", "done"):
                wasted = _idle(game.at(step))
                real = _wins(game.at(step + len(turn)), first.seat)
                if wasted and real - _wins(wasted, first.seat) >= TRUE_LOSS:
                    yield wasted, step


def labels_from(game, step, effort=1.0, seed=0):
    """The labels of the turn that starts at `step`, without reviewing the rest."""
    turn = next(turns(game.history[step:]))
    games = [game.at(step + k) for k in range(len(turn) + 1)]
    moments = study_turn(Judge(bot("quick"), effort, seed), games, turn)
    return [moment.assessment.label for moment in moments if moment.assessment]


def _idle(game):
    """Pass if the rules allow it, and otherwise only gain pieces."""
    for _ in range(1 if game.rules.may_pass else game.rules.actions_per_turn):
        moves = [m for m in game.legal_moves() if m.kind == ("gain", "pass")[game.rules.may_pass]]
        if not moves:
            return None
        game.play(moves[0])
    return game


def _wins(game, seat):
    return play_on(game, ["quick"], 400, seed=1).wins[:, seat].mean()
