"""Abilities in files, and files from before there were any."""

import json
from pathlib import Path

import pytest

from projectl import Deck, Design, Game, ProjectLError, Rules, open_run
from projectl.model.setup import set_up

SAMPLES = Path(__file__).parents[1] / "samples"


def test_the_samples_of_format_2_open_whole():
    deck, design = Deck.read(SAMPLES / "deck-2.csv"), Design.read(SAMPLES / "design-2.json")
    assert design.deck == Deck.base().add(*deck)
    assert [bool(card.sentence) for card in deck] == [True, True, True, False]
    assert (deck["X1"].points, deck["X3"].every_game, deck["X3"].expansion) == (-1, True, "tides")
    assert design.rules.for_players(2).seat_bonus == (0, 0.5)
    text = (SAMPLES / "game-2.plg").read_text(encoding="utf-8")
    game = Game.from_text(text)
    assert (game.over, game.scores, game.to_text()) == (True, [-1 + 3 + 1, 1 + 1 - 1], text)


def test_the_sample_run_of_format_2_lists_what_its_games_fire():
    run = open_run(SAMPLES / "run-2")
    events = [event for played in run.game(0).history for event in played.events]
    fired = [(event.card, event.clause) for event in events if event.kind == "fired"]
    assert run.abilities.filter(game=0).collect()["card", "clause"].rows() == fired
    assert {card is None for card, _ in fired} == {True, False}


@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
def test_a_deck_with_abilities_survives_export(tmp_path, ending):
    deck = Deck.read(SAMPLES / "deck-2.csv").edit("X4", ability='=1+"1"\n; {x}')
    deck.write(tmp_path / f"again{ending}")
    assert Deck.read(tmp_path / f"again{ending}") == deck
    game = Game(deck=Deck.base().add(*deck), seed=1)
    assert Game.from_text(game.to_text()).deck == game.deck


def test_what_the_first_release_kept_under_ability_is_still_not_played(tmp_path):
    run, design = (
        open_run(SAMPLES / "run-1-ability-notes"),
        Design.read(SAMPLES / "design-1-ability-notes.json"),
    )
    typed = Game.read(SAMPLES / "game-1-ability-notes.plg")
    assert typed.scores == run.game(0).scores == [14, 13.5, 12]
    assert "W1" in typed.to_dict()["seats"][2]["done"]
    assert typed.to_text() == (SAMPLES / "game-1-ability-notes.plg").read_text(encoding="utf-8")
    assert run.abilities.collect().is_empty()
    design.deck.write(tmp_path / "again.csv")
    for deck in (run.deck, design.deck, typed.deck, Deck.read(tmp_path / "again.csv")):
        setup = set_up(deck=deck)
        assert (deck["W1"].text, deck["B1"].text) == ("on complete: +5 points", "Steal a piece")
        assert not setup.has_abilities
        assert all(name in " ".join(setup.caveats) for name in ("W1", "W9", "B1"))


def test_deck_check_says_what_each_text_does(cli):
    checked = cli("deck", "check", SAMPLES / "deck-2.csv")
    assert (
        "X3: At the end of the game, if you completed this card: you score 1 point" in checked.out
    )
    assert "Note: X4 says “Look at a rival's pile”, which is not simulated" in checked.out


def test_own_sets_are_in_play_until_switched_off_and_print_by_themselves(cli, tmp_path):
    design = Design.read(SAMPLES / "design-2.json").changed({"W1.expansion": "Deep Sea"})

    def in_play(settings):
        changed = design.changed(settings)
        return {card.expansion for card in set_up(2, changed.rules, changed.deck).cards}

    assert in_play({}) == {"base", "tides", "deep_sea"}
    assert in_play({"tides": "off"}) == in_play({"expansions": "Deep Sea"}) == {"base", "deep_sea"}
    assert in_play({"expansions": "none"}) == {"base"}
    with pytest.raises(ProjectLError, match="Did you mean tides"):
        in_play({"expansions": "tide"})
    options = ("--design", SAMPLES / "design-2.json", "--expansion", "Tides")
    assert cli("deck", "print", tmp_path / "tides.html", *options).code == 0
    page = (tmp_path / "tides.html").read_text(encoding="utf-8")
    assert (page.count("<svg"), "on complete: gain 3L or 4T" in page) == (3, True)


def test_the_example_expansion_can_be_exported(cli, tmp_path):
    assert cli("deck", "export", tmp_path / "tides.csv", "--example").code == 0
    assert Deck.read(tmp_path / "tides.csv") == Deck.example()


def test_null_texts_in_a_design_are_empty():
    stored = {**Design().to_dict(), "parent": None, "note": None}
    design = Design.from_bytes(json.dumps(stored).encode())
    assert (design.parent, design.note) == ("", "")


def test_the_largest_deck_has_room_for_every_stand_in():
    deck = Deck([card.replace(copies=19) for card in Deck.base()]).edit("W1", copies=31)
    game = Game(2, Rules(ghost=True, ambassador=True, phoenix=True), deck, seed=1)
    assert len(game.setup.cards) == 1000 + 34
    assert game.play(game.legal_moves()[0])
    with pytest.raises(ProjectLError, match="at most 1000 cards"):
        deck.edit("W1", copies=32)
