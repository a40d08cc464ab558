"""Reviewing every move of a game."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import accumulate

from projectl.analysis.reviewing.hints import judge_for
from projectl.analysis.reviewing.judging import Assessment, Chances, Judge
from projectl.analysis.reviewing.plans import (
    holds_unnamed_puzzle,
    same_turn,
    shows_a_card,
    stretches,
    turns,
)
from projectl.analysis.reviewing.sentences import advice_on
from projectl.analysis.reviewing.summary import GameReview
from projectl.bots.player import Bot
from projectl.game.annotated import AnnotatedGame
from projectl.game.game import Game
from projectl.game.history import Played
from projectl.game.tree import Node, Review
from projectl.jobs.cores import usable_cores
from projectl.jobs.progress import shows_progress
from projectl.model.errors import ProjectLError

MAX_EFFORT = 100


@dataclass
class Moment:
    """What is known of a position, and of the move made there."""

    wins: Chances
    assessment: Assessment | None = None
    luck: float = 0.0
    sentence: str = ""


@shows_progress("")
def review(
    game: Game | AnnotatedGame,
    *,
    effort: float = 1.0,
    seed: int = 0,
    judge: str | Bot | None = None,
    workers: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    stop: threading.Event | None = None,
) -> GameReview:
    """Judge each move of the main line from what its mover could see.

    The result holds a copy of the game, in which only the engine's earlier review is replaced.
    `effort` multiplies the playouts. `judge` names the bot whose networks judge; by default, one
    that has learnt the game's design. After `stop`, it covers the moves judged so far.
    """
    if not isinstance(game, Game | AnnotatedGame):
        raise ProjectLError(f"review takes a Game, such as run.game(0), not {game!r:.60}.")
    if not 0 < effort <= MAX_EFFORT:
        raise ProjectLError(f"The effort should be above 0 and at most {MAX_EFFORT}, not {effort}.")
    annotated = AnnotatedGame(game) if isinstance(game, Game) else game.copy()
    nodes, history = annotated.main_line(), annotated.game().history
    networks = judge_for(annotated.setup, judge, workers=workers, progress=progress, stop=stop)
    played = [*turns(history), []]  # the last stands for the position at which the game ends
    starts = accumulate(map(len, played), initial=0)

    def study(turn: list[Played], start: int) -> list[Moment]:
        if not networks or (stop and stop.is_set()):
            return []
        games = [annotated.game(node) for node in nodes[start : start + len(turn) + 1]]
        return study_turn(Judge(networks, effort, seed), games, history[start:])

    moments: list[Moment] = []
    with ThreadPoolExecutor(workers or usable_cores()) as pool:
        for found in pool.map(study, played, starts):
            if not found:
                break
            moments += found
            if progress:
                progress(min(len(moments), len(nodes)), len(nodes))
    _store(moments, nodes)
    return GameReview(annotated)


def copy_review(source: AnnotatedGame, target: AnnotatedGame) -> None:
    """Put a review on another version of its game, wherever that has the same moves."""
    nodes = [target.root]
    for reviewed in source.main_line():
        if reviewed.move:
            nodes = [child for n in nodes for child in n.children if child.move == reviewed.move]
        for node in nodes:
            node.review = reviewed.review


def study_turn(judge: Judge, games: Sequence[Game], later: Sequence[Played]) -> list[Moment]:
    """`games` stand before each move of a turn and after its last; `later` starts with the turn.

    A turn in which the record stops gets a moment for that position too.
    """
    turn = later[: len(games) - 1]
    if not turn:
        return [Moment(judge.best(games[0])[1])]
    moves, moments = tuple(played.move for played in turn), list[Moment]()
    for stretch in stretches(turn):
        start, end = len(moments), len(moments) + len(stretch)
        if holds_unnamed_puzzle(games[start]):
            moments += [Moment(judge.chances(game)) for game in games[start:end]]
        else:
            found = judge.weigh(games[start], moves[start:end], moves[end:])
            moments += [Moment(assessment.before, assessment) for assessment in found]
    if same_turn(games[0], games[-1]) and not games[-1].over:
        last = moments[-1].assessment
        quiet = last and not shows_a_card(turn[-1])
        moments.append(Moment(last.after if last and quiet else judge.best(games[-1])[1]))
    for step, (played, moment) in enumerate(zip(turn, moments, strict=False)):
        if moment.assessment and shows_a_card(played):
            # At a handover, luck is measured apart from the next turn, whose bias it would hide.
            seen = moments[step + 1].wins if moments[step + 1 :] else judge.chances(games[-1])
            moment.luck = seen[played.seat] - moment.assessment.after[played.seat]
    sentences = advice_on(games, [moment.assessment for moment in moments[: len(turn)]], later)
    for moment, sentence in zip(moments, sentences, strict=False):
        moment.sentence = sentence
    return moments


def _store(moments: Sequence[Moment], nodes: Sequence[Node]) -> None:
    if moments:
        nodes[0].review = Review(wins=moments[0].wins)
    for node, before, after in zip(nodes[1:], moments, moments[1:], strict=False):
        found, luck, wins = before.assessment, before.luck, after.wins
        if found and round(found.loss, 4):
            node.review = Review(found.label, found.loss, luck, wins, found.best, before.sentence)
        else:
            node.review = Review(luck=luck, wins=wins)
