"""`projectl arena`."""

from typing import Annotated

import typer

from projectl.analysis.arena import SPRT_BOUNDS, Contest, arena
from projectl.cli import common, playing
from projectl.cli.chosen_design import takes_design
from projectl.cli.common import out, print_table
from projectl.model.caveats import UNOFFICIAL
from projectl.model.designs import Design
from projectl.model.setup import set_up
from projectl.text.numbers import estimate


@takes_design
def command(
    design: Design,
    bots: Annotated[str, typer.Option(metavar="A,B", help="The bots to match.")],
    games: Annotated[
        int, typer.Option(min=1, help="Games for each group of bots, rounded up to whole deals.")
    ] = 1000,
    players: common.PlayersOption = None,
    seed: common.SeedOption = 0,
    sprt: Annotated[
        bool, typer.Option("--sprt", help="Stop once it is clear whether A is stronger than B.")
    ] = False,
    elo0: Annotated[
        float, typer.Option(help='For --sprt: the Elo lead that means "not stronger".')
    ] = SPRT_BOUNDS[0],
    elo1: Annotated[
        float, typer.Option(help='For --sprt: the Elo lead that means "stronger".')
    ] = SPRT_BOUNDS[1],
    workers: common.WorkersOption = None,
    scheduler: playing.SchedulerOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Match bots on shared deals, with every bot in every seat.

    Each bot gets one seat. With fewer --players than bots they play a round-robin; with more,
    the last bot fills the spare seats. Ctrl-C reports on the games played so far.
    """
    with playing.watching("Playing") as (progress, stop):
        contest = arena(
            bots,
            games,
            players,
            design.rules,
            design.deck,
            seed,
            sprt=sprt and (elo0, elo1),
            workers=workers,
            scheduler=scheduler,
            progress=progress,
            stop=stop,
        )
    playing.print_caveats(set_up(contest.players, design.rules, design.deck))
    if as_json:
        document = {**vars(contest), "sprt": contest.sprt and contest.sprt._asdict()}
        common.print_json({"bots": document.pop("standings"), **document})
    else:
        _print(contest)
    playing.exit_if_stopped(stop)


def _print(contest: Contest) -> None:
    standings = contest.standings.drop_nulls()
    rows = [
        (
            bot,
            f"{games:,}",
            estimate(*win),
            f"{score:.1f}",
            f"{elo:+.0f} ({low:+.0f} to {high:+.0f})",
        )
        for bot, games, *win, score, elo, low, high in standings.rows()
    ]
    title = f"{contest.games:,} games of {contest.players} players, {contest.cut_short:,} cut short"
    print_table(["Bot", "Games", "Wins per seat", "Mean score", "Elo"], rows, title)
    if len(standings) > 2 or contest.players > 2:
        order = standings["bot"].to_list()
        pairs = [
            (bot, opponent, f"{games:,}", estimate(*ahead))
            for bot, opponent, games, *ahead in contest.pairs.rows()
            if order.index(bot) < order.index(opponent)
        ]
        out.print()
        print_table(["Bot", "Against", "Games", "Finished ahead"], pairs, "Head to head")
    out.print(f"\nAn even share is {1 / contest.players:.1%}. Brackets hold 95% intervals.")
    if test := contest.sprt:
        verdict = "still unclear" if test.verdict == "unclear" else test.verdict
        out.print(
            f"SPRT of {test.elo1:+g} Elo against {test.elo0:+g}, after {test.deals:,} deals: "
            f"{standings['bot'][0]} is {verdict}. The intervals do not allow for the early stop."
        )
    if contest.unofficial:
        out.print(UNOFFICIAL)
