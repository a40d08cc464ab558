"""Single games: the first of those that pass, examples of a card, and where to open one."""

from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from projectl.analysis.explore.filters import GAME_FATES, Filters
from projectl.analysis.explore.index import OF_GAMES, Block, GameIndex
from projectl.analysis.explore.matching import matches
from projectl.model.errors import ProjectLError

if TYPE_CHECKING:
    from projectl.runs import Run

LISTED = 200
EXAMPLE_BATCH = 20_000
SORTS = ("game", *OF_GAMES)
ORDERS = {
    "comebacks": ("-comeback", "-lead_changes"),
    "closest": ("margin", "-lead_changes"),
    "longest": ("-rounds", "-actions"),
}


def list_games(
    index: GameIndex, filters: Filters, sort: str = "", most: int = LISTED
) -> pl.DataFrame:
    """The first games in the order of `sort`, such as `-margin`, or else of `filters.notable`.

    `scores` and `bots` are by seat, and `seats` lists those whose players pass.
    """
    check_sort(sort)
    order = (sort,) if sort else ORDERS.get(filters.notable or "", ("game",))
    best: list[tuple[list[float], dict[str, object]]] = []
    for match in matches(index, filters):
        block, passing = match.block, match.players()
        places = np.flatnonzero(passing.any(axis=0))
        first = _ranks(block, order[0], places)
        worst = best[-1][0] if len(best) == most else None  # of the blocks before this one
        bar = worst[0] if worst else np.inf
        if np.count_nonzero(first <= bar) > most:
            bar = np.partition(first, most)[most]
        places = np.extract(first <= bar, places)
        ranks = np.array([_ranks(block, key, places) for key in (*order, "game")])
        for row in np.lexsort(ranks[::-1])[:most]:
            rank = ranks[:, row].tolist()
            if worst and rank > worst:
                break
            best.append((rank, _row(block, places[row], passing[:, places[row]])))
        best = sorted(best, key=lambda entry: entry[0])[:most]
        if len(best) == most and order == ("game",):
            break
    schema: dict[str, Any] = {
        "game": pl.Int32,
        **dict.fromkeys(OF_GAMES, pl.Float64),
        "scores": pl.List(pl.Float64),
        "bots": pl.List(pl.String),
        "seats": pl.List(pl.Int32),
        "ordered": pl.Boolean,
    }
    games = pl.DataFrame([row for _, row in best], schema).fill_nan(None)
    if index.run.source == "simulated":
        return games
    names = index.run.games.select("game", "name").collect()
    return games.join(names, on="game", maintain_order="left")


def check_sort(sort: str) -> None:
    if sort and sort.removeprefix("-") not in SORTS:
        raise ProjectLError(f"Games cannot be sorted by {sort[:40]!r}. Try {', '.join(SORTS)}.")


def _ranks(block: Block, key: str, places: np.ndarray) -> np.ndarray:
    """Lowest for the games that come first. Those without a figure come last."""
    name = key.removeprefix("-")
    figures = places + float(block.games.start) if name == "game" else block[name].take(places)
    return np.fmin(figures if name == key else -figures, np.inf)


def _row(block: Block, place: int, passing: np.ndarray) -> dict[str, object]:
    players = int(block["players"][place])
    return {
        "game": block.games[place],
        **{name: float(block[name][place]) for name in OF_GAMES},
        "scores": block["score"][:players, place].tolist(),
        "bots": block["bots"][block["bot"][:players, place].astype(int)].tolist(),
        "ordered": bool(block["ordered"][place]),
        "seats": np.flatnonzero(passing).tolist(),
    }


def telling_step(run: "Run", filters: Filters, game: int, seats: list[int]) -> int:
    """The number of moves after which a game shows why it passed, for these players."""

    def step(table: str, figure: pl.Expr, *conditions: pl.Expr) -> int:
        rows = run.table(table, range(game, game + 1)).filter(True, *conditions)
        return rows.select(figure).collect().item() or 0

    run.verify(changed_after=np.inf)  # names a file that has gone since the run was opened
    active = filters.active
    if filters.notable == "comebacks":
        return step("games", pl.col("comeback_step"))
    if filters.card and not filters.notable:
        card, took = pl.col("card") == filters.card[-1], pl.col("taker").is_in(seats)
        if filters.fate in GAME_FATES:
            return step("puzzles", pl.col("step").min(), card)
        if filters.fate != "taken":
            took &= pl.col("fate") == filters.fate
        return step("puzzles", pl.col("taken_step").min(), card, took)
    if filters.notable == "stalled" or filters.cut_short:
        return step("puzzles", pl.col("taken_step").max())  # the last sign of progress
    if filters.notable:
        return step("games", pl.col("trigger_step"))
    if filters.opening:
        return step(
            "actions", pl.col("step").max() + 1, pl.col("round") == 1, pl.col("seat") == seats[0]
        )
    for names, column in (
        (("comeback",), "comeback_step"),
        (("decided_round", "lead_changes"), "decided_step"),
        (("margin", "tied"), "trigger_step"),
    ):
        if not active.keys().isdisjoint(names):
            return step("games", pl.col(column))
    return 0


def card_examples(run: "Run", card: str, most: int = 6) -> pl.DataFrame:
    """Early games that show different fates of a card, with the `step` at which it was taken.

    For one that nobody took, that is the step at which it turned up.
    """
    columns = ("game", "fate", "taker", "taker_win", "taken_round", "finished_round", "round")
    found = pl.DataFrame()
    for start in range(0, max(len(run), 1), EXAMPLE_BATCH):
        rows = run.table("puzzles", range(start, start + EXAMPLE_BATCH)).filter(card=card)
        rows = rows.select(*columns, step=pl.coalesce("taken_step", "step"))
        # A card that was recycled and then taken counts as taken.
        rows = rows.sort("game", "taker", nulls_last=True).unique(
            "game", keep="first", maintain_order=True
        )
        place = pl.int_range(pl.len()).over("fate", pl.col("taker_win") > 0)
        found = pl.concat([found, rows.collect()], how="diagonal").filter(place < most)
        if found["taker"].count() >= most:
            break
    varied = found.sort(place, pl.col("taker").is_null(), "game").head(most)
    return varied.sort("fate", "game", descending=[True, False])
