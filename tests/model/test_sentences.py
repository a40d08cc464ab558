"""Reading, writing and explaining abilities and house rules."""

import random
import re
from pathlib import Path

import pytest

from projectl import Deck, Design, Game, ProjectLError, Rules
from projectl.model.abilities.hints import completions, fault_in, nearest_sentence
from projectl.model.abilities.meaning import meaning_of
from projectl.model.abilities.parsing import parse
from projectl.model.abilities.phrases import CARD_EXAMPLES, HOUSE_EXAMPLES
from projectl.model.knobs import knob_of, sentence_settings
from projectl.model.setup import set_up
from projectl.model.shapes import mask_of_drawing
from projectl.model.tilings import tilings_within
from tests.random_sentences import random_sentence
from tests.reference import SHAPES, cells_of, fits, keeps_to

AREA = mask_of_drawing("###/###/###")


def test_sentences_round_trip_and_ignore_case_and_spacing():
    rng = random.Random(1)
    for text in [
        *CARD_EXAMPLES,
        *HOUSE_EXAMPLES,
        *(random_sentence(rng, AREA) for _ in range(200)),
    ]:
        sentence = parse(text)
        assert str(sentence) == text
        assert parse(text.upper().replace(" ", "")) == sentence
        assert (
            parse(f" {text.replace(' ', '  ')} .".replace("-", "−").replace(">=", "≥")) == sentence
        )
        assert len(meaning_of(sentence)) == text.count(";") + 1


@pytest.mark.parametrize(
    ("typed", "usual"),
    [
        ("On Complete: +1 Actions", "on complete: +1 action"),
        ("at scoring: +2 point per white cards", "at scoring: +2 points per white card"),
        (
            "on take if pieces used ≤ 3 and 4Ts>=1:gain 4s",
            "on take if piece used <= 3 and 4T >= 1: gain 4S",
        ),
        ("each turn if point behind = 1: - 1 slots", "each turn if points behind = 1: -1 slot"),
        ("no level 1 pieces\nC3 need 4t;", "no level 1; c3 needs 4T"),
    ],
)
def test_plurals_and_new_lines_make_no_difference(typed, usual):
    assert str(parse(typed)) == usual


@pytest.mark.parametrize(
    ("typed", "word", "hint", "nearest"),
    [
        ("on complet: +1 acton", "complet", "mean “complete”", "on complete: +1 action"),
        ("on completed: +2 points", "completed", "mean “complete”", "on complete: +2 points"),
        ("on take gain 2", "gain", "Expected “if” or “:”", "on take: gain 2"),
        ("each turn: 2 points", "2", "Expected “+”", "each turn: +2 points"),
        ("each turn if round > 5: +1 slot", ">", "“>=”", "each turn if round >= 5: +1 slot"),
        ("each turn: +1.5 points", "1.5", "a whole number", "each turn: +1 point"),
        ("each turn: +100 points", "100", "from -99 to 99", "each turn: +1 point"),
        ("at scoring: +1 point for each card", "for", "“per”", "at scoring: +1 point per card"),
        ("on complete:", "", "stops too soon", "on complete: +1 action"),
        ("Have an extra action", "Have", "Expected “on take”", "on complete: +1 action"),
    ],
)
def test_an_error_points_at_the_word_and_a_sentence_is_suggested(typed, word, hint, nearest):
    fault = fault_in(typed)
    assert typed[fault.start : fault.end] == word
    assert hint in str(fault)
    assert nearest_sentence(typed) == nearest


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        ("x" * 1_000_000, "at most 1,000 characters"),
        ("; ".join(["each turn: +1 point"] * 17), "at most 16 clauses"),
        ("each turn: " + ", ".join(["+1 point"] * 7), "at most 6 outcomes"),
        ("each turn if " + " and ".join(["first seat"] * 7) + ": +1 point", "at most 6 tests"),
        ("all different", "belongs on a card"),
    ],
    ids=lambda text: text[:20],
)
def test_house_rules_past_a_limit_are_refused(text, limit):
    with pytest.raises(ProjectLError, match=limit):
        Rules(house_rules=text)


