"""The win chances along a game: each turn by itself, and then in the light of the next."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from projectl.analysis.reviewing.judging import Assessment, Chances, Judge
from projectl.analysis.reviewing.plans import (
    holds_unnamed_puzzle,
    shows_a_card,
    stops_within_turn,
    stretches,
)
from projectl.game.game import Game
from projectl.game.history import Played

# How far a turn's chances follow what the search of the next turn finds. At 1, the errors of a
# whole game's luck and losses would pile up at its start.
TRUST_IN_THE_REPLY, MOST_SHIFT = 0.85, 0.12


@dataclass(frozen=True)
class Moment:
    """A position, and what is known of the move made there."""

    wins: Chances
    assessment: Assessment | None = None
    reached: Chances = ()  # after the move, and any card that it turned up

    @property
    def luck(self) -> float:
        found = self.assessment
        return self.reached[found.seat] - found.after[found.seat] if found else 0.0


def study_turn(judge: Judge, games: Sequence[Game], turn: Sequence[Played]) -> list[Moment]:
    """`games` stand before each move of a turn and after its last.

    A turn in which the record stops gets a moment for that position too.
    """
    if not turn:
        return [Moment(judge.best(games[0])[1])]
    moves, moments = tuple(played.move for played in turn), list[Moment]()
    for stretch in stretches(turn):
        start, end = len(moments), len(moments) + len(stretch)
        if holds_unnamed_puzzle(games[start]):
            moments += [Moment(judge.chances(game)) for game in games[start:end]]
        else:
            found = judge.weigh(games[start], moves[start:end], moves[end:])
            moments += [Moment(each.before, each, each.after) for each in found]
    if stops_within_turn(games[0], games[-1]):
        known = not shows_a_card(turn[-1]) and moments[-1].reached
        moments.append(Moment(known or judge.best(games[-1])[1]))
    for step, played in enumerate(turn):
        if moments[step].assessment and shows_a_card(played):
            # At a handover, luck is measured apart from the next turn, whose bias it would hide.
            seen = moments[step + 1].wins if moments[step + 1 :] else judge.chances(games[-1])
            moments[step] = replace(moments[step], reached=seen)
    return moments


def answered(turns: Sequence[list[Moment]], trust: float) -> list[list[Moment]]:
    """Working backwards, move each turn's chances towards those with which the next one starts.

    A turn is scored against hasty replies, but the next turn's search finds the best one. All of
    a turn's chances move alike, so that no luck or loss changes.
    """
    later = list(turns[-1:])
    for turn in reversed(turns[:-1]):
        last = turn[-1]
        if last.assessment and all(moment.assessment for moment in turn):
            shift = trust * np.subtract(later[-1][0].wins, last.reached)
            later.append(_shifted(turn, last.assessment.seat, shift.tolist()))
        else:
            later.append(turn)
    return later[::-1]


def _shifted(turn: list[Moment], seat: int, shift: Chances) -> list[Moment]:
    assessed = [(moment, moment.assessment) for moment in turn if moment.assessment]
    own = [wins[seat] for m, found in assessed for wins in (m.wins, found.after, m.reached)]
    # No chance goes more than half of the way to a certainty.
    possible = np.clip(
        shift[seat], max(-MOST_SHIFT, -min(own) / 2), min(MOST_SHIFT, (1 - max(own)) / 2)
    )

    def moved(wins: Chances) -> Chances:
        mover, rivals = wins[seat] + possible, np.maximum(np.add(wins, shift), 1e-9)
        rivals[seat] = 0
        shares = (1 - mover) * rivals / (rivals.sum() or 1)
        shares[seat] = mover
        return tuple(shares.tolist())

    return [
        Moment(
            moved(moment.wins),
            replace(found, before=moved(found.before), after=moved(found.after)),
            moved(moment.reached),
        )
        for moment, found in assessed
    ]
