"""The memo: what was changed, what that did, how sure it is, and a game that shows it."""

import re
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from projectl.analysis.experiments.compare_result import Comparison
from projectl.analysis.experiments.sweep_result import Sweep
from projectl.analysis.experiments.tune_result import FRESH, Tuning
from projectl.analysis.memos.grids import comparison_grids, sweep_grids, tuning_grids
from projectl.draw.svg import card_svg, table_svg
from projectl.game.game import Game
from projectl.model.designs import Design
from projectl.model.errors import ProjectLError
from projectl.model.rules import Rules
from projectl.text.markup import render
from projectl.text.words import count, listed

MAX_RECOMMENDATION = 5_000
MOST_CHANGES = 12
MOST_FACES = 6
MOST_ROUNDS = 12
_FACE_WIDTH = 74
_KINDS_OF_PLAYER = {
    "adapted": "practise each version before they play it",
    "quick": "know only the printed game",
    "search": "also look ahead",
    "casual": "play much as ordinary people do",
}


class Example(NamedTuple):
    caption: str
    rounds: list[int]
    scores: dict[str, list[str]]
    table: str


def memo(result: Comparison | Sweep | Tuning, recommendation: str = "", author: str = "") -> str:
    """One small HTML page that opens offline and prints on A4 or Letter.

    `recommendation` is what you advise, in your own words. A blank line starts a new paragraph.
    """
    check_recommendation(recommendation)
    if isinstance(result, Comparison):
        parts = _of_comparison(result)
    elif isinstance(result, Sweep):
        parts = _of_sweep(result)
    elif isinstance(result, Tuning):
        parts = _of_tuning(result)
    else:
        raise ProjectLError(
            f"A memo is made from the result of compare, sweep or tune, not {result!r:.60}."
        )
    paragraphs = [text.strip() for text in recommendation.replace("\r", "").split("\n\n")]
    return str(
        render(
            Path(__file__).with_name("memo.html"),
            byline=" · ".join(filter(None, [author, date.today().isoformat()])),
            recommendation=list(filter(None, paragraphs)),
            warnings=result.warnings[:6],
            **{**parts, "sure": list(filter(None, parts["sure"]))},
        )
    )


def check_recommendation(text: str) -> None:
    if len(text) > MAX_RECOMMENDATION:
        raise ProjectLError(f"A recommendation may have up to {MAX_RECOMMENDATION:,} characters.")


def _of_comparison(result: Comparison) -> dict[str, Any]:
    example = None
    for one in result.divergences[:1]:
        caption = (
            f"The same shuffle was played both ways. The two games parted in round {one.round} "
            f"({one.parting}), and the scores went from {one.results.replace('→', 'to')}. It was "
            "picked for its swing, so it shows how the change can act, not how often. This is the "
            "game with the change."
        )
        example = _example(result.replay(one)[1], caption)
    unfinished = "The comparison was not played to its end." * (result.state != "complete")
    by_bots = _about_bots(*result.bots, result.casual_bot) * ("people" not in result.bots)
    return {
        "title": f"{result.names[1]}, against {result.names[0]}",
        **_changes(*result.designs),
        "grids": comparison_grids(result),
        "sure": [result.headline, unfinished, result.basis, result.skill, *result.notes, by_bots],
        "example": example,
    }


def _of_sweep(result: Sweep) -> dict[str, Any]:
    design = result.design
    settings = zip(result.settings, result.values, result.present, strict=True)
    cards = dict.fromkeys(name.partition(".")[0] for name in result.settings)
    unfinished = "The sweep was not played to its end." * (not result.complete)
    return {
        "title": f"Trying {listed(result.settings)}"
        + (f" in {design.name}" if design and design.name else ""),
        "changes": [
            _explained(f"{name}: {now} at present; tried with {listed(each)}.")
            for name, each, now in settings
        ],
        "faces": [[_face(design, card)] for card in cards if design and card in design.deck],
        "grids": sweep_grids(result),
        "sure": [unfinished, result.basis, _about_bots(result.bots)],
        "example": _stored_example(result.example),
    }


def _of_tuning(result: Tuning) -> dict[str, Any]:
    start = result.start
    parts = _changes(start, result.design) if start else {"changes": result.changes, "faces": []}
    basis = [
        f"The figures after the change are from {count(check['games'], 'game')} by {check['bots']} "
        "on fresh deals, which had no part in choosing it."
        + f" They were shared among at least {result.trainings} bots that learnt it separately."
        * bool(result.trainings)
        for check in result.stage(FRESH)[:1]
    ]
    targets = dict.fromkeys(check["target"] for check in result.checks)
    aims = f"The targets were: {'; '.join(targets)}."
    preset = (start or result.design).rules.as_settings()[0]
    name = (start and start.name) or f"a design under the {preset} rules"
    bots = _about_bots(*(check["bots"] for check in result.checks))
    return {
        "title": f"Tuning {name}",
        **parts,
        "changes": result.wording or parts["changes"],
        "grids": tuning_grids(result),
        "sure": [aims, result.summary, *basis, bots],
        "example": _stored_example(result.example),
    }


def _about_bots(*names: str) -> str:
    """The reader has never met their names."""
    words = re.findall(r"[a-z]+", " ".join(names))
    told = [f"“{name}” ones {how}" for name, how in _KINDS_OF_PLAYER.items() if name in words]
    kinds = f": {'; '.join(told)}" * bool(told)
    return f"These games were played by computer players{kinds}. Try the change with people too."


def _changes(before: Design, after: Design) -> dict[str, Any]:
    lines = [_explained(line) for line in after.changes_from(before)]
    more = [f"and {len(lines) - MOST_CHANGES} more"] * (len(lines) > MOST_CHANGES)
    faces = [
        [_face(design, card.id) for design in (before, after) if card.id in design.deck]
        for card in after.cards_changed_from(before)[:MOST_FACES]
    ]
    return {"changes": lines[:MOST_CHANGES] + more, "faces": faces}


def _explained(change: str) -> str:
    """With a switch's meaning in the place of its name."""
    name, _, values = change.partition(": ")
    switch = Rules.model_fields.get(name)
    return f"{switch.description}: {values}" if switch else change


def _face(design: Design, card: str) -> str:
    return card_svg(design.deck[card], _FACE_WIDTH)


def _stored_example(text: str) -> Example | None:
    caption = "The first deal, as the computer players played it."
    return _example(Game.from_text(text), caption) if text else None


def _example(game: Game, caption: str) -> Example:
    ends = {played.round: step + 1 for step, played in enumerate(game.history)}
    rounds = list(ends)[::-1][:: -(-len(ends) // MOST_ROUNDS) or 1][::-1]
    standings = [game.at(ends[one]).scores for one in rounds]
    scores = {
        name: [f"{each[seat]:g}" for each in standings] for seat, name in enumerate(game.names)
    }
    return Example(caption, rounds, scores, table_svg(game.snapshot()))
