"""The result of a comparison, and its verdict in words."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import polars as pl

from projectl.analysis.experiments.divergence import Divergence
from projectl.analysis.findings.wording import Row
from projectl.analysis.learning import PROVISIONAL
from projectl.analysis.measures.measure import style_of
from projectl.game.game import Game
from projectl.model.caveats import UNOFFICIAL
from projectl.model.designs import Design
from projectl.model.storage import check_format
from projectl.text.numbers import estimate, number
from projectl.text.shown import Shown
from projectl.text.words import count, listed, plural

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

FORMAT = 2
METRICS = pl.Schema(
    {
        "name": pl.String(),
        "label": pl.String(),
        **dict.fromkeys(("a", "b", "diff", "low", "high"), pl.Float64()),
        "changed": pl.Boolean(),
        "status": pl.String(),
        "matters": pl.Float64(),
        "share": pl.Boolean(),
        "deals": pl.Int64(),
        "players": pl.Int64(),
        "casual": pl.String(),
        **{f"casual_{name}": pl.Float64() for name in ("a", "b", "diff", "low", "high")},
    }
)


@dataclass(frozen=True, repr=False)
class Comparison(Shown):
    """What the second design does differently. Each pair holds A's value and then B's.

    `metrics` has a row per metric: `a`, `b`, their `diff` (b less a) with its 95% interval, and
    a `status`. It is "changed" if the difference is beyond chance, over all the metrics together,
    and at least `matters`; "same" if the whole interval is within `matters`; else "unclear".
    For a change, `casual` says whether it "holds", "shrinks", "fades" or "flips" with casual
    players, or is "unclear". It is "appears" where only they show a clear change.
    """

    designs: list[Design]
    seed: int | None  # of the shared deals
    games: list[int]
    bots: list[str]
    paired: bool
    state: Literal["playing", "stopped", "complete"]
    metrics: pl.DataFrame
    unofficial: bool = False
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    divergences: list[Divergence] = field(default_factory=list)
    players: list[int] = field(default_factory=list)
    provisional: bool = False  # a first answer, by bots that have not learnt the designs
    trainings: int = 0  # of each design at each player count
    casual_bot: str = ""
    casual_games: int = 0
    own_measures: list[str] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return [design.name for design in self.designs]

    @cached_property
    def changes(self) -> list[str]:
        return self.designs[1].changes_from(self.designs[0])

    def replay(self, divergence: Divergence) -> list[Game]:
        """One of `divergences` as a game under each design."""
        games = []
        for design, scores, record in zip(
            self.designs, divergence.scores, divergence.records, strict=True
        ):
            games.append(
                Game(len(scores), design.rules, design.deck, self.seed, deal=divergence.deal)
            )
            for move in record.splitlines():
                games[-1].play(move)
        return games

    def with_status(self, status: str) -> list[dict[str, Any]]:
        return self.metrics.filter(status=status).to_dicts()

    @property
    def headline(self) -> str:
        changed, same, unclear = (len(self.with_status(s)) for s in ("changed", "same", "unclear"))
        so_far = " so far" * (self.state == "playing")
        if not changed:
            rest = f": {same} the same, {unclear} still unclear" if unclear else ""
            return f"No measure clearly changed{so_far}{rest}."
        counted = f"{count(changed, 'measure')} changed{so_far}"
        return f"{counted}, {same} did not, and {unclear} {plural(unclear, 'is', 'are')} unclear."

    @property
    def basis(self) -> str:
        """Which games the figures rest on."""
        (a, b), (bots_a, bots_b) = self.games, self.bots
        games = f"{count(a, 'game')} of each" if a == b else f"{a:,} and {b:,} games"
        pairing = "paired on the same deals" if self.paired else "unpaired, as their deals differ"
        bots = bots_a if bots_a == bots_b else f"{bots_a} and by {bots_b}"
        unofficial = f" {UNOFFICIAL}" * self.unofficial
        if self.counts[1:]:
            games += f", over {listed(map(str, self.counts))} players,"
        learnt = f" {self.trainings} bots learnt each design separately." * bool(self.trainings)
        return f"{PROVISIONAL * self.provisional}{games} by {bots}, {pairing}.{learnt}{unofficial}"

    @property
    def counts(self) -> list[int]:
        """The player counts that have rows of their own."""
        return self.metrics["players"].drop_nulls().unique().sort().to_list()

    def title_of(self, row: Row) -> str:
        return f"{row['label']} ({row['players']} players)" if self.counts[1:] else row["label"]

    def _titles_of(self, rows: pl.DataFrame) -> list[str]:
        """Each measure once, with its player counts unless it has them all."""
        measures = rows.group_by("label", maintain_order=True).agg("players").rows()
        return [
            f"{label} ({listed(map(str, counts))} players)"
            if len(counts) < len(self.counts)
            else label
            for label, counts in measures
        ]

    @property
    def skill(self) -> str:
        """Whether the verdict holds for casual players too, if they played."""
        if not self.casual_bot:
            return ""
        changed, held = len(self.with_status("changed")), len(self.metrics.filter(casual="holds"))
        told = [f"{held} of {count(changed, 'change')} {plural(held, 'holds', 'hold')}"] * bool(
            changed
        )
        for word, phrase in CASUAL_PHRASES.items():
            if named := self._titles_of(self.metrics.filter(casual=word)):
                more = [f"{len(named) - _NAMED} more"] * (len(named) > _NAMED)
                told.append(f"{phrase}: {listed(named[:_NAMED] + more)}")
        basis = f"{count(self.casual_games, 'game')} of each by {self.casual_bot}"
        opening, *rest = told if changed else ["nothing" if not told else "more", *told]
        opening += "" if changed else " clearly changed"
        return ". ".join([f"With casual players ({basis}), {opening}", *rest]) + "."

    def lines(self, status: str) -> list[str]:
        return [f"  {self.title_of(row)}: {_figures(row)}" for row in self.with_status(status)]

    def side_by_side(self) -> pl.DataFrame:
        """A row for each measure and a column for each player count. `*` marks a change."""
        cells: dict[str, dict[str, str]] = {}
        for row in by_measure(self.metrics).to_dicts():
            before, after = (number(row[side], style_of(row["share"])) for side in "ab")
            column = f"{row['players']} players" if row["players"] else "All games"
            cell = f"{before} → {after}{' *' * row['changed']}"
            cells.setdefault(row["label"], {"measure": row["label"]})[column] = cell
        columns = sorted({column for row in cells.values() for column in row})
        schema = dict.fromkeys(["measure", *columns[:-1]], pl.String)
        return pl.DataFrame(list(cells.values()), schema).fill_null("")

    def plot(self) -> "Figure":
        """Each difference with its interval, measured against the least that would matter."""
        from projectl.plots.experiments import plot_comparison

        return plot_comparison(self)

    def verdict(self) -> str:
        """All of it as plain text."""
        lines = [f"{self.names[0]} → {self.names[1]}", *(f"  {line}" for line in self.changes[:12])]
        if self.changes[12:]:
            lines.append(f"  and {len(self.changes) - 12} more changes")
        lines += ["", *self.warnings, self.headline, self.basis, *self.notes]
        lines += [self.skill] * bool(self.skill)
        if self.counts[1:]:
            lines += ["", *_aligned(self.side_by_side())]
        for status, title in STATUS_TITLES.items():
            told = self.lines(status)
            if told and (status == "changed" or not self.counts[1:]):
                lines += ["", f"{title}:", *told]
        if self.divergences:
            lines += ["", "Deals that went differently:"]
            lines += [
                f"  deal {d.deal}, scores {d.results}; after {count(d.step, 'move')}, {d.parting}"
                for d in self.divergences[:3]
            ]
        return "\n".join(lines)

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "verdict": " ".join([*self.warnings, self.headline, self.basis, self.skill]).strip(),
            "changes": self.changes,
            **{name: getattr(self, name) for name in self.__dataclass_fields__},
            "designs": [design.to_dict() for design in self.designs],
            "metrics": self.metrics.to_dicts(),
            "divergences": [asdict(divergence) for divergence in self.divergences],
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Comparison":
        check_format("The comparison", stored.get("format"), FORMAT)
        fields = {name: stored[name] for name in cls.__dataclass_fields__ if name in stored}
        fields["designs"] = [Design.from_dict(design) for design in stored["designs"]]
        fields["metrics"] = pl.DataFrame(stored["metrics"], METRICS)
        fields["divergences"] = [Divergence(**values) for values in stored["divergences"]]
        return cls(**fields)

    def __repr__(self) -> str:
        return self.verdict()


CASUAL_PHRASES = {
    "flips": "Reversed",
    "fades": "Gone",
    "shrinks": "Much smaller",
    "appears": "Clear only for them",
    "unclear": "Unclear",
}
_NAMED = 4
STATUS_TITLES = {"changed": "Changed", "unclear": "Still unclear", "same": "Did not change"}


def _figures(row: Row) -> str:
    plain, signed = style_of(row["share"]), style_of(row["share"], signed=True)
    diff = estimate(row["diff"], row["low"], row["high"], signed, "points" * row["share"])
    least = number(row["matters"], plain).rstrip("%")
    values = f"{number(row['a'], plain)} → {number(row['b'], plain)}"
    told = f"{values}, {diff}; {least} would matter"
    if row["casual"]:
        casual = estimate(row["casual_diff"], row["casual_low"], row["casual_high"], signed)
        told += f"; casual players {casual}"
    return told


def by_measure(rows: pl.DataFrame) -> pl.DataFrame:
    """With each measure's rows together, in the order of the count that has the most measures."""
    place = pl.int_range(pl.len()).over("players") - pl.len().over("players")
    placed = rows.with_columns(place=place)
    return placed.sort(pl.col("place").min().over("name"), "name", "players").drop("place")


def _aligned(table: pl.DataFrame) -> list[str]:
    rows = [("* marks a change", *table.columns[1:]), *table.rows()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
