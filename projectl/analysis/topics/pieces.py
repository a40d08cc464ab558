"""Which pieces matter?"""

from collections.abc import Iterator

from projectl.analysis.findings.evidence import Evidence
from projectl.analysis.findings.wording import amount, percent
from projectl.analysis.measures.measure import Measure
from projectl.analysis.measures.pieces import exchange_flows, piece_use
from projectl.analysis.topics.topic import Table, Topic


def _answer(found: Evidence) -> Iterator[str]:
    if not (rows := found.rows("pieces")):
        return
    most, least = (pick(rows, key=lambda row: row["placed"]) for pick in (max, min))
    yield (
        f"The {most['shape']} is placed most, {amount(most, 'placed', 'times a game')}, and the "
        f"{least['shape']} least, {amount(least, 'placed', 'times')}."
    )
    scarce = max(rows, key=lambda row: row["ran_out"])
    if scarce["ran_out"]:
        yield f"The {scarce['shape']} runs out most, in {percent(scarce, 'ran_out')} of games."
    else:
        yield "The reserve never ran out of a shape."


PIECES = Topic(
    "pieces",
    "Which pieces matter?",
    (
        Table("pieces", piece_use, keys=("shape",), work=2),
        Table("exchanges", exchange_flows, work=2),
    ),
    _answer,
    measures=lambda _: [Measure("pieces", "Pieces owned per player", "seats")],
)
