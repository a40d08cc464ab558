"""The replay viewer's panel for the engine's review."""

from functools import partial

from projectl.analysis.reviewing.main_line import copy_review, review
from projectl.analysis.reviewing.summary import GameReview
from projectl.game.annotated import AnnotatedGame
from projectl.game.tree import Node
from projectl.widgets.kit.inputs import ClickArea
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.styles import STATIC, use_styles
from projectl.widgets.play.controls import group, key
from projectl.widgets.replay.review_markup import review_html
from projectl.widgets.replay.tools import Tool
from projectl.widgets.replay.viewer import Viewer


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
            self._shown, self._complete, self._html = shown, found.complete, review_html(found)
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
        if "node" in data:
            self.viewer.go_to(data["node"])
        elif "steps" in data:
            steps = list(map(int, data["steps"].split()))
            self.viewer.go_to(next((step for step in steps if step > self.viewer.step), steps[0]))
        elif data["do"] == "start":
            self.start()
        else:
            self._open_better_line()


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
