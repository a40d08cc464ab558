"""What the review stored in a game adds up to."""

from collections import Counter
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING, Any

import polars as pl

from projectl.game.annotated import AnnotatedGame
from projectl.game.tree import LABELS, Node, Review
from projectl.text.shown import Shown

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

HALVING_LOSS = 0.15  # a turn that loses this much is half as accurate
LEAST_SWING, TURNING_POINTS = 0.05, 5

_MOVES: dict[str, Any] = {
    **dict.fromkeys(("step", "seat"), pl.Int64),
    **dict.fromkeys(("move", "best"), pl.String),
    "loss": pl.Float64,
    "label": pl.String,
    **dict.fromkeys(("luck", "win"), pl.Float64),
    "line": pl.List(pl.String),
    "sentence": pl.String,
    "drift": pl.Float64,
}


@dataclass(frozen=True)
class TurningPoint:
    step: int  # of the move, from 0, so that the viewer shows it at step + 1
    seat: int
    cause: str  # the move's label, or "luck"
    change: float  # in that seat's win chance


class GameReview(Shown):
    """The review of a game's main line. `annotated` holds it, to view or to write to a file."""

    def __init__(self, annotated: AnnotatedGame) -> None:
        self.annotated = annotated
        self._judged = [
            (node, node.played, node.review)
            for node in annotated.main_line()
            if node.played and node.review
        ]

    @property
    def complete(self) -> bool:
        """Whether every move of the main line has been reviewed."""
        return all(node.review for node in self.annotated.main_line())

    @property
    def moves(self) -> pl.DataFrame:
        """A row for each move. `line` starts with `best`, and `win` is the mover's chance after it.

        That chance changes by `luck` less `loss`, and by `drift` when the next turn is looked at.
        """
        rows = [_row(node, played.seat, review) for node, played, review in self._judged]
        return pl.DataFrame(rows, _MOVES, orient="row")

    @property
    def players(self) -> pl.DataFrame:
        """A row for each seat: accuracy from 0 to 1, total loss and luck, and label counts."""
        rows = []
        for seat, name in enumerate(self.annotated.names):
            own = [(played, review) for _, played, review in self._judged if played.seat == seat]
            turns: dict[int, float] = {}
            for played, review in own:
                turns[played.turn] = turns.get(played.turn, 0.0) + review.loss
            accuracies = [0.5 ** (loss / HALVING_LOSS) for loss in turns.values()]
            labels = Counter(review.label for _, review in own)
            rows.append(
                {
                    "seat": seat,
                    "name": name,
                    "accuracy": fmean(accuracies) if own else None,
                    "loss": float(sum(turns.values())),
                    "luck": float(sum(review.luck for _, review in own)),
                    **{label: labels[label] for label in LABELS},
                }
            )
        return pl.DataFrame(rows, schema_overrides={"accuracy": pl.Float64})

    @property
    def turning_points(self) -> list[TurningPoint]:
        """The largest swings, by a labelled move or by the cards, in the order of play."""
        swings = []
        for node, played, review in self._judged:
            if review.label:
                swings.append(TurningPoint(node.step - 1, played.seat, review.label, -review.loss))
            if abs(review.luck) >= LEAST_SWING:
                swings.append(TurningPoint(node.step - 1, played.seat, "luck", review.luck))
        largest = sorted(swings, key=lambda swing: -abs(swing.change))[:TURNING_POINTS]
        return sorted(largest, key=lambda swing: swing.step)

    def plot(self) -> "Figure":
        """Each seat's chance to win after each move, with the labelled moves marked."""
        from projectl.plots.timeline import plot_review

        return plot_review(self.annotated)

    def __repr__(self) -> str:
        labelled = sum(bool(review.label) for _, _, review in self._judged)
        return f"<GameReview of {len(self._judged)} moves, {labelled} labelled>"


def _row(node: Node, seat: int, review: Review) -> tuple[object, ...]:
    line = [str(move) for move in review.better or [node.move]]
    win = review.wins[seat] if seat < len(review.wins) else None
    verdict = (review.loss, review.label or None, review.luck, win)
    earlier = node.parent.review.wins if node.parent and node.parent.review else ()
    drift = None
    if win is not None and seat < len(earlier):
        drift = round(win - earlier[seat] - review.luck + review.loss, 3) + 0.0
    advice = (line, review.sentence or None)
    return (node.step - 1, seat, str(node.move), line[0], *verdict, *advice, drift)
