"""`projectl bench`."""

import hashlib
import platform
from typing import Annotated, Any

import typer

from projectl.cli import common
from projectl.jobs.cores import usable_cores
from projectl.model.caveats import UNOFFICIAL
from projectl.model.errors import ProjectLError
from projectl.model.rules import MAX_PLAYERS, Rules
from projectl.model.setup import usual_players
from projectl.runs.simulation.benchmark import games_for, measure
from projectl.runs.simulation.plan import Plan, bots_from

HEADER = ("Bot", "Players", "Games", "Games/s", "Actions/s", "MB", "Bytes/game", "Signature")


def command(
    bots: Annotated[
        str, typer.Option(metavar="A,B", help="Bots to time, each against itself.")
    ] = "random,quick,search",
    games: Annotated[
        int, typer.Option(min=1, help="Games for each line. Slow bots play fewer.")
    ] = 10_000,
    players: common.PlayersOption = None,
    rules: common.RulesOption = "classic",
    settings: common.SetOption = None,
    deck: common.DeckOption = None,
    seed: common.SeedOption = 0,
    workers: common.WorkersOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Measure speed with every table written: on one thread, then on up to --workers.

    A signature is a hash of the games played, so a pure speed-up leaves it unchanged.
    """
    chosen, cards = common.rules_from(rules, settings), common.deck_from(deck)
    plans = []
    for bot in bots_from(bots):
        for count in [players] if players else _player_counts(chosen):
            try:
                plans.append(Plan.of(bot, chosen, cards, seed, count))
            except ProjectLError:
                if not plans:
                    raise  # later counts are simply more than this deck allows
    scaled = next((plan for plan in plans if plan.bots[0].name == "quick"), plans[0])
    most = workers or usable_cores()
    threads = sorted({most, *(2**power for power in range(most.bit_length()))}) if most > 1 else []
    cases = [(plan, games_for(plan, games), 1) for plan in plans]
    # The same games on each number of threads, and enough of them to keep all busy.
    cases += [(scaled, 5 * most * games_for(scaled, games), count) for count in threads]
    results = []
    with common.progress_bar("Measuring") as progress:
        for case in cases:
            results.append(measure(*case))
            progress(len(results), len(cases))
    speeds, scaling = results[: len(plans)], results[len(plans) :]
    for row in scaling:
        row["speed_up"] = row["games_per_second"] / scaling[0]["games_per_second"]
    signatures = " ".join(row["signature"] for row in speeds)
    document = {
        "signature": hashlib.sha256(signatures.encode()).hexdigest()[:12],
        "machine": f"{platform.system()} {platform.machine()}, {usable_cores()} cores",
        "unofficial": scaled.setup.unofficial,
        "bots": speeds,
        "scaling": scaling,
    }
    if as_json:
        common.print_json(document)
    else:
        _print(document)


def _player_counts(rules: Rules) -> range:
    return range(usual_players(rules), 2 if rules.solo else MAX_PLAYERS + 1)


def _print(document: dict[str, Any]) -> None:
    figures = (
        "games",
        "games_per_second",
        "actions_per_second",
        "peak_memory_mb",
        "bytes_per_game",
    )
    rows = [
        (row["bot"], row["players"], *(_rounded(row[name]) for name in figures), row["signature"])
        for row in document["bots"]
    ]
    common.print_table(HEADER, rows, f"One thread ({document['machine']})")
    if scaling := document["scaling"]:
        rows = [
            (
                row["threads"],
                _rounded(row["games_per_second"]),
                f"{row['speed_up']:.2f}×",
                _rounded(row["peak_memory_mb"]),
                row["signature"],
            )
            for row in scaling
        ]
        title = "\nScaling: {games:,} games of {bot}, {players} players".format(**scaling[0])
        common.print_table(("Threads", "Games/s", "Speed-up", "MB", "Signature"), rows, title)
    common.out.print(f"\nSignature: {document['signature']}")
    if document["unofficial"]:
        common.out.print(UNOFFICIAL)


def _rounded(figure: float) -> str:
    return f"{figure:,.0f}" if figure >= 100 or isinstance(figure, int) else f"{figure:.1f}"
