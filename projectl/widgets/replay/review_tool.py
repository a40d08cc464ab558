"""The replay viewer's panel for the engine's review."""

from functools import partial

from projectl.analysis.reviewing.main_line import copy_review, review
from projectl.analysis.reviewing.summary import GameReview, TurningPoint
from projectl.draw.scene.palette import LABEL_COLOURS
from projectl.game.annotated import AnnotatedGame
from projectl.game.tree import LABELS, Node
from projectl.text.markup import concat, tag
from projectl.text.numbers import number
from projectl.widgets.kit.inputs import ClickArea
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.styles import STATIC, use_styles
from projectl.widgets.play.controls import group, key, seat_dot
from projectl.widgets.replay.markup import brief, label_badge
from projectl.widgets.replay.tools import Tool
from projectl.widgets.replay.viewer import Viewer

NONE_YET = "A review finds the mistakes and the luck in this game, and shows better moves."


class ReviewPanel(Tool):
    """Accuracy, luck and turning points. A subclass says how a review is made."""

    def __init__(self, viewer: Viewer, progress: JobView, may_start: bool = True) -> None:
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
        game, said = self.viewer.annotated, self.viewer.node.review
        shown = (game, [node.review for node in game.main_line()])
        if shown != self._shown:
            found = GameReview(game)
            self._shown, self._complete, self._html = shown, found.complete, _review_html(found)
        label = "Review again" if self._complete else "Review this game"
        buttons = [key(label, "start", primary=not self._complete)]
        if said and said.label:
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

    def __init__(self, viewer: Viewer) -> None:
        self.task = JobView()
        super().__init__(viewer, self.task)

    def start(self) -> None:
        game = self.viewer.annotated

        def take_in(found: GameReview) -> None:
            if game is self.viewer.annotated and found.complete:
                self.viewer.edit(lambda newest, _: copy_review(found.annotated, newest))

        self.task.start("Reviewing", partial(review, game.copy()), take_in)


def _review_html(found: GameReview) -> str:
    if found.moves.is_empty():
        return tag("div.pl-muted", NONE_YET)
    swings = [_turning_point(found.annotated, point) for point in found.turning_points]
    none = tag("div.pl-muted", "None: no move or card clearly changed the odds.")
    title = tag("div.pl-group", tag("small", "Turning points"))
    return concat(_players(found), title, swings or none)


def _players(found: GameReview) -> str:
    head = [
        tag("th"),
        tag("th", "Accuracy", title="A turn scores 100%, halved by every 15 points lost"),
        tag("th", "Luck", title="Points of win chance from the cards that their moves turned up"),
        *(
            tag("th", mark, title=label, style=f"color:{LABEL_COLOURS[label]}")
            for label, mark in zip(LABELS, ("?!", "?", "??"), strict=True)
        ),
    ]
    rows = [head]
    for row in found.players.to_dicts():
        cells = [(seat_dot(row["seat"]), row["name"]), number(row["accuracy"], ".0%")]
        cells.append(number(row["luck"], "+.0%"))
        for label in LABELS:
            link = {"data-do": label, "data-value": row["seat"], "title": f"Go to the next {label}"}
            cells.append(row[label] and tag("a", row[label], tabindex=0, **link))
        rows.append([tag("td", cell) for cell in cells])
    return tag("table.pl-figures", (tag("tr", cells) for cells in rows))


def _turning_point(game: AnnotatedGame, point: TurningPoint) -> str:
    move = game.node(point.step + 1).move
    assert move
    luck = tag("span.pl-badge", "good luck" if point.change > 0 else "bad luck")
    return tag(
        "div.pl-turning",
        tag("span.pl-step", point.step + 1),
        seat_dot(point.seat),
        tag("span", brief(move)),
        luck if point.cause == "luck" else label_badge(point.cause),
        tag("b", number(point.change, "+.0%")),
        tabindex=0,
        data_do="go",
        data_value=point.step + 1,
    )
