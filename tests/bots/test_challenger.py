"""A challenger practises against one bot, and finds what that bot does not know."""

from dataclasses import replace

import pytest

from projectl import Card, Deck, Game, ProjectLError, Rules, bot
from projectl.bots import Bot, train_challenger
from projectl.bots.game_plans import GamePlan
from projectl.bots.saved import shipped
from projectl.bots.spec import Spec
from projectl.kernel.steps import Step
from projectl.model.setup import set_up
from tests.bots.matches import UNFAMILIAR, Match


def test_it_beats_a_bot_that_does_not_know_the_design_and_can_be_saved(tmp_path):
    setup = set_up(2, Rules(**UNFAMILIAR))
    challenger = train_challenger(setup, "quick", games=2500, progress=False)
    challenger.save(tmp_path / "found.bot")
    saved = bot(tmp_path / "found.bot")
    assert saved.fingerprint == challenger.fingerprint and saved.has_learnt(setup)
    assert Match([saved, "quick"], 400, **UNFAMILIAR).win > 0.6


def test_what_cannot_be_challenged_is_explained():
    with pytest.raises(ProjectLError, match="Python code"):
        train_challenger(set_up(2), lambda view: "pass")
    with pytest.raises(ProjectLError, match="solo game has none"):
        train_challenger(set_up(1, Rules(solo="hard")), "quick")
    with pytest.raises(ProjectLError, match="number of games"):
        train_challenger(set_up(2), "quick", games=0)


def test_it_finds_a_plan_whose_every_step_alone_is_a_loss(tmp_path):
    jackpot = Card(id="J", deck="white", points=14, reward="1", shape="##")
    setup = set_up(2, Rules.preset("revised"), Deck.base().add(jackpot))
    challenger = train_challenger(setup, "quick", games=2500, progress=False)
    challenger.save(tmp_path / "digger.bot")
    saved = bot(tmp_path / "digger.bot")
    assert saved._networks.plan[:2] == ("dig", "J")
    played = Match([saved, "quick"], 400, setup=setup)
    assert played.win > 0.56 and played.per_game(Step.RECYCLE) > 1
    assert Match([saved], 50, preset="revised").per_game(Step.RECYCLE) < 0.2  # with no such card


@pytest.mark.parametrize(("kind", "gains"), [("keen", 6), ("shun", 0)])
def test_a_plan_is_kept_to_in_its_rounds(kind, gains):
    networks = replace(shipped(False), plan=GamePlan(kind, "gain", 1, 1))
    player, game = Bot("planner", Spec("quick"), 1, networks), Game(2, seed=1)
    while game.round <= 3:
        game.play(player.choose(game))
    kinds = [move.kind for move in game.moves]
    assert kinds[:6].count("gain") == gains and kinds[6:].count("gain") < 6
