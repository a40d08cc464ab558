"""Work done ahead in spare processes, so that a viewer or a job does not wait for it."""

from contextlib import suppress
from importlib import import_module

from projectl.app.job_kinds import LANES
from projectl.app.workspace import Workspace


def warm_worker() -> None:
    for kind in LANES:
        # A fault here comes back, and is reported, when the job itself runs.
        with suppress(Exception):
            import_module(f"projectl.app.job_kinds.{kind}")


def warm_kernel(workspace: Workspace) -> None:
    from projectl.app.pages import TITLES, page_class
    from projectl.plots.theme import new_figure

    new_figure().add_bar().add_scatter().to_json()
    for page in TITLES:
        with suppress(Exception):
            page_class(page)
