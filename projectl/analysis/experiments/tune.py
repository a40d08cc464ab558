"""Finding the smallest change that meets some targets, and confirming it."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from os import PathLike

from projectl.analysis.cards.facts import own_cards
from projectl.analysis.experiments.lineup import Counts, Lineup, player_counts
from projectl.analysis.experiments.playing import MAX_HELD_GAMES, Stopped, Workbench
from projectl.analysis.experiments.search import FINALISTS, Budget, Search
from projectl.analysis.experiments.space import dials_of
from projectl.analysis.experiments.targets import Targets
from projectl.analysis.experiments.trial_log import TrialLog
from projectl.analysis.experiments.trials import Trials
from projectl.analysis.experiments.tune_result import Tuning
from projectl.analysis.learning import CASUAL_BOT, MAX_TRAININGS, USUAL_BOT, as_practised
from projectl.analysis.measures.measure import Measure
from projectl.analysis.topics.catalogue import check_own
from projectl.jobs.filing import filed
from projectl.jobs.progress import ProgressOption, reporting
from projectl.model.designs import Design, check_design
from projectl.model.errors import ProjectLError
from projectl.model.sources import source_hash
from projectl.runs.simulation.plan import OneBot, whole_number

MAX_TRIALS = 1_000
TRAININGS = 3


@filed("tune")
def tune(
    design: Design,
    targets: Targets,
    vary: str | Sequence[str] = (),
    games: int = 20_000,
    bot: OneBot = USUAL_BOT,
    *,
    players: Counts = None,
    seed: int = 0,
    trials: int = 40,
    stronger: OneBot = "search:16",
    stronger_games: int = 2_000,
    casual: OneBot | bool | None = None,
    trainings: int = TRAININGS,
    measures: Sequence[Measure] = (),
    journal: str | PathLike[str] | None = None,
    workers: int | None = None,
    on_update: Callable[[Tuning], object] | None = None,
    progress: ProgressOption = None,
    stop: threading.Event | None = None,
) -> Tuning:
    """Try up to `trials` changes on the same `games` deals, and confirm the smallest that works.

    It must work at each count of `players`. `vary` lists what may change, as for `sweep`, and also
    `"cards"` (the points of flagged cards), `"turn_order"` and `"catch_up"` (rules that a rulebook
    could print) and `"seat_bonus"`; by default, whatever bears on the targets.

    The winner must hold on fresh deals, with bots that have learnt it `trainings` times, and
    `stronger` must not contradict it. `casual` players then try it too; give False for none.
    `measures` are your own, for `Targets.within`. With a `journal` folder, the same call carries
    on from where it was stopped.
    """
    check_design(design)
    games = whole_number("games", games, 1, MAX_HELD_GAMES // 2)
    whole_number("stronger_games", stronger_games, 1, MAX_HELD_GAMES)
    whole_number("trials", trials, 1, MAX_TRIALS)
    whole_number("trainings", trainings, 2, MAX_TRAININGS)
    lineups = [Lineup.of(design, bot, games, count, seed) for count in player_counts(players)]
    usual, counts, own = lineups[0], [one.players for one in lineups], check_own(measures)
    if targets.fair_within is not None and counts == [1]:
        raise ProjectLError("Solo has one seat, so fair seats cannot be a target.")
    if not own_cards(design.deck):
        targets = replace(targets, printed_too=True)
    if isinstance(stronger, str):
        stronger = as_practised(stronger, usual.names[0])
    casual = usual.learns if casual is None else casual
    second = CASUAL_BOT if casual is True else casual or None
    wanted = [vary] if isinstance(vary, str) else list(vary) or _bearing_on(targets)
    # Refuse mistakes before any game is played.
    dials_of(design, wanted, counts)
    targeted = [one for count in counts for one in targets.measures(count, own, design)]
    bots = [*usual.bots, *(usual.by(one, 1).bots[0] for one in (stronger, second) if one)]
    question = [design.rules.to_key(), design.deck.to_dict(), asdict(targets), seed, counts]
    question += [trainings, source_hash(__name__), [one.fingerprint for one in bots]]
    question += [[repr(one.table) for one in targeted]]
    # Python code may have been edited since, so nothing that it measured is kept.
    by_python = any(one.name in targets.within and not one.is_query for one in own)
    kept = None if by_python or not all(one.compiled for one in bots) else journal
    with reporting(progress) as report:
        bench = Workbench(workers, stop, report)
        parts = [part for lineup in lineups for part in lineup.split(trainings)]
        # The start, finalists and a winner are learnt and played in full; most trials end early.
        bench.expect(parts * 2 + lineups * (FINALISTS + 2))
        bench.total += trials * games * len(lineups) // 6
        bench.advance()
        log = TrialLog(kept, question)
        budget = Budget(games, trials, stronger, stronger_games, second)
        search = Search(Trials(lineups, targets, own, trainings, log, bench), wanted, budget)
        try:
            return search.run(on_update)
        except Stopped:
            return search.result("stopped")


def _bearing_on(targets: Targets) -> list[str]:
    tight = targets.margin or targets.comebacks
    asked = {
        "cards": targets.no_flagged,
        "turn_order": targets.fair_within,
        "black_cards": targets.rounds or tight,
        "catch_up": tight,
    }
    return [name for name, target in asked.items() if target]
