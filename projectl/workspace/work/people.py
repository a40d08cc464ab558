"""Putting two of a workspace's runs side by side, and fitting the casual bot to one."""

from typing import Any

import polars as pl

from projectl.analysis.calibration.fitting import calibrate
from projectl.analysis.experiments.compare import compare
from projectl.analysis.measures.seats import seat_balance
from projectl.jobs.filing import filing_in
from projectl.jobs.job import JobContext
from projectl.runs import Run
from projectl.workspace.folder import Workspace

Json = dict[str, Any]
SPREADS = {"score": "seats", "margin": "games", "rounds": "games", "minutes": "games"}
MINUTES_A_BAR = 5


def compare_runs(job: JobContext, workspace: Workspace, sides: list[Json]) -> Json:
    """Each side names a `run`, and the values that `only` its chosen games have."""
    runs = [_chosen(workspace, side) for side in sides]
    with filing_in(None):  # each change of a menu compares, and none of that is a design tried
        comparison = compare(runs[0], runs[1], progress=job.progress, stop=job.stop)
    same_count = len({run.players for run in runs}) == len(runs[0].players) == 1
    seats = [seat_balance(run).with_columns(side=side) for side, run in enumerate(runs)]
    spreads = [
        _spread(run, name).with_columns(side=side)
        for side, run in enumerate(runs)
        for name in SPREADS
    ]
    return {
        "comparison": comparison.to_dict(),
        "spreads": [row for rows in spreads for row in rows.to_dicts()],
        "seats": [row for rows in seats * same_count for row in rows.to_dicts()],
    }


def calibrate_run(job: JobContext, workspace: Workspace, side: Json) -> Json:
    return calibrate(_chosen(workspace, side), progress=job.progress, stop=job.stop).to_dict()


def _chosen(workspace: Workspace, side: Json) -> Run:
    run = workspace.open_run(side["run"])
    return run.only(**side["only"]) if side["only"] else run


def _spread(run: Run, name: str) -> pl.DataFrame:
    value = pl.col(name).cast(pl.Float64)
    value = (value / MINUTES_A_BAR).round() * MINUTES_A_BAR if name == "minutes" else value
    counts = run.table(SPREADS[name]).drop_nulls(name).group_by(value=value).len("count")
    return counts.sort("value").with_columns(measure=pl.lit(name)).collect(engine="streaming")
