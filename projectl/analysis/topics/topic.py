"""What a topic is made of."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from projectl.analysis.findings.evidence import Evidence
from projectl.analysis.findings.finding import Finding, Limits, Threshold
from projectl.analysis.measures.measure import Measure
from projectl.model.rules import Rules


class Table(NamedTuple):
    """A table of the report. `compute` takes the main run, and each of a study's runs in `also`."""

    name: str
    compute: Callable[..., pl.DataFrame]
    also: tuple[str, ...] = ()  # roles in a study, such as "players" or "repeats"
    checked: bool = False  # other bots' runs give `stronger_NAME` and `casual_NAME` too
    keys: tuple[str, ...] = ()  # with these to name a row, it carries the spread between trainings
    tests: tuple[str, ...] = ()  # its columns of p-values, which join the report's one family
    work: int = 1  # its rough share of the time, for the progress bar
    whole_study: bool = False  # `compute` takes a study instead


class Scope(NamedTuple):
    """What an experiment is about."""

    players: Sequence[int]
    rules: Sequence[Rules]
    cards: Sequence[str] = ()  # edited
    new_cards: Sequence[str] = ()


@dataclass(frozen=True)
class Topic:
    name: str
    question: str
    tables: tuple[Table, ...]
    answer: Callable[[Evidence], Iterable[str]]  # nothing, if these games cannot say
    findings: tuple[Callable[[Evidence, Limits], Iterable[Finding]], ...] = ()
    thresholds: tuple[Threshold, ...] = ()
    measures: Callable[[Scope], Iterable[Measure]] = lambda _: ()  # for Compare, Sweep and Tune
    needs_study: bool = False
