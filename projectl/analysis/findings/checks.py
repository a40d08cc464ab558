"""Whether a finding holds with a stronger bot, and with casual players."""

from collections.abc import Callable
from typing import TypedDict

from projectl.analysis.findings.evidence import Evidence
from projectl.analysis.findings.finding import Holds
from projectl.analysis.findings.wording import Row, ends, percent
from projectl.text.words import count

Judge = Callable[[float, float], Holds]  # of the ends of the other bot's interval

OPENINGS = {
    "holds": "Holds",
    "shrinks": "Much smaller",
    "flips": "Reverses",
    "fades": "Fades",
    "unclear": "Unclear",
}


class SecondOpinion(TypedDict):
    holds: Holds
    casual: Holds
    check: str


def same_way(size: float, threshold: float, centre: float = 0) -> Judge:
    """For a difference of `size` from `centre`.

    It fades if it is surely under the threshold, and shrinks if it is surely under half as large.
    """

    def judge(low: float, high: float) -> Holds:
        least, most = (low - centre, high - centre) if size > 0 else (centre - high, centre - low)
        if most < 0:
            return "flips"
        if most < threshold:
            return "fades"
        if most < abs(size) / 2:
            return "shrinks"
        return "holds" if least > 0 else "unclear"

    return judge


def above(limit: float) -> Judge:
    return lambda low, high: "holds" if low > limit else "fades" if high < limit else "unclear"


def below(limit: float) -> Judge:
    return lambda low, high: "holds" if high < limit else "fades" if low > limit else "unclear"


def check(
    found: Evidence,
    table: str,
    name: str,
    judge: Judge,
    write: Callable[[Row, str], str] = percent,
    /,
    **keys: object,
) -> SecondOpinion:
    """Judge the figure `name` in the other bots' rows with these `keys`, and `write` it out."""
    about = found.about

    def opinion(prefix: str, bot: str | None) -> tuple[Holds, str]:
        for row in found.rows(prefix + table, **keys):
            low, high = ends(row, name)
            holds = "unclear" if low is None else judge(low, high)
            figure = "too few cases" if low is None else write(row, name)
            budget = f"a budget of {count(row['games'], 'game')}"
            return holds, f"{OPENINGS[holds]} with {bot}: {figure}, on {budget}."
        return "unchecked", ""

    holds, told = opinion("stronger_", about.stronger)
    casual, also = opinion("casual_", f"{about.casual} players")
    if about.source != "simulated":
        advice = "A full study shows whether bots find the same."
    else:
        advice = "Finish the study to see." if about.study else "A full study does that."
    told = told or f"Not checked with stronger bots. {advice}"
    return SecondOpinion(holds=holds, casual=casual, check=f"{told} {also}".strip())
