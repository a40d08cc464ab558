"""The result of a comparison, and its verdict in words."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, Literal

import polars as pl

from projectl.analysis.experiments.divergence import Divergence
from projectl.analysis.measures.measure import style_of
from projectl.game.game import Game
from projectl.model.designs import Design
from projectl.model.storage import check_format
from projectl.text.numbers import estimate, number
from projectl.text.words import count, plural

FORMAT = 1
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
    }
)


@dataclass(frozen=True, repr=False)
class Comparison:
    """What the second design does differently. Each pair holds A's value and then B's.

    `metrics` has a row per metric: `a`, `b`, their `diff` (b less a) with its 95% interval, and
    a `status`. It is "changed" if the difference is beyond chance, over all the metrics together,
    and at least `matters`; "same" if the whole interval is within `matters`; else "unclear".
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
        unofficial = " Unofficial stand-ins take part." * self.unofficial
        return f"{games} by {bots}, {pairing}.{unofficial}"

    def verdict(self) -> str:
        """All of it as plain text."""
        lines = [f"{self.names[0]} → {self.names[1]}", *(f"  {line}" for line in self.changes[:12])]
        if self.changes[12:]:
            lines.append(f"  and {len(self.changes) - 12} more changes")
        lines += ["", *self.warnings, self.headline, self.basis, *self.notes]
        for status, title in STATUS_TITLES.items():
            if rows := self.with_status(status):
                lines += ["", f"{title}:", *(f"  {metric_text(row)}" for row in rows)]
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
            "verdict": " ".join([*self.warnings, self.headline, self.basis]),
            "changes": self.changes,
            **{name: getattr(self, name) for name in self.__dataclass_fields__},
            "designs": [design.to_dict() for design in self.designs],
            "metrics": self.metrics.to_dicts(),
            "divergences": [asdict(divergence) for divergence in self.divergences],
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Comparison":
        check_format("The comparison", stored.get("format"), FORMAT)
        fields = {name: stored[name] for name in cls.__dataclass_fields__}
        fields["designs"] = [Design.from_dict(design) for design in stored["designs"]]
        fields["metrics"] = pl.DataFrame(stored["metrics"], METRICS)
        fields["divergences"] = [Divergence(**values) for values in stored["divergences"]]
        return cls(**fields)

    def __repr__(self) -> str:
        return self.verdict()


STATUS_TITLES = {"changed": "Changed", "unclear": "Still unclear", "same": "Did not change"}


def metric_text(row: dict[str, Any]) -> str:
    plain, signed = style_of(row["share"]), style_of(row["share"], signed=True)
    diff = estimate(row["diff"], row["low"], row["high"], signed, "points" * row["share"])
    least = number(row["matters"], plain).rstrip("%")
    values = f"{number(row['a'], plain)} → {number(row['b'], plain)}"
    return f"{row['label']}: {values}, {diff}; {least} would matter"
