"""Errors caused by what a user gave us, as opposed to faults in the program."""

import logging
import os
import re
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path

from pydantic import ValidationError

log = logging.getLogger("projectl")
_hidden_folders: set[str] = set()


class ProjectLError(ValueError):
    """Bad input. The message is written for the user and is shown without a traceback."""

    def __str__(self) -> str:
        text = super().__str__()
        for folder in sorted(_hidden_folders, key=len, reverse=True):
            if folder in text:
                text = re.sub(
                    rf"(?<![\w.]){re.escape(folder)}([\\/]+|(?![\w-]))",
                    lambda found: "" if found[1] else "the server's folder",
                    text,
                )
        return text


def hide_from_viewers(*folders: Path) -> None:
    """From now on, errors in this process give paths inside these folders without the folder."""
    for folder in folders:
        for path in {folder, folder.resolve()}:
            if path != path.parent:
                # An OSError writes Windows' backslashes twice.
                _hidden_folders.update({os.fspath(path), repr(os.fspath(path))[1:-1]})


class RulesError(ProjectLError):
    """An unknown switch, an impossible value, or rules that cannot be set up."""


class DeckError(ProjectLError):
    """A card, tile or deck that cannot be used."""


class ComponentError(DeckError):
    """A card or tile with bad values. `problems` has the (field, cause) of each."""

    def __init__(self, message: str, problems: Iterable[tuple[str, str]] = ()) -> None:
        super().__init__(message)
        self.problems = list(problems)


def explain(error: Exception) -> str:
    """What a viewer may read about an error. Our own faults are logged, never shown."""
    if isinstance(error, ProjectLError):
        return str(error)
    log.error("Unexpected error", exc_info=error)
    return f"Something went wrong ({type(error).__name__}). The log has the details."


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the known word nearest to `word`, or nothing."""
    spelling = {name.lower(): name for name in known}
    close = get_close_matches(word.lower(), spelling, n=1, cutoff=0.7)
    return f" Did you mean {spelling[close[0]]}?" if close else ""


def plain_problems(error: ValidationError) -> list[tuple[str, str]]:
    """The (field, cause) pairs of a validation error, without pydantic's jargon."""
    cause = error.errors()[0].get("ctx", {}).get("error")
    if isinstance(cause, ComponentError):
        return cause.problems
    return [
        (
            str(problem["loc"][0]) if problem["loc"] else "",
            problem["msg"].removeprefix("Value error, ").replace("Input should", "should"),
        )
        for problem in error.errors()
    ]
