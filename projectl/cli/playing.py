"""What the commands that play games share."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from projectl.cli.common import err, progress_bar, stop_on_interrupt
from projectl.cli.design_options import altered, design_named

INTERRUPTED = 130  # the exit code of a command that Ctrl-C ended
UNOFFICIAL = "Unofficial: stand-in cards or tiles took part."

SchedulerOption = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Play on this Dask scheduler's workers."),
]


def typed(context: typer.Context, *names: str) -> bool:
    """Whether any of these options was given. When resuming, the others come from the folder."""
    sources = (context.get_parameter_source(name) for name in names)
    return any(source and source.name != "DEFAULT" for source in sources)


def typed_design(context: typer.Context) -> dict[str, Any]:
    """The `rules` and `deck` that the options give, each only if one that bears on it was typed."""
    given = context.params
    deck = given["deck"] and Path(given["deck"])
    start = design_named(given["design"], Path(given["workspace"]))
    design = altered(start, given["rules"], given["settings"], deck, given["card"])
    bearing = {"rules": ("rules", "settings"), "deck": ("deck", "card")}
    return {
        part: getattr(design, part)
        for part, names in bearing.items()
        if typed(context, "design", *names)
    }


def exit_if_stopped(stop: threading.Event) -> None:
    if stop.is_set():
        raise typer.Exit(INTERRUPTED)


@contextmanager
def watching(label: str) -> Iterator[tuple[Callable[[int, int], None], threading.Event]]:
    """Yield a `progress` that draws a bar, and a `stop` that Ctrl-C sets."""
    with stop_on_interrupt() as stop, progress_bar(label) as bar:
        started = False

        def progress(done: int, total: int) -> None:
            nonlocal started
            if not started:
                from projectl.bots.batch import is_ready

                started = True
                if not is_ready():
                    err.print("Compiling the engine. This takes about a minute, and only once.")
            bar(done, total)

        yield progress, stop
