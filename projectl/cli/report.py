"""`projectl report`."""

import textwrap
from pathlib import Path
from typing import Annotated

import typer
from rich.text import Text

from projectl.analysis.findings.wording import amount, change, percent
from projectl.analysis.reports.report import Report, report
from projectl.analysis.topics.catalogue import TOPICS, Thresholds
from projectl.cli import common
from projectl.cli.common import out
from projectl.cli.design_options import WORKSPACE, WorkspaceOption
from projectl.model.storage import write_whole
from projectl.runs import open_run
from projectl.text.numbers import number
from projectl.text.words import ORDINALS
from projectl.workspace.measures import saved_measures

FINDINGS_PRINTED = 10
CARDS_AT_EACH_END = 5


def command(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="The folder of a run or study.")],
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write one file that opens offline.")
    ] = None,
    threshold: Annotated[
        float,
        typer.Option(min=0, max=100, help="Flag effects of at least this many percentage points."),
    ] = 100 * Thresholds.win,
    everything: Annotated[
        bool, typer.Option("--all", help="Print every finding and every card.")
    ] = False,
    only: common.OnlyOption = None,
    workspace: WorkspaceOption = WORKSPACE,
    as_json: common.JsonOption = False,
) -> None:
    """Say what is out of balance in a run or study, and how sure that is."""
    thresholds = Thresholds(win=threshold / 100)
    common.check_page(html)
    with common.progress_bar("Measuring") as progress:
        made = report(
            open_run(run).only(**common.pairs_from(only, "--only")) if only else run,
            progress,
            measures=saved_measures(workspace),
        )
    if html:
        from projectl.widgets.report.file import report_html

        write_whole(html, report_html(made, thresholds))
        common.err.print(f"Wrote {html}")
    if as_json:
        common.print_json(made.to_dict(thresholds))
    else:
        print_report(made, thresholds, everything)


def print_report(made: Report, thresholds: Thresholds, everything: bool = False) -> None:
    _say(made.verdict(thresholds), style="bold")
    for text in (str(made.about), *made.about.caveats, made.reach(thresholds)):
        _say(text)
    findings = made.findings(thresholds)
    shown = findings if everything else findings[:FINDINGS_PRINTED]
    for place, finding in enumerate(shown, 1):
        out.print()
        _say(finding.text, f"{place:2}. ", "bold")
        _say(f"{finding.evidence} {finding.check}", "    ")
    if len(shown) < len(findings):
        out.print(f"\nAdd --all for the other {len(findings) - len(shown)}.")
    for topic, answer in made.answers().items():
        out.print()
        _say(TOPICS[topic].question, style="bold")
        _say(answer)
        if topic == "seats":
            _print_seats(made)
        elif topic == "cards":
            _print_cards(made, thresholds, everything)


def _say(text: str, lead: str = "", style: str = "") -> None:
    width, indent = min(out.width, 100), " " * len(lead)
    if text:
        out.print(
            Text(textwrap.fill(text, width, initial_indent=lead, subsequent_indent=indent), style)
        )


def _print_seats(made: Report) -> None:
    rows = [
        (
            row["players"],
            ORDINALS[row["seat"]],
            f"{row['games']:,}",
            percent(row),
            amount(row, "score"),
        )
        for row in made.tables["seats"].iter_rows(named=True)
    ]
    out.print()
    common.print_table(("Players", "Seat", "Games", "Wins", "Score"), rows)


def _print_cards(made: Report, thresholds: Thresholds, everything: bool) -> None:
    cards = made.cards(thresholds).drop_nulls("effect").to_dicts()
    if not everything and len(cards) > 2 * CARDS_AT_EACH_END:
        cards = cards[:CARDS_AT_EACH_END] + cards[-CARDS_AT_EACH_END:]
    rows = [
        (
            *(card[name] for name in ("card", "points", "cells")),
            change(card, "effect").replace(" percentage points", ""),
            *(number(card[name], ".0%") for name in ("take_rate", "completion")),
            card["verdict"] or "in line",
        )
        for card in cards
    ]
    out.print()
    common.print_table(("Card", "Points", "Cells", "Effect", "Taken", "Finished", "Verdict"), rows)
