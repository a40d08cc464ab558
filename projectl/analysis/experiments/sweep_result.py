"""The result of a sweep."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import polars as pl

from projectl.analysis.learning import PROVISIONAL
from projectl.model.caveats import UNOFFICIAL
from projectl.model.designs import Design
from projectl.model.storage import check_format
from projectl.text.shown import Shown
from projectl.text.words import count, listed

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

FORMAT = 2
POINTS = pl.Schema(
    {
        **dict.fromkeys(("x", "y", "name", "label"), pl.String()),
        **dict.fromkeys(("mean", "low", "high"), pl.Float64()),
        "share": pl.Boolean(),
        **dict.fromkeys(("games", "players"), pl.Int64()),
    }
)


@dataclass(frozen=True)
class Sweep(Shown):
    """`points` has a row for each metric (`name`) and count of `players` at each value `x`.

    With two settings, `y` is the second one's value.
    """

    settings: list[str]
    values: list[list[str]]
    present: list[str]  # the design's own value of each setting
    bots: str
    points: pl.DataFrame
    unofficial: bool = False
    complete: bool = False
    warnings: list[str] = field(default_factory=list)
    design: Design | None = field(default=None, repr=False)
    players: list[int] = field(default_factory=list)  # if they were asked for
    provisional: bool = False  # a first answer, by bots that have not learnt the designs
    trainings: int = 0  # at each point
    example: str = field(default="", repr=False)  # a game file

    @property
    def labels(self) -> dict[str, str]:
        """The metrics measured, by name."""
        return dict(self.points.select("name", "label").unique(maintain_order=True).rows())

    @property
    def basis(self) -> str:
        """Which games the figures rest on."""
        games = count(max(self.points["games"], default=0), "game")
        counts = f", with {listed(map(str, self.players))} players" * bool(self.players[1:])
        learnt = f" {self.trainings} bots learnt each value separately." * bool(self.trainings)
        unofficial = f" {UNOFFICIAL}" * self.unofficial
        told = f"{games} by {self.bots} at each value{counts}.{learnt}{unofficial}"
        return PROVISIONAL * self.provisional + told

    def plot(self, metric: str | None = None, players: int | None = None) -> "Figure":
        """One of `labels`, by default the first. A grid is drawn for one count of `players`."""
        from projectl.plots.sweeps import plot_sweep

        return plot_sweep(self, metric or next(iter(self.labels), "rounds"), players)

    def to_dict(self) -> dict[str, Any]:
        design = self.design and self.design.to_dict()
        return {"format": FORMAT, **vars(self), "points": self.points.to_dicts(), "design": design}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Sweep":
        check_format("The sweep", stored.get("format"), FORMAT)
        fields = {name: stored[name] for name in cls.__dataclass_fields__ if name in stored}
        fields["points"] = pl.DataFrame(stored["points"], POINTS)
        fields["design"] = stored.get("design") and Design.from_dict(stored["design"])
        return cls(**fields)
