"""How often abilities and house rules fire, what they give, and the turns that they never end."""

import polars as pl

from projectl.analysis.measures.batches import widen, with_interval
from projectl.analysis.selection import Games, Selection, select
from projectl.analysis.stats.sums import MOMENTS
from projectl.model.setup import Setup

KEY = ("card", "clause", "effect")


def ability_use(run: Games) -> pl.DataFrame:
    """A row for each kind of outcome of each clause in play. `card` is empty for a house rule.

    `fired` is the times in a game that it did something, and `given` what that came to in a game.
    `seen` is the share of games in which it fired, the first time at `step` of `game`.
    """
    games = select(run)
    written = _written(games.run.setup)
    batches = games.batches() if len(written) else [Selection(games.run, span=range(0))]
    figures = widen((_moments(batch, written) for batch in batches), KEY, _TOPS, ["seen"])
    examples = pl.concat(_first_firings(batch, *KEY) for batch in batches)
    return (
        written.join(figures, on=KEY, how="left", maintain_order="left")
        .join(examples.unique(KEY, keep="first"), on=KEY, how="left", maintain_order="left")
        .select(*KEY, *with_interval(*_TOPS), "game", "step", games=pl.col("fired_n").cast(int))
    )


def endless_turns(run: Games) -> pl.DataFrame:
    """A row for each card, or house rule, that gave actions in a turn that had to be stopped.

    It did so in `stopped` of the `games`, and `all_stopped` games had such a turn at all.
    """
    games = select(run)
    blamed = _firings(games).filter("endless", pl.col("amount") > 0, effect="actions")
    return (
        blamed.with_columns(all_stopped=pl.col("game").n_unique())
        .group_by("players", "card", "clause", "all_stopped", maintain_order=True)
        .agg(pl.col("game", "step").first(), stopped=pl.col("game").n_unique())
        .with_columns(games=pl.lit(games.count()))
        .sort("stopped", descending=True, maintain_order=True)
        .collect()
    )


_TOPS = {"fired": pl.len(), "given": pl.col("amount").sum(), "seen": pl.col("game").n_unique()}


def _written(setup: Setup) -> pl.DataFrame:
    sentences = {"": setup.rules.sentence, **{c.design_id: c.sentence for c in setup.cards}}
    rows = (
        (name, str(clause), outcome.effect.name.lower())
        for name, sentence in sentences.items()
        for clause in sentence.clauses
        for outcome in clause.outcomes
    )
    return pl.DataFrame(list(dict.fromkeys(rows)), dict.fromkeys(KEY, pl.String), orient="row")


def _firings(games: Selection) -> pl.LazyFrame:
    return games.table("abilities").with_columns(
        pl.col("card").cast(pl.String).fill_null(""), pl.col("effect").cast(pl.String)
    )


def _first_firings(games: Selection, *by: str) -> pl.DataFrame:
    return _firings(games).group_by(by).agg(pl.col("game", "step").first()).collect()


def _moments(games: Selection, written: pl.DataFrame) -> pl.DataFrame:
    """By deal, as everywhere. Most deals have no row for a clause, and count as nothing."""
    deals = games.table("games").group_by("deal").agg(bottom=pl.len().cast(pl.Float64)).collect()
    top, bottom = pl.col("top").cast(pl.Float64), pl.col("bottom")
    totals = deals.select(deals=pl.len(), bottom=bottom.sum(), bottom2=(bottom**2).sum())
    sums = (
        _firings(games)
        .group_by(*KEY, "deal")
        .agg(**{name: total.cast(pl.Float64) for name, total in _TOPS.items()})
        .unpivot(list(_TOPS), index=[*KEY, "deal"], variable_name="measure", value_name="top")
        .join(deals.lazy(), on="deal")
        .group_by(*KEY, "measure")
        .agg(top=top.sum(), top2=(top**2).sum(), cross=(top * bottom).sum())
        .collect()
    )
    return (
        written.join(pl.DataFrame({"measure": list(_TOPS)}), how="cross")
        .join(sums, on=[*KEY, "measure"], how="left")
        .join(totals, how="cross")
        .with_columns(pl.col(MOMENTS).fill_null(0))
    )
