"""Plots of seats, length, tension, leads and the deal. `bots` names the players in the subtitle."""

import plotly.graph_objects as go
import polars as pl

from projectl.analysis.measures.pace import distribution, leader_wins, snowball
from projectl.analysis.measures.seats import deal_share, seat_balance
from projectl.plots.estimates import estimate_trace, keys_of, measure_figure, players_label, told
from projectl.plots.of_runs import draws
from projectl.plots.theme import COLOUR_BAR, DIVERGING, MUTED, seat_colour
from projectl.text.words import ORDINALS, seat_name

DISTRIBUTIONS = {
    "rounds": ("Length in rounds", "Rounds"),
    "actions": ("Length in actions", "Actions by all players"),
    "margin": ("Winning margin", "Points ahead of the runner-up"),
    "lead_changes": ("Changes of lead", "Times that the lead changed hands"),
    "comeback": ("Comebacks", "Most points that the winner trailed by"),
    "decided_round": ("When the game is decided", "Round after which the winner kept the lead"),
}
# Rounds and standings that hardly any game reaches would only add noise.
RARE = 0.05
FEWEST_IN_A_CELL = 30


@draws(seat_balance)
def plot_seat_wins(seats: pl.DataFrame, bots: str = "") -> go.Figure:
    """Draw `seat_balance`. A click reports players and seat."""
    figure = _by_seat(seats, "win", ".1%", "Games won by each seat", "Games won", bots)
    for (players,), rows in seats.drop_nulls("fair").group_by("players", maintain_order=True):
        first = len(seats.filter(pl.col("players") < players))
        figure.add_shape(
            type="line",
            x0=first - 0.35,
            x1=first + players - 0.65,
            y0=rows["fair"][0],
            y1=rows["fair"][0],
            line={"color": MUTED, "dash": "dot", "width": 1.5},
            name="Fair share",
            showlegend=first == 0,
        )
    if seats["players"].n_unique() == 1:  # with more, the figures would run into one another
        figure.update_traces(
            mode="markers+text", texttemplate="  %{y:.1%}", textposition="middle right"
        )
    return figure.update_yaxes(tickformat=".1~%")


@draws(seat_balance)
def plot_seat_scores(seats: pl.DataFrame, bots: str = "") -> go.Figure:
    """Draw the mean scores of `seat_balance`."""
    return _by_seat(seats, "score", ".2f", "Mean score of each seat", "Points", bots)


def _by_seat(
    seats: pl.DataFrame, name: str, style: str, title: str, y: str, bots: str
) -> go.Figure:
    games = int(seats.filter(seat=0)["games"].sum())
    figure = measure_figure(title, "Seat, in turn order", y, seats, games, bots)
    placed = seats.with_row_index("place")
    for (players,), rows in placed.group_by("players", maintain_order=True):
        group = players_label(players)
        trace = estimate_trace(
            rows,
            rows["place"].to_list(),
            name,
            style,
            colour=_colour(players),
            captions=[f"{group}, {seat_name(seat)}" for seat in rows["seat"]],
            customdata=keys_of(rows, "players", "seat"),
        )
        figure.add_trace(trace.update(name=group, showlegend=True))
    return figure.update_xaxes(
        tickvals=placed["place"].to_list(),
        ticktext=[ORDINALS[seat] for seat in seats["seat"]],
        range=[-0.6, len(seats) - 0.4],
        showgrid=False,
        zeroline=False,
    )


def _colour(players: int) -> str:
    return seat_colour(max(players - 2, 0))


@draws(distribution, "measure")
def plot_distribution(counts: pl.DataFrame, bots: str = "", measure: str = "rounds") -> go.Figure:
    """Draw `distribution`. A click reports players and value."""
    title, x = DISTRIBUTIONS[counts["measure"][0] if len(counts) else measure]
    figure = measure_figure(title, x, "Share of games", counts, int(counts["games"].sum()), bots)
    several = counts["players"].n_unique() > 1
    for (players,), rows in counts.group_by("players", maintain_order=True):
        trace = {
            "x": rows["value"].to_list(),
            "y": rows["share"].to_list(),
            "name": players_label(players),
            "marker_color": _colour(players),
            "customdata": keys_of(rows, "players", "value"),
            "text": [f"{games:,}" for games in rows["games"]],
            "hovertemplate": "%{x}: %{y:.1%}, %{text} games",
        }
        if several:
            figure.add_scatter(**trace, mode="lines+markers", marker_size=4, line_width=1.5)
        else:
            figure.add_bar(**trace, textposition="none")
    # A few stalled games must not squeeze the rest into a corner; zooming out shows them.
    usual = counts.filter(pl.col("share").cum_sum(reverse=True).over("players") > 0.002)["value"]
    if len(usual):
        figure.update_xaxes(range=[usual.sort()[0] - 0.5, usual.sort()[-1] + 0.5], zeroline=False)
    return figure.update_yaxes(tickformat=".1~%", rangemode="tozero")


