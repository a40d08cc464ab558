"""Plots of the card table. In those of the whole deck, a click reports the card."""

from typing import NamedTuple

import plotly.graph_objects as go
import polars as pl

from projectl.analysis.measures.cards import card_table, card_tilings, card_timing
from projectl.plots.estimates import estimate_trace, measure_figure
from projectl.plots.of_runs import draws
from projectl.plots.theme import ABOVE, ACCENT, BELOW, INK, NEUTRAL, plain, seat_colour


class CardColumn(NamedTuple):
    label: str
    format: str


CARD_MEASURES = {
    "effect": CardColumn("Effect on win chance", "+.1%"),
    "opening_effect": CardColumn("Effect in the opening row", "+.1%"),
    "blind_effect": CardColumn("Effect when drawn blind", "+.1%"),
    "length_effect": CardColumn("Effect on length, in rounds", "+.2f"),
    "seat_effect": CardColumn("Effect on the 1st seat's wins", "+.1%"),
    "take_rate": CardColumn("Take rate", ".1%"),
    "turns_on_offer": CardColumn("Turns on offer", ".1f"),
    "completion": CardColumn("Completion rate", ".1%"),
    "actions": CardColumn("Actions to finish", ".2f"),
    "pieces": CardColumn("Pieces to finish", ".2f"),
    "points_per_action": CardColumn("Points per action", ".2f"),
    "taker_win": CardColumn("Takers' wins (confounded)", ".1%"),
}
COSTS = {"cells": "Cells to fill", "actions": "Actions to finish", "points": "Points"}
VERDICT_COLOURS = {"strong": ABOVE, "weak": BELOW, "dead": INK, "trap": seat_colour(3), "": NEUTRAL}
MOST_NAMED = 10
MOST_TICKS = 70


@draws(card_table)
def plot_card_measure(cards: pl.DataFrame, measure: str = "effect", bots: str = "") -> go.Figure:
    """Every card in order of one of `CARD_MEASURES`, from `card_table` or `Report.cards`."""
    label = CARD_MEASURES[measure].label
    rows = cards.drop_nulls(measure).sort(measure, descending=True)
    figure = measure_figure(
        f"Cards by {label[0].lower()}{label[1:]}", "Card", label, rows, _games(cards), bots, 350
    )
    _add_cards(figure, rows, "card", measure)
    if measure in ("take_rate", "completion"):
        figure.update_yaxes(range=[-0.04, 1.04])
    return figure.update_xaxes(
        type="category",
        categoryarray=[plain(card) for card in rows["card"]],
        dtick=1 + len(rows) // MOST_TICKS,
        range=[-1, len(rows)],
        tickangle=-90,
        tickfont_size=10,
        showgrid=False,
    )


@draws(card_table)
def plot_effect_against_cost(cards: pl.DataFrame, cost: str = "cells", bots: str = "") -> go.Figure:
    """Effect against one of `COSTS`. The cards that stand out are named."""
    rows = cards.drop_nulls(["effect", cost]).sort("card")  # or the fans below would all slope
    y = CARD_MEASURES["effect"].label
    title = f"Effect against {COSTS[cost].lower()}"
    figure = measure_figure(title, COSTS[cost], y, rows, _games(cards), bots, 350)
    # Cards of one cost are fanned out a little, or their intervals would hide one another.
    fan = (pl.int_range(pl.len()) + 0.5) / pl.len() - 0.5
    rows = rows.with_columns(cost=pl.col(cost) + 0.6 * fan.over(cost))
    _add_cards(figure, rows, "cost", "effect")
    for card, x, effect in _outliers(rows):
        figure.add_annotation(
            x=x, y=effect, text=plain(card), showarrow=False, xanchor="left", xshift=4, font_size=11
        )
    return figure


def _outliers(rows: pl.DataFrame) -> list[tuple[str, float, float]]:
    """The cards farthest from no effect, less any whose name would cover another's."""
    if rows.is_empty():
        return []
    wide, tall = rows.select(pl.col("cost", "effect").max() - pl.col("cost", "effect").min()).row(0)
    apart = (
        pl.col("strong") | pl.col("weak")
        if "strong" in rows.columns
        else pl.col("low") * pl.col("high") > 0
    )
    named: list[tuple[str, float, float]] = []
    farthest = rows.filter(apart).sort(pl.col("effect").abs(), descending=True)
    for card, x, y in farthest["card", "cost", "effect"].rows():
        if all(abs(x - a) > wide / 15 or abs(y - b) > tall / 14 for _, a, b in named):
            named.append((card, x, y))
    return named[:MOST_NAMED]


def _games(cards: pl.DataFrame) -> int:
    return cards["games"][0] if len(cards) else 0


def _add_cards(figure: go.Figure, cards: pl.DataFrame, x: str, measure: str) -> None:
    """White cards are hollow and black ones solid. Colour shows the verdict, if there is one."""
    style, judged = CARD_MEASURES[measure].format, "verdict" in cards.columns
    verdicts = pl.col("verdict").fill_null("") if judged else pl.lit("")
    others = set(cards["verdict"].drop_nulls() if judged else ()) - set(VERDICT_COLOURS)
    for verdict, colour in (
        dict.fromkeys(sorted(others), seat_colour(2)) | VERDICT_COLOURS
    ).items():
        rows = cards.filter(verdicts == verdict)
        if rows.is_empty():
            continue
        colour = colour if judged else ACCENT
        faces = rows["card", "deck", "points", "cells", "reward"].rows()
        trace = estimate_trace(
            rows,
            [plain(value) if x == "card" else value for value in rows[x]],
            measure,
            style,
            colour=colour,
            captions=[
                "<b>{}</b>, {}: {} points, {} cells, reward {}<br>".format(*map(plain, face))
                + CARD_MEASURES[measure].label
                for face in faces
            ],
            customdata=[[card] for card in rows["card"]],
            marker={
                "size": 8,
                "color": ["white" if deck == "white" else colour for deck in rows["deck"]],
                "line": {"color": colour, "width": 1.8},
            },
        )
        figure.add_trace(trace.update(name=verdict.title() or "In line", showlegend=judged))
    figure.layout.title.subtitle.text += " · white cards hollow, black solid"
    figure.update_yaxes(tickformat=style.replace("%", "~%"))


@draws(card_timing)
def plot_card_timing(timing: pl.DataFrame, card: str, games: int, bots: str = "") -> go.Figure:
    """Draw one card's rows of `card_timing`."""
    rows = timing.filter(card=card)
    figure = measure_figure(
        f"When {card} is taken and finished", "Round", "Times", rows, games, bots
    )
    for event in ("taken", "finished"):
        figure.add_bar(x=rows["round"].to_list(), y=rows[event].to_list(), name=event.title())
    return figure


@draws(card_tilings)
def plot_tilings(tilings: pl.DataFrame, card: str, games: int, bots: str = "") -> go.Figure:
    """Draw one card's rows of `card_tilings`. A click reports an example game and step."""
    rows = tilings.filter(card=card)
    x = "Share of the times it was finished"
    figure = measure_figure(f"The commonest tilings of {card}", x, "Layout", rows, games, bots)
    figure.add_bar(
        x=rows["share"].to_list(),
        y=[f"{place}. {pieces}" for place, pieces in enumerate(rows["pieces"], 1)],
        customdata=[list(example) for example in rows["game", "step"].rows()],
        orientation="h",
        hovertemplate="%{y}: %{x:.1%}<extra></extra>",
    )
    return figure.update_xaxes(tickformat=".0%").update_yaxes(autorange="reversed")
