"""What a change does: two designs, or two runs, on the same deals."""

import threading
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial

import polars as pl

from projectl.analysis.experiments.compare_result import Comparison
from projectl.analysis.experiments.divergence import EXAMPLES, divergences
from projectl.analysis.experiments.lineup import Counts, player_counts
from projectl.analysis.experiments.pairing import Subject, changed_cards, pairing_of
from projectl.analysis.experiments.playing import Stopped, Workbench
from projectl.analysis.experiments.scales import Scales, judged_rows
from projectl.analysis.findings.checks import same_way
from projectl.analysis.findings.wording import Row
from projectl.analysis.learning import CASUAL_BOT, FIRST_BOT, MAX_TRAININGS
from projectl.analysis.measures.measure import Measure
from projectl.jobs.filing import filed
from projectl.jobs.progress import ProgressOption, reporting
from projectl.model.errors import ProjectLError
from projectl.runs import Run
from projectl.runs.simulation.plan import Bots, OneBot, whole_number

TRAININGS = 4
FIRST_GAMES = 5_000  # of each design, over all player counts


@filed("compare")
def compare(
    a: Subject,
    b: Subject,
    games: int | None = None,
    bots: Bots | None = None,
    *,
    players: Counts = None,
    seed: int | None = None,
    threshold: float = 1.0,
    until_clear: bool = False,
    reuse: Run | None = None,
    trainings: int = TRAININGS,
    casual: OneBot | bool | None = None,
    measures: Sequence[Measure] = (),
    workers: int | None = None,
    on_update: Callable[[Comparison], object] | None = None,
    progress: ProgressOption = None,
    stop: threading.Event | None = None,
) -> Comparison:
    """Compare two designs, two runs (or their folders), or a run and a design.

    Designs are played on the same deals: `games` each (20,000) at each count of `players`. The
    `bots` ("adapted") learn each design `trainings` times first, and the games are then played
    again by `casual` players; give False for none. Beside a run, a design takes the run's games,
    bots and seed. `measures` are your own, and `threshold` scales the differences that matter.

    `on_update` gets the comparison so far, which is provisional while bots learn. With bots that
    do not learn, `until_clear` ends it once no metric is unclear; neither those nor `stop` raise
    the 5% chance of a false alarm. Games that the run `reuse` holds are not played again.
    """
    if not 0 <= threshold <= 1000:
        raise ProjectLError(f"The threshold should be from 0 to 1,000, not {threshold}.")
    whole_number("trainings", trainings, 2, MAX_TRAININGS)
    pairings = []
    for count in player_counts(players):
        asked = {"games": games, "bots": bots, "players": count, "seed": seed}
        pairings.append(pairing_of(a, b, reuse, {k: v for k, v in asked.items() if v is not None}))
    main = [Scales(pairing, measures, trainings) for pairing in pairings]
    learning = any(lineup.learns for lineup in main[0].lineups)
    first, second = [], []
    if learning:
        few = min(FIRST_GAMES // len(pairings), pairings[0].a.games)
        prompt = [measure for measure in main[0].own if not measure.is_query]
        first = [Scales(pairing.by(FIRST_BOT, few), prompt) for pairing in pairings]
    if casual or (casual is None and learning):
        bot = CASUAL_BOT if casual is None or casual is True else casual
        second = [Scales(pairing.by(bot, pairing.a.games // 2), measures) for pairing in pairings]

    def publish(scales: list[Scales]) -> None:
        if on_update:
            on_update(replace(_result(scales, threshold), provisional=scales is first))

    with reporting(progress) as report, suppress(Stopped):
        bench = Workbench(workers, stop, report)
        bench.expect(lineup for scales in (*first, *main, *second) for lineup in scales.lineups)
        bench.total = bench.total or main[0].planned
        bench.advance()
        shown = first or main
        for scales in shown:
            looking = None if learning else partial(publish, main)
            _weigh(scales, bench, threshold if until_clear and not learning else None, looking)
            if scales is not shown[-1] or first or second:
                publish(shown)
        if learning:
            for scales in main:
                _weigh(scales, bench)
            shown = main
            if second:
                publish(main)
        for scales in second:
            _weigh(scales, bench)
        return _with_casual(_final(main, threshold), second, threshold)
    return replace(_final(shown, threshold), provisional=shown is first, state="stopped")


def _weigh(
    scales: Scales,
    bench: Workbench,
    clear_at: float | None = None,
    on_look: Callable[[], None] | None = None,
) -> None:
    bench.heed_stop()
    with closing(scales.weigh(bench, watched=on_look is not None)) as batches:
        for _ in batches:
            if scales.complete or not scales.lineups:
                continue
            if scales.endless:
                return
            if clear_at is not None and "unclear" not in judged_rows([scales], clear_at)["status"]:
                return
            if on_look:
                on_look()


def _result(everything: list[Scales], threshold: float) -> Comparison:
    pairing, several = everything[0].pairing, len(everything) > 1
    sides = (pairing.a, pairing.b)
    names = [side.design.name or letter for side, letter in zip(sides, "AB", strict=True)]
    warnings = []
    for scales in everything:
        titles = [
            f"{name} with {scales.pairing.count} players" if several else name for name in names
        ]
        warnings += scales.ending_warnings(titles)
    for one in (scales.pairing for scales in everything):
        warnings += [*one.a.warnings(names[0]), *one.b.warnings(names[1])]
    notes = list(pairing.notes)
    if not pairing.players:
        notes.append("The player counts differ, so seats are not compared.")
    if len({side.design.rules.line_clear for side in sides}) > 1:
        notes.append("A Line Clear round holds two turns for each player, so compare actions.")
    if everything[0].single_trainings:
        notes.append(
            "One training played each side that learnt, so the intervals allow for a usual spread "
            "between trainings. Compare the designs to measure it."
        )
    return Comparison(
        [side.design.replace(name=name) for side, name in zip(sides, names, strict=True)],
        pairing.a.seed if pairing.paired else None,
        [sum(scales.games[side] for scales in everything) for side in (0, 1)],
        [_bots_text(side.names, several) for side in sides],
        pairing.paired,
        "playing",
        judged_rows(everything, threshold),
        any(side.setup.unofficial for side in sides),
        list(dict.fromkeys(warnings)),
        notes,
        players=[count for scales in everything for count in scales.pairing.players],
        own_measures=[measure.name for measure in everything[0].own],
        trainings=len(everything[0].blocks) if len(everything[0].blocks) > 1 else 0,
    )


def _bots_text(names: list[str], several: bool) -> str:
    if len(set(names)) > 1:
        return ", ".join(names)
    return names[0] if several or names == ["people"] else f"{len(names)} × {names[0]}"


def _final(everything: list[Scales], threshold: float) -> Comparison:
    result = _result(everything, threshold)
    complete = all(scales.complete for scales in everything)
    early = "It ended early, so its intervals are wider than usual, and still valid."
    each = max(EXAMPLES // len(everything), 1)
    edited, new = changed_cards(*result.designs)
    examples = [
        example
        for scales in everything
        if result.paired and len(scales.first) == 2
        for example in divergences(scales.first[0], scales.first[1], edited + new)[:each]
    ]
    return replace(
        result,
        state="complete" if complete else "stopped",
        notes=result.notes + [early] * (not complete),
        divergences=examples,
    )


def _with_casual(result: Comparison, casual: list[Scales], threshold: float) -> Comparison:
    if not casual:
        return result
    others = {
        (row["players"], row["name"]): row for row in judged_rows(casual, threshold).to_dicts()
    }
    rows = result.metrics.to_dicts()
    for row in rows:
        if other := others.get((row["players"], row["name"])):
            row |= {f"casual_{name}": other[name] for name in ("a", "b", "diff", "low", "high")}
            row["casual"] = _holds(row, other)
    return replace(
        result,
        metrics=pl.DataFrame(rows, result.metrics.schema),
        casual_bot=casual[0].pairing.a.names[0],
        casual_games=sum(scales.games[0] for scales in casual),
    )


def _holds(row: Row, casual: Row) -> str | None:
    if not row["changed"]:
        return "appears" if casual["changed"] else None
    if casual["low"] is None:
        return "unclear"
    return same_way(row["diff"], row["matters"])(casual["low"], casual["high"])
