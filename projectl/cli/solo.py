"""`projectl solo`."""

from typing import Annotated

import typer

from projectl.analysis.arena import solo
from projectl.cli import common, playing
from projectl.cli.chosen_design import takes_design
from projectl.cli.common import out
from projectl.model.caveats import UNOFFICIAL
from projectl.model.designs import Design
from projectl.model.setup import set_up
from projectl.text.numbers import estimate
from projectl.text.words import count


@takes_design
def command(
    design: Design,
    bot: Annotated[str, typer.Option(help="The bot that plays.")] = "quick",
    level: Annotated[
        str | None, typer.Option(help="normal (the default), hard or unbeatable.")
    ] = None,
    games: Annotated[int, typer.Option(min=1, help="Games to play.")] = 1000,
    seed: common.SeedOption = 0,
    workers: common.WorkersOption = None,
    as_json: common.JsonOption = False,
) -> None:
    """Play a bot against the rulebook's solo opponent. The printed game is --rules revised."""
    match = (bot, level or design.rules.solo or "normal", games, design.rules, design.deck, seed)
    with playing.watching("Playing") as (progress, stop):
        found = solo(*match, workers=workers, progress=progress, stop=stop).row(0, named=True)
    playing.print_caveats(set_up(1, design.rules.replace(solo=found["level"]), design.deck))
    if as_json:
        common.print_json(found)
    elif found["games"]:
        out.print(
            f"{found['bot']} wins {estimate(found['win'], found['low'], found['high'])} "
            f"of {count(found['games'], 'game')} on {found['level'].title()}, scoring "
            f"{found['score']:.1f} to the opponent's {found['opponent_score']:.1f} on average; "
            f"{found['cut_short']:,} cut short."
        )
        if found["unofficial"]:
            out.print(UNOFFICIAL)
    playing.exit_if_stopped(stop)
