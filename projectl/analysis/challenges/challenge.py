"""Can this design be broken?"""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from projectl.analysis.challenges.plans import read_match
from projectl.analysis.challenges.result import Challenge
from projectl.analysis.experiments.endings import ending_warning
from projectl.analysis.experiments.lineup import Lineup
from projectl.analysis.experiments.playing import (
    MAX_HELD_GAMES,
    Stopped,
    Workbench,
    share_cut_short,
)
from projectl.analysis.learning import CASUAL_BOT, FIRST_BOT, USUAL_BOT, unlearnt_warning
from projectl.bots import Bot, LearningStopped, bot, challenger_games, train_challenger
from projectl.bots.player import check_bot_file
from projectl.bots.spec import MAX_LEARNING
from projectl.jobs.filing import filed
from projectl.jobs.progress import ProgressOption, reporting
from projectl.model.deck import Deck
from projectl.model.designs import Design, parts_of
from projectl.model.errors import ProjectLError
from projectl.model.rules import Rules
from projectl.runs import Run, simulate
from projectl.runs.simulation.plan import OneBot, whole_number
from projectl.runs.store.folder import holds_run

TABLES = ("games", "seats", "puzzles", "actions")
Place = str | PathLike[str] | None


@filed("challenge")
def challenge(
    design: Design | None = None,
    against: OneBot = USUAL_BOT,
    games: int = 5_000,
    *,
    rules: Rules | None = None,
    deck: Deck | None = None,
    players: int | None = None,
    seed: int = 0,
    practice: int | None = None,
    out: Place = None,
    run: Place = None,
    workers: int | None = None,
    on_update: Callable[[Challenge], object] | None = None,
    progress: ProgressOption = None,
    stop: threading.Event | None = None,
) -> Challenge:
    """Train a challenger to beat the bot `against`, and confirm its wins in `games` fresh games.

    It learns from `practice` games: by default, four times as many as `adapted` does. `out` is a
    `.bot` file to save it in, and `run` a folder to keep the fresh games in.
    """
    rules, deck = parts_of(design, rules, deck)
    design = design or Design(rules or Rules(), deck or Deck.base())
    games = whole_number("games", games, 1, MAX_HELD_GAMES)
    practice = challenger_games() if practice is None else practice
    practice = whole_number("practice", practice, 1, MAX_LEARNING)
    usual = Lineup.of(design, bot(against), games, players, seed)
    _check(usual, out, run)
    setup, title = usual.setup, design.name or "this design"
    usual = replace(usual, games=games + -games % usual.players, rotate=True)
    latest = Challenge(
        design=design,
        against=usual.names[0],
        players=usual.players,
        unofficial=setup.unofficial,
        warnings=[*setup.caveats, *_easy_prey(usual, title)],
    )
    has_news = usual.learns and not bot(FIRST_BOT).has_learnt(setup)

    with reporting(progress) as report, suppress(Stopped, LearningStopped):
        bench = Workbench(workers, stop, report)
        bench.expect([usual])
        bench.total += practice + usual.games * has_news
        bench.advance()
        incumbent = bench.trained(usual).bots[0]
        if has_news:
            learnt = read_match(_played(bench, usual, incumbent, bot(FIRST_BOT), None))
            latest = replace(latest, learnt=learnt if learnt.dominant else None)
        if on_update:
            on_update(latest)
        challenger = train_challenger(
            setup, incumbent, seed, practice, workers, bench.under_way, stop
        )
        bench.advance(practice)
        played = _played(bench, usual, challenger, incumbent, run)
        endless = ending_warning(
            title, share_cut_short(played), len(played), design.rules.round_limit
        )
        found: dict[str, Any] = vars(read_match(played))
        latest = replace(latest, **found, warnings=[*latest.warnings, *filter(None, [endless])])
        challenger.notes |= {"win": latest.win, "plan": latest.sentences}
        if out:
            challenger.save(Path(out).expanduser())
        practised = challenger.notes["games"]
        return replace(latest, practice=practised, challenger=challenger, state="complete")
    return replace(latest, state="stopped")


def _check(usual: Lineup, out: Place, run: Place) -> None:
    """Refuse now what would fail after the practice."""
    if usual.players == 1:
        raise ProjectLError("A challenger needs a rival, and a solo game has none.")
    if out:
        check_bot_file(out)
        if not (folder := Path(out).expanduser().parent).is_dir():
            raise ProjectLError(f"Cannot write {out}: there is no folder {folder}.")
    if run and holds_run(Path(run).expanduser()):
        raise ProjectLError(f"{run} already holds a run. Choose another folder.")


def _easy_prey(usual: Lineup, title: str) -> list[str]:
    """A warning, if beating this bot need not mean that the design is broken."""
    name, advice = usual.names[0], f"Challenge {USUAL_BOT} to test the design against good play."
    if name.startswith((CASUAL_BOT, "random")):
        return [f"Any skilled bot beats {name}, so this shows skill and not a flaw. {advice}"]
    if unlearnt_warning([name], usual.design.rules, usual.design.deck, title):
        return [
            f"The bot {name} has not learnt {title}, so a plan that beats it may only show its old "
            f"habits. {advice}"
        ]
    return []


def _played(bench: Workbench, usual: Lineup, one: Bot, rest: Bot, folder: Place) -> Run:
    lineup = replace(usual, bots=(one, *[rest] * (usual.players - 1)))
    if folder is None:
        return bench.play(lineup, TABLES)
    played = simulate(
        lineup.games,
        lineup.bots,
        lineup.design.rules,
        lineup.design.deck,
        lineup.seed,
        folder,
        rotate=True,
        workers=bench.workers,
        progress=bench.under_way,
        stop=bench.stop,
    )
    bench.heed_stop()
    bench.advance(lineup.games)
    return played
