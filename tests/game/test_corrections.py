import pytest

from projectl import Game, ProjectLError, Rules, bot
from projectl.game.corrections import Recorded, Recording, first_cards
from projectl.game.unnamed_cards import turned_up, unnamed_cards

START = "players: Ada, Ben\nblack: B1 B2 B3 B4 B5\nwhite: W1 W2 W3 W9 W5 W6 W7\n"
MOVES = "take W9; gain 1; take W1\ntake W5; gain 1; take B1\nplace W9 2 c3 c4; gain 1"


def recorded(moves=MOVES):
    return Recording(Game.from_text(START + moves))


def texts(record):
    return [str(move) for move in record.game.moves]


@pytest.mark.parametrize(
    "switches",
    [{}, {"solo": "normal"}, {"line_clear": True, "actions_per_turn": 2, "round_limit": 2}],
    ids=str,
)
def test_rewinding_and_playing_on_gives_the_same_game(switches):
    game = Game(None, Rules.preset("revised", **{"round_limit": 4, **switches}), seed=2)
    while not game.over:
        game.play(bot("quick/error=0.4", 1).choose(game))
    for step in (0, len(game.history) // 2):
        rewound = Recording(game).rewound(step)
        stored = tuple(Recorded.parse(str(later)) for later in rewound.waiting)
        again = Recording(rewound.game, stored).played_on()
        assert not again.waiting
        assert again.game.history == game.history


def test_a_renamed_card_keeps_every_later_move():
    record = recorded().renamed("W5", "w20")
    assert texts(record) == [text.replace("W5", "W20") for text in texts(recorded())]
    assert record.game.deal.white[:8] == ("W1", "W2", "W3", "W9", "W20", "W6", "W7", None)


def test_two_cards_that_were_mixed_up_change_places():
    record = recorded().renamed("W6", "W2")
    assert first_cards(record.game)[:4] == ["W1", "W6", "W3", "W9"]
    assert turned_up(record.game)[2] == ("W2",)
    with pytest.raises(ProjectLError, match="white deck"):
        record.renamed("W6", "B9")


def test_a_move_that_no_longer_fits_waits_with_those_after_it():
    record = recorded().renamed("W9", "W20")
    assert "Cannot place W20 2 c3 c4" in record.misfit
    mended = record.changed("exchange 1 2")
    assert (texts(mended)[-2:], mended.waiting) == (["exchange 1 2", "gain 1"], ())


def test_a_move_is_never_handed_to_another_player_in_silence():
    record = recorded().rewound(1).deleted()
    assert record.misfit == "It was made by Ben, but now Ada is to move."
    assert len(record.inserted("pass").game.moves) == len(recorded().game.moves)
    assert record.shifted().game.history[2].seat == 0


def test_a_forgotten_take_asks_for_its_own_card_and_later_moves_keep_theirs():
    record = recorded().rewound(1).changed("take W2")
    assert (unnamed_cards(record.game), record.misfit) == (["white"], "")
    record = record.named(["W30"])
    assert not record.waiting
    assert turned_up(record.game)[:4] == [("W5",), ("W30",), ("W6",), ("W7",)]
