"""Handing a finished experiment to the design journal, wherever it was started."""

import getpass
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from inspect import signature
from pathlib import Path
from pkgutil import resolve_name
from typing import ParamSpec, TypeVar

from projectl.model.errors import explain, log

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class Filing:
    """Where results go, and under whose name. Without a `workspace`, they are not kept."""

    workspace: Path | None
    author: str = ""
    job: int = 0


_chosen: ContextVar[Filing | None] = ContextVar("filing", default=None)


@contextmanager
def filing_in(workspace: Path | None, author: str = "", job: int = 0) -> Iterator[None]:
    token = _chosen.set(Filing(workspace, author, job))
    try:
        yield
    finally:
        _chosen.reset(token)


def filed(kind: str) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Files what the function returns under its design, but not what that plays on the way."""

    def decorate(experiment: Callable[P, R]) -> Callable[P, R]:
        @wraps(experiment)
        def call(*args: P.args, **kwargs: P.kwargs) -> R:
            filing = _chosen.get() or _usual_filing()
            with filing_in(None):
                result = experiment(*args, **kwargs)
            made = args[0] if result is None else result  # a method may fill its own object
            if filing.workspace and getattr(made, "path", True):  # a run in memory has none
                try:  # by name, as the journal is in a higher layer
                    file_result = resolve_name("projectl.workspace.journal.filing:file_result")
                    file_result(
                        filing, kind, signature(experiment).bind(*args, **kwargs).arguments, made
                    )
                except Exception as error:  # the result itself must not be lost
                    log.warning("This result is not in the journal. %s", explain(error))
            return result

        return call

    return decorate


def nearest_workspace() -> Path | None:
    """The one that the environment names, `./workspace`, or the one that we are working in."""
    if named := os.environ.get("PROJECTL_WORKSPACE"):
        return Path(named)
    with suppress(OSError):
        for folder in (Path.cwd() / "workspace", Path.cwd(), Path.cwd().parent):
            if (folder / ".projectl" / "locks").is_dir():
                return folder
    return None


def usual_author() -> str:
    """In a dashboard the account is the server's, so it says nothing about who asked."""
    with suppress(KeyError, OSError):
        in_dashboard = "PROJECTL_READ_ONLY" in os.environ
        return os.environ.get("PROJECTL_AUTHOR") or ("" if in_dashboard else getpass.getuser())
    return ""


def _usual_filing() -> Filing:
    if os.environ.get("PROJECTL_JOURNAL") == "off" or os.environ.get("PROJECTL_READ_ONLY") == "1":
        return Filing(None)
    return Filing(nearest_workspace(), usual_author())
