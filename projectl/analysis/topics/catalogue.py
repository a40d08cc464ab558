"""The one list of topics, which the report, the Overview, Compare, Sweep and Tune all read."""

from dataclasses import dataclass, field, make_dataclass

from projectl.analysis.measures.measure import Measure
from projectl.analysis.topics import abilities, cards, matches, pace, pieces, seats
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
        matches.ACTIONS,
        pieces.PIECES,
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


def measures_for(scope: Scope) -> list[Measure]:
    """The figures by which designs are told apart, most telling first."""
    return [measure for topic in TOPICS.values() for measure in topic.measures(scope)]
