"""All of a report's findings in order, and what they add up to."""

from collections import Counter
from statistics import NormalDist

import polars as pl

from projectl.analysis.findings.evidence import Evidence
from projectl.analysis.findings.finding import Finding
from projectl.analysis.stats.intervals import ALPHA, Z
from projectl.analysis.topics.catalogue import TOPICS, Thresholds
from projectl.text.words import count, listed, plural

POWER = 0.8
TOO_COARSE = 0.1  # games that could miss an effect of this size clear nothing
REPEATED = 0.6  # each further finding of a kind says less, and must not crowd out the others
DOUBTED = {"shrinks": 0.5, "flips": 0.4, "fades": 0.3}  # what is left of the importance


def findings(report: Evidence, thresholds: Thresholds) -> list[Finding]:
    finders = [find for topic in TOPICS.values() for find in topic.findings]
    found = [finding for find in finders for finding in find(report, thresholds)]
    weights = {f.key: f.importance * DOUBTED.get(f.holds, 1) for f in found}
    told: Counter[str] = Counter()
    for finding in sorted(found, key=lambda finding: -weights[finding.key]):
        weights[finding.key] *= REPEATED ** told[finding.kind]
        told[finding.kind] += 1
    return sorted(found, key=lambda finding: -weights[finding.key])


def smallest_visible(report: Evidence) -> dict[str, float]:
    """For seats and cards, the effect on win share that would be found four times in five."""
    tests = sum(
        table[name].count()
        for table in report.tables.values()
        for name in table.columns
        if name.endswith("p_holm")
    )
    normal = NormalDist()
    errors = normal.inv_cdf(1 - ALPHA / 2 / max(tests, 1)) + normal.inv_cdf(POWER)
    seats = report.tables["seats"].drop_nulls("fair").filter(not report.about.mixed_seats, run="")
    size = (pl.col("high") - pl.col("low")) / (2 * Z) * errors
    sizes = {
        "a seat": seats.select(size.max()).item(),
        "a typical card": report.tables["cards"].select(size.median()).item(),
    }
    return {subject: size for subject, size in sizes.items() if size is not None}


def verdict(report: Evidence, thresholds: Thresholds) -> str:
    if not report.about.games:
        return "There are no games to measure yet."
    if found := findings(report, thresholds):
        told = f"{count(len(found), 'thing')} {plural(len(found), 'is', 'are')} out of line"
        if all(finding.holds == "unchecked" for finding in found):
            return f"{told}."
        held = sum(finding.holds == "holds" for finding in found)
        hold = plural(held or 1, "holds", "hold")
        also = sum(finding.casual == "holds" for finding in found)
        casual = f", and {also or 'none'} with casual players" * ("casual_seats" in report.tables)
        return f"{told}; {held or 'none'} surely {hold} with a stronger bot{casual}."
    visible = smallest_visible(report).values()
    if max(visible, default=1) > TOO_COARSE:
        return "Nothing is surely out of line, but there are too few games to tell much."
    return "Nothing is out of line."


def reach(report: Evidence, thresholds: Thresholds) -> str:
    rule = (
        "An effect is flagged if it is beyond chance and moves wins by at least "
        f"{100 * thresholds.win:g} percentage points. Brackets hold 95% intervals."
    )
    if trainings := report.about.trainings:
        rule += f" They include the spread between {trainings} trainings of the bots."
    visible = {subject: size for subject, size in smallest_visible(report).items() if size < 0.5}
    if not visible:
        return rule
    sizes = listed(f"{100 * size:.1f} for {subject}" for subject, size in visible.items())
    return f"{rule} The smallest effect that these games would reliably show is {sizes}."
