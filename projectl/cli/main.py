"""Finds a command's module and turns errors into exit codes.

A command is `cli/<name>.py` with a `command`: a Typer-style function, or a `typer.Typer`
for a group. Only the module that is asked for is imported.
"""

import io
import keyword
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from projectl.model.errors import ProjectLError

COMMANDS = {
    "dashboard": "Serve the app and print its link.",
    "lab": "Open the notebooks in JupyterLab.",
    "publish": "Make a notebook a page of the dashboard.",
    "simulate": "Play games into a run folder.",
    "study": "Play the set of runs that a full report needs.",
    "report": "Say what is out of balance in a run or study.",
    "compare": "Say what changed between two designs or runs.",
    "sweep": "Measure a range of values of a switch or card.",
    "tune": "Search for the smallest change that meets targets.",
    "challenge": "Try to break a design, and name the plan that does.",
    "price": "Find the points at which cards would be fair.",
    "measure": "Save, list and remove measures of your own.",
    "deck": "Check, export and print decks.",
    "design": "Save, list and tell apart named designs.",
    "journal": "List the designs tried, with results and decisions.",
    "export": "Print one game of a run as a game file.",
    "replay": "Check and show a game file.",
    "review": "Annotate a game's mistakes and turning points.",
    "advice": "Name a run's best openings, and the habits of strong play.",
    "import": "Turn recorded playtests or a play log into a run.",
    "calibrate": "Fit the casual bot to the games that people played.",
    "arena": "Match bots on shared deals, seats rotated.",
    "solo": "Play a bot against the rulebook's solo opponent.",
    "bench": "Measure simulation speed.",
}
BAD_INPUT = 2


def _typer(**options: Any) -> typer.Typer:
    return typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
        **options,
    )


def _load(name: str) -> Any:
    module = f"{name}_" if keyword.iskeyword(name) else name
    command = import_module(f"projectl.cli.{module}").command
    holder = _typer()
    if isinstance(command, typer.Typer):
        holder.add_typer(command, name=name, no_args_is_help=True)
        return typer.main.get_group(holder).commands[name]
    holder.command(name)(command)
    return typer.main.get_command(holder)


class _LazyGroup(TyperGroup):
    """Lists commands from the table, and imports one only to run it."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        for name, summary in COMMANDS.items():
            self.add_command(TyperCommand(name, short_help=summary))

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        if args[0] in COMMANDS:
            self.add_command(_load(args[0]))
        return super().resolve_command(ctx, args)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"projectl {version('projectl')}")
        raise typer.Exit


app = _typer(cls=_LazyGroup, no_args_is_help=True)


@app.callback()
def _projectl(
    version: Annotated[
        bool,
        typer.Option("--version", help="Print the version.", callback=_print_version),
    ] = False,
) -> None:
    """A balance lab for the board game Project L. Start with `projectl dashboard`."""


def main(args: Sequence[str] | None = None) -> int:
    """Run a command line and return its exit code."""
    for stream in (sys.stdout, sys.stderr):
        # A redirected stream on Windows would otherwise use a code page without dashes or emoji.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(args, prog_name="projectl")
    except SystemExit as end:
        return end.code if isinstance(end.code, int) else int(end.code is not None)
    except ProjectLError as error:
        return _refuse(str(error))
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        return _refuse(f"{where}{error.strerror or error}.")
    return 0


def _refuse(message: str) -> int:
    print(f"Error: {message}", file=sys.stderr)
    return BAD_INPUT
