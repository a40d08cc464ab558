"""The win chance of the seat due to act, just before a card turns up.

It is fitted to the run itself, so it suits any bots, people, rules and deck. It only cuts noise:
no figure that is blind to the coming card can bias a card's effect.
"""

import numpy as np
import polars as pl

SAMPLE_ROWS = 100_000
FEWEST_GAMES = 200
STANDING = ("lead", "pending_lead", "piece_lead", "cell_lead", "actions_left")


def win_chance_before(reveals: pl.LazyFrame) -> pl.Expr:
    """An expression over the puzzles table: a logistic fit of `next_win` to the standing."""
    sample = (
        reveals.select("game", "players", "round", "next_seat", "next_win", *STANDING)
        .drop_nulls("next_win")
        .head(SAMPLE_ROWS)
        .collect()
    )
    if sample["game"].n_unique() < FEWEST_GAMES:
        even = 1 / pl.col("players").clip(2)
        solo = sample.filter(players=1)["next_win"]
        return even if solo.is_empty() else pl.lit(solo.mean())

    late = sample["round"].quantile(0.95) or 1
    # Single precision is plenty for cutting noise, and takes half the time.
    stage = (pl.col("round").cast(pl.Float32) / late).clip(0, 1.2)
    standing = [pl.col(name).fill_null(0).cast(pl.Float32) for name in STANDING]
    places = sample.select("players", "next_seat").unique().sort("players", "next_seat")
    features = [
        stage,
        *standing,
        *(figure * stage for figure in standing),
        *(
            ((pl.col("players") == players) & (pl.col("next_seat") == seat)).cast(pl.Float32)
            for players, seat in places.iter_rows()
        ),
    ]
    inputs = sample.select(feature.alias(str(n)) for n, feature in enumerate(features))
    weights = _logistic_weights(inputs.to_numpy().astype(float), sample["next_win"].to_numpy())
    odds = pl.sum_horizontal(f * float(w) for f, w in zip(features, weights, strict=True))
    return (1 / (1 + (-odds).exp())).cast(pl.Float64)


def _logistic_weights(inputs: np.ndarray, wins: np.ndarray) -> np.ndarray:
    """Newton's method. The ridge keeps weights finite when one side always wins."""
    weights = np.zeros(inputs.shape[1])
    ridge = np.eye(len(weights))
    for _ in range(6):
        chance = (1 + np.tanh(inputs @ weights / 2)) / 2
        curvature = inputs.T @ (inputs * (chance * (1 - chance))[:, None]) + ridge
        weights += np.linalg.solve(curvature, inputs.T @ (wins - chance) - weights)
    return weights
