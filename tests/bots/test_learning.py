"""`adapted` learns a design, the same on every machine, and keeps what it has learnt."""

import threading

import numpy as np
import pytest

from projectl import Card, Deck, Game, ProjectLError, Rules, bot
from projectl.bots import LearningStopped, adapt, learning_games
from projectl.bots.saved import shipped
from projectl.bots.training import adapting
from projectl.bots.training.caution import follow_with_care
from projectl.bots.training.trainer import Course, Trainer
from projectl.kernel.steps import Step
from projectl.model.setup import set_up
from tests.bots.matches import UNFAMILIAR, Match

CHANGED = set_up(2, Rules(actions_per_turn=4))
WITH_J1 = Deck.base().add(Card(id="J1", deck="white", points=8, reward="1", shape="##"))


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(adapting, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(adapting, "_recent", {})
    return tmp_path


def forget(cache):
    adapting._recent.clear()
    for path in cache.glob("*.bot"):
        path.unlink()


def test_it_learns_a_changed_game():
    assert Match(["adapted/games=2500", "quick"], 400, **UNFAMILIAR).win > 0.65


def test_learning_stays_steady_where_scores_are_high():
    richer = [card.replace(points=card.points + 3 * (card.deck == "white")) for card in Deck.base()]
    setup, lessons = set_up(2, deck=Deck(richer)), []
    trainer = Trainer(shipped(False), [setup], on_update=lambda some: lessons.append(some.copy()))
    trainer.follow(Course(3000))
    errors = [some["error"].sum() / some["decisions"].sum() for some in lessons]
    assert np.median(errors) < 3  # points; a value network that swings is out by 5 and more


@pytest.mark.parametrize(("rules", "rate", "kept"), [(UNFAMILIAR, 0.001, True), ({}, 1.0, False)])
def test_learning_that_runs_away_is_taken_back(rules, rate, kept):
    trainer = Trainer(shipped(False), [set_up(2, Rules(**rules))])
    start = trainer.result().fingerprint
    follow_with_care(trainer, Course(600, policy_rate=rate), lambda done, total: None)
    assert (trainer.result().fingerprint != start) == kept


def test_the_seed_alone_decides_what_is_learnt(cache):
    found = []
    for seed, workers in [(1, 1), (1, 3), (2, 1)]:
        forget(cache)
        found.append(adapt("adapted/games=200", CHANGED, seed, workers).fingerprint)
    assert found[0] == found[1] != found[2]


def test_a_bot_is_learnt_once_for_each_design(cache):
    reports = []
    assert learning_games("adapted/games=128", CHANGED) == 128
    first = adapt("adapted/games=128", CHANGED, progress=lambda *report: reports.append(report))
    assert reports == sorted(reports) and (reports[0], reports[-1]) == ((0, 128), (128, 128))
    adapting._recent.clear()
    same = set_up(2, Rules().replace(actions_per_turn="4"), Deck.base())
    assert learning_games("search:8/adapted/games=128/error=0.1", same) == 0
    assert adapt("adapted/games=128", same).fingerprint == first.fingerprint
    for other in (
        set_up(3, CHANGED.rules),
        set_up(2, CHANGED.rules, Deck.base().edit("W1", points=3)),
    ):
        assert learning_games("adapted/games=128", other) == 128
        assert first.has_learnt(same) and not first.has_learnt(other)


def test_a_damaged_cache_is_learnt_again(cache):
    first = adapt("adapted", CHANGED)
    adapting._recent.clear()
    (path,) = cache.glob("*.bot")
    path.write_text(path.read_text()[:5000])
    assert adapt("adapted", CHANGED).fingerprint == first.fingerprint


def test_learning_can_be_stopped_and_leaves_nothing(cache):
    stop = threading.Event()
    with pytest.raises(LearningStopped):
        adapt(
            "adapted/games=1000000",
            CHANGED,
            progress=lambda done, _: done and stop.set(),
            stop=stop,
        )
    assert not list(cache.iterdir())


def test_only_the_printed_game_needs_no_learning():
    assert bot("quick").has_learnt(set_up(4, Rules.preset("revised")))
    assert not bot("quick").has_learnt(CHANGED)
    assert adapt(player := bot("quick"), CHANGED) is player


@pytest.mark.parametrize(
    "game",
    [
        Game(rules=Rules.preset("revised", solo="hard", finesse=True), seed=1),
        Game(5, Rules.preset("revised", line_clear=True, ghost=True), seed=1),
        Game(2, Rules(actions_per_turn=10, puzzle_slots=8, masters_per_turn=10), seed=1),
        Game(2, Rules(pieces_per_shape=2, start_pieces="none", round_limit=150), seed=1),
        Game(2, deck=Deck.base().edit("W1", copies=4), seed=1),
    ],
)
def test_it_chooses_legal_moves_in_any_design(game):
    player = bot("adapted")
    for _ in range(30):
        game.play(player.choose(game))


def test_a_ban_and_a_style_outlast_learning():
    assert Match(["adapted/games=400/no-master"], 30).per_game(Step.MASTER) == 0
    usual = Match(["adapted/games=400"], 200).per_game(Step.EXCHANGE)
    assert Match(["engine/adapted/games=400"], 200).per_game(Step.EXCHANGE) > 1.15 * usual


def test_it_learns_a_card_by_its_id_unless_it_is_blind():
    setup = set_up(2, deck=WITH_J1)
    assert adapt("adapted", setup)._networks.cards["J1"].any()
    assert not adapt("adapted/blind", setup)._networks.cards


def test_search_keeps_digging_for_a_card_as_it_has_learnt_to():
    setup = set_up(2, Rules.preset("revised"), WITH_J1)
    usual, searching = (adapt(f"{name}adapted/games=16000", setup) for name in ("", "search:8/"))
    answers = []
    for seed in range(20):
        game = Game(2, rules=setup.rules, deck=WITH_J1, seed=seed)
        while not game.over:
            move = usual.choose(game)
            if str(move).startswith("recycle W"):
                answers.append(str(searching.choose(game)))
            game.play(move)
    assert len(answers) >= 10
    assert sum(answer.startswith("recycle W") for answer in answers) >= 0.9 * len(answers)


def test_a_bad_budget_is_explained(monkeypatch):
    monkeypatch.setenv("PROJECTL_LEARNING_GAMES", "lots")
    with pytest.raises(ProjectLError, match="PROJECTL_LEARNING_GAMES takes a number"):
        adapt("adapted", CHANGED)