@draws(leader_wins)
def plot_leader_wins(leaders: pl.DataFrame, bots: str = "") -> go.Figure:
    """Draw `leader_wins`, for one player count. A click reports players and round."""
    leaders = leaders.filter(pl.col("players") == pl.col("players").first())
    shown = leaders.filter(pl.col("games") >= RARE * pl.col("games").max())
    games = shown.select(pl.col("games").max()).item() or 0
    title = "How often the leader goes on to win"
    figure = measure_figure(title, "After round", "Games won by the leader", shown, games, bots)
    figure.layout.title.subtitle.text = f"Up to {figure.layout.title.subtitle.text}"
    for number, (by, name) in enumerate((("score", "Most points"), ("pieces", "Most pieces"))):
        if len(rows := shown.filter(by=by)):
            trace = estimate_trace(
                rows,
                rows["round"].to_list(),
                "win",
                ".1%",
                colour=seat_colour(number),
                captions=[
                    f"{name} after round {n}, in {g:,} games"
                    for n, g in rows["round", "games"].rows()
                ],
                customdata=keys_of(rows, "players", "round"),
            )
            figure.add_trace(trace.update(name=name, showlegend=True, mode="lines+markers"))
    return figure.update_yaxes(tickformat=".0%", range=[0, 1.02])


@draws(snowball)
def plot_snowball(standings: pl.DataFrame, by: str = "score", bots: str = "") -> go.Figure:
    """Draw `snowball`, for one player count, by `score` or by `pieces`."""
    rows = standings.filter(pl.col("players") == pl.col("players").first(), by=by)
    players = rows["players"][0] if len(rows) else 2
    seats = int(rows.filter(round=1)["games"].sum())
    rows = rows.filter(
        pl.col("games").sum().over("round") >= RARE * seats,
        pl.col("games") >= min(FEWEST_IN_A_CELL, RARE * seats),
    )
    y = "Lead in points" if by == "score" else "Pieces owned"
    title = f"Games won, by {y.lower()} in each round"
    figure = measure_figure(title, "After round", y, rows, seats // players, bots)
    even = 1 / max(players, 2)
    stops = (0, even / 2, even, (1 + even) / 2, 1)
    return figure.add_heatmap(
        x=rows["round"].to_list(),
        y=rows["value"].to_list(),
        z=rows["win"].to_list(),
        text=[
            f"{win}, {n:,} seats"
            for win, n in zip(told(rows, "win", ".1%"), rows["games"], strict=True)
        ],
        hovertemplate=f"Round %{{x}}, {y.lower()} %{{y}}<br>Wins %{{text}}<extra></extra>",
        hoverongaps=False,
        zmin=0,
        zmax=1,
        colorscale=list(zip(stops, DIVERGING, strict=True)),
        colorbar={"title": "Won", "tickformat": ".0%", **COLOUR_BAR},
        xgap=1,
        ygap=1,
    ).update_layout(xaxis_showgrid=False, yaxis_showgrid=False, yaxis_zeroline=False)


@draws(deal_share)
def plot_deal_share(shares: pl.DataFrame, bots: str = "") -> go.Figure:
    """Draw `deal_share`."""
    games = int(shares.filter(outcome="win")["games"].sum())
    x = "Share of the variance due to the deal"
    figure = measure_figure("How much the deal decides", x, "Outcome", shares, games, bots, 230)
    labels = [{"win": "Who wins", "margin": "The margin"}[name] for name in shares["outcome"]]
    keys = keys_of(shares, "players")
    figure.add_trace(estimate_trace(shares, labels, "share", ".1%", sideways=True, customdata=keys))
    return figure.update_xaxes(tickformat=".0%", range=[0, 1]).update_yaxes(range=[1.6, -0.6])
