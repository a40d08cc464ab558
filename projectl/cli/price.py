"""`projectl price`"""

from typing import Annotated

import typer

from projectl.analysis.learning import USUAL_BOT
from projectl.analysis.pricing.price import price
from projectl.analysis.pricing.prices import Prices
from projectl.cli import common
from projectl.cli.chosen_design import takes_design
from projectl.cli.playing import exit_if_stopped, watching
from projectl.model.designs import Design
from projectl.text.numbers import estimate, interval, number


@takes_design
def command(
    design: Design,
    cards: Annotated[
        list[str] | None, typer.Argument(metavar="[CARD]...", help="Default: the whole deck.")
    ] = None,
    games: Annotated[int, typer.Option(min=1, help="At each number of points tried.")] = 15_000,
    bot: Annotated[
        str, typer.Option("--bots", metavar="BOT", help="Plays every seat.")
    ] = USUAL_BOT,
    worth: Annotated[
        bool | None, typer.Option(help="Price pieces and an action. Default: with the whole deck.")
    ] = None,
    pairs: Annotated[
        bool | None, typer.Option(help="Look for strong pairs. Default: with the whole deck.")
    ] = None,
    players: common.PlayersOption = None,
    seed: common.SeedOption = 0,
    workers: common.WorkersOption = None,
    json: common.JsonOption = False,
) -> None:
    """Find the points at which cards would be fair, and what pieces and actions are worth."""
    with watching("Pricing") as (progress, stop):
        prices = price(
            design,
            cards or (),
            games,
            bot,
            players=players,
            seed=seed,
            worth=worth,
            pairs=pairs,
            workers=workers,
            progress=progress,
            stop=stop,
        )
    if json:
        common.print_json(prices.to_dict())
    else:
        _print(prices)
    exit_if_stopped(stop)


def _print(prices: Prices) -> None:
    if len(prices.cards) > 1:
        rows = [
            (
                card,
                points,
                number(fair, ".1f"),
                interval(low, high, ".1f"),
                number(whole, ".0f"),
                number(effect, "+.1%"),
            )
            for card, points, fair, low, high, effect, whole in prices.cards.rows()
        ]
        header = ["Card", "Points", "Fair", "95% interval", "To print", "Effect now"]
        common.print_table(header, rows)
        common.out.print()
    if len(prices.worth):
        worth: dict[str, list[str]] = {}
        for item, _, _, *figure in prices.worth.rows():
            worth.setdefault(item, [item]).append(estimate(*figure, ".1f"))  # type: ignore[call-arg]
        times = prices.worth["when", "round"].unique(maintain_order=True).rows()
        header = ["Given", *(f"{when.title()} (round {turn})" for when, turn in times)]
        common.print_table(header, list(worth.values()), "Worth in points")
        common.out.print()
    common.out.print(repr(prices))
