import pytest

from projectl import Card, Deck, Game, Rules, open_run
from projectl.analysis import report, seat_balance
from projectl.runs import import_run
from projectl.runs.store.schema import TABLES, schema_of

SHORT = """\
set: round_limit=1
players: Ada, Ben
minutes: 12
white: W9 W12 W3 W20
black: B4 B11 B3 B17

take W9 {Ada's favourite.}
place W9 2 c3 c4
pass
gain 1
pass
done
done
"""


def folder_of(tmp_path, **texts):
    (tmp_path / "typed").mkdir()
    for name, text in texts.items():
        (tmp_path / "typed" / f"{name}.plg").write_text(text, encoding="utf-8")
    return tmp_path / "typed"


def test_playtests_become_a_run_with_names_and_unseen_cards(tmp_path, cli):
    three = SHORT.replace("Ada, Ben", "ben, Cleo, ADA").replace("done", "pass\ndone\ndone", 1)
    typed = folder_of(tmp_path, game10=SHORT, game2=three)
    told = cli("import", typed, "--out", tmp_path / "run", "--json").json
    assert (told["games"], told["players"], told["people"]) == (2, [2, 3], ["ben", "Cleo", "ADA"])
    run = open_run(tmp_path / "run")
    games = run.games.select("game", "name", "players", "minutes", "winner_bot").collect()
    assert games.rows() == [(0, "game2", 3, 12, "ben"), (1, "game10", 2, 12, "ADA")]
    assert run.seats.filter(game=1).select("bot", "score").collect().rows() == [
        ("ADA", 1),
        ("ben", 0),
    ]
    refill = run.puzzles.filter(game=1, how="refill").select("card", "colour", "fate").collect()
    assert refill.rows() == [(None, "white", "left")]
    assert "Ada's favourite." in cli("export", tmp_path / "run", "--game", 1).out
    for name in TABLES:
        assert run.table(name).collect_schema() == schema_of(name, run.setup.cards)


def test_a_playtest_that_stopped_early_gives_its_moves_and_no_result(tmp_path):
    whole = SHORT.replace("round_limit=1", "round_limit=2").replace("done", "pass\npass\ndone", 1)
    stopped = whole[: whole.index("pass\ndone")]
    typed = folder_of(tmp_path, a=whole, b=stopped, c=whole[:-5], d=whole[: whole.index("gain")])
    run = import_run(typed)
    assert run.notes == (
        "Left out d.plg: it stops within the first round.",
        "b.plg stops in round 2: its moves count, but it has no result.",
        "c.plg stops before Ben says done: its moves count, but it has no result.",
    )
    games = run.games.select("stopped_early", "rounds", "winner_bot", "minutes").collect()
    assert games.rows() == [
        (False, 2, "Ada", 12),
        (True, None, None, None),
        (True, None, None, None),
    ]
    assert run.seats.collect()["win"].to_list() == [1, 0, None, None, None, None]
    assert run.actions.filter(game=1).collect().height == len(run.game(1).moves) == 6
    assert run.puzzles.filter(card="W9").collect()["finished_round"].to_list() == [1, 1, 1]
    assert seat_balance(run).select("seat", "games", "win").rows() == [(0, 1, 1), (1, 1, 0)]
    assert report(run).about.games == 3


def test_a_playtests_own_headers_become_columns(tmp_path):
    typed = folder_of(tmp_path, a=f"Version: 1.10\nfun: 4\n{SHORT}", b=f"version: 1.1\n{SHORT}")
    run = import_run(typed)
    assert run.games.select("version", "fun").collect().rows() == [("1.10", 4), ("1.1", None)]
    assert run.split("version")["1.1"].game(0).notes.headers["version"] == "1.1"


def test_every_bad_file_is_named_and_nothing_is_written(tmp_path, cli):
    other_rules = SHORT.replace("set:", "set: touch_cost=2\nset:")
    typed = folder_of(tmp_path, a=SHORT, b=SHORT.replace("take W9", "take W1"), c=other_rules)
    refused = cli("import", typed, "--out", tmp_path / "run")
    assert refused.code == 2
    assert "b.plg, line 7" in refused.err
    assert "c.plg has touch_cost=2, unlike a.plg" in refused.err
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("reshuffle", [("W1", "W2"), ("W2", "W1")])
def test_a_recorded_reshuffle_is_followed(tmp_path, reshuffle):
    white = ["W1", "W2", "W3", "W4"]
    dots = [Card(id=name, deck="white", points=1, reward="none", shape="#") for name in white]
    deck = Deck([*dots, *Deck.base().of_colour("black")])
    rules = Rules(endless_white=True, row_size=1, round_limit=1, actions_per_turn=10)
    game = Game(2, rules, deck, white=white, reshuffles=[reshuffle])
    opening = ["take W1", "place W1 1 a1", "take W2", "place W2 1 a1", "take W3", "take W4"]
    for move in [*opening, f"take {reshuffle[0]}", "pass", "pass", "done", "done"]:
        game.play(move)
    run = import_run(folder_of(tmp_path, a=game.to_text()))
    cards = run.puzzles.filter(colour="white").select("card", "first").collect().rows()
    assert cards == [(name, True) for name in white] + [(name, False) for name in reshuffle]
