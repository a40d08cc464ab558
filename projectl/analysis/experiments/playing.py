"""Training and playing the many lineups of one experiment, under one progress bar."""

import threading
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

import polars as pl

from projectl.analysis.experiments.endings import never_ends
from projectl.analysis.experiments.lineup import Lineup
from projectl.bots import LearningStopped, adapt, learning_games
from projectl.jobs.progress import Progress
from projectl.runs import Run, stream
from projectl.runs.simulation.joining import joined

MAX_HELD_GAMES = 100_000


class Stopped(Exception):
    """The experiment's `stop` was set."""


@dataclass
class Workbench:
    """Progress is counted in games, those that bots learn from included."""

    workers: int | None
    stop: threading.Event | None
    report: Progress
    done: int = 0
    total: int = 0

    def expect(self, lineups: Iterable[Lineup]) -> None:
        for one in lineups:
            learners = {bot.name: bot for bot in one.bots if one.learns}.values()
            self.total += one.games
            self.total += sum(learning_games(bot, one.setup, one.bot_seed) for bot in learners)

    def advance(self, games: int = 0, under_way: int = 0) -> None:
        self.done += games
        self.total = max(self.total, self.done + under_way)
        self.report(self.done + under_way, self.total)

    def heed_stop(self) -> None:
        if self.stop and self.stop.is_set():
            raise Stopped

    def trained(self, lineup: Lineup) -> Lineup:
        """With bots that have learnt its design, if they learn."""
        if not lineup.learns:
            return lineup
        setup, seed, learnt = lineup.setup, lineup.bot_seed, {}
        for bot in lineup.bots:
            if bot.learns and bot.name not in learnt:
                games = learning_games(bot, setup, seed)
                try:
                    learnt[bot.name] = adapt(
                        bot, setup, seed, self.workers, self.under_way, self.stop
                    )
                except LearningStopped:
                    raise Stopped from None
                self.advance(games)
        return replace(lineup, bots=tuple(learnt.get(bot.name, bot) for bot in lineup.bots))

    def stream(
        self, lineup: Lineup, tables: Sequence[str], progress: Progress | None = None
    ) -> Generator[Run, None, None]:
        """The bots play as they are, so `trained` comes first."""
        return stream(
            lineup.games,
            lineup.bots,
            lineup.design.rules,
            lineup.design.deck,
            lineup.seed,
            players=lineup.players,
            bot_seed=lineup.bot_seed,
            first_deal=lineup.first_deal,
            repeats=lineup.repeats,
            rotate=lineup.rotate,
            tables=tables,
            workers=self.workers,
            stop=self.stop,
            progress=progress or False,
        )

    def play(self, lineup: Lineup, tables: Sequence[str]) -> Run:
        """A run in memory. It is left short when its games turn out never to end."""
        parts = []
        with closing(self.stream(lineup, tables, self.under_way)) as played:
            for part in played:
                parts.append(part)
                if never_ends(share_cut_short(part), len(part)):
                    break
        self.heed_stop()
        self.advance(lineup.games)
        return joined(parts, tables)

    def example(self, lineup: Lineup) -> str:
        """Its first game, as a game file."""
        run = self.play(replace(lineup, games=1), ["games", "seats", "actions"])
        return run.game(0).to_text()

    def under_way(self, done: int, _: int) -> None:
        self.advance(under_way=done)


def share_cut_short(run: Run) -> float:
    return run.games.select(pl.col("cut_short").mean()).collect().item()
