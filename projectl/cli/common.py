"""Options that mean the same in every command, and the ways commands print."""

import json
import math
import re
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer
from rich import box
from rich import progress as bars
from rich.console import Console
from rich.table import Table
from rich.text import Text

from projectl.formats.deck_files import open_deck_file
from projectl.jobs.progress import ProgressMeter, progress_text
from projectl.model.deck import Deck
from projectl.model.errors import ProjectLError
from projectl.model.rules import MAX_PLAYERS, PRESETS, Rules

RulesOption = Annotated[
    str, typer.Option("--rules", metavar="PRESET", help=f"Rules preset: {' or '.join(PRESETS)}.")
]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="NAME=VALUE", help="Change a rule switch. May be repeated."),
]
DeckOption = Annotated[
    Path | None,
    typer.Option("--deck", metavar="FILE", help="A .csv or .xlsx deck instead of the printed one."),
]
PlayersOption = Annotated[
    int | None, typer.Option("--players", min=1, max=MAX_PLAYERS, help="Seats at the table.")
]
SeedOption = Annotated[
    int, typer.Option("--seed", min=0, help="The same seed gives the same results.")
]
WorkersOption = Annotated[
    int | None, typer.Option("--workers", min=1, help="Threads to use. Default: every core.")
]
OnlyOption = Annotated[
    list[str] | None,
    typer.Option("--only", metavar="COLUMN=VALUE", help="Keep the games that a play log marks so."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]

# Markup is off because names and comments are users' text. To style, pass a rich `Text`.
out = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
err = Console(markup=False, emoji=False, highlight=False, soft_wrap=True, stderr=True)


def rules_from(preset: str, settings: Sequence[str] | None) -> Rules:
    """The rules that `--rules` and `--set` describe."""
    return Rules.preset(preset).with_settings(settings or ())


def deck_from(path: Path | None) -> Deck:
    """The printed deck or a file's, with a note on whatever was guessed or left out."""
    if path is None:
        return Deck.base()
    opened = open_deck_file(path)
    for caveat in opened.caveats:
        err.print(printable(f"Note on {path}: {caveat}"))
    return opened.deck


def pairs_from(given: Sequence[str] | None, option: str) -> dict[str, str]:
    """The names and values of a repeated `NAME=VALUE` option."""
    pairs = [text.partition("=") for text in given or ()]
    for name, equals, _ in pairs:
        if not (name.strip() and equals):
            raise ProjectLError(f"{option} takes a column, = and a value, not {name[:40]!r}.")
    return {name.strip(): value.strip() for name, _, value in pairs}


def check_writable(path: Path | None) -> None:
    """Refuse a file that has no folder now, and not after the work that fills it."""
    if path and not path.parent.is_dir():
        raise ProjectLError(f"Cannot write {path}: there is no folder {path.parent}.")


def check_page(path: Path | None) -> None:
    """An `--html` file may replace an earlier page, and nothing else."""
    check_writable(path)
    if path and path.exists() and path.suffix.lower() not in (".html", ".htm"):
        raise ProjectLError(f"{path} exists and is not an .html file, so it is left alone.")


def printable(text: str) -> str:
    """Control characters in a file must not steer the terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def print_json(document: object) -> None:
    """Print strict JSON. NaN and infinities become null; a DataFrame becomes a list of rows."""
    print(json.dumps(_plain(document), indent=2, allow_nan=False))


def _plain(value: Any) -> Any:
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Path):
        return str(value)
    for method in ("to_dicts", "tolist"):  # Polars and NumPy, without importing either
        if hasattr(value, method):
            return _plain(getattr(value, method)())
    return value


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]], title: str = "") -> None:
    """Print cells as plain text. Columns whose cells all start like numbers align right."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    cells = [["" if cell is None else str(cell) for cell in row] for row in rows]
    for column, name in enumerate(header):
        numeric = all(row[column][:1] in "+-−–0123456789" for row in cells)
        table.add_column(Text(name), justify="right" if numeric else "left", overflow="fold")
    for row in cells:
        table.add_row(*map(Text, row))
    if title:
        out.print(Text(title, style="bold"))
    # A file or a pipe has no width to fit, and a folded cell is hard to search for.
    (out if out.is_terminal else Console(width=200, highlight=False)).print(table, soft_wrap=False)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Show a bar on standard error, and yield the `progress(done, total)` that moves it.

    Where that is not a terminal, a line is printed at each tenth instead. Whatever a user's bot
    prints meanwhile goes to standard error too, so that it cannot spoil a JSON document.
    """
    if not err.is_terminal:
        with redirect_stdout(sys.stderr):
            yield _progress_lines(label)
        return
    columns = (
        bars.SpinnerColumn(),
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TextColumn("{task.fields[status]}", markup=False),
    )
    meter = ProgressMeter()
    with bars.Progress(*columns, console=err, transient=True) as bar:
        task = bar.add_task(label, total=None, status=progress_text(*meter.reading))

        def progress(done: int, total: int) -> None:
            meter(done, total)
            bar.update(task, completed=done, total=total, status=progress_text(*meter.reading))

        yield progress


def _progress_lines(label: str) -> Callable[[int, int], None]:
    printed = 0

    def progress(done: int, total: int) -> None:
        nonlocal printed
        tenths = 10 * done // max(total, 1)
        if tenths > printed:
            printed = tenths
            err.print(f"{label}: {done:,} of {total:,}")

    return progress


@contextmanager
def stop_on_interrupt() -> Iterator[threading.Event]:
    """Yield an event that the first Ctrl-C sets. A second Ctrl-C interrupts at once."""
    stop = threading.Event()

    def ask_to_stop(*_: object) -> None:
        stop.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    previous = signal.signal(signal.SIGINT, ask_to_stop)
    try:
        yield stop
    finally:
        signal.signal(signal.SIGINT, previous)


def range_from(text: str, option: str) -> tuple[float, float]:
    number = r"\s*(-?\d{1,9}(?:\.\d+)?)\s*"
    found = re.fullmatch(rf"{number}(?:\.\.|[-–,:]|to){number}", text)
    if not found:
        raise ProjectLError(f"{option} should be a range such as 10..12, not {text[:40]!r}.")
    return float(found[1]), float(found[2])
