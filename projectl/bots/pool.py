"""Lending out scratch spaces. A used one is kept, as its recipes speed up the next games."""

import hashlib
import statistics
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from projectl.bots.features.prizes import find_prizes
from projectl.bots.saved import shipped_file
from projectl.bots.scratch import DECK_FACTS, Scratch, new_scratch
from projectl.bots.tiling.recipes import learn_limits
from projectl.kernel.compiled_rules import compile_rules
from projectl.kernel.state import CARD_NUMBERS, CompiledRules, copy_of, new
from projectl.model.cards import COLOURS
from projectl.model.setup import Setup

PRINTED_BLACK_POINTS = 4  # the median
# Raise this with any change to the code that changes a bot's moves, or what it learns.
PLAY_VERSION = 4
# Git may change the ends of lines.
_SHIPPED = b"".join(shipped_file(solo).read_bytes().replace(b"\r", b"") for solo in (False, True))
FINGERPRINT = f"{PLAY_VERSION}-{hashlib.sha256(_SHIPPED).hexdigest()[:12]}"

_idle: list[tuple[Scratch, Any]] = []  # each with the rules that it last served
_prepared: "WeakKeyDictionary[Setup, tuple[CompiledRules, Any]]" = WeakKeyDictionary()


@contextmanager
def scratch_for(setup: Setup) -> Iterator[Scratch]:
    with _lent(*prepared(setup)) as scratch:
        yield scratch


def prepared(setup: Setup) -> tuple[CompiledRules, Any]:
    """The compiled rules and DECK_FACTS, which are kept for as long as the setup is."""
    if setup not in _prepared:
        rules = compile_rules(setup)
        with _lent(rules, _plain_facts(setup)) as scratch:
            for sees_abilities in {False, setup.has_abilities}:
                scratch["sees_abilities"] = sees_abilities
                find_prizes(scratch, scratch.trial, rules)
            _prepared[setup] = rules, copy_of(scratch.deck)
    return _prepared[setup]


@contextmanager
def _lent(rules: CompiledRules, facts: Any) -> Iterator[Scratch]:
    try:
        scratch, served = _idle.pop()
    except IndexError:
        scratch, served = new_scratch(), None
    if served is not rules:
        # What is remembered about a limited card is filed under its number.
        learn_limits(scratch["recipe_cache"], rules)
        scratch["recalled_puzzles"]["area"] = scratch["recalled_offers"]["area"] = 0
    scratch["deck"], scratch["sees_abilities"] = facts, facts["has_abilities"]
    try:
        yield scratch
    finally:
        _idle.append((scratch, rules))


def _plain_facts(setup: Setup) -> Any:
    facts, first = new(DECK_FACTS), dict[str, int]()
    facts.per_point = per_point(setup)
    facts.has_abilities = setup.has_abilities
    facts.left_out = [setup.available(colour) - setup.count(colour) for colour in COLOURS]
    facts.first_copy = np.arange(CARD_NUMBERS)
    for number, card in enumerate(setup.cards):
        facts.first_copy[number] = first.setdefault(card.design_id, number)
    return facts


def per_point(setup: Setup) -> float:
    """From a median, so that editing one card leaves games without that card as they were."""
    points = [card.points for card in setup.cards if card.deck == "black" and card.points > 0]
    usual = statistics.median(points or [PRINTED_BLACK_POINTS])
    return 1.0 if 3 <= usual <= 6 else PRINTED_BLACK_POINTS / usual
