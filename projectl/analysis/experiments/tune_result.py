"""The result of tuning, and its verdict in words."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from projectl.model.caveats import UNOFFICIAL
from projectl.model.designs import Design
from projectl.model.storage import check_format
from projectl.text.shown import Shown
from projectl.text.words import count

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

FORMAT = 2
BEFORE, SEARCH, FRESH = "Before", "In the search", "On fresh deals"
STRONGER, CASUAL = "With a stronger bot", "With casual players"

Outcome = Literal["searching", "stopped", "confirmed", "unconfirmed", "unclear", "unreachable"]


@dataclass(frozen=True, repr=False)
class Tuning(Shown):
    """`design` is the smallest change found to be on target, or else the one that came nearest.

    Each of `checks` has a `stage`, `bots`, `games`, `players`, `target`, `reading` and `status`;
    each of `trials` has its `changes`, and the targets that it `missed`.
    """

    outcome: Outcome
    design: Design
    changes: list[str]
    checks: list[dict[str, Any]]
    trials: list[dict[str, Any]]
    varied: list[str]
    exhaustive: bool  # every change that could be smaller was tried
    unofficial: bool = False
    start: Design | None = None
    players: list[int] = field(default_factory=list)
    wording: list[str] = field(default_factory=list)  # the change as a rulebook would print it
    provisional: bool = False  # a first answer, by bots that have not learnt the design
    trainings: int = 0
    warnings: list[str] = field(default_factory=list)
    one_rule: str = ""  # how near one rule for all counts came, if the change differs by count
    example: str = ""  # a game file

    def stage(self, name: str) -> list[dict[str, Any]]:
        return [check for check in self.checks if check["stage"] == name]

    @property
    def fix(self) -> str:
        return " ".join(self.wording).removesuffix(".") or "; ".join(self.changes)

    @property
    def headline(self) -> str:
        tried = count(len(self.trials), "design")
        fix = f"This change ({self.fix})" if self.changes else "The design as it is"
        if self.outcome == "searching":
            first = (
                " The figures are provisional, until the bots have learnt the design."
                * self.provisional
            )
            return f"Searching: {tried} tried so far.{first}"
        if self.outcome == "stopped":
            return f"Stopped after {tried}. Tune again with the same settings to carry on."
        if self.outcome == "unconfirmed":
            return f"{fix} meets the targets on fresh deals, but not with the stronger bot."
        if self.outcome == "unreachable":
            return self._failure(tried)
        if unclear := [c for c in self.stage(FRESH) if c["status"] == "unclear"]:
            side = "on target" if self.on_target else "just off target"
            furthest = max(unclear, key=lambda check: check["miss"])
            return (
                f"Too close to call. {fix} is {side} by its estimates on fresh deals, but an "
                f"interval reaches across a target: {self.reading_of(furthest)}."
            )
        agrees = all(check["status"] == "met" for check in self.stage(STRONGER))
        stronger = "agrees" if agrees else "does not contradict it"
        smaller = "" if self.exhaustive else " More trials might find a smaller change."
        return f"{fix} meets the targets on fresh deals, and the stronger bot {stronger}.{smaller}"

    def _failure(self, tried: str) -> str:
        if not self.varied:
            return "The targets cannot be reached, as nothing may change. Name settings to vary."
        knobs = ", ".join(self.varied)
        if self.exhaustive:
            return f"The targets cannot be reached by changing {knobs}: none of {tried} held up."
        return (
            f"The targets were not reached in {tried}, changing {knobs}. "
            "Allow more trials or games, other changes or looser targets."
        )

    @property
    def on_target(self) -> bool:
        """Whether its estimates on fresh deals are."""
        if self.outcome == "unclear":
            return not any(check["miss"] for check in self.stage(FRESH))
        return self.outcome in ("confirmed", "unconfirmed")

    @property
    def skill(self) -> str:
        """Whether it suits casual players too, if they played."""
        checks = self.stage(CASUAL)
        for status, told in (("missed", "it misses"), ("unclear", "it is too close to call")):
            if readings := [self.reading_of(c) for c in checks if c["status"] == status]:
                return f"With casual players {told}: {'; '.join(readings[:4])}."
        return "With casual players it meets the targets." * bool(checks)

    def reading_of(self, check: dict[str, Any]) -> str:
        several = bool(self.players[1:] and check.get("players"))
        return check["reading"] + f" with {check.get('players')} players" * several

    def plot(self) -> "Figure":
        """Each targeted figure before and after the change, against its target."""
        from projectl.plots.experiments import plot_tuning

        return plot_tuning(self)

    @property
    def summary(self) -> str:
        nearest = f" The nearest: {self.fix}."
        if furthest := max(self.stage(FRESH), key=lambda check: check["miss"], default=None):
            nearest += f" Furthest off on fresh deals: {self.reading_of(furthest)}."
        unofficial = f" {UNOFFICIAL}" * self.unofficial
        named = not self.changes or self.on_target or self.outcome == "unclear"
        told = [self.headline + nearest * (not named), self.one_rule, self.skill]
        return " ".join(filter(None, told)) + unofficial

    def verdict(self) -> str:
        """All of it as plain text."""
        lines = [*self.warnings, self.summary, *(f"  {c}" for c in self.changes if self.wording)]
        stage = None
        for check in self.checks:
            if stage != (stage := check["stage"]):
                lines += ["", f"{stage} ({check['games']:,} games by {check['bots']}):"]
            lines.append(f"  {check['target']}: {check['status']}; {self.reading_of(check)}")
        return "\n".join(lines)

    def to_dict(self) -> dict[str, Any]:
        designs = {"design": self.design.to_dict(), "start": self.start and self.start.to_dict()}
        return {"format": FORMAT, "verdict": self.summary, **vars(self), **designs}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Tuning":
        check_format("The tuning", stored.get("format"), FORMAT)
        fields = {name: stored[name] for name in cls.__dataclass_fields__ if name in stored}
        fields["start"] = stored.get("start") and Design.from_dict(stored["start"])
        return cls(**{**fields, "design": Design.from_dict(stored["design"])})

    def __repr__(self) -> str:
        return self.verdict()
