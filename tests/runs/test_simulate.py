import json
import threading

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from projectl import Deck, Game, Rules, open_run, simulate
from projectl.app.worker import drain
from projectl.bots import BotError
from projectl.runs import RunError, stream
from projectl.runs.recording.recorder import record_deals
from projectl.runs.simulation import plan
from projectl.runs.simulation.compiling import record_no_games
from projectl.runs.store.schema import TABLES, schema_of
from projectl.workspace.folder import Workspace
from projectl.workspace.job_queue import JobQueue

DESIGNS = {
    "classic": {},
    "revised for 4": {"rules": Rules.preset("revised"), "players": 4},
    "copies": {"deck": Deck.base().edit("W9", copies=3)},
    "solo": {"rules": Rules(solo="hard", finesse=True)},
    "everything": {
        "rules": Rules.preset(
            "revised", line_clear=True, endless_white=True, ghost=True, ambassador=True
        ),
        "players": 6,
    },
}


@pytest.mark.parametrize("design", DESIGNS)
def test_stored_games_replay_to_their_results(tmp_path, design):
    simulate(6, seed=3, out=tmp_path / "run[1]", **DESIGNS[design])
    run = open_run(tmp_path / "run[1]")
    for number in (0, 5):
        game = run.game(number)
        seats = run.seats.filter(game=number).collect()
        assert game.over
        assert game.scores == seats["score"].to_list()
        assert game.winners == seats.filter(rank=1)["seat"].to_list()
        assert Game.from_text(game.to_text()).to_dict() == game.to_dict()
    for name in TABLES:
        assert run.table(name).collect_schema() == schema_of(name, run.setup.cards)
    assert run.unofficial == (design in ("solo", "everything"))
    assert run.cards["copies"].sum() == len(run.setup.cards)
    assert run.puzzles.join(run.cards.lazy(), on="card", how="anti").collect().is_empty()


def test_workers_shards_and_storage_change_nothing(tmp_path, monkeypatch, assert_same_tables):
    options = {"bots": "quick,rusher,master", "seed": 5, "rotate": True}
    whole = simulate(70, workers=1, **options)
    monkeypatch.setattr(plan, "SHARD_GAMES", 11)
    monkeypatch.setattr(plan, "BATCH_WORK", 4)
    assert_same_tables(simulate(70, workers=3, out=tmp_path, **options), whole)
    assert len(list(tmp_path.glob("games/*.parquet"))) == 6
    assert_frame_equal(pl.read_parquet(tmp_path / "seats"), whole.seats.collect())


def openings(run):
    rows = run.puzzles.filter(how="opening").group_by("game", maintain_order=True).agg("card")
    return [tuple(cards) for cards in rows.collect()["card"]]


def test_deals_differ_unless_repeated_or_rotated():
    plain = simulate(8, seed=1)
    assert len(set(openings(plain))) == 8
    assert not set(openings(plain)) & set(openings(simulate(8, seed=2)))
    run = simulate(8, "quick,farmer", seed=1, rotate=True, repeats=2)
    assert run.games.collect()["deal"].to_list() == [0] * 4 + [1] * 4
    assert openings(run) == [openings(plain)[0]] * 4 + [openings(plain)[1]] * 4
    assert run.seats.filter(seat=0).collect()["bot"].to_list() == ["quick", "farmer"] * 4


def test_a_later_range_of_deals_is_that_part_of_the_whole():
    whole, part = simulate(12, repeats=2), simulate(4, repeats=2, first_deal=4)
    assert_frame_equal(
        part.seats.drop("game"), whole.seats.filter(pl.col("deal") >= 4).drop("game")
    )
    assert part.game(1).to_dict() == whole.game(9).to_dict()


def test_the_bot_seed_changes_the_play_and_not_the_deals():
    one, other = (simulate(5, "random", Rules(round_limit=3), bot_seed=seed) for seed in (1, 2))
    assert openings(one) == openings(other)
    assert one.game(0).moves != other.game(0).moves


def test_a_stream_gives_whole_deals_of_the_same_games(small_shards):
    options = {"players": 3, "rotate": True, "tables": ["seats"]}
    parts = list(stream(60, **options))
    assert [len(part) for part in parts] == [21, 21, 18]
    assert_frame_equal(pl.concat(part.seats for part in parts), simulate(60, **options).seats)
    with pytest.raises(RunError, match="kept only these tables: seats"):
        parts[0].table("games")


