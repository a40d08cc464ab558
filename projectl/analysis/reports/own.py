"""Measuring a user's own measures for a report."""

import hashlib
import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from projectl.analysis.findings.evidence import Evidence
from projectl.analysis.measures.measure import Measure
from projectl.analysis.reports.tables import Runs, about, measure, signature_of
from projectl.analysis.studies.study import Study
from projectl.analysis.topics.plain import OWN, plain_table
from projectl.model.errors import ProjectLError
from projectl.runs import Run


def own_signature(runs: Runs, measures: Sequence[Measure]) -> str | None:
    """What their tables are kept under. Those of Python code are not kept, as it may be edited."""
    if not all(one.is_query for one in measures):
        return None
    return hashlib.sha256(f"{signature_of(runs)} {list(measures)}".encode()).hexdigest()[:16]


def measure_own(
    source: Run | Study, runs: Runs, measures: Sequence[Measure], stop: threading.Event | None
) -> Evidence:
    """A saved query that does not suit these games is only a caveat, so the report still opens."""
    parts, failures = defaultdict(list), []
    for one in measures:
        try:
            found = measure(source, runs, None, stop, [plain_table(OWN.name, [one])])
        except ProjectLError as error:
            if not one.is_query or (stop and stop.is_set()):
                raise
            failures.append(f"The measure {one.name} is left out. {error}")
            continue
        for name, table in found.tables.items():
            parts[name].append(table)
    signature = own_signature(runs, measures) or ""
    told = replace(about(source, runs), signature=signature, caveats=failures)
    return Evidence(told, {name: pl.concat(tables) for name, tables in parts.items()})
