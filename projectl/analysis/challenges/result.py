"""The result of a challenge, and its verdict in words."""

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, Literal

import polars as pl

from projectl.analysis.learning import DOMINANT
from projectl.game.game import Game
from projectl.model.caveats import UNOFFICIAL
from projectl.model.designs import Design
from projectl.model.storage import check_format
from projectl.text.numbers import estimate
from projectl.text.shown import Shown
from projectl.text.words import count, with_players

if TYPE_CHECKING:
    from projectl.bots import Bot

FORMAT = 1
HABITS_TOLD = 5
HABIT_COLUMNS = {
    "name": pl.String,
    **dict.fromkeys(("challenger", "incumbent", "diff", "low", "high"), pl.Float64),
    "clear": pl.Boolean,
    "sentence": pl.String,
}


@dataclass(frozen=True)
class Example:
    """A game that the challenger won from `seat`, and the `step` at which it shows `habit`."""

    habit: str
    number: int
    seat: int
    step: int
    record: str

    @property
    def game(self) -> Game:
        return Game.from_text(self.record)


@dataclass(frozen=True, kw_only=True, repr=False)
class Match:
    """One bot in each seat in turn, against another in all the rest."""

    against: str
    players: int
    games: int = 0
    win: float | None = None
    low: float | None = None
    high: float | None = None
    habits: pl.DataFrame = field(default_factory=lambda: pl.DataFrame(schema=HABIT_COLUMNS))
    examples: list[Example] = field(default_factory=list)

    @property
    def fair(self) -> float:
        """The share of wins in an even match."""
        return 1 / self.players

    @property
    def ahead(self) -> bool:
        """Whether it surely wins more than an even share."""
        return self.low is not None and self.low > self.fair

    @property
    def dominant(self) -> bool:
        """Whether it is ahead by 5 points or more."""
        return self.ahead and self.win is not None and self.win - self.fair >= DOMINANT

    @property
    def told(self) -> dict[str, str]:
        """The sentences by their habits' names. Habits that win nothing are not a plan."""
        rows = self.habits.filter("clear").head(HABITS_TOLD * self.ahead)
        return dict(rows["name", "sentence"].rows())

    @property
    def sentences(self) -> list[str]:
        """What it does differently, the most telling first."""
        return list(self.told.values())

    @property
    def score(self) -> str:
        wins = estimate(self.win, self.low, self.high)
        return f"wins {wins} against {self.against}, where {self.fair:.1%} is even"

    def to_dict(self) -> dict[str, Any]:
        return {
            **{name: getattr(self, name) for name in (*Match.__dataclass_fields__, "fair")},
            "sentences": self.sentences,
            "habits": self.habits.to_dicts(),
            "examples": [asdict(one) for one in self.examples],
        }

    def __repr__(self) -> str:
        return "\n".join([f"It {self.score}.", *self.sentences])


@dataclass(frozen=True, kw_only=True, repr=False)
class Challenge(Match, Shown):
    """How a challenger did on fresh deals: `win`, with its 95% interval from `low` to `high`.

    `habits` has a row for each way of playing, the most telling first, with the `challenger`'s and
    the `incumbent`'s figure. `examples` are games that show them, and `challenger` is the bot.

    A bot that learns may have found the plan itself, which leaves a challenger nothing to find.
    Then `learnt` has the same figures for that bot against one that has not learnt the design.
    """

    design: Design
    practice: int = 0  # the games that the challenger learnt from
    learnt: Match | None = None
    state: Literal["playing", "stopped", "complete"] = "playing"
    unofficial: bool = False
    warnings: list[str] = field(default_factory=list)
    challenger: "Bot | None" = None

    @property
    def headline(self) -> str:
        if self.win is None:
            stopped = "It was stopped before the challenger had played."
            return "The challenger is practising." if self.state == "playing" else stopped
        found = "Only a small edge" if self.ahead else "No better plan"
        found = "A better plan" if self.dominant else found
        return f"{found} was found: the challenger {self.score}."

    @property
    def effort(self) -> str:
        """How hard it looked."""
        if self.high is None:
            return ""
        players = with_players(self.players)
        return (
            f"{players}, the challenger practised for {count(self.practice, 'game')} against "
            f"{self.against}, trying actions and cards that it would not have chosen. It then "
            f"played {count(self.games, 'game')} on fresh deals, taking each seat in turn."
            + " A longer search, or a person, may still find more." * (not self.dominant)
            + f" {UNOFFICIAL}" * self.unofficial
        )

    @property
    def already(self) -> str:
        """What the incumbent gained by learning the design, if that was much."""
        if not self.learnt:
            return ""
        return (
            f"By learning this design, {self.against} has found a plan of its own: it "
            f"{self.learnt.score}."
        )

    def to_dict(self) -> dict[str, Any]:
        """What `projectl challenge --json` prints. It leaves the bot out."""
        known = self.learnt.sentences[:2] if self.learnt else []
        told = [self.already, *known, self.headline, *self.warnings, *self.sentences[:2]]
        plain = ("practice", "state", "unofficial", "warnings", "dominant", "effort")
        return {
            "format": FORMAT,
            "verdict": " ".join(filter(None, told)),
            **super().to_dict(),
            **{name: getattr(self, name) for name in plain},
            "learnt": self.learnt and self.learnt.to_dict(),
            "design": self.design.to_dict(),
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Challenge":
        check_format("The challenge", stored.get("format"), FORMAT)
        return cls(
            **_match_fields(stored),
            **{name: stored[name] for name in ("practice", "state", "unofficial", "warnings")},
            design=Design.from_dict(stored["design"]),
            learnt=stored["learnt"] and Match(**_match_fields(stored["learnt"])),
        )

    def __repr__(self) -> str:
        lines = [*self.warnings, self.already]
        lines += [f"  {one}" for one in self.learnt.sentences] if self.learnt else []
        lines += [self.headline, *(f"  {one}" for one in self.sentences), self.effort]
        return "\n".join(filter(None, lines))


def _match_fields(stored: dict[str, Any]) -> dict[str, Any]:
    return {name: stored[name] for name in Match.__dataclass_fields__} | {
        "habits": pl.DataFrame(stored["habits"], HABIT_COLUMNS),
        "examples": [Example(**one) for one in stored["examples"]],
    }
