"""The explorer's tab that says how to play a run's design well."""

from functools import partial

import ipywidgets as widgets
import polars as pl

from projectl.analysis.explore.filters import Filters
from projectl.analysis.explore.index import GameIndex
from projectl.text.markup import concat, tag
from projectl.text.numbers import estimate, number
from projectl.text.words import seat_name
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import Stack, button, toolbar, visible
from projectl.widgets.kit.table import Table
from projectl.widgets.kit.text import muted
from projectl.workspace.folder import Workspace
from projectl.workspace.kept_advice import KeptAdvice

ABOUT = (
    "Bots play each opening of the {} from the same deals, so that no opening gets the credit for "
    "good cards. Of the filters, only the seat and the number of players count here."
)
READ_ONLY = " Nobody has asked for this yet, and a read-only dashboard plays no games for it."
COLUMNS = {
    "opening": "Opening",
    "wins": "Wins",
    "gain": "Against the usual, in points",
    "casual_change": "Among casual players",
    "chosen": "Chosen in this run",
    "won": "and then won",
}


class AdviceView(Stack):
    """Each answer is kept under the run, seat and number of players that it is about."""

    def __init__(self, workspace: Workspace | None = None) -> None:
        self._workspace = workspace
        self._asked: dict[object, KeptAdvice] = {}
        self._kept: KeptAdvice | None = None
        self.task, self._about = JobView(), muted()
        self.start_button = button("Find the best openings and habits", self.start, kind="primary")
        signed = partial(number, style="+.1%")
        self.table = Table(
            columns=COLUMNS, formats={"casual_change": signed, "chosen": ".0%", "won": ".1%"}
        )
        self.openings, self.habits = widgets.HTML(), widgets.HTML()
        self._answer = Stack(self.openings, self.table, self.habits)
        super().__init__(self._about, toolbar(self.start_button), self.task, self._answer)

    def refresh(self, index: GameIndex, filters: Filters, page: int = 0) -> None:
        players = filters.players or index.run.players[0]
        self._seat = min(filters.seat or 0, players - 1)
        kept = KeptAdvice(self._workspace, index.run, players, self._seat)
        kept = self._asked.setdefault(kept.inputs, kept)
        if kept is not self._kept:
            self.task.stop()
            self.task.forget()
        self._kept = kept
        self._draw()

    def start(self) -> None:
        if self._kept and not self._read_only and not (self.task.job and self.task.job.active):
            self.task.start("Playing", self._kept.compute, lambda _: self._draw())

    @property
    def _read_only(self) -> bool:
        return bool(self._workspace and self._workspace.read_only)

    def _draw(self) -> None:
        found = self._kept.ready() if self._kept else None
        locked = self._read_only and not found
        self._about.text = ABOUT.format(seat_name(self._seat)) + READ_ONLY * locked
        visible(self.start_button, not found and not locked)
        visible(self._answer, bool(found))
        if not found:
            return
        rows = [
            {
                **row,
                "wins": estimate(row["win"], row["low"], row["high"]),
                "gain": found.against_the_usual(row),
            }
            for row in found.openings.to_dicts()
        ]
        self.table.show(pl.DataFrame(rows))
        self.openings.value = tag("p", " ".join(found.opening_sentences))
        self.habits.value = concat(
            tag("p.pl-muted", " ".join([found.opening_basis, *found.caveats])),
            tag("div.pl-heading", "Habits of strong play"),
            tag("ul", (tag("li", words) for words in found.habit_sentences)),
            tag("p.pl-muted", found.habit_basis),
        )
