"""Reviewing every move of a game."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from projectl.analysis.reviewing.judging import Assessment, Judge, standing
from projectl.analysis.reviewing.plans import Plan, rest_of_turn
from projectl.analysis.reviewing.sentences import sentence
from projectl.analysis.reviewing.summary import GameReview
from projectl.game.annotated import AnnotatedGame
from projectl.game.game import Game
from projectl.game.history import Played
from projectl.game.tree import Review
from projectl.jobs.cores import usable_cores
from projectl.model.errors import ProjectLError

MAX_EFFORT = 100


@dataclass
class Moment:
    """What is known of a position, and of the move made there."""

    wins: tuple[float, ...]
    assessment: Assessment | None = None
    luck: float = 0.0
    sentence: str = ""


def review(
    game: Game | AnnotatedGame,
    *,
    effort: float = 1.0,
    seed: int = 0,
    workers: int | None = None,
    progress: Callable[[int, int], None] | None = None,
    stop: threading.Event | None = None,
) -> GameReview:
    """Judge each move of the main line from what its mover could see.

    The result holds a copy of the game, in which only the engine's earlier review is replaced.
    `effort` multiplies the playouts. After `stop`, it covers the moves judged so far.
    """
    if not isinstance(game, Game | AnnotatedGame):
        raise ProjectLError(f"review takes a Game, such as run.game(0), not {game!r:.60}.")
    if not 0 < effort <= MAX_EFFORT:
        raise ProjectLError(f"The effort should be above 0 and at most {MAX_EFFORT}, not {effort}.")
    annotated = AnnotatedGame(game) if isinstance(game, Game) else game.copy()
    nodes, history = annotated.main_line(), annotated.game().history
    judge = Judge(effort, seed)

    def study(steps: range) -> list[Moment]:
        games = [annotated.game(node) for node in nodes[steps.start : steps.stop]]
        return [] if stop and stop.is_set() else study_turn(judge, games, history)

    moments: list[Moment] = []
    with ThreadPoolExecutor(workers or usable_cores()) as pool:
        for found in pool.map(study, _turns(history)):
            if not found:
                break
            moments += found
            if progress:
                progress(len(moments), len(nodes))
    if moments:
        nodes[0].review = Review(wins=moments[0].wins)
    for node, before, after in zip(nodes[1:], moments, moments[1:], strict=False):
        node.review = _review_of(before, after)
    return GameReview(annotated)


def copy_review(source: AnnotatedGame, target: AnnotatedGame) -> None:
    """Put a review on another version of its game, wherever that has the same moves."""
    nodes = [target.root]
    for reviewed in source.main_line():
        if reviewed.move:
            nodes = [child for n in nodes for child in n.children if child.move == reviewed.move]
        for node in nodes:
            node.review = reviewed.review


def _turns(history: Sequence[Played]) -> Iterator[range]:
    """The steps of each turn, and then the position at which the game stands."""
    step = 0
    while step < len(history):
        yield (turn := range(step, step + len(rest_of_turn(history, step))))
        step = turn.stop
    yield range(step, step + 1)


def study_turn(judge: Judge, games: Sequence[Game], history: Sequence[Played]) -> list[Moment]:
    moments = []
    sequels: list[Plan] = []
    for game in reversed(games):  # backwards, as a move is worth the best that can follow it
        step, chances = len(game.history), judge.chances(game)
        moments.append(moment := Moment(tuple(chances)))
        if step == len(history):
            continue
        played, promising = history[step], judge.promising_lines(game)
        if promising:
            moment.assessment = judge.weigh(game, rest_of_turn(history, step), promising, sequels)
            own = max(moment.assessment.best_win, moment.assessment.played_win)
            moment.wins = standing(game, chances, own)
            promising.insert(0, moment.assessment.best)  # which the search may not have thought of
            if moment.assessment.label:
                moment.sentence = sentence(game, moment.assessment, history[step:])
        if any(event.kind == "revealed" and event.card for event in played.events):
            moment.luck = judge.luck(game, played.move)
        sequels = promising
    return moments[::-1]


def _review_of(before: Moment, after: Moment) -> Review:
    assessment, luck, wins = before.assessment, before.luck, after.wins
    if not assessment or not round(assessment.loss, 4):
        return Review(luck=luck, wins=wins)
    return Review(assessment.label, assessment.loss, luck, wins, assessment.best, before.sentence)
