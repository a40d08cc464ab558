"""What the commands that play games share."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer

from projectl.cli.common import err, printable, progress_bar, stop_on_interrupt
from projectl.model.designs import Design
from projectl.model.setup import Setup

INTERRUPTED = 130  # the exit code of a command that Ctrl-C ended

SchedulerOption = Annotated[
    str | None,
    typer.Option("--scheduler", metavar="ADDRESS", help="Play on this Dask scheduler's workers."),
]


def typed(context: typer.Context, *names: str) -> bool:
    """Whether any of these options was given. When resuming, the others come from the folder."""
    sources = (context.get_parameter_source(name) for name in names)
    return any(source and source.name != "DEFAULT" for source in sources)


def typed_options(context: typer.Context, design: Design, *names: str) -> dict[str, Any]:
    """Those of `names` that were typed, and `rules` and `deck` if one that bears on them was."""
    bearing = {"rules": ("rules", "settings"), "deck": ("deck", "card")}
    parts = [part for part, options in bearing.items() if typed(context, "design", *options)]
    given = {name: context.params[name] for name in names if typed(context, name)}
    return given | {part: getattr(design, part) for part in parts}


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
                    err.print("Compiling the engine. This takes a minute or two, once.")
            bar(done, total)

        yield progress, stop


def print_caveats(setup: Setup) -> None:
    """What is not played as the designer may have meant it."""
    for caveat in setup.caveats:
        err.print(f"Note: {printable(caveat)}")
