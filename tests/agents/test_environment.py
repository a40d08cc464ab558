import random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from projectl import Deck, Design, Game, ProjectLError, Rules, arena, simulate
from projectl.agents import action_text, as_bot, env
from projectl.agents.actions import ACTIONS
from projectl.agents.observations import observe
from projectl.game.action import Action

SHORT = Rules.preset("revised", round_limit=5)
CHOICE = "gain 2 or 3L"
ABILITY = f"all different; on take: {CHOICE}; on complete: {CHOICE}; each turn: +1 slot"
CHOOSY = Deck(card.replace(ability=ABILITY) for card in Deck.base())
DESIGNS = {
    "revised": (Design(SHORT), 3),
    "solo": (Design(SHORT.replace(solo="hard")), 1),
    "expansions": (
        Design(SHORT.replace(ghost=True, ambassador=True, finesse=True, line_clear=True)),
        5,
    ),
    "abilities": (
        Design(SHORT.replace(house_rules=f"each turn: {CHOICE}; at scoring: {CHOICE}"), CHOOSY),
        2,
    ),
}
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # advice against dict observations


def at_random(seed):
    """Kinds are equally likely, or there would be little else than placing."""
    chance = random.Random(seed)

    def wanderer(observation):
        legal = np.flatnonzero(observation["action_mask"])
        kind = chance.choice(sorted({ACTIONS[number][0] for number in legal}))
        return chance.choice([number for number in legal if ACTIONS[number][0] == kind])

    return wanderer


def play_out(table, policy):
    seen, rewards = [], {}
    for agent in table.agent_iter():
        observation, rewards[agent], ended, cut_short, _ = table.last()
        seen += [] if ended or cut_short else [observation]
        table.step(None if ended or cut_short else policy(observation))
    return seen, rewards


@pytest.mark.parametrize("name", DESIGNS)
def test_pettingzoo_accepts_it(name):
    api_test(env(*DESIGNS[name], render_mode="ansi"), num_cycles=100)
    seed_test(lambda: env(*DESIGNS[name]), num_cycles=30)


@pytest.mark.parametrize("name", DESIGNS)
def test_an_agent_as_a_bot_sees_what_it_saw_in_training(name):
    design, players = DESIGNS[name]
    table = env(design, players)
    table.reset(seed=4)
    seen, rewards = play_out(table, at_random(1))

    shown, policy = [], at_random(1)
    agent = as_bot(lambda observation: shown.append(observation) or policy(observation))
    run = simulate(1, agent, design.rules, design.deck, seed=4, players=players)
    assert run.game(0).moves == table.unwrapped.game.moves
    np.testing.assert_equal(shown, seen)
    wins = run.seats.collect().sort("seat")["win"]
    assert [rewards[name] for name in sorted(rewards)] == pytest.approx(
        list(wins - 1 / max(players, 2))
    )


@pytest.mark.parametrize("name", DESIGNS)
def test_no_observation_depends_on_a_hidden_card(name):
    table, policy = env(*DESIGNS[name]), at_random(2)
    table.reset(seed=5)
    checked = 0
    while not (game := table.unwrapped.game).over and checked < 60:
        if not table.unwrapped._action.steps:
            twin = game.view().sample(checked)  # other cards lie face down, and none is concealed
            checked += twin.deal != game.deal
            for seat, agent in enumerate(table.agents):
                unconcealed = observe(Action(twin._table, twin.setup), seat)
                np.testing.assert_equal(table.observe(agent), unconcealed)
        table.step(policy(table.last()[0]))
    assert checked > 10


def test_the_mask_holds_the_games_legal_moves():
    table = env(Design(SHORT))
    table.reset(seed=7)
    texts = {action_text(number) for number in np.flatnonzero(table.last()[0]["action_mask"])}
    moves = Game(2, SHORT, seed=7).legal_moves()
    assert len(texts) == len(moves)
    assert {"gain 1", "draw black", "exchange 2 3L", "take card 3 of row 1"} < texts
    assert not table.observe("player_1")["action_mask"].any()
    assert len(set(map(action_text, range(len(ACTIONS))))) == len(ACTIONS)


def test_an_agent_is_offered_each_choice_of_an_ability_and_sees_what_abilities_did():
    rules = Rules(house_rules=f"each turn if round = 1: {CHOICE}", blind_take=True)
    deck = Deck(
        card.replace(shape="##", ability="on take: gain 4T or 4L; each turn: +0 points")
        for card in Deck.base()
    )
    table = env(Design(rules, deck))
    table.reset(seed=1)

    def choose(text):
        legal = {action_text(n): n for n in np.flatnonzero(table.last()[0]["action_mask"])}
        table.step(next(number for words, number in legal.items() if words.startswith(text)))
        return set(legal)

    def piles(agent):
        return table.observe(agent)["observation"][-2 * len(deck) :].reshape(-1, 2).sum(0).tolist()

    assert choose("gain 3L") == {"gain 2", "gain 3L"}
    for take in ("take", "draw white"):
        choose(take)
        assert choose("gain 4T") == {"gain 4T", "gain 4L"}
    assert piles("player_0") == [0, 0]
    choose("place 2")
    assert (piles("player_0"), piles("player_1")) == ([1, 0], [0, 1])


@pytest.mark.parametrize(("action", "said"), [(300, "not legal now"), ("take", "whole number")])
def test_a_bad_action_changes_nothing(action, said):
    table = env()
    table.reset(seed=1)
    before = table.last()[0]
    with pytest.raises(ProjectLError, match=said):
        table.step(action)
    np.testing.assert_equal(table.last()[0], before)


def test_an_agent_enters_the_arena():
    result = arena([as_bot(at_random(0)), "quick"], games=2, rules=SHORT)
    assert dict(result.standings.select("bot", "win").iter_rows()) == {"wanderer": 0, "quick": 1}
