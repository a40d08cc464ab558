"""What a study's matches answer: does skill pay, is one plan best, does each action matter?"""

from collections.abc import Iterator
from functools import partial

import polars as pl

from projectl.analysis.findings.checks import above, check, same_way
from projectl.analysis.findings.evidence import Evidence
from projectl.analysis.findings.finding import Finding, Limits
from projectl.analysis.findings.wording import Row, action_name, percent
from projectl.analysis.measures import matches
from projectl.analysis.measures.measure import Measure
from projectl.analysis.stats.intervals import ALPHA
from projectl.analysis.topics.topic import Scope, Table, Topic
from projectl.text.words import count, listed

IDLE_IMPORTANCE = 0.02
CARD_COUNTS = {"white_finished": "White", "black_finished": "Black", "unfinished": "Unfinished"}
# Each column of the seats table, with its label and the switch that brings the action in, if any.
ACTION_COUNTS = {
    "masters": ("Master actions", ""),
    "exchanges": ("Exchanges", ""),
    "gains": ("Gains", ""),
    "touches": ("Finishing touches", ""),
    "draws": ("Blind takes", "blind_take"),
    "recycles": ("Recycles", "recycle"),
    "ghosts": ("Ghost actions", "ghost"),
    "ambassadors": ("Ambassador actions", "ambassador"),
    "inserts": ("Inserts", "finesse"),
}


def _against_even(row: Row, _: str = "") -> str:
    return f"{percent(row)}, where {row['fair']:.1%} is even"


def _match(row: Row) -> str:
    how = "on the same deals as" if row["players"] == 1 else "in every seat against"
    return f"{row['bot']} played {count(row['games'], 'game')}, {how} {row['against']}."


def _skill(found: Evidence) -> Iterator[str]:
    for row in found.rows("ladder"):
        against = f" against {row['against']}" if row["players"] > 1 else ""
        yield f"{row['bot']} wins {percent(row)}{against}."


def _flat_rungs(found: Evidence, limits: Limits) -> Iterator[Finding]:
    """Rungs of the ladder that are surely not a step up."""
    flat = (pl.col("gap_high") < limits.win) & ~pl.col("bot").str.contains("error=")
    for row in found.rows("ladder", flat):
        yield Finding(
            key=f"skill:{row['bot']}",
            kind="skill",
            text=f"More skill does not pay here: {row['bot']} wins {percent(row)} against "
            f"{row['against']}, where {row['fair']:.1%} is even.",
            evidence=_match(row),
            importance=IDLE_IMPORTANCE,
            holds="unchecked",
            check="This is itself a test of stronger bots, and weakens checks that rely on them.",
            run=row["run"],
        )


def _styles(found: Evidence) -> Iterator[str]:
    if not (ratings := found.rows("ratings")):
        yield from (f"{row['bot']} wins {percent(row)}." for row in found.rows("styles"))
        return
    order = listed(f"{row['bot']} ({row['elo']:+.0f})" for row in ratings)
    yield f"By Elo the order is {order}."
    cycles = matches.style_cycles(found.tables["styles"])
    for a, b, c in cycles:
        yield f"There is a cycle: {a} beats {b}, which beats {c}, which beats {a}."
    if not cycles:
        yield "No three styles surely beat one another in a cycle."


def _best_style(found: Evidence, limits: Limits) -> Iterator[Finding]:
    """A style that surely beats every other, and the all-round bot too."""
    if (matrix := found.tables.get("styles")) is None:
        return
    ahead = (pl.col("p_holm") < ALPHA) & (pl.col("win") - pl.col("fair") >= limits.win)
    usual = found.about.bots[0]
    rivals = len(set(matrix["against"]) | {usual}) - 1
    for (bot,), games in matrix.group_by("bot", maintain_order=True):
        style, wins = bot.partition("/")[0], games.filter(ahead)
        if len(wins) < max(rivals, len(games)) or usual not in wins["against"]:
            continue
        row = wins.filter(against=usual).row(0, named=True)
        size = row["win"] - row["fair"]
        other = {"run": f"stronger-{row['run']}", "against": found.about.stronger}
        beaten = listed(f"{win:.0%} against {bot}" for bot, win in wins["against", "win"].rows())
        yield Finding(
            key=f"style:{style}",
            kind="style",
            text=f"One plan is best: the {style} style wins {percent(row)} against all-round play, "
            f"where {row['fair']:.1%} is even.",
            evidence=f"It wins {beaten}. {_match(row)}",
            importance=size,
            run=row["run"],
            **check(found, "styles", "gap", same_way(size, limits.win), _against_even, **other),
        )


def _actions(found: Evidence) -> Iterator[str]:
    if rows := sorted(found.rows("restricted"), key=lambda row: row["win"]):
        shares = listed(f"{percent(row)} without {action_name(row['action'])}" for row in rows)
        yield f"A bot that is denied one action wins {shares}."


def _idle_actions(found: Evidence, limits: Limits) -> Iterator[Finding]:
    """Actions whose loss surely costs less than the threshold."""
    for row in found.rows("restricted", pl.col("gap_low") > -limits.win):
        action = row["action"]
        harmful = row["p_holm"] < ALPHA and row["win"] - row["fair"] >= limits.win
        yield Finding(
            key=f"action:{action}",
            kind="action",
            text=f"These bots {'do better' if harmful else 'lose next to nothing'} without "
            f"{action_name(action)}: one that is denied it wins {_against_even(row)}.",
            evidence=f"Either it is worth little, or they use it badly. {_match(row)}",
            importance=IDLE_IMPORTANCE,
            run=row["run"],
            **check(found, "restricted", "gap", above(-limits.win), _against_even, action=action),
        )


def _action_counts(scope: Scope) -> Iterator[Measure]:
    for column, (label, switch) in ACTION_COUNTS.items():
        if not switch or any(getattr(rules, switch) for rules in scope.rules):
            yield Measure(column, f"{label} per player", "seats")


_of_study = partial(Table, whole_study=True)

SKILL = Topic(
    "skill",
    "Does skill pay?",
    (_of_study("ladder", matches.skill_ladder, tests=("p",)),),
    _skill,
    (_flat_rungs,),
    needs_study=True,
)
STYLES = Topic(
    "styles",
    "Is there one best plan?",
    (
        _of_study("styles", matches.style_matrix, checked=True, tests=("p",)),
        _of_study("ratings", matches.style_ratings),
    ),
    _styles,
    (_best_style,),
    measures=lambda _: [
        Measure(column, f"{kind} cards per player", "seats") for column, kind in CARD_COUNTS.items()
    ],
    needs_study=True,
)
ACTIONS = Topic(
    "actions",
    "Does each action matter?",
    (_of_study("restricted", matches.restricted_play, checked=True, tests=("p",)),),
    _actions,
    (_idle_actions,),
    measures=_action_counts,
    needs_study=True,
)
