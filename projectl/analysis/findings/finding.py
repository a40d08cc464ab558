"""What a finding is, and how large something must be to become one."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple, Protocol

Holds = Literal["holds", "shrinks", "flips", "fades", "unclear", "unchecked"]


class Threshold(NamedTuple):
    name: str  # in `Thresholds`
    default: float
    parameter: str  # in the Overview's link
    label: str
    step: float
    scale: int = 100  # links and controls give shares in hundredths, and nothing over 100


class Limits(Protocol):
    """The value of each threshold, by its name."""

    def __getattr__(self, name: str) -> float: ...


@dataclass(frozen=True)
class Finding:
    """Something that is surely out of line: its `text`, its `evidence` and its `check`."""

    key: str  # stays the same as a run grows, so that comments stay with it
    kind: str
    text: str
    evidence: str
    importance: float  # roughly the share of results that it moves
    holds: Holds
    check: str  # what the stronger bot and casual players found, and in how many games
    link: dict[str, str | int] = field(default_factory=dict)  # filters for the Explore page
    run: str = ""  # the study's run that holds those games, unless it is the main one
    cards: tuple[str, ...] = ()
    casual: Holds = "unchecked"  # as `holds`, with casual players

    def __str__(self) -> str:
        return f"{self.text} {self.evidence} {self.check}"
