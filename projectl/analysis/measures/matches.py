"""A study's matches: does skill pay, is there one best plan, and does each action matter?"""

from itertools import permutations
from typing import Any

import polars as pl

from projectl.analysis.measures.batches import p_against_fair, summarise, win_columns
from projectl.analysis.selection import select
from projectl.analysis.stats.elo import elo_ratings
from projectl.analysis.stats.intervals import ALPHA, Z, holm, mean_by, p_value
from projectl.analysis.stats.sums import mean_of
from projectl.analysis.studies.study import Study

COLUMNS: dict[str, Any] = {
    **dict.fromkeys(("run", "bot", "against"), pl.String),
    **dict.fromkeys(("players", "games"), pl.Int64),
    **dict.fromkeys(("win", "low", "high", "fair", "gap_low", "gap_high", "p"), pl.Float64),
}


def skill_ladder(study: Study) -> pl.DataFrame:
    """How often each `bot` beats the rung below, which it plays `against`."""
    return _matches(study, "ladder")


def restricted_play(study: Study, strong: bool = False) -> pl.DataFrame:
    """How often a bot that may not use an `action` wins against bots that may.

    With `strong`, here and in `style_matrix`, the matches are those of the stronger bot.
    """
    found = _matches(study, "restricted", strong)
    return found.with_columns(action=pl.col("bot").str.extract("/no-([a-z-]+)"))


def style_matrix(study: Study, strong: bool = False) -> pl.DataFrame:
    """How often each play style wins against a table of each other one."""
    played = _matches(study, "style", strong)
    mirrored = played.filter(players=2).with_columns(
        bot="against",
        against="bot",
        win=1 - pl.col("win"),
        low=1 - pl.col("high"),
        high=1 - pl.col("low"),
        gap_low=-pl.col("gap_high"),
        gap_high=-pl.col("gap_low"),
    )
    return pl.concat([played, mirrored])


def style_ratings(study: Study) -> pl.DataFrame:
    """Elo of the play styles, with a mean of zero. Solo has no rows, as its bots never meet."""
    runs = {part: run for part, run in study.runs("style").items() if len(part.bots) > 1}
    if not runs:
        return pl.DataFrame(schema={"bot": pl.String, "elo": pl.Float64})
    seats = pl.concat(
        run.seats.select("game", "deal", "bot", "rank", match=pl.lit(part.name))
        for part, run in runs.items()
    )
    ratings = elo_ratings(seats, match="match")
    return ratings.with_columns(games=sum(map(len, runs.values()))).sort("elo", descending=True)


def style_cycles(matrix: pl.DataFrame) -> list[tuple[str, ...]]:
    """Triples of styles in which each surely beats the next, and the last beats the first."""
    sure = pl.Series(holm(matrix["p"].fill_null(1).to_list()), dtype=pl.Float64) < ALPHA
    wins = matrix.filter(sure, pl.col("win") > pl.col("fair"))
    beats = set(wins.select("bot", "against").iter_rows())
    return [
        (a, b, c)
        for a, b, c in permutations(sorted(set(wins["bot"])), 3)
        if a < b and a < c and {(a, b), (b, c), (c, a)} <= beats
    ]


def _matches(study: Study, role: str, strong: bool = False) -> pl.DataFrame:
    """One row per match. `fair` is the share of a bot no better or worse than its opponent.

    `gap_low` and `gap_high` bound `win` less `fair`, and `p` tests that against zero.
    """
    rows = []
    for part, run in study.runs(role, strong).items():
        wins = {"win": mean_of(pl.col("win"))}
        found = summarise(select(run), "seats", ["players"], shares=wins, rows=_first_bot)
        found = found.with_columns(fair=1 / pl.col("players"))
        row = found.select("players", "fair", **win_columns()).row(0, named=True)
        row |= {"run": part.name, "bot": part.bots[0], "against": part.bots[-1]}
        if len(part.bots) > 1:
            row["p"] = p_against_fair(found).item()
            row |= {f"gap_{end}": row[end] - row["fair"] for end in ("low", "high")}
        else:
            row |= _against_usual_solo(study, strong, run.seats)
        rows.append(row)
    return pl.DataFrame(rows, schema=COLUMNS)


def _first_bot(seats: pl.LazyFrame) -> pl.LazyFrame:
    return seats.filter(entrant=0)


def _against_usual_solo(study: Study, strong: bool, own: pl.LazyFrame) -> dict[str, Any]:
    """A solo bot has no rival, so it is measured against the main run's bot on the same deals."""
    mains = list(study.runs("main", strong).values())
    if not mains:
        return {"fair": None}
    usual = mains[0].seats.select("deal", usual="win")
    paired = own.select("deal", "win").join(usual, on="deal").collect()
    gap = mean_by(paired, pl.col("win") - pl.col("usual")).row(0, named=True)
    # Deals that all went the same way still leave room for a few that would not.
    reach = max(Z * (gap["se"] or 0), 3 / gap["deals"])
    return {
        "gap_low": gap["mean"] - reach,
        "gap_high": gap["mean"] + reach,
        "against": mains[0].bots[0],
        "fair": paired["usual"].mean(),
        "p": p_value(gap["mean"], gap["se"], gap["deals"]),
    }