def test_fuzzed_text_is_a_sentence_or_gets_a_clear_error():
    rng = random.Random(2)
    junk = [*" ;:,+-=<>.0123456789\n\0İſ٣²💥{}", "per", "if", "or", "and", "9" * 30, "seat", "4"]
    refused = 0
    for _ in range(1200):
        words = re.findall(r"\w+|\W", random_sentence(rng, AREA))
        for _ in range(rng.randint(1, 3)):
            place = rng.randrange(len(words) + 1)
            words[place : place + rng.randint(0, 2)] = rng.choices(
                [*junk, *words], k=rng.randint(0, 2)
            )
        text, house = "".join(words), rng.random() < 0.3
        completions(text[: rng.randint(0, len(text))], house)
        if fault := fault_in(text, house):
            refused += 1
            assert 0 <= fault.start <= fault.end <= len(text)
            assert re.search("Expected|Did you mean|should be from|belongs on a card", str(fault))
            assert refused % 10 or parse(nearest_sentence(text, house), house)
        else:
            assert parse(str(parse(text, house)), house) == parse(text, house)
    assert 600 < refused < 1150


def test_picking_completions_always_leads_to_a_sentence():
    rng = random.Random(3)
    for _ in range(40):
        text = ""
        while not text or fault_in(text):
            text = rng.choice(list(completions(text).values()))
            assert len(text) < 400
    assert completions("each turn if ro") == {"round": "each turn if round "}


@pytest.mark.parametrize(
    "text",
    ["no level 1", "at most 2 pieces", "all different", "b2 needs 3L or 2; no 4L", "a1 needs 4I"],
)
def test_tilings_are_counted_within_the_limits(text):
    def layouts(area, pieces):
        if not area:
            return [pieces] * keeps_to(text, pieces)
        options = [(s, cells) for s in SHAPES[:9] for cells in fits(s, area) if min(area) in cells]
        return [way for s, cells in options for way in layouts(area - cells, [*pieces, (s, cells)])]

    naive = layouts(cells_of("###/###/#.."), [])
    found = tilings_within(mask_of_drawing("###/###/#.."), parse(text))
    assert (found.count, found.fewest_pieces) == (len(naive), min(map(len, naive), default=0))


@pytest.mark.parametrize(
    ("ability", "caveat"),
    [
        (
            "Draw a blue token",
            "W9 says “Draw a blue token”, which is not simulated.*nearest sentence",
        ),
        ("x" * 50_000, "not simulated.*at most 1,000 characters"),
        ("no level 1; no level 2", "W9 can never be completed"),
        ("a1 needs 4T", "not one of its cells"),
        ("each turn if white: +1 point", "no card has just been taken"),
        ("at scoring: +1 action", "does nothing at scoring"),
        ("on take: gain 5P", "only with ghost=on"),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_not_played_as_written_is_named_but_is_no_error(ability, caveat):
    (found,) = Game(deck=Deck.base().edit("W9", ability=ability)).to_dict()["warnings"]
    assert re.search(caveat, found)


def test_too_many_cards_that_act_from_the_pile_are_refused():
    deck = Deck.base()
    for card in ("W1", "W2", "W3"):
        deck = deck.edit(card, ability="each turn: +1 point", copies=70)
    with pytest.raises(ProjectLError, match="At most 200 cards"):
        set_up(deck=deck)


def test_each_number_in_a_sentence_is_a_setting():
    written = {"W1.ability": "At most 3 pieces; each turn if last seat and round>=5: +1 point"}
    design = Design().changed({**written, "house_rules": "each turn if points >= 15: end the game"})
    assert list(sentence_settings(design)) == ["house_rules.1", *(f"W1.ability.{n}" for n in "123")]
    assert knob_of(design, "w1.ability.3=-1..1").values == ("-1", "0", "1")
    assert knob_of(design, "house_rules.1").values == ("9", "12", "15", "18", "21")
    changed = design.changed({"W1.ability.3": -2, "W1.ability.2": "4", "house_rules.1@3": 20})
    assert changed.deck["W1"].ability.endswith("last seat and round >= 4: -2 points")
    assert ["20" in changed.rules.for_players(n).house_rules for n in (2, 3)] == [False, True]
    for setting, cause in [("W1.ability.4=1", "has 3 numbers"), ("W1.ability.1=26", "0 to 25")]:
        with pytest.raises(ProjectLError, match=cause):
            knob_of(design, setting)


def test_every_sentence_in_the_manual_reads():
    manual = (Path(__file__).parents[2] / "docs" / "abilities.md").read_text(encoding="utf-8")
    written = re.findall(r"`((?:on take|on complete|each turn|at scoring)[^`]*: [^`]+)`", manual)
    assert len(written) >= 8
    assert [text for text in written if fault_in(text)] == []
