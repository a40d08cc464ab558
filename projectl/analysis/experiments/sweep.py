"""Measuring a design along one setting, or over a grid of two."""

import math
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any

import polars as pl

from projectl.analysis.experiments.endings import ending_warning
from projectl.analysis.experiments.playing import (
    MAX_HELD_GAMES,
    counting_on,
    play_held,
    share_cut_short,
)
from projectl.analysis.measures.card_effects import card_effects
from projectl.analysis.measures.measure import Measure
from projectl.analysis.stats.intervals import mean_by
from projectl.analysis.topics.catalogue import measures_for
from projectl.analysis.topics.topic import Scope
from projectl.jobs.progress import ProgressOption, reporting
from projectl.model.designs import Design, check_design
from projectl.model.errors import ProjectLError, suggestion
from projectl.model.knobs import knob_of
from projectl.model.rules import switch_text
from projectl.model.storage import check_format
from projectl.runs import Run
from projectl.runs.simulation.plan import Bots, Plan, whole_number

FORMAT = 1
MAX_POINTS = 150
POINTS = pl.Schema(
    {
        **dict.fromkeys(("x", "y", "name", "label"), pl.String()),
        **dict.fromkeys(("mean", "low", "high"), pl.Float64()),
        "share": pl.Boolean(),
        "games": pl.Int64(),
    }
)


@dataclass(frozen=True)
class Sweep:
    """`points` has a row for each metric (`name`) at each value `x`, and `y` if there are two."""

    settings: list[str]
    values: list[list[str]]
    present: list[str]  # the design's own value of each setting
    bots: str
    points: pl.DataFrame
    unofficial: bool = False
    complete: bool = False
    warnings: list[str] = field(default_factory=list)

    @property
    def labels(self) -> dict[str, str]:
        """The metrics measured, by name."""
        return dict(self.points.select("name", "label").unique(maintain_order=True).rows())

    def to_dict(self) -> dict[str, Any]:
        return {"format": FORMAT, **vars(self), "points": self.points.to_dicts()}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> "Sweep":
        check_format("The sweep", stored.get("format"), FORMAT)
        fields = {name: stored[name] for name in cls.__dataclass_fields__}
        return cls(**{**fields, "points": pl.DataFrame(stored["points"], POINTS)})


def sweep(
    design: Design,
    vary: str | Sequence[str],
    games: int = 5_000,
    bots: Bots = "quick",
    *,
    players: int | None = None,
    seed: int = 0,
    metrics: Sequence[str] | None = None,
    workers: int | None = None,
    on_update: Callable[[Sweep], object] | None = None,
    progress: ProgressOption = None,
    stop: threading.Event | None = None,
) -> Sweep:
    """Play the same `games` deals at every value of one or two settings.

    `vary` is such as `"W9.points=0..4"` or `["actions_per_turn=2..4", "recycle"]`. Values that
    make no playable game are skipped with a warning. `metrics` names the only measures to take.
    """
    check_design(design)
    knobs = [knob_of(design, text) for text in ([vary] if isinstance(vary, str) else vary)]
    names = [knob.name for knob in knobs]
    if len(set(names)) != len(names) or len(names) not in (1, 2):
        raise ProjectLError("A sweep varies one setting, or two different ones.")
    if (count := math.prod(len(knob.values) for knob in knobs)) > MAX_POINTS:
        raise ProjectLError(f"A sweep has at most {MAX_POINTS} points; this one has {count}.")
    whole_number("games", games, 1, MAX_HELD_GAMES)
    plans, warnings = _plans(design, names, [knob.values for knob in knobs], bots, players, seed)
    cards = list(dict.fromkeys(n.split(".")[0] for n in names if n.split(".")[0] in design.deck))
    rules = [plan.setup.rules for plan in plans.values()]
    measures = {
        count: measures_for(Scope([count], rules, cards))
        for count in {plan.setup.players for plan in plans.values()}
    }
    wanted = _wanted(metrics, [metric.name for some in measures.values() for metric in some])
    rows: list[dict[str, Any]] = []

    def result(complete: bool) -> Sweep:
        return Sweep(
            names,
            [list(knob.values) for knob in knobs],
            [switch_text(design.setting(name)[1]) for name in names],
            ", ".join(dict.fromkeys(bot.name for plan in plans.values() for bot in plan.bots)),
            pl.DataFrame(rows, POINTS),
            any(plan.setup.unofficial for plan in plans.values()),
            complete,
            list(warnings),
        )

    with reporting(progress) as report:
        for number, (values, plan) in enumerate(plans.items()):
            done, total = number * games, len(plans) * games
            run = play_held(
                plan, games, bool(cards), workers, stop, counting_on(report, done, total)
            )
            if run is None:
                return result(complete=False)
            taken = [metric for metric in measures[plan.setup.players] if metric.name in wanted]
            place = {**dict(zip("xy", values, strict=False)), "games": len(run)}
            rows += [{**place, **row} for row in _measured(run, taken)]
            share = share_cut_short(run)
            warning = ending_warning(_text(names, values), share, len(run), run.rules.round_limit)
            warnings += [warning] * bool(warning)
            if on_update:
                on_update(result(complete=False))
    return result(complete=True)


def _plans(
    design: Design,
    names: list[str],
    values: list[tuple[str, ...]],
    bots: Bots,
    players: int | None,
    seed: int,
) -> tuple[dict[tuple[str, ...], Plan], list[str]]:
    plans, refusals = {}, {}
    for point in product(*values):
        try:
            changed = design.changed(dict(zip(names, point, strict=True)))
            plans[point] = Plan.of(bots, changed.rules, changed.deck, seed, players)
        except ProjectLError as error:
            refusals[point] = error
    if not plans:
        raise next(iter(refusals.values()))
    warnings = [f"{_text(names, point)} is skipped. {why}" for point, why in refusals.items()]
    counts = sorted({plan.setup.players for plan in plans.values()})
    if len(counts) > 1:
        # A variant with its own usual player count would otherwise pass that off as its effect.
        shared, _ = _plans(design, names, values, bots, counts[-1], seed)
        if len(shared) == len(plans):
            return shared, [*warnings, f"Every value is played with {counts[-1]} players."]
        warnings.append(
            f"The player count varies too ({', '.join(map(str, counts))}), so seats do not compare."
        )
    return plans, warnings


def _wanted(names: Sequence[str] | None, known: list[str]) -> Sequence[str]:
    names = [names] if isinstance(names, str) else names or known
    for name in names:
        if name not in known:
            hint = suggestion(name, known) or f" Measures: {', '.join(dict.fromkeys(known))}."
            raise ProjectLError(f"There is no measure {name!r}.{hint}")
    return names


def _text(names: list[str], values: tuple[str, ...]) -> str:
    return ", ".join(f"{name}={value}" for name, value in zip(names, values, strict=True))


def _measured(run: Run, metrics: list[Measure]) -> list[dict[str, Any]]:
    rows = []
    for metric in metrics:
        if metric.card:
            found = card_effects(run).filter(card=metric.card).rename({"effect": "mean"})
        else:
            found = mean_by(run.table(metric.table), metric.values, share=metric.share)
        about = {"name": metric.name, "label": metric.label, "share": metric.share}
        figures = found.select("mean", "low", "high").drop_nulls("mean")
        rows += [{**about, **row} for row in figures.to_dicts()]
    return rows
