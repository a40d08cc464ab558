"""The one list of topics, which the report, the Overview, Compare, Sweep and Tune all read."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, make_dataclass

from projectl.analysis.measures.measure import Measure
from projectl.analysis.topics import abilities, cards, exploits, matches, pace, pieces, plain, seats
from projectl.analysis.topics.topic import Scope
from projectl.model.errors import ProjectLError

TOPICS = {
    topic.name: topic
    for topic in (
        seats.SEATS,
        cards.CARDS,
        abilities.ABILITIES,
        pace.LENGTH,
        pace.TENSION,
        pace.SNOWBALL,
        matches.SKILL,
        seats.DEAL,
        matches.STYLES,
        exploits.EXPLOITS,
        matches.ACTIONS,
        pieces.PIECES,
        plain.OWN,
    )
}
TABLES = [table for topic in TOPICS.values() for table in topic.tables]
THRESHOLDS = {one.name: one for topic in TOPICS.values() for one in topic.thresholds}

# Callers may give these by position, so a new threshold must not come between them.
_POSITIONAL = ("win", "rounds", "dead", "trap", "cut_short", "runaway")
_FIELDS = [
    (name, float, field(default=one.default, kw_only=name not in _POSITIONAL))
    for name, one in THRESHOLDS.items()
]


@dataclass(frozen=True)
class Thresholds(make_dataclass("Fields", _FIELDS, frozen=True)):  # type: ignore[misc]
    """Only what is both sure and past one of these is flagged.

    `win` is a change in win share, and `rounds` a black card's change to the length of a game.
    `dead` is a take rate as a part of its deck's, and `trap` a completion rate. `cut_short` is a
    share of games, and `runaway` the win share of the leader at halfway.
    """

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            most = 100 // THRESHOLDS[name].scale
            if not 0 <= value <= most:
                raise ProjectLError(f"The threshold {name} runs from 0 to {most}, not {value}.")


def measures_for(scope: Scope, own: Sequence[Measure] = ()) -> list[Measure]:
    """The figures by which designs are told apart, most telling first."""
    built_in = [measure for topic in TOPICS.values() for measure in topic.measures(scope)]
    return [*check_own(own, {measure.name for measure in built_in}), *built_in]


def check_own(own: Sequence[Measure], taken: Collection[str] = ()) -> list[Measure]:
    """A user's measures as a list, if each has a name of its own."""
    measures = list(own) if isinstance(own, Sequence) and not isinstance(own, str) else [own]
    names = {*taken, "game"}
    for one in measures:
        if not isinstance(one, Measure):
            raise ProjectLError(f"measures should be a list of Measure, not {one!r:.60}.")
        if one.name in names:
            raise ProjectLError(f"There is already a measure {one.name}. Give yours another name.")
        names.add(one.name)
    return measures
