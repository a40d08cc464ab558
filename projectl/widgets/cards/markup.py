"""Cards and their measures as HTML. `row` is a row of `Report.cards`. All text is escaped."""

from collections.abc import Iterable, Mapping
from typing import Any

import polars as pl
from plotly.colors import sample_colorscale, unlabel_rgb

from projectl.analysis.findings.finding import Finding
from projectl.analysis.topics.abilities import by_clause, use_of
from projectl.draw.svg import card_svg
from projectl.model.abilities.meaning import meaning_of
from projectl.model.cards import Card
from projectl.model.caveats import card_caveats
from projectl.plots.card_measures import CARD_MEASURES, CardColumn
from projectl.plots.theme import DIVERGING, INK, MUTED, SEQUENTIAL
from projectl.runs import tiling_pieces
from projectl.text.markup import Markup, concat, html, tag
from projectl.text.numbers import MISSING, interval, number
from projectl.text.words import count, seat_name
from projectl.widgets.kit.text import link

Row = Mapping[str, Any]

MEASURES = {
    **CARD_MEASURES,
    "points": CardColumn("Points", "d"),
    "cells": CardColumn("Cells to fill", "d"),
}
MEANINGS = {
    "effect": "What its turning up does for the next player, against other cards of its deck",
    "opening_effect": "The same for the 1st seat, when it is dealt at the start",
    "blind_effect": "The same for a player who draws it from the deck",
    "length_effect": "Games that include it, against games with another black card",
    "seat_effect": "Games that include it, against games with another black card",
    "take_rate": "Of the times it lay in a row",
    "turns_on_offer": "Turns that began with it in a row, or saw it arrive",
    "completion": "Of the times it was taken",
    "actions": "The Take and each placement; a Master is shared among its pieces",
    "pieces": "Pieces on it when it was finished",
    "points_per_action": "Printed points, counting the actions on copies never finished",
    "taker_win": "Leaders take the big cards, so this is not what the card does for them",
}
BADGES = {
    "holds": ("Holds with stronger bots", "pl-success"),
    "shrinks": ("Much smaller with stronger bots", "pl-warning"),
    "flips": ("Reverses with stronger bots", "pl-error"),
    "fades": ("Fades with stronger bots", "pl-warning"),
    "unclear": ("Unclear with stronger bots", "pl-info"),
    "unchecked": ("Not checked with stronger bots", ""),
}
# Dark enough to write on in white.
FLAG_COLOURS = {"strong": "#b04a00", "weak": "#0069a5", "dead": INK, "trap": "#9c4a78"}
OTHER_FLAG = "#00704f"


def face(row: Row, width: float | str, pieces: Iterable[int] = ()) -> Markup:
    return Markup(card_svg(_card(row), width, pieces=pieces))


def _card(row: Row) -> Card:
    printed = {name: row[name] for name in ("deck", "points", "reward", "shape", "unofficial")}
    notes = [("ability text", row["text"])]
    return Card(id=row["card"], ability=row["ability"], notes=notes, **printed)


def value_text(value: float | None, measure: str) -> str:
    return number(value, MEASURES[measure].format)


def interval_text(row: Row, measure: str) -> str:
    prefix = f"{measure}_" * (measure != "effect" or "effect_low" in row)
    return interval(row.get(f"{prefix}low"), row.get(f"{prefix}high"), MEASURES[measure].format)


def verdict_badge(row: Row) -> Markup | None:
    """It is struck out if stronger bots do not bear it out."""
    if not row["verdict"]:
        return None
    refuted = row["holds"] in ("fades", "flips")
    colour = MUTED if refuted else FLAG_COLOURS.get(row["verdict"], OTHER_FLAG)
    word = tag("s" if refuted else "span", row["verdict"])
    return tag("span.pl-flag", word, style=f"background:{colour}", title=BADGES[row["holds"]][0])


def holds_badge(finding: Finding) -> Markup:
    label, tone = BADGES[finding.holds]
    return tag("span.pl-badge", label, class_=tone, title=finding.check)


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
        # Of black and white, the one with more contrast.
        red, green, blue = (((part / 255 + 0.055) / 1.055) ** 2.4 for part in unlabel_rgb(colour))
        dark = 0.2126 * red + 0.7152 * green + 0.0722 * blue < 0.179
        return f"background:{colour};color:{'#fff' if dark else '#000'}"

    def legend(self) -> Markup:
        low, high = (value_text(end, self.measure) for end in (self.low, self.high))
        unit = " percentage points" * (MEASURES[self.measure].format == "+.1%")
        ramp = tag("i", style=f"background:linear-gradient(90deg,{','.join(self.colours)})")
        return tag("div.pl-ramp", f"{MEASURES[self.measure].label}: {low}", ramp, high, unit)


