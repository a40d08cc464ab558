"""Plots of a study's matches. A click reports the run that holds a match."""

import plotly.graph_objects as go
import polars as pl

from projectl.analysis.findings.wording import action_name
from projectl.analysis.measures.matches import (
    restricted_play,
    skill_ladder,
    style_matrix,
    style_ratings,
)
from projectl.plots.estimates import estimate_trace, keys_of, measure_figure, told
from projectl.plots.of_runs import draws
from projectl.plots.theme import DIVERGING, MUTED, plain
from projectl.text.words import count


@draws(skill_ladder, of_study=True)
def plot_skill_ladder(ladder: pl.DataFrame, bots: str = "") -> go.Figure:
    """Draw `skill_ladder`."""
    labels = [plain(f"{bot} v {against}") for bot, against in ladder["bot", "against"].rows()]
    return _match_wins(ladder, labels, "Games won against the rung below", "Match", bots)


@draws(restricted_play, of_study=True)
def plot_restricted_play(matches: pl.DataFrame, bots: str = "") -> go.Figure:
    """Draw `restricted_play`."""
    matches = matches.sort("win")
    labels = [plain(action_name(action)) for action in matches["action"]]
    return _match_wins(matches, labels, "Games won without an action", "Action denied", bots)


def plot_challenge(rows: pl.DataFrame, bots: str = "") -> go.Figure:
    labels = [plain(f"challenger v {against}") for against in rows["against"]]
    return _match_wins(rows, labels, "Games won by a challenger", "Match", bots)


def plot_contest(standings: pl.DataFrame, players: int, games: int) -> go.Figure:
    rows = standings.with_columns(fair=1 / players)
    figure = _match_wins(rows, [plain(bot) for bot in rows["bot"]], "Games won", "Bot", "")
    return figure.update_layout(title_subtitle_text=count(games, "game"))


def _match_wins(rows: pl.DataFrame, labels: list[str], title: str, y: str, bots: str) -> go.Figure:
    games, height = int(rows["games"].sum()), 170 + 28 * len(rows)
    figure = measure_figure(title, "Games won", y, rows, games, bots, height)
    figure.add_trace(
        estimate_trace(rows, labels, "win", ".1%", sideways=True, customdata=keys_of(rows))
    )
    if (fair := rows["fair"].mean()) is not None:
        line = {"color": MUTED, "dash": "dot", "width": 1.5}
        figure.add_vline(fair, line=line, name="An even match", showlegend=True)
    figure.update_yaxes(range=[len(rows) - 0.4, -0.6])
    return figure.update_xaxes(tickformat=".0%", range=[-0.02, 1.02], zeroline=False)


@draws(style_matrix, of_study=True)
def plot_style_matrix(matrix: pl.DataFrame, bots: str = "") -> go.Figure:
    """Draw `style_matrix`."""
    games = int(matrix.unique("run")["games"].sum())
    title = "Games won by each style against each other"
    figure = measure_figure(title, "Against", "Style", matrix, games, bots)
    order = matrix.group_by("bot").agg(pl.col("win").mean()).sort("win", "bot")["bot"]
    names = [plain(name) for name in order]
    figure.add_heatmap(
        x=[plain(name) for name in matrix["against"]],
        y=[plain(name) for name in matrix["bot"]],
        z=matrix["win"].to_list(),
        hovertext=told(matrix, "win", ".1%"),
        hovertemplate="%{y} against %{x}: %{hovertext}<extra></extra>",
        hoverongaps=False,
        customdata=matrix["run"].to_list(),
        texttemplate="%{z:.0%}",
        zmid=matrix["fair"].mean(),
        colorscale=DIVERGING,
        showscale=False,
        xgap=2,
        ygap=2,
    )
    figure.update_xaxes(categoryarray=names[::-1], showgrid=False)
    return figure.update_yaxes(categoryarray=names, showgrid=False)


@draws(style_ratings, of_study=True)
def plot_style_ratings(ratings: pl.DataFrame, bots: str = "") -> go.Figure:
    """Draw `style_ratings`."""
    games = ratings["games"][0] if len(ratings) else 0
    figure = measure_figure(
        "Elo of each style", "Elo, against a mean of 0", "Style", ratings, games, bots
    )
    labels = [plain(name) for name in ratings["bot"]]
    figure.add_trace(estimate_trace(ratings, labels, "elo", "+.0f", sideways=True))
    return figure.update_yaxes(autorange="reversed")
