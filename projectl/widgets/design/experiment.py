"""What the experiments' panels share: who plays, and where the work is done."""

from collections.abc import Callable
from contextlib import suppress
from textwrap import shorten
from typing import Any, ClassVar

import ipywidgets as widgets
from traitlets import TraitError

from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.model.rules import MAX_PLAYERS
from projectl.widgets.design.editor import DesignEditor
from projectl.widgets.kit.files import Download
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import Stack, button, field, on_change, toolbar, visible
from projectl.widgets.kit.result import ResultPane
from projectl.widgets.kit.text import muted
from projectl.widgets.kit.typing import DraftBox
from projectl.workspace.contents import content_key
from projectl.workspace.folder import safe_name

Order = dict[str, Any]

# Each bot on offer, and how many times fewer games it is given at first.
BOTS = {
    "adapted": 1,
    "quick": 1,
    "casual": 1,
    "search:16/adapted": 10,
    "search:16": 10,
    "search:64": 40,
    **dict.fromkeys(("engine", "rusher", "master", "farmer"), 1),
}
PLAYERS = {"default": 0, **{str(count): count for count in range(2, MAX_PLAYERS + 1)}}
SEVERAL_COUNTS = {"2 to 4": (2, 3, 4), "2 to 5": (2, 3, 4, 5)}
GAMES = (100, 500, 2_000, 5_000, 20_000, 50_000, 100_000, 500_000)


