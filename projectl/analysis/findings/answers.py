"""The answer to each of a designer's questions, whether or not anything is out of line."""

from collections.abc import Callable, Iterator

import polars as pl

from projectl.analysis.findings.games import halfway_leaders
from projectl.analysis.findings.wording import (
    Row,
    action_name,
    amount,
    change,
    listed,
    percent,
    with_players,
)
from projectl.analysis.measures.matches import style_cycles
from projectl.analysis.measures.pace import CLOSE_MARGIN, COMEBACK_POINTS
from projectl.analysis.reports.report import Report
from projectl.analysis.stats.intervals import ALPHA

QUESTIONS = {
    "seats": "Is turn order fair?",
    "cards": "Which cards matter?",
    "length": "How long is it?",
    "tension": "Is it tense?",
    "snowball": "Does a lead snowball?",
    "skill": "Does skill pay?",
    "deal": "How much is the deal?",
    "styles": "Is there one best plan?",
    "actions": "Does each action matter?",
    "pieces": "Which pieces matter?",
}


def answers(report: Report) -> dict[str, str]:
    """By topic, in the order of `QUESTIONS`. Topics that the games cannot answer are left out."""
    told = {topic: " ".join(_ANSWERS[topic](report)) for topic in QUESTIONS}
    return {topic: text for topic, text in told.items() if text}


def _rows(report: Report, table: str) -> list[Row]:
    return list(report.tables.get(table, pl.DataFrame()).iter_rows(named=True))


def _main_rows(report: Report, table: str) -> list[Row]:
    return [row for row in _rows(report, table) if not row["run"]]


def _seats(report: Report) -> Iterator[str]:
    firsts = [row for row in _rows(report, "seats") if row["seat"] == 0]
    if len(firsts) > 1:
        shares = listed(f"{percent(row)} with {row['players']}" for row in firsts)
        yield f"By player count, the first seat wins {shares}."
    elif firsts and (row := firsts[0])["fair"]:
        players = with_players(row["players"])
        yield f"{players} the first seat wins {percent(row)}, where {row['fair']:.1%} is fair."
    elif firsts:
        yield f"The solo player wins {percent(firsts[0])} and scores {amount(firsts[0], 'score')}."


def _cards(report: Report) -> Iterator[str]:
    cards = report.tables["cards"].drop_nulls("low").sort("effect")
    if cards.is_empty():
        return
    yield (
        "A card's effect is what its turning up does for the next player's win chance, "
        "against the rest of its deck."
    )
    if not (cards["p_holm"] < ALPHA).any():
        yield "No card's effect can be told from chance in these games."
        return
    best, worst = cards.row(-1, named=True), cards.row(0, named=True)
    yield (
        f"It runs from {change(best, 'effect')} for {best['card']} "
        f"down to {change(worst, 'effect')} for {worst['card']}."
    )


def _length(report: Report) -> Iterator[str]:
    rows = _rows(report, "length")
    for row in rows:
        units = [amount(row, name, name) for name in ("rounds", "minutes") if row[name] is not None]
        if units:
            yield f"{with_players(row['players'])} a game lasts {listed(units)}."
    known = [row for row in rows if row["rounds"] is not None and row["cut_short"] is not None]
    if known:
        stalled = sum(round(row["cut_short"] * row["games"]) for row in known)
        yield f"Cut short at the round limit: {stalled:,} of {sum(r['games'] for r in known):,}."


def _tension(report: Report) -> Iterator[str]:
    for row in _main_rows(report, "tension"):
        yield (
            f"{with_players(row['players'])} the winning margin averages "
            f"{amount(row, 'margin', 'points')}, and is {CLOSE_MARGIN} or less in "
            f"{percent(row, 'close')} of games."
        )
        if row["comeback"] is not None and row["decided_round"] is not None:
            yield (
                f"The lead changes {amount(row, 'lead_changes', 'times')} and is settled in round "
                f"{amount(row, 'decided_round')}; {percent(row, 'comeback')} of winners were once "
                f"{COMEBACK_POINTS} or more points behind."
            )


def _snowball(report: Report) -> Iterator[str]:
    for row in halfway_leaders(report):
        if row["run"]:
            continue
        yield (
            f"{with_players(row['players'])}, a player who leads on points after round "
            f"{row['round']}, halfway through, wins {percent(row)}."
        )
        if row["players"] == 1:
            continue  # the solo opponent owns no pieces
        place = {"players": row["players"], "round": row["round"]}
        for richest in report.tables["leaders"].filter(by="pieces", **place).iter_rows(named=True):
            yield f"The one who then owns the most pieces wins {percent(richest)}."


def _skill(report: Report) -> Iterator[str]:
    for row in _rows(report, "ladder"):
        if row["players"] == 1:
            yield f"{row['bot']} wins {percent(row)}."
        else:
            yield f"{row['bot']} wins {percent(row)} against {row['against']}."


def _deal(report: Report) -> Iterator[str]:
    rows = {row["outcome"]: row for row in _rows(report, "deal_share")}
    nouns = {"win": "who wins", "margin": "the margin"}
    if rows:
        shares = listed(f"{percent(row, 'share')} for {nouns[name]}" for name, row in rows.items())
        yield f"Over replays of the same deal, its share of the variance is {shares}."
        yield "The less that players vary their play, the higher this is, so people's may be lower."


def _styles(report: Report) -> Iterator[str]:
    if ratings := _rows(report, "ratings"):
        order = listed(f"{row['bot']} ({row['elo']:+.0f})" for row in ratings)
        yield f"By Elo the order is {order}."
        cycles = style_cycles(report.tables["styles"])
        for a, b, c in cycles:
            yield f"There is a cycle: {a} beats {b}, which beats {c}, which beats {a}."
        if not cycles:
            yield "No three styles surely beat one another in a cycle."
    else:
        for row in _rows(report, "styles"):
            yield f"{row['bot']} wins {percent(row)}."


def _actions(report: Report) -> Iterator[str]:
    if rows := sorted(_rows(report, "restricted"), key=lambda row: row["win"]):
        shares = listed(f"{percent(row)} without {action_name(row['action'])}" for row in rows)
        yield f"A bot that is denied one action wins {shares}."


def _pieces(report: Report) -> Iterator[str]:
    if not (rows := _rows(report, "pieces")):
        return
    most, least = (pick(rows, key=lambda row: row["placed"]) for pick in (max, min))
    yield (
        f"The {most['shape']} is placed most, {amount(most, 'placed', 'times a game')}, and the "
        f"{least['shape']} least, {amount(least, 'placed', 'times')}."
    )
    scarce = max(rows, key=lambda row: row["ran_out"])
    if scarce["ran_out"]:
        yield f"The {scarce['shape']} runs out most, in {percent(scarce, 'ran_out')} of games."
    else:
        yield "The reserve never ran out of a shape."


_ANSWERS: dict[str, Callable[[Report], Iterator[str]]] = {
    "seats": _seats,
    "cards": _cards,
    "length": _length,
    "tension": _tension,
    "snowball": _snowball,
    "skill": _skill,
    "deal": _deal,
    "styles": _styles,
    "actions": _actions,
    "pieces": _pieces,
}
