"""The run that the dashboard hands to a published notebook."""

import os

from projectl.runs.store.run import Run, open_run

VARIABLE = "PROJECTL_SELECTED_RUN"


def selected_run() -> Run | None:
    """On a published page, the run that the viewer has selected. Anywhere else, None.

    A notebook that starts with `run = selected_run() or simulate(2000)` works in both places.
    """
    folder = os.environ.get(VARIABLE)
    return open_run(folder) if folder else None
