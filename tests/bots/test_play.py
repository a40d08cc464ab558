"""Bots play legally, honestly, repeatably and well."""

import hashlib
import random

import numpy as np
import pytest

from projectl import Card, Deck, Game, Rules, bot
from projectl.bots import FINGERPRINT, NAMES, STYLES
from projectl.bots.batch import play_batch
from projectl.game.position import Position, SeatPosition
from projectl.kernel.steps import Step
from projectl.model.setup import set_up
from tests.bots.matches import Match
from tests.random_designs import random_deck

EXPANSIONS = dict.fromkeys(["ghost", "ambassador", "phoenix", "finesse", "finesse_pack"], True)
DESIGNS = [
    {},
    {"players": 5, "preset": "revised", "pieces_per_shape": 5},
    {"players": 6, "preset": "revised", "line_clear": True, "endless_white": True, **EXPANSIONS},
    {"players": 3, "endless_white": True, "touch_reuse": True, "touch_cost": 0, "row_size": 8},
    {"preset": "revised", "solo": "hard", **EXPANSIONS},
    {"preset": "revised", "pieces_per_shape": 2, "round_limit": 12, "masters_per_turn": 0},
    {"actions_per_turn": 10, "puzzle_slots": 8, "masters_per_turn": 10, "final_rounds": 0},
    {"preset": "revised", "actions_per_turn": 1, "puzzle_slots": 1, "start_pieces": "none"},
]


def replayed(match, number):
    """Through `Game`, which refuses any illegal step."""
    setup, deal = match.setup, int(match.schedule["deal"][number])
    game = Game(setup.players, setup.rules, setup.deck, seed=1, deal=deal)
    game._play_steps(match.games[number])
    return game


@pytest.mark.parametrize("design", DESIGNS)
@pytest.mark.parametrize("names", [["search:12", "random"], ["search:4/error=0.3", "quick"]])
def test_every_move_is_legal(design, names):
    match = Match(names, 3, **{"round_limit": 20, **design})
    for number in range(3):
        game = replayed(match, number)
        assert game.over
        assert game.scores == match.schedule["scores"][number, : game.players].tolist()


@pytest.mark.parametrize("name", ["quick", "search:8"])
def test_a_bot_with_nothing_sensible_left_to_do_still_moves_legally(name):
    hobbled = f"{name}/no-gain/no-exchange/no-recycle/no-master/no-black"
    match = Match([hobbled], 10, preset="revised", pieces_per_shape=2, round_limit=15)
    assert all(replayed(match, number).over for number in range(10))


@pytest.mark.parametrize("name", [*NAMES[:2], "search:24", *STYLES])
@pytest.mark.parametrize("switches", [{}, {"solo": "normal", "finesse": True}])
def test_reordering_the_hidden_cards_never_changes_a_choice(name, switches):
    game = Game(rules=Rules.preset("revised", round_limit=8, **switches), seed=2)
    player, futures = bot(name, seed=3), set()
    while not game.over:
        move = player.choose(game)
        if len(game.history) % 3 == 0:
            twin = game.view().sample(len(game.history))
            futures.add(twin.deal.black)
            assert player.choose(twin) == move
        game.play(move)
    assert len(futures) > 2


@pytest.mark.parametrize("name", ["quick", "search:24"])
def test_in_a_run_too_a_bot_cannot_see_the_decks(name):
    # In a run the bot is handed the whole table, not a view.
    from projectl.bots.driver import choose_steps
    from projectl.bots.pool import scratch_for
    from projectl.kernel.compiled_rules import compile_rules

    game, player = Game(3, Rules.preset("revised"), seed=4), bot(name, seed=1)
    with scratch_for(game.setup) as scratch:
        while not game.over:
            choices = set()
            for twin in (game, game.view().sample(len(game.history))):
                thinker = compile_rules(game.setup), player._weights(game.setup), player._config
                choose_steps(scratch, twin._table, *thinker, 5, True)
                choices.add(tuple(scratch.steps[: scratch.n_steps]))
            assert len(choices) == 1
            game.play(player.choose(game))


def test_a_game_depends_on_its_number_and_not_on_its_batch():
    def play(numbers, bot_seed=1):
        lineups, bots = np.array([[0, 1]] * len(numbers)), [bot("quick"), bot("search:8")]
        steps, ends = play_batch(
            set_up(), bots, seed=1, bot_seed=bot_seed, games=numbers, deals=numbers, lineups=lineups
        )
        return [game.tolist() for game in np.split(steps, ends[:-1])]

    together = play(range(40))
    assert play([39, 7]) == [together[39], together[7]]
    assert play(range(40), bot_seed=2) != together


def test_play_changes_only_with_the_fingerprint():
    # If you meant to change how bots play, raise PLAY_VERSION and update both values.
    solo = {"preset": "revised", "solo": "hard", "ghost": True, "finesse": True}
    matches = [Match(["search:64/error=0.1", "quick"], 4), Match(["quick"], 20, **solo)]
    steps = np.concatenate([game for match in matches for game in match.games])
    signature = hashlib.sha256(steps.tobytes()).hexdigest()[:12]
    assert (FINGERPRINT, signature) == ("4-c482a2115fa7", "b8f5d4932b71")


