import random
from dataclasses import replace

import pytest

from projectl import Card, Deck, Game, Rules
from projectl.draw.scene import Marks, Target
from projectl.game.moves import KINDS
from projectl.widgets.play.composer import Composer
from tests.clicking import clicks_for
from tests.positions import card, game_with
from tests.random_games import COMBINATIONS, random_game, random_move

SQUARE = card("X1", "##/##", points=2, reward="4T")


class Player:
    """Somebody at a composer."""

    def __init__(self, game=None):
        self.made = []
        self.composer = Composer(self.made.append, lambda: None)
        self.composer.show(game)

    def do(self, *clicks):
        for click in clicks:
            if isinstance(click, Target):
                self.composer.click(click)
            else:
                command, value = click
                shown = f'data-do="{command}" data-value="{value}"' in self.composer.panel.html
                assert shown or command == "hold", f"No button for {click}"
                self.composer.do(command, value)

    def make(self, game, move):
        self.composer.show(game)
        self.made.clear()
        draft = self.composer.draft
        if move.kind == "recycle":
            row = next(m for m in draft.of_kind("recycle") if move.cards[0] in m.cards)
            self.do(("begin", str(row)), *(Target("card", name) for name in move.cards[:-1]))
        self.do(*clicks_for(move, game.seat))
        while not self.made:
            wanted = [i for i, choice in enumerate(draft.choices) if leads_to(choice, move)]
            self.do(("choose", str(wanted[0])) if wanted else ("finish", ""))
        return self.made[0]


def leads_to(choice, move):
    """Whether every choice made so far is one of the move's, with none left out on the way."""
    pairs = list(zip(choice.placements, move.placements, strict=True))
    last = max(i for i, (ours, _) in enumerate(pairs) if ours.substitute or ours.level_ups)
    ours, theirs = pairs[last]
    return ours == replace(theirs, level_ups=theirs.level_ups[: len(ours.level_ups)]) and all(
        a.level_ups == b.level_ups and a.substitute in (None, b.substitute) for a, b in pairs[:last]
    )


def test_every_move_of_every_variant_can_be_made_by_clicks():
    player, kinds, choices = Player(), set(), set()
    richest = [c for c in COMBINATIONS if {"ghost", "ambassador", "phoenix", "finesse"} <= set(c)]
    rng = random.Random(0)
    ghosts = game_with("revised", "5U 5P 5L", [SQUARE, card("X2")], switches={"ghost": True})
    for game in [ghosts, *(random_game(rng, variants) for variants in [(), *richest])]:
        while not game.over and len(game.history) < 45:
            before = game.copy()
            move = game.play(random_move(rng, game))
            assert player.make(before, move) == move
            kinds.add(move.kind)
            choices |= {(bool(p.substitute), bool(p.level_ups)) for p in move.placements}
    assert kinds == set(KINDS)
    assert choices == {(False, False), (True, False), (False, True)}


def test_a_piece_shows_where_it_fits_and_turns_by_itself_if_it_must():
    upright = card("X2", "#./#./##")
    player = Player(game_with("classic", "3I", [upright, SQUARE]))
    player.do(Target("supply", "3I", 0))
    player.composer.hover(Target("puzzle", "X2", cell="a1"))
    marks = player.composer.marked(Marks())
    assert {target.name for target in marks.selectable if target.kind == "puzzle"} == {"X2"}
    assert marks.ghosts[0].placements[0].cells == ("a1", "a2", "a3")

    player.composer.do("turn")
    player.do(Target("puzzle", "X2", cell="a1"))
    assert list(map(str, player.made)) == ["place X2 3I a1 a2 a3"]


def test_turning_chooses_between_fits():
    player = Player(game_with("classic", "2", [SQUARE]))
    player.do(("pick", "2"))
    player.composer.do("turn")
    player.do(Target("puzzle", "X1", cell="a1"))
    assert str(player.made[0]) == "place X1 2 a1 a2"


def test_a_master_can_be_taken_back_piece_by_piece():
    player = Player(game_with("classic", "1 2", [SQUARE, card("X2", "###")]))
    player.do(("start", "master"), ("pick", "2"), Target("puzzle", "X1", cell="a1"), ("back", ""))
    player.do(("pick", "1"), Target("puzzle", "X2", cell="b1"), ("finish", ""))
    assert list(map(str, player.made)) == ["master X2 1 b1"]


def test_a_missing_reward_is_asked_about():
    player = Player(game_with("revised", "4O", [SQUARE], left={"4T": 0}))
    player.do(("pick", "4O"), Target("puzzle", "X1"))
    assert not player.made
    assert "reward is out of stock" in player.composer.panel.html
    player.do(("choose", "0"))
    assert str(player.made[0]).endswith("> 4I")


@pytest.mark.parametrize(
    ("clicks", "reason"),
    [
        ([Target("deck", "white")], "blind_take is off"),
        ([Target("reserve", "4T")], "lowest level"),
        ([Target("puzzle", "X1", cell="a1")], "Pick one of your pieces first"),
        ([("pick", "3I"), Target("puzzle", "X1", cell="a1")], "cannot go on X1"),
    ],
)
def test_a_click_that_does_nothing_says_why(clicks, reason):
    player = Player(game_with("classic", "3I", [SQUARE]))
    player.do(*clicks)
    assert reason in player.composer.notice.message
    assert not player.made


def test_a_typed_move_stays_in_the_box_until_it_is_legal():
    player = Player(Game(2, Rules(), seed=1))
    player.composer.typed.enter("<b>gain 4T")
    assert player.composer.typed.value
    assert "<b>" not in player.composer.notice.value
    player.composer.typed.value = "gain 1"  # as on clicking elsewhere
    assert not player.made
    player.composer.typed.enter(" GAIN 1 ")
    assert (list(map(str, player.made)), player.composer.typed.value) == (["gain 1"], "")


def test_abilities_ask_for_their_choices_and_name_their_limits():
    ability = "no level 1; on take: gain 3L or 4T; on complete: gain 2 or 3I, +1 action"
    deck = Deck.base().add(
        Card(id="X1", deck="white", points=0, reward="1", shape="##", ability=ability)
    )
    rules = Rules(house_rules="each turn if round = 2: gain 1 or 2", actions_per_turn=2)
    game, player = Game(2, rules, deck, white=["X1", "W1", "W2", "W3", "W4"], seed=1), Player()

    def make(*clicks):
        player.composer.show(game)
        player.do(*clicks)
        return str(game.play(player.made.pop()))

    assert make(Target("card", "X1"), ("choose", "1")) == "take X1 > 4T"
    player.composer.show(game)
    player.do(("pick", "1"), Target("puzzle", "X1", cell="a1"))
    assert "no level 1" in player.composer.notice.message
    placed = make(("pick", "2"), Target("puzzle", "X1", cell="a1"), ("choose", "1"))
    assert (placed, game.seat) == ("place X1 2 a1 b1 > 3I", 0)
    make(("start", "pass"))
    make(("start", "pass"))
    assert make(("begin", "gain 2")) == "gain 2"
    assert game.snapshot().actions_left == 2