def tile_html(row: Row, sort: str, scale: Scale, comments: int) -> Markup:
    """A face on the colour of one measure, over its figure and that by which it is sorted."""
    shown = scale.measure
    second = interval_text(row, shown)
    if sort in MEASURES and sort != shown:
        second = f"sorted by {value_text(row[sort], sort)}"
    remarks = comments > 0 and tag(
        "span.pl-tile-remarks", comments, title=count(comments, "comment")
    )
    top = concat(face(row, "100%"), verdict_badge(row), remarks)
    look = scale.style(row[shown])
    return _tile(top, value_text(row[shown], shown), second, data_card=row["card"], style=look)


def _tile(top: Markup, figure: str, below: str, **attributes: object) -> Markup:
    caption = tag("b", figure) + tag("small", below or "\N{NO-BREAK SPACE}")
    return tag("div.pl-tile", top, caption, **attributes, tabindex=0, role="link")


def identity_html(row: Row, findings: Iterable[Finding]) -> Markup:
    claims = [
        concat(
            finding.text,
            " This is one of them." * (len(finding.cards) > 1),
            " ",
            holds_badge(finding),
        )
        for finding in findings
    ] or [concat("Nothing about it is out of line in these games." * (row["offered"] > 0))]
    facts = [
        f"{'Unofficial ' * row['unofficial']}{row['deck']} card".capitalize(),
        count(row["points"], "point"),
        count(row["cells"], "cell"),
        f"reward {row['reward']}",
        *[f"{row['copies']} copies"] * (row["copies"] > 1),
    ]
    name = tag("h1", row["card"], " ", verdict_badge(row))
    words = tag("div", name, tag("p.pl-muted", " · ".join(facts)), (tag("p", c) for c in claims))
    return tag("div.pl-identity", face(row, 132), words)


def ability_html(row: Row, uses: pl.DataFrame) -> Markup:
    """What the card says, and what each clause did. A click reports a game in which it fired."""
    card = _card(row)
    meaning = meaning_of(card.sentence) + list(card_caveats(card, True))
    clauses = by_clause(uses.to_dicts())
    lines = [tag("p.pl-muted", " ".join(meaning))]
    for rows in clauses:
        name = f"“{rows[0]['clause']}”" if len(card.sentence.parts) > 1 else "It"
        seen = (link("Watch it", game=r["game"], step=r["step"]) for r in rows if r["fired"])
        lines.append(tag("p", f"{name} {use_of(rows)}. ", next(seen, None)))
    return concat(lines)


def measures_html(row: Row, deck: pl.DataFrame) -> Markup:
    """Each measure that is known, with where it stands among the cards of the same `deck`."""
    lines = [
        tag(
            "tr",
            tag("td", measure.label, title=MEANINGS[name]),
            tag("td.pl-number", tag("b", value_text(row[name], name))),
            tag("td.pl-muted", interval_text(row, name) or MISSING),
            tag("td", _standing(row[name], deck[name].drop_nulls().to_list(), name)),
        )
        for name, measure in CARD_MEASURES.items()
        if row[name] is not None
    ]
    if not lines:
        return tag("div.pl-table-empty", "These games say nothing about this card.")
    return html(
        '<div class="pl-table pl-measures"><table><thead><tr><th>Measure</th>'
        '<th class="pl-number">Estimate</th><th>95% interval</th><th>Among {} cards</th>'
        "</tr></thead><tbody>{}</tbody></table></div>",
        row["deck"],
        concat(lines),
    )


def _standing(own: float, values: list[float], measure: str) -> Markup:
    low, high = min(values), max(values)

    def mark(value: float, element: str) -> Markup:
        return tag(element, style=f"left:{(value - low) / (high - low) if high > low else 0.5:.1%}")

    others = dict.fromkeys(mark(value, "i") for value in values)
    span = f"From {value_text(low, measure)} to {value_text(high, measure)}"
    return tag("span.pl-strip", others, mark(own, "b"), title=span)


def tilings_html(row: Row, tilings: pl.DataFrame) -> Markup:
    """A click reports a game, and the step at which it finished the card that way."""
    drawn = [
        _tile(
            face(row, "100%", [mask for _, mask in tiling_pieces(_card(row).mask, way["tiling"])]),
            "<1%" if way["share"] < 0.01 else f"{way['share']:.0%}",
            way["pieces"].replace(" +", ""),
            data_game=way["game"],
            data_step=way["step"],
            title=f"See it in game {way['game']}",
        )
        for way in tilings.iter_rows(named=True)
    ]
    nothing = tag("div.pl-table-empty", "Nobody finished this card.")
    return tag("div.pl-tilings", drawn) if drawn else nothing


def use_text(row: Row) -> str:
    """A card that is drawn blind is taken without ever being on offer."""
    from_a_row = round((row["take_rate"] or 0) * row["offered"])
    blind = row["taken"] - from_a_row
    offered, taken = count(row["offered"], "time"), count(from_a_row, "time")
    text = f"On offer in a row {offered} and taken from it {taken}"
    return text + f", and drawn blind {count(blind, 'time')}" * (blind > 0)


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
        f"The {seat_name(example['taker'])} took it in round {example['taken_round']}, "
        f"{end}, and {result}"
    )
