"""Who plays which deals of a design."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from numbers import Integral

from projectl.analysis.learning import is_saved, old_habits, unlearnt_warning
from projectl.bots import Bot
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.model.setup import Setup, set_up
from projectl.runs.simulation.plan import Bots, bots_from, whole_number

Counts = int | Sequence[int] | None


@dataclass(frozen=True)
class Lineup:
    """Get one from `Lineup.of`. The last five fields are those of `simulate`."""

    design: Design
    bots: tuple[Bot, ...]  # one for each seat
    games: int
    seed: int = 0
    bot_seed: int = 0  # it decides the bots' learning too
    first_deal: int = 0
    repeats: int = 1
    rotate: bool = False

    @classmethod
    def of(
        cls, design: Design, bots: Bots, games: int, players: int | None, seed: int = 0
    ) -> "Lineup":
        seated = bots_from(bots)
        if len(seated) > 1 and players not in (None, len(seated)):
            raise ProjectLError(
                f"{len(seated)} bots are named for {players} seats. "
                "Name one bot for each seat, or one for all."
            )
        seats = set_up(len(seated) if seated[1:] else players, design.rules, design.deck).players
        seed = whole_number("seed", seed, 0, 2**64 - 1)
        return cls(design, tuple(seated * (seats // len(seated))), games, seed, seed)

    @property
    def players(self) -> int:
        return len(self.bots)

    @property
    def setup(self) -> Setup:
        return set_up(self.players, self.design.rules, self.design.deck)

    @property
    def names(self) -> list[str]:
        return [bot.name for bot in self.bots]

    @property
    def learns(self) -> bool:
        """Whether any of its bots has yet to learn."""
        return any(bot.learns and not bot.needs_a_file for bot in self.bots)

    def by(self, bot: Bots, games: int) -> "Lineup":
        """The same deals with another bot in every seat."""
        seated = Lineup.of(self.design, bot, games, self.players).bots
        return replace(self, bots=seated, games=max(games, 1), repeats=1, rotate=False)

    def split(self, trainings: int) -> list["Lineup"]:
        """If its bots learn, its deals shared out among independent trainings."""
        per_deal = self.repeats * (self.players if self.rotate else 1)
        deals = -(-self.games // per_deal)
        parts = min(trainings, deals) if self.learns else 1
        starts = [deals * part // parts for part in range(parts + 1)]
        return [
            replace(
                self,
                games=min(end * per_deal, self.games) - start * per_deal,
                first_deal=self.first_deal + start,
                bot_seed=(self.bot_seed + number) % 2**64,
            )
            for number, (start, end) in enumerate(pairwise(starts))
        ]

    def warnings(self, title: str) -> list[str]:
        """What a reader of its figures must know."""
        unlearnt = unlearnt_warning(self.names, self.design.rules, self.design.deck, title)
        saved = [bot for bot in self.bots if bot.learns and is_saved(bot.name)]
        others = dict.fromkeys(bot.name for bot in saved if not bot.has_learnt(self.setup))
        return [*self.setup.caveats, *filter(None, [unlearnt, old_habits(list(others), title)])]


def player_counts(players: Counts) -> list[int | None]:
    """One count or several, in order. None stands for the design's usual one."""
    if players is None:
        return [None]
    counts = list(players) if isinstance(players, Sequence) else [players]
    if not counts or not all(isinstance(count, Integral) for count in counts):
        raise ProjectLError(
            f"players should be a number, or a list such as [2, 3, 4], not {players!r:.40}."
        )
    return [*sorted(set(map(int, counts)))]