def test_card_ids_play_no_part():
    game = Game(2, seed=5)
    renamed = Deck(card.replace(id=f"X{card.id[::-1]}") for card in Deck.base())
    white, black = (
        [f"X{card[::-1]}" for card in game.deal.of_colour(c)] for c in ("white", "black")
    )
    twin, player = Game(2, deck=renamed, white=white, black=black), bot("quick", seed=1)
    for each in (game, twin):
        while not each.over:
            each.play(player.choose(each))
    assert [played.steps for played in game.history] == [played.steps for played in twin.history]


@pytest.mark.parametrize("players", [2, 3, 4, 5])
@pytest.mark.parametrize("preset", ["classic", "revised"])
def test_quick_finishes_its_games(players, preset):
    match = Match(["quick"], 300, players, preset)
    assert match.per_game(Step.ADD) > 1.5 * match.per_game(Step.MASTER) > 0
    longest = max(range(300), key=lambda number: len(match.games[number]))
    assert replayed(match, longest).round < 20


@pytest.mark.parametrize(
    ("names", "games", "design", "least"),
    [
        (["quick", "random"], 50, {}, 0.99),
        (["quick", "quick/error=0.2"], 400, {}, 0.65),
        (["search:32", "quick"], 100, {}, 0.6),
        (["search:32", "quick"], 60, {"players": 4, "preset": "revised"}, 0.35),
        (["search:32", "quick"], 100, {"deck": random_deck(random.Random(99))}, 0.6),
        (["quick", "quick/no-black"], 200, {}, 0.8),
        (["quick", "quick/no-exchange"], 200, {}, 0.6),
        (["quick", "sprinter"], 200, {}, 0.6),
        (["quick"], 200, {"preset": "revised", "solo": "normal"}, 0.8),
        (["quick", "quick/no-insert"], 400, {"finesse": True}, 0.7),
    ],
)
def test_the_better_bot_wins(names, games, design, least):
    assert Match(names, games, **design).win >= least


@pytest.mark.parametrize(
    ("action", "kind"),
    [
        ("master", Step.MASTER),
        ("exchange", Step.EXCHANGE),
        ("gain", Step.GAIN),
        ("touch", Step.TOUCH),
        ("ghost", Step.GHOST),
        ("ambassador", Step.AMBASSADOR),
        ("insert", Step.INSERT),
        ("level-up", Step.LEVEL_UP),
    ],
)
def test_an_action_is_used_unless_it_is_forbidden(action, kind):
    assert Match(["quick"], 100, **EXPANSIONS).per_game(kind) > 0.05
    for name, games in (("quick", 100), ("search:8", 4), ("random", 4)):
        assert Match([f"{name}/no-{action}"], games, **EXPANSIONS).per_game(kind) == 0


def test_styles_show_in_the_play():
    def cards_taken(name, colour):
        match = Match([name], 12)
        moves = [move for number in range(12) for move in replayed(match, number).moves[:20]]
        return sum(move.kind == "take" and move.cards[0][0] == colour for move in moves)

    usual = Match(["quick"], 200)
    assert Match(["engine"], 200).per_game(Step.EXCHANGE) > 1.2 * usual.per_game(Step.EXCHANGE)
    assert Match(["master"], 200).per_game(Step.PLACE) < 0.8 * usual.per_game(Step.PLACE)
    assert cards_taken("rusher", "B") > 1.2 * cards_taken("quick", "B")
    assert cards_taken("farmer", "W") > 1.2 * cards_taken("quick", "W")


@pytest.mark.parametrize("preset", ["classic", "revised"])
def test_touches_finish_the_best_set_of_puzzles(preset):
    # Spending the 1s on B would leave A, whose two cells lie apart, unfinished.
    deck = Deck.base().add(
        Card(id="A", deck="white", points=4, reward="1", shape="#.#"),
        Card(id="B", deck="white", points=4, reward="1", shape="##"),
    )
    mine = SeatPosition(supply=("1", "1", "2"), puzzles={"B": (), "A": ()})
    game = Game(2, Rules.preset(preset), deck, 1, position=Position(seats=(mine,), touching=True))
    while not game.over:
        game.play(bot("quick").choose(game))
    assert game.scores[0] == 4 + 4 - 3


def test_a_bargain_is_snapped_up_and_a_dud_is_left():
    deck = Deck.base().edit("W9", points=5).edit("W10", points=0, shape="####/####/####/####")
    game = Game(2, deck=deck, white=["W10", "W1", "W9", "W2"], seed=1).dealt(1)
    while game.round < 3:
        game.play(bot("quick", seed=1).choose(game))
    assert "W9" in game.to_dict()["seats"][0]["done"]
    assert "W10" in game.to_dict()["white_row"]
