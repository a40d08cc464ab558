"""Displays of reports and experiments."""

from collections.abc import Iterable

from projectl.analysis.calibration.result import Calibration
from projectl.analysis.challenges.result import Challenge
from projectl.analysis.experiments.compare_result import Comparison
from projectl.analysis.experiments.sweep_result import Sweep
from projectl.analysis.experiments.tune_result import Tuning
from projectl.analysis.memos.grids import Cell, Grid, comparison_grids, sweep_grids, tuning_grids
from projectl.analysis.pricing.prices import Prices
from projectl.analysis.reports.report import Report
from projectl.analysis.topics.catalogue import TOPICS
from projectl.display.designs import changes
from projectl.display.parts import aside, bullets, sentences, table, title, warnings
from projectl.text.markup import Markup, concat, tag
from projectl.text.numbers import estimate
from projectl.text.words import listed

MOST_PRICES = 12


def report(report: Report) -> Markup:
    findings = [
        concat(tag("b", one.text), f" {one.evidence} {one.check}") for one in report.findings()
    ]
    answers = [(TOPICS[name].question, text) for name, text in report.answers().items()]
    return concat(
        title(report.verdict()),
        aside(str(report.about)),
        warnings(report.about.caveats),
        bullets(findings),
        table(("Question", "Answer"), answers, words=2),
        aside(report.reach()),
    )


def comparison(result: Comparison) -> Markup:
    before, after = (name or "a design" for name in result.names)
    return concat(
        title(f"{after}, against {before}: {result.headline}"),
        changes(*result.designs),
        warnings(result.warnings),
        _grids(comparison_grids(result)),
        sentences(result.skill),
        aside(result.basis, *result.notes),
    )


def sweep(result: Sweep) -> Markup:
    return concat(
        title(f"A sweep of {listed(result.settings)}{', unfinished' * (not result.complete)}"),
        warnings(result.warnings),
        _grids(sweep_grids(result)),
        aside(result.basis),
    )


def tuning(result: Tuning) -> Markup:
    return concat(
        title(result.summary),
        changes(result.start, result.design) if result.start else bullets(result.changes),
        warnings(result.warnings),
        _grids(tuning_grids(result)),
    )


def prices(result: Prices) -> Markup:
    cards = sorted(
        result.cards.to_dicts(),
        key=lambda row: 0 if row["fair"] is None else -abs(row["points"] - row["fair"]),
    )
    fair = [
        (row["card"], row["points"], estimate(row["fair"], row["low"], row["high"], ".1f"))
        for row in cards[:MOST_PRICES]
    ]
    worth: dict[str, dict[str, str]] = {}
    for row in result.worth.to_dicts():
        figure = estimate(row["points"], row["low"], row["high"], ".1f")
        worth.setdefault(row["item"], {})[row["when"]] = figure
    times = result.worth["when"].unique(maintain_order=True).to_list()
    return concat(
        title(result.headline),
        warnings(result.warnings),
        table(("Card", "Pays", "Fair points"), fair),
        aside("Those are the cards furthest from fair." * (len(cards) > MOST_PRICES)),
        table(
            ("Worth in points", *map(str.capitalize, times)),
            ((item, *map(figures.get, times)) for item, figures in worth.items()),
        ),
        bullets(result.together),
        aside(result.basis),
    )


def calibration(result: Calibration) -> Markup:
    dials, traits = result.dial_table(), result.trait_table()
    return concat(
        title(result.headline),
        warnings(result.warnings),
        table(dials.columns, dials.rows(), words=3),
        table(traits.columns, traits.rows()),
    )


def challenge(result: Challenge) -> Markup:
    return concat(
        result.learnt and [title(result.already), bullets(result.learnt.sentences)],
        title(result.headline),
        warnings(result.warnings),
        bullets(result.sentences),
        aside(result.effort),
    )


def _grids(grids: Iterable[Grid]) -> Markup:
    parts = []
    for grid in grids:
        rows = [
            (name, *(_cell(row.get(c)) for c in grid.columns)) for name, row in grid.rows.items()
        ]
        parts += [table((grid.corner or grid.title, *grid.columns), rows)]
        parts += [aside(grid.key)] * bool(rows)
    return concat(parts)


def _cell(cell: Cell | None) -> Markup | None:
    if cell is None:
        return None
    notes = [(tag("br"), tag("small", note)) for note in cell.notes]
    return concat(tag("b", cell.figure) if cell.stressed else cell.figure, notes)
