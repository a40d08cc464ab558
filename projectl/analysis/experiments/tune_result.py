"""The result of tuning, and its verdict in words."""

from dataclasses import dataclass
from typing import Any, Literal

from projectl.model.designs import Design
from projectl.model.storage import check_format
from projectl.text.words import count

FORMAT = 1

Outcome = Literal["searching", "stopped", "confirmed", "unconfirmed", "unreachable"]


@dataclass(frozen=True, repr=False)
class Tuning:
    """`design` is the smallest change found to be on target, or else the one that came nearest.

    Each of `checks` has a `stage`, `bots`, `games`, `target`, `reading` and `status`; each of
    `trials` has its `changes`, and the targets that it `missed`.
    """

    outcome: Outcome
    design: Design
    changes: list[str]
    checks: list[dict[str, Any]]
    trials: list[dict[str, Any]]
    varied: list[str]
    exhaustive: bool  # every change that could be smaller was tried
    unofficial: bool = False

    @property
    def headline(self) -> str:
        tried = count(len(self.trials), "design")
        fix = f"This change ({'; '.join(self.changes)})" if self.changes else "The design as it is"
        if self.outcome == "searching":
            return f"Searching: {tried} tried so far."
        if self.outcome == "stopped":
            return f"Stopped after {tried}. Tune again with the same settings to carry on."
        if self.outcome == "unconfirmed":
            return f"{fix} meets the targets on fresh deals, but not with the stronger bot."
        if self.outcome == "unreachable":
            return self._failure(tried)
        unclear = {check["stage"] for check in self.checks if check["status"] == "unclear"}
        narrowly = " (by its estimates; an interval reaches past a target)" * (STAGES[2] in unclear)
        stronger = "does not contradict it" if STAGES[3] in unclear else "agrees"
        smaller = "" if self.exhaustive else " More trials might find a smaller change."
        return (
            f"{fix} meets the targets on fresh deals{narrowly}, "
            f"and the stronger bot {stronger}.{smaller}"
        )

    def _failure(self, tried: str) -> str:
        if not self.varied:
            return "The targets cannot be reached, as nothing may change. Name settings to vary."
        knobs = ", ".join(self.varied)
        if self.exhaustive:
            return f"The targets cannot be reached by changing {knobs}: none of {tried} held up."
        return (
            f"The targets were not reached in {tried}, changing {knobs}. "
            "Allow more trials, other changes or looser targets."
        )

    @property
    def on_target(self) -> bool:
        return self.outcome in ("confirmed", "unconfirmed")

    @property
    def summary(self) -> str:
        nearest = f" The nearest: {'; '.join(self.changes)}."
        unofficial = " Unofficial stand-ins take part." * self.unofficial
        return self.headline + nearest * (bool(self.changes) and not self.on_target) + unofficial

    def verdict(self) -> str:
        """All of it as plain text."""
        lines = [self.summary]
        stage = None
        for check in self.checks:
            if stage != (stage := check["stage"]):
                lines += ["", f"{stage} ({check['games']:,} games by {check['bots']}):"]
            lines.append(f"  {check['target']}: {check['status']}; {check['reading']}")
        return "\n".join(lines)

    def to_dict(self) -> dict[str, Any]:
        design = self.design.to_dict()
        return {"format": FORMAT, "verdict": self.summary, **vars(self), "design": design}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Tuning":
        check_format("The tuning", stored.get("format"), FORMAT)
        fields = {name: stored[name] for name in cls.__dataclass_fields__}
        return cls(**{**fields, "design": Design.from_dict(stored["design"])})

    def __repr__(self) -> str:
        return self.verdict()


STAGES = ("Before", "In the search", "On fresh deals", "With a stronger bot")