class Experiment(Stack):
    kind: ClassVar[str]
    verb: ClassVar[str] = ""  # on its tab and its button, if that is not the kind
    about: ClassVar[str] = ""

    def __init__(
        self,
        editor: DesignEditor,
        runner: Callable[[], JobView],
        games: int,
        most_games: int,
        several_counts: bool = True,
    ) -> None:
        super().__init__()
        self.editor, self.runner = editor, runner()
        self.order: Order = {}
        self.asked_of = editor.design
        self._settings: list[widgets.Widget] = []
        self._asked_with: list[object] = []
        self._answer: tuple[object, str] | None = None
        self.advice = muted(self.about)
        verb = self.verb or self.kind.title()
        self.pane = ResultPane(advice=f"Press {verb} to update it.")
        self.start = button(verb, self.begin, kind="primary", disabled=not self.runner.available)
        counts = [count for count in GAMES if count <= most_games]
        tables = PLAYERS | SEVERAL_COUNTS if several_counts else PLAYERS
        self.players = field("Players", widgets.Dropdown(options=tables))
        self.players.tooltip = "The default is 2, or 1 in Solo and 5 in Line Clear"
        self.bot = field("Bots", widgets.Dropdown(options=list(BOTS)))
        self.bot.tooltip = "adapted learns each design before it plays"
        self.games = field(
            "Games", widgets.Dropdown(options=[(f"{n:,}", n) for n in counts], value=games)
        )

        def suit_games(bot: str) -> None:
            self.games.value = min(counts, key=lambda count: abs(count - games / BOTS[bot]))

        on_change(self.bot, suit_games)
        self.depends_on(self.players, self.bot)
        self.recommendation = DraftBox(placeholder="Your recommendation, for the memo", rows=1)
        self.memo = Download("Download memo", self.memo_file)
        self.exports = toolbar(self.recommendation.add_class("pl-grow"), self.memo)

    def controls(self, *more: widgets.Widget) -> widgets.Widget:
        return toolbar(self.start, self.players, self.bot, self.games, *more).add_class(
            "pl-compact"
        )

    def depends_on(self, *controls: widgets.Widget) -> None:
        """A result is marked while any of these differs from what it was asked with."""
        self._settings += [on_change(one, lambda _: self._mark()) for one in controls]

    def begin(self) -> None:
        """Launch what the controls describe."""
        raise NotImplementedError

    def launch(self, title: str, **order: Any) -> None:
        design = sent(self.editor.design)
        counts = self.players.value
        order |= {
            "design": design,
            "games": self.games.value,
            "players": list(counts) if isinstance(counts, tuple) else counts or None,
        }
        self.expect(order)
        self.runner.run(self.kind, title, order, self.show)

    def expect(self, order: Order) -> None:
        """Get ready for the results of `order`."""
        self.order, self.asked_of = order, Design.from_dict(order["design"])
        self._asked_with, self._answer = [one.value for one in self._settings], None
        self.pane.clear()

    def restore(self, order: Order) -> None:
        """Set the controls as they were for an earlier `order`, so that it can be given again."""
        counts = order.get("players") or 0
        counts = (
            counts if isinstance(counts, int) else counts[0] if len(counts) == 1 else (*counts,)
        )
        if (games := order.get("games")) and games not in dict(self.games.options).values():
            self.games.options = [*self.games.options, (f"{games:,}", games)]
        against = order.get("against")  # a bot in a challenge, and a design in a comparison
        bot = against if isinstance(against, str) else order.get("bots") or order.get("bot")
        shown = [choose(self.players, counts), choose(self.bot, bot), choose(self.games, games)]
        self.expect(order)
        if not all(shown):
            self.mark_as_asked_otherwise()

    def mark_as_asked_otherwise(self) -> None:
        """For an order from a command or a notebook, which the controls cannot show."""
        self._asked_with = []

    def show(self, result: dict[str, Any]) -> None:
        self.draw(result)
        self.recommendation.show(f"memo:{self.kind}:{content_key(self.asked_of)}")
        visible(self.exports, self.finished() is not None)
        visible(self.advice, False)
        self._answer = self.answered()
        self.follow_design()

    def draw(self, result: dict[str, Any]) -> None:
        raise NotImplementedError

    def finished(self) -> Any:
        """The result on show, once it is one to write a memo about."""
        return None

    def memo_file(self) -> tuple[str, str]:
        from projectl.analysis import memo  # it loads the drawing and the plots

        result, author = self.finished(), getattr(self.runner, "author", "")
        if result is None:
            raise ProjectLError("There is no finished result to write a memo about.")
        named = self.editor.design if self.is_about_the_design else self.asked_of
        return f"{safe_name(title_of(named))}-memo.html", memo(
            result, self.recommendation.value, author
        )

    def answered(self) -> tuple[object, str]:
        """What the result holds for, as `question` gives it, and that in words."""
        return self.question(self.asked_of), described(self.asked_of)

    def question(self, design: Design) -> object:
        """The part of a design on which the result depends."""
        return content_key(design)

    def follow_design(self) -> None:
        """Called after each edit."""
        self._mark()

    @property
    def is_about_the_design(self) -> bool:
        return self._answer is not None and self._answer[0] == self.question(self.editor.design)

    def _mark(self) -> None:
        if self._answer:
            (subject, label), asked = self._answer, self.question(self.editor.design)
            label = "the earlier settings" if subject == asked else label
            self.pane.now((asked, [one.value for one in self._settings]))
            self.pane.computed_from((subject, self._asked_with), label)


def choose(menu: widgets.Dropdown, value: object) -> bool:
    """Select a value, and say whether the menu offers it. None leaves the menu as it is."""
    with suppress(TraitError):
        menu.value = menu.value if value is None else value
        return True
    return False


def title_of(design: Design) -> str:
    return design.name or "draft"


def in_brief(design: Design, baseline: Design) -> str:
    """`W9: points 1 → 5 and 2 more, from classic`"""
    first, *others = design.changes_from(baseline) or ["no changes"]
    more = f" and {len(others)} more" * bool(others)
    return f"{shorten(first, 40, placeholder='…')}{more}, from {baseline.name or 'a draft'}"


def described(design: Design) -> str:
    """By its content too, as its name may by now mean something else."""
    preset = Design.preset(design.rules.as_settings()[0])
    if not design.changes_from(preset):
        return preset.name
    return f"{title_of(design)} ({in_brief(design, preset)})"


def sent(design: Design) -> dict[str, Any]:
    return design.replace(name=title_of(design)).to_dict()
