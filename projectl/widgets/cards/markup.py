"""Cards and their measures as HTML. `row` is a row of `Report.cards`. All text is escaped."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import Any

import polars as pl
from plotly.colors import sample_colorscale, unlabel_rgb

from projectl.analysis.findings.wording import count, ends
from projectl.draw.svg import card_svg
from projectl.model.cards import Card
from projectl.plots.balance import SEATS
from projectl.plots.card_measures import CARD_MEASURES, VERDICT_COLOURS, Measure
from projectl.plots.theme import DIVERGING, INK, SEQUENTIAL
from projectl.runs import tiling_pieces

Row = Mapping[str, Any]

MEASURES = {
    **CARD_MEASURES,
    "points": Measure("Points", "d"),
    "cells": Measure("Cells to fill", "d"),
}
MEANINGS = {
    "effect": "What its turning up does for the next player, against other cards of its deck",
    "opening_effect": "The same for the first seat, when it is dealt at the start",
    "blind_effect": "The same for a player who draws it from the deck",
    "length_effect": "Games that include it, against games with another black card",
    "seat_effect": "Games that include it, against games with another black card",
    "take_rate": "Of the times it lay in a row",
    "turns_on_offer": "Turns that began with it in a row, or saw it arrive",
    "completion": "Of the times it was taken",
    "actions": "The Take and each placement; a Master is shared among its pieces",
    "pieces": "Pieces on it when it was finished",
    "points_per_action": "Counting the actions spent on copies that were never finished",
    "taker_win": "Leaders take the big cards, so this is not what the card does for them",
}


def face(row: Row, width: float | str, pieces: Iterable[int] = ()) -> str:
    return card_svg(_card(row), width, pieces=pieces)


def _card(row: Row) -> Card:
    printed = {name: row[name] for name in ("deck", "points", "reward", "shape", "unofficial")}
    return Card(id=row["card"], **printed)


def value_text(value: float | None, measure: str) -> str:
    style = MEASURES[measure].format.replace("+", "+z")  # no sign of its own for a rounded zero
    return "–" if value is None else format(value, style).replace("-", "−")


def interval_text(row: Row, measure: str) -> str:
    if measure not in CARD_MEASURES:
        return ""
    low, high = ends(row, measure)
    return "" if low is None else f"{value_text(low, measure)} to {value_text(high, measure)}"


def verdict_badge(row: Row) -> str:
    if not row["verdict"]:
        return ""
    colour = VERDICT_COLOURS[row["verdict"]]
    return f'<span class="pl-flag" style="background:{colour}">{row["verdict"]}</span>'


class Scale:
    """Colours for a measure: around nothing for an effect, else from least to most."""

    def __init__(self, values: pl.Series, measure: str) -> None:
        known = values.drop_nulls().sort().to_list() or [0]
        self.measure, self.low, self.high = measure, known[0], known[-1]
        self.colours: tuple[str, ...] = SEQUENTIAL
        if measure.endswith("effect"):
            reach = max(-self.low, self.high)
            self.low, self.high, self.colours = -reach, reach, DIVERGING

    def style(self, value: float | None) -> str:
        if value is None:
            return ""
        share = (value - self.low) / (self.high - self.low) if self.high > self.low else 0.5
        (colour,) = sample_colorscale(list(self.colours), [min(max(share, 0), 1)])
        red, green, blue = unlabel_rgb(colour)
        dark = 0.3 * red + 0.59 * green + 0.11 * blue < 125
        return f"background:{colour};color:{'#fff' if dark else INK}"

    def legend(self) -> str:
        low, high = (value_text(end, self.measure) for end in (self.low, self.high))
        ramp = f'<i style="background:linear-gradient(90deg,{",".join(self.colours)})"></i>'
        return f'<div class="pl-ramp">{MEASURES[self.measure].label}: {low}{ramp}{high}</div>'


def tile_html(row: Row, sort: str, scale: Scale, comments: int) -> str:
    """A face on the colour of one measure, over its figure and that by which it is sorted."""
    shown = scale.measure
    second = interval_text(row, shown)
    if sort in MEASURES and sort != shown:
        second = f"sorted by {value_text(row[sort], sort)}"
    about = count(comments, "comment")
    remarks = f'<span class="pl-tile-remarks" title="{about}">{comments}</span>'
    return (
        f'<div class="pl-tile" data-card="{escape(row["card"])}" tabindex="0" role="link" '
        f'style="{scale.style(row[shown])}">{face(row, "100%")}{verdict_badge(row)}'
        f"{remarks * (comments > 0)}<b>{value_text(row[shown], shown)}</b>"
        f"<small>{second or '&nbsp;'}</small></div>"
    )


def identity_html(row: Row, claims: Iterable[str]) -> str:
    facts = [
        f"{'Unofficial ' * row['unofficial']}{row['deck']} card".capitalize(),
        count(row["points"], "point"),
        count(row["cells"], "cell"),
        f"reward {row['reward']}",
        *[f"{row['copies']} copies"] * (row["copies"] > 1),
    ]
    said = "".join(f"<p>{escape(claim)}</p>" for claim in claims)
    return (
        f'<div class="pl-identity">{face(row, 132)}<div>'
        f"<h1>{escape(row['card'])} {verdict_badge(row)}</h1>"
        f'<p class="pl-muted">{escape(" · ".join(facts))}</p>{said}</div></div>'
    )


def measures_html(row: Row, deck: pl.DataFrame) -> str:
    """Each measure that is known, with where it stands among the cards of the same `deck`."""
    lines = [
        f'<tr><td title="{MEANINGS[name]}">{measure.label}</td>'
        f'<td class="pl-number"><b>{value_text(row[name], name)}</b></td>'
        f'<td class="pl-muted">{interval_text(row, name) or "–"}</td>'
        f"<td>{_standing(row[name], deck[name].drop_nulls().to_list(), name)}</td></tr>"
        for name, measure in CARD_MEASURES.items()
        if row[name] is not None
    ]
    if not lines:
        return '<div class="pl-table-empty">These games say nothing about this card.</div>'
    return (
        '<div class="pl-table pl-measures"><table><thead><tr><th>Measure</th>'
        '<th class="pl-number">Estimate</th><th>95% interval</th>'
        f"<th>Among {row['deck']} cards</th></tr></thead>"
        f"<tbody>{''.join(lines)}</tbody></table></div>"
    )


def _standing(own: float, values: list[float], measure: str) -> str:
    low, high = min(values), max(values)

    def mark(value: float, tag: str) -> str:
        place = (value - low) / (high - low) if high > low else 0.5
        return f'<{tag} style="left:{place:.1%}"></{tag}>'

    others = "".join(dict.fromkeys(mark(value, "i") for value in values))
    span = f"From {value_text(low, measure)} to {value_text(high, measure)}"
    return f'<span class="pl-strip" title="{span}">{others}{mark(own, "b")}</span>'


def tilings_html(row: Row, tilings: pl.DataFrame) -> str:
    """A click reports a game, and the step at which it finished the card that way."""
    drawn = "".join(
        f'<div class="pl-tile" data-game="{tiling["game"]}" data-step="{tiling["step"]}" '
        f'tabindex="0" role="link" title="See it in game {tiling["game"]}">'
        + face(row, "100%", [mask for _, mask in tiling_pieces(_card(row).mask, tiling["tiling"])])
        + f"<b>{_share_text(tiling['share'])}</b>"
        + f"<small>{escape(tiling['pieces'].replace(' +', ''))}</small></div>"
        for tiling in tilings.iter_rows(named=True)
    )
    nothing = '<div class="pl-table-empty">Nobody finished this card.</div>'
    return f'<div class="pl-tilings">{drawn}</div>' if drawn else nothing


def _share_text(share: float) -> str:
    return "&lt;1%" if share < 0.01 else f"{share:.0%}"


def example_story(example: Row) -> str:
    """What happened in a row of `card_examples`."""
    if example["taker"] is None:
        fates = {"recycled": "was recycled", "opponent": "went to the opponent"}
        return f"Turned up in round {example['round']} and {fates.get(example['fate'], 'stayed')}"
    end = f"finished it in round {example['finished_round']}"
    if example["fate"] != "finished":
        end = "never finished it"
    result = {0: "lost", 1: "won"}.get(example["taker_win"], "shared the win")
    return (
        f"The {SEATS[example['taker']]} seat took it in round {example['taken_round']}, "
        f"{end}, and {result}"
    )
