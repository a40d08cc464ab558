"""The explorer's tables. Each has `refresh(index, filters, page)`."""

import math
from collections.abc import Callable

import polars as pl

from projectl.analysis.explore.filters import Filters
from projectl.analysis.explore.index import GameIndex
from projectl.analysis.explore.listing import LISTED, list_games, telling_step
from projectl.analysis.explore.summary import card_shares, win_shares
from projectl.draw.svg import card_svg
from projectl.plots.theme import seat_colour
from projectl.text.markup import Markup, concat, tag
from projectl.text.numbers import interval, number
from projectl.text.words import seat_name
from projectl.widgets.kit.layout import Stack
from projectl.widgets.kit.table import Row, Table
from projectl.widgets.kit.text import muted

OnPage = Callable[[int], object]

NO_GAMES = "No game passes these filters. Remove one to see more."
DECIDED_LATE = "A game decided after its last round was settled by the final scoring."
GAME_COLUMNS = {
    "game": "Game",
    "name": "Name",
    "scores": "Scores, in turn order",
    "winner": "Winner",
    "margin": "Margin",
    "rounds": "Rounds",
    "actions": "Actions",
    "lead_changes": "Lead changes",
    "comeback": "Winner trailed by",
    "decided_round": "Decided in round",
    "minutes": "Minutes",
}
CARD_COLUMNS = {
    "face": "",
    "card": "Card",
    "points": "Points",
    "seen": "Games it turned up in",
    "took": "Players who took it",
    "interval": "95% interval",
    "usual": "In the whole run",
    "change": "Difference",
    "finished": "Finished, once taken",
}


class GameList(Stack):
    def __init__(
        self,
        on_game: Callable[[int, int], object],
        on_sort: Callable[[str], object],
        on_page: OnPage,
    ) -> None:
        self._on_game = on_game
        self.table = Table(
            trusted=("name", "scores"),
            formats={"name": concat, "minutes": "g"},
            on_click=self._open,
            on_sort=lambda column, descending: on_sort("-" * descending + column),
            on_page=on_page,
            page_size=10,
            empty=NO_GAMES,
        )
        self._note = muted()
        super().__init__(self.table, self._note)

    def refresh(self, index: GameIndex, filters: Filters, page: int, sort: str = "") -> None:
        self._run, self._filters = index.run, filters
        games = list_games(index, filters, sort)
        rows = games.rows(named=True)
        named = len(set(index.run.bots)) > 1
        games = games.with_columns(
            scores=pl.Series([_scores_html(row, filters, named) for row in rows], dtype=pl.String),
            winner=pl.Series([_winner_text(row) for row in rows], dtype=pl.String),
        )
        self.table.columns = {
            name: heading
            for name, heading in GAME_COLUMNS.items()
            if name in games.columns and games[name].count()
        }
        self.table.order = (sort.lstrip("-"), sort.startswith("-")) if sort else None
        self.table.show(games, page)
        cut = f"The first {LISTED} in this order. " * (len(games) == LISTED)
        opens = "Click a game to step through it." * bool(rows and index.run.source != "scores")
        late = any((row.get("decided_round") or 0) > (row.get("rounds") or 0) for row in rows)
        self._note.text = cut + opens + f" {DECIDED_LATE}" * late

    def _open(self, row: Row) -> None:
        if self._run.source == "scores":
            self._run.game(row["game"])  # says why there is nothing to replay
        step = telling_step(self._run, self._filters, row["game"], row["seats"])
        self._on_game(row["game"], step)


def _scores_html(row: Row, filters: Filters, named: bool) -> Markup:
    return concat(
        tag(
            "span.pl-score"
            + ".pl-won" * (seat == row["winner"])
            + ".pl-passes" * (filters.about_a_player and seat in row["seats"]),
            named and tag("small", bot[:24], " "),
            number(None if math.isnan(score) else score),
            style=row["ordered"] and f"--seat:{seat_colour(seat)}",
            title=f"{seat_name(seat) if row['ordered'] else 'Seat not logged'}: {bot}",
        )
        for seat, (score, bot) in enumerate(zip(row["scores"], row["bots"], strict=True))
    )