def test_progress_rises_to_the_total(small_shards):
    reports = []
    simulate(70, progress=lambda *report: reports.append(report))
    assert reports == sorted(reports)
    assert (reports[0], reports[-1]) == ((0, 70), (70, 70))


def test_a_run_stopped_at_once_has_empty_tables(tmp_path):
    stop = threading.Event()
    stop.set()
    simulate(50, out=tmp_path, stop=stop)
    for run in (open_run(tmp_path), simulate(50, stop=stop)):
        assert (len(run), run.planned, run.finished) == (0, 50, False)
        assert run.seats.select("win").collect().is_empty()
        with pytest.raises(RunError, match="no game 0"):
            run.game(0)


def test_a_python_bot_plays_and_its_failure_saves_the_game(tmp_path):
    def gainer(view):
        return view.legal_moves()[-1] if view.round < 3 else "take W99"

    run = simulate(2, [gainer, "quick"], Rules(round_limit=2), rotate=True)
    assert run.seats.collect()["bot"].to_list() == ["gainer", "quick", "quick", "gainer"]
    with pytest.raises(BotError, match=r"(?s)gainer.*W99.*saved in .*failed-game\.plg"):
        simulate(2, [gainer, "quick"], out=tmp_path)
    assert Game.from_text((tmp_path / "failed-game.plg").read_text(encoding="utf-8")).round == 3
    with pytest.raises(RunError, match="Name them again to carry on: gainer,quick"):
        simulate(out=tmp_path, resume=True)


def test_the_commands_simulate_and_export(tmp_path, cli):
    design = ("--rules", "revised", "--set", "seat_bonus=0,1.5", "--seed", 4)
    told = cli("simulate", "--games", 9, "--players", 3, *design, "--out", tmp_path, "--json").json
    assert (told["games"], told["bots"], told["finished"]) == (9, ["quick"] * 3, True)
    stored = json.loads((tmp_path / "run.json").read_text())
    assert (stored["format"], stored["seed"], stored["progress"]["games"]) == (2, 4, 9)
    game = Game.from_text(cli("export", tmp_path, "--game", 8).out)
    assert game.rules == Rules.preset("revised", seat_bonus=[0, 1.5])
    assert game.scores == open_run(tmp_path).seats.filter(game=8).collect()["score"].to_list()
    assert "it has games 0 to 8" in cli("export", tmp_path, "--game", 9).err
    assert (
        cli("simulate", "--resume", "--games", 12, "--out", tmp_path, "--json").json["games"] == 12
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--bots", "quik"), "quik"),
        (("--bots", "quick,quick", "--players", 3), "2 bots are named for 3 seats"),
        (("--set", "rowsize=3"), "Did you mean row_size"),
        (("--players", 6), "needs 24 black cards"),
        (("--games", 10**10), "games should be a whole number"),
        (("--workers", 10**6), "workers should be a whole number"),
        (("--scheduler", "tpc://127.0.0.1"), "Dask"),
        (("--resume",), "is not a run"),
    ],
)
def test_bad_input_makes_no_folder(tmp_path, cli, arguments, message):
    refused = cli("simulate", "--out", tmp_path / "run", *arguments)
    assert refused.code == 2
    assert message in refused.err
    assert not (tmp_path / "run").exists()


def test_the_job_plays_and_extends_a_run(tmp_path):
    workspace = Workspace(tmp_path)
    queue = JobQueue(workspace)
    rules = Rules.preset("revised")
    queue.submit("simulate", "New", run="a", games=5, players=3, rules=rules.to_dict())
    queue.submit("simulate", "More", run="a", games=8, resume=True)
    clash = queue.submit("simulate", "Again", run="a", games=20)
    drain(workspace)
    run = workspace.open_run("a")
    assert (len(run), run.players, run.rules) == (8, (3,), rules)
    assert "already holds a run" in queue.get(clash.id).error


def test_the_second_process_compiles_the_recorder_that_a_run_needs():
    simulate(1)
    needed = list(record_deals.signatures)
    record_no_games()
    assert record_deals.signatures == needed
