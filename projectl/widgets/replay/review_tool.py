"""The replay viewer's panel for the engine's review."""

from html import escape
from typing import TYPE_CHECKING

from projectl.analysis.reviewing.summary import GameReview, TurningPoint
from projectl.draw.scene.palette import LABEL_COLOURS
from projectl.game.annotated import AnnotatedGame
from projectl.game.tree import LABELS, Node
from projectl.widgets.kit.inputs import ClickArea, Ticker
from projectl.widgets.kit.styles import STATIC, use_styles
from projectl.widgets.kit.task import ProgressLine, Task
from projectl.widgets.play.controls import group, key
from projectl.widgets.replay.markup import brief, label_badge, seat_dot
from projectl.widgets.replay.tools import Tool

if TYPE_CHECKING:
    from projectl.widgets.replay import Replay

NONE_YET = "A review finds the mistakes and the luck in this game, and shows better moves."


class ReviewPanel(Tool):
    """Accuracy, luck and turning points. A subclass says how a review is made."""

    def __init__(self, viewer: "Replay", progress: ProgressLine, may_start: bool = True) -> None:
        use_styles(STATIC / "play.css")
        self.viewer, self._may_start = viewer, may_start
        self._shown: object = None
        self.summary = ClickArea(on_click=self._clicked)
        super().__init__(progress, self.summary)

    def start(self) -> None:
        raise NotImplementedError

    def linked_to(self) -> None:
        if self._may_start and not self._complete:
            self.start()

    def show(self) -> None:
        game, review = self.viewer.annotated, self.viewer.node.review
        shown = (game, [node.review for node in game.main_line()])
        if shown != self._shown:
            found = GameReview(game)
            self._shown, self._complete, self._html = shown, found.complete, _review_html(found)
        label = "Review again" if self._complete else "Review this game"
        buttons = [key(label, "start", primary=not self._complete)]
        if review and review.label:
            buttons.append(key("Step through the better line", "better"))
        self.summary.html = self._html + group("", buttons * self._may_start)

    def _open_better_line(self) -> None:
        def add(game: AnnotatedGame, node: Node) -> Node | None:
            if not (node.parent and node.review and node.review.better):
                return None
            return game.add_line(node.parent, node.review.better).line()[node.step]

        self.viewer.edit(add)

    def _clicked(self, data: dict[str, str]) -> None:
        if data["do"] == "start":
            self.start()
        elif data["do"] == "better":
            self._open_better_line()
        elif data["do"] == "go":
            self.viewer.go_to(data["value"])
        else:
            self._go_to_next(int(data["value"]), data["do"])

    def _go_to_next(self, seat: int, label: str) -> None:
        steps = [
            node.step
            for node in self.viewer.annotated.main_line()
            if node.played
            and node.review
            and (node.played.seat, node.review.label) == (seat, label)
        ]
        if steps:
            self.viewer.go_to(next((step for step in steps if step > self.viewer.step), steps[0]))


class ReviewTool(ReviewPanel):
    """Reviews on a thread of this kernel."""

    def __init__(self, viewer: "Replay") -> None:
        self.task = Task()
        self._found: tuple[AnnotatedGame, GameReview] | None = None
        self._ticker = Ticker(0.3, self.collect, running=False)
        super().__init__(viewer, self.task)
        self.children = (self.task, self.summary, self._ticker)

    def start(self) -> None:
        from projectl.analysis.reviewing.main_line import review

        game = self.viewer.annotated
        copy = game.copy()
        self._ticker.running = True
        self.task.start(
            "Reviewing",
            lambda **controls: review(copy, **controls),
            lambda found: setattr(self, "_found", (game, found)),
        )

    def collect(self) -> None:
        """Take in a finished review, between clicks and not on its thread."""
        from projectl.analysis.reviewing.main_line import copy_review

        if self._found:
            (game, found), self._found, self._ticker.running = self._found, None, False
            if game is self.viewer.annotated and found.complete:
                self.viewer.edit(lambda newest, _: copy_review(found.annotated, newest))


def _review_html(found: GameReview) -> str:
    if found.moves.is_empty():
        return f'<div class="pl-muted">{NONE_YET}</div>'
    swings = "".join(_turning_point(found.annotated, point) for point in found.turning_points)
    swings = swings or '<div class="pl-muted">None: no move or card clearly changed the odds.</div>'
    return f'{_players(found)}<div class="pl-group"><small>Turning points</small></div>{swings}'


def _players(found: GameReview) -> str:
    marks = dict(zip(LABELS, ("?!", "?", "??"), strict=True))
    head = "".join(
        f'<th title="{label}" style="color:{LABEL_COLOURS[label]}">{mark}</th>'
        for label, mark in marks.items()
    )
    rows = []
    for row in found.players.to_dicts():
        accuracy = "–" if row["accuracy"] is None else f"{row['accuracy']:.0%}"
        counts = "".join(
            f'<td><a tabindex="0" data-do="{label}" data-value="{row["seat"]}" '
            f'title="Go to the next {label}">{row[label]}</a></td>'
            if row[label]
            else "<td>0</td>"
            for label in LABELS
        )
        name = f"<td>{seat_dot(row['seat'])}{escape(row['name'])}</td>"
        rows.append(f"<tr>{name}<td>{accuracy}</td><td>{points(row['luck'])}</td>{counts}</tr>")
    return (
        '<table class="pl-figures"><tr><th></th>'
        '<th title="A turn scores 100%, halved by every 15 points lost">Accuracy</th>'
        '<th title="Points of win chance from the cards that their moves turned up">Luck</th>'
        f"{head}</tr>{''.join(rows)}</table>"
    )


def _turning_point(game: AnnotatedGame, point: TurningPoint) -> str:
    move = game.node(point.step + 1).move
    assert move
    luck = f'<span class="pl-badge">{"good" if point.change > 0 else "bad"} luck</span>'
    cause = luck if point.cause == "luck" else label_badge(point.cause)
    return (
        f'<div class="pl-turning" tabindex="0" data-do="go" data-value="{point.step + 1}">'
        f'<span class="pl-step">{point.step + 1}</span>{seat_dot(point.seat)}'
        f"<span>{escape(brief(move))}</span>{cause}<b>{points(point.change)}</b></div>"
    )


def points(share: float, decimals: int = 0) -> str:
    """A change in win chance, in points and with its sign."""
    return f"{100 * share:+z.{decimals}f}".replace("-", "−")