def _winner_text(row: Row) -> str:
    nobody = "the opponent" if row["players"] == 1 else "shared"
    if row["tied"] is None or not (row["ordered"] or row["tied"]):
        return "not finished" if row["tied"] is None else "seat not logged"
    winner = nobody if row["winner"] is None else seat_name(int(row["winner"]))
    return winner + ", cut short" * bool(row["cut_short"])


class WinTable(Stack):
    """Each `opening` or `bot` with its win share. A click reports it."""

    def __init__(
        self, by: str, heading: str, note: str, on_pick: Callable[[str], object], on_page: OnPage
    ) -> None:
        self._by = by
        self.table = Table(
            columns={
                by: heading,
                "games": "Times played",
                "share": "Share",
                "win": "Won",
                "interval": "95% interval",
            },
            formats={"games": ",", "share": ".1%", "win": ".1%"},
            trusted=("interval",),
            on_click=lambda row: on_pick(row[by]),
            on_page=on_page,
            page_size=10,
            empty=NO_GAMES,
        )
        super().__init__(self.table, muted(note))

    def refresh(self, index: GameIndex, filters: Filters, page: int) -> None:
        shares = win_shares(index, filters, self._by)
        players = filters.players or (index.seats if len(index.run.players) == 1 else 1)
        bars = [_interval_html(row, players) for row in shares.rows(named=True)]
        self.table.show(shares.with_columns(interval=pl.Series(bars, dtype=pl.String)), page)


def _interval_html(row: Row, players: int) -> str:
    """On a line from no wins to all, with a tick at the fair share."""
    fair = players > 1 and tag("s", style=f"left:{1 / players:.2%}", title="A fair share")
    span = tag("i", style=f"left:{row['low']:.2%};right:{1 - row['high']:.2%}")
    line = tag("span.pl-whisker", fair, span, tag("b", style=f"left:{row['win']:.2%}"))
    return line + tag("span.pl-muted", interval(row["low"], row["high"]))


class CardTable(Stack):
    """What became of each card in the chosen games. A click reports the card."""

    def __init__(self, on_pick: Callable[[str], object], on_page: OnPage) -> None:
        shares = ("seen", "took", "usual", "finished")
        self.table = Table(
            formats={**dict.fromkeys(shares, ".1%"), "change": "+.1%", "face": self._face},
            trusted=("face",),
            on_click=lambda row: on_pick(row["card"]),
            on_page=on_page,
            page_size=8,
            empty=NO_GAMES,
        )
        note = (
            "Among the games and players that pass the filters. "
            "Click a card to keep the games in which it was taken."
        )
        super().__init__(self.table, muted(note))
        self._usual: tuple[GameIndex, pl.Series] | None = None

    def refresh(self, index: GameIndex, filters: Filters, page: int) -> None:
        if not self._usual or self._usual[0] is not index:
            self._usual = index, card_shares(index, Filters())["took"]
            self._cards = {card.design_id: card for card in index.run.setup.cards}
        shares = card_shares(index, filters).with_columns(
            index.run.cards["points"], face="card", usual=self._usual[1]
        )
        shares = shares.drop_nulls("took").with_columns(change=pl.col("took") - pl.col("usual"))
        intervals = [interval(*ends) for ends in shares["took_low", "took_high"].rows()]
        shares = shares.with_columns(interval=pl.Series(intervals, dtype=pl.String))
        if not filters.active:
            shares = shares.drop("usual", "change")
        self.table.columns = {k: heading for k, heading in CARD_COLUMNS.items() if k in shares}
        order = "change" if filters.active else "took"
        self.table.show(shares.sort(order, descending=True, maintain_order=True), page)

    def _face(self, name: str) -> str:
        return card_svg(self._cards[name].replace(id=name), 46)
