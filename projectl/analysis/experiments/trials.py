"""Measuring a changed design against the tuner's targets, at every player count."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from projectl.analysis.experiments.lineup import Lineup
from projectl.analysis.experiments.playing import MAX_HELD_GAMES, Workbench
from projectl.analysis.experiments.targets import (
    Measured,
    TargetCheck,
    Targets,
    checks_of,
    tables_of,
)
from projectl.analysis.experiments.trial_log import TrialLog
from projectl.analysis.measures.measure import Measure, tables_for
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.runs.simulation.plan import OneBot

_UNPLAYABLE = 1e6
# Practice shifts the seats' wins under this switch by more than any target allows.
_ALWAYS_LEARNT = ("rotate_first_player",)

Settings = dict[str, str]


class Trial(NamedTuple):
    checks: list[TargetCheck]
    bots: str
    games: dict[int, int]  # at each player count

    @property
    def miss(self) -> float:
        """0 if every estimate is on target."""
        return sum(check.miss for check in self.checks)

    def has(self, status: str) -> bool:
        return any(check.status == status for check in self.checks)

    def at(self, players: int) -> "Trial":
        return self._replace(checks=[one for one in self.checks if one.players in (players, None)])

    def amended(self, later: "Trial") -> "Trial":
        """With `later` in its place at the player counts which that one played."""
        kept = [check for check in self.checks if check.players not in later.games]
        checks = sorted([*kept, *later.checks], key=lambda check: check.players or 0)
        return Trial(checks, self.bots, self.games | later.games)


@dataclass
class Trials:
    """It plays only what its `log` does not know already."""

    lineups: list[Lineup]  # the starting design at each player count
    targets: Targets
    measures: Sequence[Measure]
    trainings: int
    log: TrialLog
    bench: Workbench
    watched: list[str] = field(default_factory=list)

    @property
    def design(self) -> Design:
        return self.lineups[0].design

    def measure(
        self,
        settings: Settings,
        games: int,
        bot: OneBot | None = None,
        first_deal: int = 0,
        screening: bool = False,
        trainings: int = 1,
        counts: Collection[int | None] = (),
    ) -> Trial:
        """When `screening`, bots that learnt the starting design play the changed one as they are.

        With several counts, a larger table plays fewer `games`, in proportion to its seats.
        `counts` names the only ones to play.
        """
        fewest = self.lineups[0].players
        lineups = [
            replace(
                one.by(bot or one.bots, min(games * fewest // one.players, MAX_HELD_GAMES)),
                first_deal=first_deal,
            )
            for one in self.lineups
            if not counts or one.players in counts
        ]
        name, each = lineups[0].names[0], {one.players: one.games for one in lineups}
        asked = [settings, name, each, first_deal, self.watched, screening, trainings]
        key = json.dumps(asked, sort_keys=True)
        if (checks := self.log.get(key)) is None:
            checks = self._play(settings, lineups, trainings, screening)
            self.log.put(key, checks)
        else:
            self.bench.advance(sum(each.values()))
        return Trial(checks, name, each)

    def _play(
        self, settings: Settings, lineups: list[Lineup], trainings: int, screening: bool
    ) -> list[TargetCheck]:
        try:
            design = self.design.changed(settings)
            for lineup in lineups:
                Lineup.of(design, lineup.bots, 1, lineup.players)
        except ProjectLError as error:
            return [TargetCheck("A playable game", str(error), "missed", _UNPLAYABLE)]
        found: dict[int, list[Measured]] = {}
        weighty = {name: value for name, value in settings.items() if name in _ALWAYS_LEARNT}
        learnt = self.design.changed(weighty) if screening else design
        for lineup in lineups:
            measures = self.targets.measures(lineup.players, self.measures, design)
            tables = [*tables_for(measures), *["puzzles"] * self.targets.no_flagged]
            found[lineup.players] = parts = []
            for part in lineup.split(trainings):
                part = self.bench.trained(replace(part, design=learnt))
                run = self.bench.play(replace(part, design=design), list(dict.fromkeys(tables)))
                parts.append(tables_of(run, measures, self.targets))
        return checks_of(found, self.targets, design, self.watched)
