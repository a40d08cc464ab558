"""What a finding is, and how large something must be to become one."""

from dataclasses import dataclass, field
from typing import Literal

from projectl.model.errors import ProjectLError

Holds = Literal["holds", "shrinks", "flips", "fades", "unclear", "unchecked"]


@dataclass(frozen=True)
class Thresholds:
    """Only what is both sure and past one of these is flagged."""

    win: float = 0.02  # a change in win share
    rounds: float = 0.5  # a black card's change to the length of a game
    dead: float = 0.2  # a take rate, as a part of its deck's
    trap: float = 0.5  # a completion rate
    cut_short: float = 0.01  # a share of games
    runaway: float = 0.8  # the win share of the leader at halfway

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            most = 100 if name == "rounds" else 1
            if not 0 <= value <= most:
                raise ProjectLError(f"The threshold {name} runs from 0 to {most}, not {value}.")


@dataclass(frozen=True)
class Finding:
    key: str  # stays the same as a run grows, so that comments stay with it
    kind: str
    text: str
    evidence: str
    importance: float  # roughly the share of results that it moves
    holds: Holds
    check: str  # what the stronger bot found, and in how many games
    link: dict[str, str | int] = field(default_factory=dict)  # filters for the Explore page
    run: str = ""  # the study's run that holds those games, unless it is the main one
    cards: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.text} {self.evidence} {self.check}"
