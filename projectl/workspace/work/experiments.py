"""Experiments asked for and answered in JSON values, with designs as dicts."""

from contextlib import suppress
from typing import Any

import scipy.special  # noqa: F401  A spare worker loads it now, so the first verdict need not wait.

from projectl.analysis.challenges.challenge import challenge
from projectl.analysis.experiments.compare import compare
from projectl.analysis.experiments.sweep import sweep
from projectl.analysis.experiments.targets import Targets
from projectl.analysis.experiments.tune import tune
from projectl.analysis.pricing.price import price
from projectl.jobs.job import JobContext
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.workspace.folder import Workspace
from projectl.workspace.measures import saved_measures

Json = dict[str, Any]


def compare_designs(
    job: JobContext,
    workspace: Workspace | None,
    design: Json,
    against: Json,
    baseline: str = "",
    **options: Any,
) -> Json:
    """`baseline` names a run that may already hold one design's games."""
    if workspace:
        with suppress(ProjectLError):  # it only saves time
            run = workspace.open_run(baseline)
            options |= {"reuse": run, "seed": run.seed or 0}
    a, b = map(Design.from_dict, (against, design))
    return compare(a, b, **options, **_controls(job, workspace)).to_dict()


def sweep_design(
    job: JobContext, workspace: Workspace | None, design: Json, **options: Any
) -> Json:
    return sweep(Design.from_dict(design), **options, **_controls(job, workspace)).to_dict()


def tune_design(
    job: JobContext, workspace: Workspace | None, design: Json, targets: Json, **options: Any
) -> Json:
    options["journal"] = workspace and workspace.results.folder
    return tune(
        Design.from_dict(design), Targets(**targets), **options, **_controls(job, workspace)
    ).to_dict()


def price_cards(job: JobContext, workspace: Workspace | None, design: Json, **options: Any) -> Json:
    return price(Design.from_dict(design), **options, **_controls(job, None)).to_dict()


def challenge_design(
    job: JobContext, workspace: Workspace | None, design: Json, **options: Any
) -> Json:
    return challenge(Design.from_dict(design), **options, **_controls(job, None)).to_dict()


def _controls(job: JobContext, workspace: Workspace | None) -> dict[str, Any]:
    return {
        **({"measures": saved_measures(workspace.root)} if workspace else {}),
        "progress": job.progress,
        "stop": job.stop,
        "on_update": lambda so_far: job.publish(so_far.to_dict()),
    }
