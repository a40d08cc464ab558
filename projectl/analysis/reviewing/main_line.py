"""Reviewing every move of a game."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, chain, pairwise, takewhile

from projectl.analysis.reviewing.hints import judge_for
from projectl.analysis.reviewing.judging import Judge
from projectl.analysis.reviewing.moments import TRUST_IN_THE_REPLY, Moment, answered, study_turn
from projectl.analysis.reviewing.plans import stops_within_turn, turns
from projectl.analysis.reviewing.sentences import advice_on
from projectl.analysis.reviewing.summary import GameReview
from projectl.bots.player import Bot
from projectl.game.annotated import AnnotatedGame
from projectl.game.game import Game
from projectl.game.history import Played
from projectl.game.tree import Review
from projectl.jobs.cores import usable_cores
from projectl.jobs.progress import Progress, shows_progress
from projectl.model.errors import ProjectLError

MAX_EFFORT = 100


@shows_progress("")
def review(
    game: Game | AnnotatedGame,
    *,
    effort: float = 1.0,
    seed: int = 0,
    judge: str | Bot | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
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
    networks = judge_for(annotated.setup, judge, workers=workers, progress=progress, stop=stop)
    if networks:
        studied = study_game(annotated, Judge(networks, effort, seed), workers, progress, stop)
        store(annotated, answered(studied, TRUST_IN_THE_REPLY))
    return GameReview(annotated)


def study_game(
    game: AnnotatedGame,
    judge: Judge,
    workers: int | None = None,
    progress: Progress | None = None,
    stop: threading.Event | None = None,
) -> list[list[Moment]]:
    """The moments of each turn by itself, and then that of the position at which the game ends."""
    nodes, played = game.main_line(), [*turns(game.game().history), []]
    last = nodes[-1].parent

    def study(turn: list[Played], start: int) -> list[Moment]:
        if stop and stop.is_set():
            return []
        if not turn and last and stops_within_turn(game.game(last), game.game()):
            return []
        games = [game.game(node) for node in nodes[start : start + len(turn) + 1]]
        return study_turn(judge, games, turn)

    studied = []
    with ThreadPoolExecutor(workers or usable_cores()) as pool:
        starts = accumulate(map(len, played), initial=0)
        for moments in takewhile(bool, pool.map(study, played, starts)):
            studied.append(moments)
            if progress:
                progress(sum(map(len, studied)), len(nodes))
    return studied


def store(game: AnnotatedGame, studied: Sequence[list[Moment]]) -> None:
    """Write the moments on the main line, with advice in words."""
    nodes, history = game.main_line(), game.game().history
    sentences: list[str] = []
    for turn, moments in zip(turns(history), studied, strict=False):
        start, found = len(sentences), [moment.assessment for moment in moments[: len(turn)]]
        games = [game.game(node) for node in nodes[start : start + len(turn) + 1]]
        sentences += advice_on(games, found, history[start:])
    moments = list(chain.from_iterable(studied))
    if moments:
        nodes[0].review = Review(wins=moments[0].wins)
    for node, (before, after), words in zip(nodes[1:], pairwise(moments), sentences, strict=False):
        said, luck, wins = before.assessment, before.luck, after.wins
        if said and round(said.loss, 4):
            node.review = Review(said.label, said.loss, luck, wins, said.best, words)
        else:
            node.review = Review(luck=luck, wins=wins)


def copy_review(source: AnnotatedGame, target: AnnotatedGame) -> None:
    """Put a review on another version of its game, wherever that has the same moves."""
    nodes = [target.root]
    for reviewed in source.main_line():
        if reviewed.move:
            nodes = [child for n in nodes for child in n.children if child.move == reviewed.move]
        for node in nodes:
            node.review = reviewed.review
