"""The explorer's index must answer as plain Polars does on the run's own tables."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qsl, urlencode

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from projectl import Deck, ProjectLError, Rules, open_run, simulate
from projectl.analysis import Filters, seat_balance
from projectl.analysis.explore import index as indexing
from projectl.analysis.explore.index import GameIndex
from projectl.analysis.explore.listing import card_examples, list_games, telling_step
from projectl.analysis.explore.summary import card_shares, summary, win_shares
from projectl.analysis.stats.intervals import mean_by

c = pl.col
TAKEN = c("taker").is_not_null()


@pytest.fixture(scope="module", autouse=True)
def small_blocks():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(indexing, "BLOCK_GAMES", 100)
        patch.setattr(indexing, "PART_GAMES", 45)
        yield


@pytest.fixture(scope="module", params=[False, True], ids=["single deals", "rotated"])
def run(request, tmp_path_factory):
    """With half points, copies, recycling and games cut short."""
    rules = Rules.preset("revised", seat_bonus=(0, 0.5, 1), round_limit=10)
    deck, bots = Deck.base().edit("W12", copies=3), ["quick", "quick/error=0.3", "quick"]
    out = tmp_path_factory.mktemp("run")
    return simulate(270, bots, rules, deck, 1, out, rotate=request.param, progress=False)


@pytest.fixture(scope="module")
def index(run):
    return GameIndex(run)


def players_of(run):
    games = run.games.select(pl.exclude("deal", "players"))
    return run.seats.drop("margin").join(games, on="game").collect()


def holders(run, card, *conditions):
    rows = run.puzzles.filter(c("card") == card, *conditions).collect()
    return (c("game") * 10 + c("seat")).is_in((rows["game"] * 10 + rows["taker"]).implode())


def seen(run, card, *conditions):
    rows = run.puzzles.filter(c("card") == card, *conditions).collect()
    return c("game").is_in(rows["game"].implode())


def test_each_filter_keeps_the_games_that_the_tables_say(run):
    players = players_of(run)
    opening = players["opening"].mode().sort()[0]
    unfinished = run.puzzles.filter(fate="unfinished").collect()["card"].mode().sort()[0]
    cases = [
        ({"players": 3, "winner": 0}, c("winner") == 0),
        ({"cut_short": True}, c("cut_short")),
        ({"tied": False, "rounds": "9..10"}, ~c("tied") & c("rounds").is_between(9, 10)),
        ({"margin": (None, 1.5), "actions": "70.."}, (c("margin") <= 1.5) & (c("actions") >= 70)),
        ({"lead_changes": 0}, c("lead_changes") == 0),
        (
            {"comeback": "..1", "decided_round": "3.."},
            (c("comeback") <= 1) & (c("decided_round") > 2),
        ),
        ({"seat": 1, "score": "12.5.."}, (c("seat") == 1) & (c("score") >= 12.5)),
        ({"bot": run.bots[1], "result": "lost"}, (c("bot") == run.bots[1]) & (c("win") == 0)),
        ({"opening": opening, "result": "won"}, (c("opening") == opening) & (c("win") > 0)),
        ({"taken": 5, "seat": 2}, (c("taken") == 5) & (c("seat") == 2)),
        ({"card": "w12.2", "seat": 0}, holders(run, "W12") & (c("seat") == 0)),
        ({"card": ["W12", unfinished]}, holders(run, "W12") & holders(run, unfinished)),
        (
            {"card": unfinished, "fate": "finished"},
            holders(run, unfinished, c("fate") == "finished"),
        ),
        (
            {"card": unfinished, "fate": "unfinished"},
            holders(run, unfinished, c("fate") == "unfinished"),
        ),
        ({"card": "W22", "fate": "seen"}, seen(run, "W22")),
        ({"card": "W12", "fate": "left"}, seen(run, "W12") & ~seen(run, "W12", TAKEN)),
        ({"card": "W12", "fate": "dealt"}, seen(run, "W12", c("how") == "opening")),
        ({"notable": "stalled"}, c("cut_short")),
    ]
    telling = 0
    for given_filters, test in cases:
        expected = sorted(set(players.filter(test)["game"]))
        chosen = Filters(**given_filters).select(run).table("games").collect()
        assert chosen["game"].to_list() == expected, given_filters
        telling += 0 < len(expected) < len(run)
    assert telling >= 14


@pytest.mark.parametrize(
    ("notable", "column", "sign"),
    [("closest", "margin", -1), ("longest", "rounds", 1), ("comebacks", "comeback", 1)],
)
def test_notable_games_are_only_the_most_notable(run, notable, column, sign):
    games = run.games.filter(~c("cut_short")).collect()
    chosen = Filters(notable=notable).select(run).table("games").collect()
    rest = games.join(chosen, on="game", how="anti")
    assert (sign * chosen[column]).min() > (sign * rest[column]).max()


def test_charts_leave_out_their_own_filter(run, index):
    players, long = players_of(run), c("rounds") >= 9
    found = summary(index, Filters(rounds="9..", winner=0, score="10.."), ["rounds", "score"])
    passing = players.filter(long, c("score") >= 10, winner=0)
    assert found.games == passing["game"].n_unique()
    assert found.cut_short == passing.filter("cut_short")["game"].n_unique()
    any_length = players.filter(c("score") >= 10, winner=0).unique("game")
    assert found.counts["rounds"].games == len(any_length)
    assert found.counts["rounds"].rows.rows() == sorted(any_length["rounds"].value_counts().rows())
    any_score = players.filter(long, winner=0)["score"]
    assert found.counts["score"].rows.rows() == sorted(any_score.value_counts().rows())
    seats = mean_by(players.filter(long, c("score") >= 10), "win", "seat", share=True)
    assert_same_shares(found.seats.rows, "win", seats)


def assert_same_shares(found, name, expected):
    ends = ("low", "high") if name == "win" else (f"{name}_low", f"{name}_high")
    for ours, theirs in zip((name, *ends), ("mean", "low", "high"), strict=True):
        assert found[ours].to_list() == pytest.approx(expected[theirs].to_list(), abs=1e-6)


def test_intervals_are_those_of_the_measures(run, index):
    seats = summary(index, Filters()).seats.rows
    assert_frame_equal(seats, seat_balance(run).select(seats.columns))

    filters, players = Filters(score="10.."), players_of(run).filter(c("score") >= 10)
    overall = pl.DataFrame([summary(index, filters).win])
    assert_same_shares(overall, "win", mean_by(players, "win", share=True))
    for by in ("opening", "bot"):
        found = win_shares(index, filters, by).sort(by)
        assert_same_shares(found, "win", mean_by(players, "win", by, share=True))

    card = card_shares(index, filters).filter(card="W12")
    took, finished = holders(run, "W12"), holders(run, "W12", c("fate") == "finished")
    assert_same_shares(card, "took", mean_by(players, took, share=True))
    assert_same_shares(card, "finished", mean_by(players.filter(took), finished, share=True))
    assert_same_shares(card, "seen", mean_by(players.unique("game"), seen(run, "W12"), share=True))


@pytest.mark.parametrize(
    ("notable", "sort", "order"),
    [
        (None, "", [c("game")]),
        (None, "-game", [-c("game")]),
        (None, "comeback", [c("comeback")]),
        ("comebacks", "", [-c("comeback"), -c("lead_changes")]),
        ("closest", "", [c("margin"), -c("lead_changes")]),
        ("longest", "", [-c("rounds"), -c("actions")]),
        ("longest", "-margin", [-c("margin")]),
    ],
)
def test_the_list_is_the_head_of_the_whole_order(run, index, notable, sort, order):
    filters = Filters(notable=notable)
    games = filters.select(run).table("games").collect()
    expected = games.sort(*order, c("game").alias("last"), nulls_last=True)["game"]
    # With the second, the list fills up in the middle of a block.
    for most in (12, (games["game"] < indexing.BLOCK_GAMES).sum() + 1):
        listed = list_games(index, filters, sort, most=most)
        assert listed["game"].to_list() == expected.head(most).to_list()
    scores = run.seats.filter(game=listed["game"][0]).collect()["score"]
    assert listed["scores"][0].to_list() == scores.to_list()


def opened(run, index, **given_filters):
    filters = Filters(**given_filters)
    row = list_games(index, filters).row(0, named=True)
    step = telling_step(run, filters, row["game"], row["seats"])
    return run.game(row["game"]), step, row


def test_a_game_opens_at_the_move_that_it_was_listed_for(run, index):
    game, step, _ = opened(run, index, card="W12", seat=1)
    played = game.history[step - 1]
    assert (played.seat, played.move.kind in ("take", "draw")) == (1, True)
    assert any(card.startswith("W12") for card in game.at(step).to_dict()["seats"][1]["puzzles"])

    game, step, row = opened(run, index, notable="comebacks")
    leads = run.rounds.filter(game=row["game"], seat=int(row["winner"])).collect()
    assert leads.filter(round=game.history[step - 1].round)["lead"].item() == -row["comeback"]

    game, step, row = opened(run, index, opening=index.labels["opening"][0])
    assert game.history[step - 1].seat == row["seats"][0] != game.history[step].seat


def test_examples_of_a_card_open_where_it_was_taken(run):
    examples = card_examples(run, "W12")
    assert examples["game"].n_unique() == len(examples) == 6
    for game, step, seat in examples.drop_nulls("taker")["game", "step", "taker"].rows():
        held = run.game(game).at(step).to_dict()["seats"][seat]["puzzles"]
        assert any(card.startswith("W12") for card in held)


def test_the_stored_index_outlives_extending_and_mends_itself(tmp_path):
    simulate(230, out=tmp_path, progress=False)
    filters = Filters(card="W12", winner=0)
    expected = summary(GameIndex(open_run(tmp_path)), filters).games
    stored = sorted((tmp_path / ".index").glob("*.npy"))
    assert GameIndex(open_run(tmp_path)).missing == []

    stored[0].write_bytes(stored[0].read_bytes()[:900])
    stored[1].write_bytes(b"")
    assert summary(GameIndex(open_run(tmp_path)), filters).games == expected

    longer = simulate(330, out=tmp_path, resume=True, progress=False)
    assert GameIndex(longer).missing == [range(200, 300), range(300, 330)]
    assert GameIndex(longer).build()
    assert len(list((tmp_path / ".index").glob("*.npy"))) == 4

    shutil.rmtree(tmp_path / ".index")
    (tmp_path / ".index").touch()  # so that nothing can be stored
    assert summary(GameIndex(longer), Filters()).games == 330


def test_a_damaged_shard_is_named(tmp_path):
    run = simulate(20, out=tmp_path, progress=False)
    shard = tmp_path / "puzzles" / "0000000000.parquet"
    shard.write_bytes(shard.read_bytes()[::-1])
    with pytest.raises(ProjectLError, match=r"puzzles/0000000000\.parquet is damaged"):
        summary(GameIndex(run), Filters())


ends = st.none() | st.integers(-2000, 2000).map(lambda n: n / 4)
ranges = st.tuples(ends, ends).filter(lambda pair: pair != (None, None))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.fixed_dictionaries(
        {},
        optional={
            "winner": st.integers(0, 5),
            "cut_short": st.booleans(),
            "score": ranges,
            "rounds": ranges,
            "bot": st.text(max_size=20),
            "card": st.lists(st.sampled_from(["W1", "b3", "X-1"]), max_size=3),
            "fate": st.sampled_from(["taken", "left"]),
            "notable": st.just("closest"),
        },
    )
)
def test_filters_survive_a_link(given_filters):
    filters = Filters(**given_filters)
    link = dict(parse_qsl(urlencode({"page": "explore", **filters.to_link()})))
    assert Filters.from_link(link) == filters


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("12", "12"),
        (" 10 - 14 ", "10 to 14"),
        ("14..10", "10 to 14"),
        ("10 to 14", "10 to 14"),
        ("10+", "10 or more"),
        ("..0", "0 or less"),
        ("-3", "-3"),
        ("−3..−1.5", "-3 to -1.5"),
    ],
)
def test_ranges_read_as_people_type_them(typed, words):
    assert Filters(score=typed).in_words() == {"score": f"Score: {words}"}


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"rounds": "many"}, "rounds should be a number or a range"),
        ({"rounds": ".."}, "rounds should be a number or a range"),
        ({"margin": "nan"}, "margin should be a number or a range"),
        ({"winner": "first"}, "winner should be a valid integer, not 'first'"),
        ({"seat": 6}, "seat should be less than 6"),
        ({"fate": "lost"}, "fate should be 'taken'"),
        ({"round": 3}, "Did you mean rounds"),
    ],
)
def test_a_wrong_filter_is_named(wrong, message):
    with pytest.raises(ProjectLError, match=message):
        Filters(**wrong)


def test_viewers_who_arrive_together_make_each_block_once(run, tmp_path, monkeypatch):
    shutil.copytree(run.path, tmp_path / "run", ignore=shutil.ignore_patterns(".index"))
    made, make = [], GameIndex._of_games
    monkeypatch.setattr(
        GameIndex, "_of_games", lambda self, span: made.append(span) or make(self, span)
    )
    with ThreadPoolExecutor(3) as viewers:
        assert all(
            viewers.map(GameIndex.build, [GameIndex(open_run(tmp_path / "run")) for _ in range(3)])
        )
    assert len(made) == len(set(made)) == 3
