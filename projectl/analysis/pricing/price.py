"""What is it worth?"""

import math
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import polars as pl

from projectl.analysis.experiments.lineup import Lineup
from projectl.analysis.experiments.playing import MAX_HELD_GAMES, Stopped, Workbench
from projectl.analysis.learning import FIRST_BOT, USUAL_BOT
from projectl.analysis.measures.pairs import card_pairs
from projectl.analysis.pricing.cards import AT_ONCE, TABLES, USUAL_TRIES, CardPricer
from projectl.analysis.pricing.prices import SCHEMAS, Prices
from projectl.analysis.pricing.worth import PLAYS, gift_worth
from projectl.jobs.filing import filed
from projectl.jobs.progress import ProgressOption, reporting
from projectl.model.designs import Design, check_design
from projectl.model.errors import ProjectLError, suggestion
from projectl.runs.simulation.plan import OneBot, whole_number

FIRST_GAMES = 6_000
PAIR_GAMES = 5  # times `games`, as a pair turns up far less often than a card
WORTH_GAMES = 0.25
WORTH_TRAININGS = 2


@filed("price")
def price(
    design: Design | None = None,
    cards: str | Sequence[str] = (),
    games: int = 15_000,
    bot: OneBot = USUAL_BOT,
    *,
    players: int | None = None,
    seed: int = 0,
    worth: bool | None = None,
    pairs: bool | None = None,
    workers: int | None = None,
    on_update: Callable[[Prices], object] | None = None,
    progress: ProgressOption = None,
    stop: threading.Event | None = None,
) -> Prices:
    """Find the points at which each of `cards` would be fair, by playing it at several.

    With no cards named, it prices the whole deck, finds the `worth` of each piece and of an
    action, and looks for `pairs` of cards that are stronger together. `on_update` gets the prices
    so far; for named cards, the first are provisional.
    """
    design = Design.preset() if design is None else design
    check_design(design)
    lineup = Lineup.of(design, bot, whole_number("games", games, 1, MAX_HELD_GAMES), players, seed)
    named = [cards] if isinstance(cards, str) else list(cards)
    priced = _cards_to_price(lineup, named)
    worth, pairs = (not named if wanted is None else wanted for wanted in (worth, pairs))
    empty = {name: pl.DataFrame(schema=schema) for name, schema in SCHEMAS.items()}
    latest = Prices(design, lineup.players, lineup.names[0], games, **empty)  # type: ignore[arg-type]
    latest = replace(latest, unofficial=lineup.setup.unofficial)
    passes = [lineup]
    if lineup.learns and named and on_update:
        passes.insert(0, lineup.by(FIRST_BOT, min(games, FIRST_GAMES)))
    base_games = min(games * PAIR_GAMES, MAX_HELD_GAMES) if pairs else games
    gifted = replace(lineup, games=math.ceil(games * WORTH_GAMES)).split(WORTH_TRAININGS)

    def publish(**fields: object) -> None:
        nonlocal latest
        latest = replace(latest, **fields)  # type: ignore[arg-type]
        if on_update:
            on_update(latest)

    with reporting(progress) as report, suppress(Stopped):
        bench = Workbench(workers, stop, report)
        versions = 1 + USUAL_TRIES * min(AT_ONCE, math.ceil(len(priced) / 3))
        bench.expect(replace(one, bot_seed=n) for one in passes for n in range(versions))
        bench.total += base_games - games + sum(one.games for one in gifted) * PLAYS * worth
        bench.advance()
        for one in passes:
            whole = replace(one, games=base_games) if one is lineup else one
            base = bench.play(bench.trained(whole), TABLES)
            pricer = CardPricer(one, priced, base, bench)
            while pricer.try_more():
                if not named:
                    publish(cards=pricer.table())
            about = {"bots": one.names[0], "games": one.games, "provisional": one is not lineup}
            warnings = lineup.warnings("this design")
            publish(cards=pricer.table(), warnings=warnings, **about)
        if pairs:
            among = pl.col("card").is_in(priced) | pl.col("other").is_in(priced)
            found = card_pairs(base).filter("flagged", among)
            publish(pairs=found.select(*SCHEMAS["pairs"]), pair_games=len(base))
        if worth:
            publish(worth=gift_worth([bench.trained(one) for one in gifted], bench))
        return replace(latest, state="complete")
    return replace(latest, state="stopped")


def _cards_to_price(lineup: Lineup, named: list[str]) -> list[str]:
    in_play = list(dict.fromkeys(card.design_id for card in lineup.setup.cards))
    own = [card for card in in_play if card in lineup.design.deck]
    wanted = list(dict.fromkeys(str(card).strip().upper() for card in named))
    for card in wanted:
        if card in lineup.design.deck and card not in in_play:
            raise ProjectLError(f"{card} is not in play under these rules, so it has no price.")
        if card not in own:
            raise ProjectLError(
                f"There is no card {card[:40]} in this deck.{suggestion(card, own)}"
            )
    return wanted or own
