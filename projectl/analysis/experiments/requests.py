"""Experiments asked for and answered in JSON values, so that another process can do them."""

from collections.abc import Callable
from typing import Any

from projectl.model.designs import Design

OnResult = Callable[[dict[str, Any]], object]


def carry_out(kind: str, order: dict[str, Any], on_update: OnResult, **work: Any) -> dict[str, Any]:
    """Call `compare`, `sweep` or `tune`. `order` holds its arguments, with designs as dicts."""
    arguments = {**order, **work, "on_update": lambda so_far: on_update(so_far.to_dict())}
    design = Design.from_dict(arguments.pop("design"))
    if kind == "compare":
        from projectl.analysis.experiments.compare import compare

        return compare(Design.from_dict(arguments.pop("against")), design, **arguments).to_dict()
    if kind == "sweep":
        from projectl.analysis.experiments.sweep import sweep

        return sweep(design, **arguments).to_dict()
    from projectl.analysis.experiments.targets import Targets
    from projectl.analysis.experiments.tune import tune

    return tune(design, Targets(**arguments.pop("targets")), **arguments).to_dict()
