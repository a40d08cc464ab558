from projectl import Rules, simulate
from projectl.runs.simulation import plan
from projectl.runs.simulation.benchmark import play_signature


def test_the_signature_follows_the_games_and_not_the_shards(monkeypatch):
    signature = play_signature(simulate(30))
    monkeypatch.setattr(plan, "SHARD_GAMES", 7)
    assert play_signature(simulate(30)) == signature
    assert play_signature(simulate(30, seed=1)) != signature
    assert play_signature(simulate(30, rules=Rules(seat_bonus=[0.5]))) != signature


def test_bench_measures_the_games_that_simulate_plays(cli):
    arguments = ("--bots", "quick", "--players", 3, "--games", 50, "--workers", 1)
    (row,) = cli("bench", *arguments, "--json").json["bots"]
    run = simulate(50, players=3)
    actions = run.games.collect()["actions"].sum()
    assert row["signature"] == play_signature(run)
    assert round(row["actions_per_second"] * row["seconds"]) == actions
    assert row["peak_memory_mb"] > 10
    assert row["bytes_per_game"] > 100
