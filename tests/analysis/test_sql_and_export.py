import csv
import io
import threading
from functools import partial
from zipfile import ZipFile

import polars as pl
import psutil
import pytest
from polars.testing import assert_frame_equal

from projectl import ProjectLError, simulate
from projectl.analysis import Filters, query, select
from projectl.analysis.explore import export as exporting
from projectl.analysis.explore import sql
from projectl.analysis.explore.export import export, frame_bytes
from projectl.runs import import_run

ENDLESS = "SELECT SUM(hash(range)) FROM range(10000000000000)"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return simulate(60, seed=1, out=tmp_path_factory.mktemp("run"), progress=False)


@pytest.fixture
def in_this_process(monkeypatch):
    """Saves starting a process where its limits are not what is tested."""
    for module in (sql, exporting):
        monkeypatch.setattr(module, "run_isolated", lambda work, *_, **__: work())


def test_a_query_sees_the_tables_and_the_selection(run):
    chosen = Filters(winner=0).select(run)
    answer = query(
        chosen,
        """-- the winners' takes
        WITH takes AS (SELECT game, points FROM Puzzles JOIN cards USING (card) WHERE taker = 0)
        SELECT SUM(points) AS points FROM takes WHERE game IN (SELECT game FROM selection);""",
    )
    takes = chosen.table("puzzles").filter(taker=0).join(run.cards.lazy(), on="card")
    assert answer.item() == takes.select(pl.col("points").sum()).collect().item() > 0


@pytest.mark.parametrize(
    "text",
    [
        "SELECT * FROM read_csv('{csv}')",
        "select * from READ_CSV /* */ ('{csv}')",
        "SELECT * FROM \"read_csv\"('{csv}')",
        "SELECT * FROM games, read_csv('{csv}')",
        "SELECT game FROM games WHERE game IN (SELECT 1 FROM read_csv('{csv}'))",
        "WITH x AS (SELECT * FROM read_parquet('{parquet}')) SELECT * FROM x",
        "SELECT * FROM glob('{csv}')",
        "SELECT * FROM query('FROM games')",
        "SELECT * FROM enable_logging(storage = 'file', storage_path = '{csv}')",
        "DESCRIBE FROM read_text('{csv}')",
        'FROM "{parquet}"',
        "SELECT * FROM read_json('{json}')",
        "SELECT * FROM '{csv}'",
        "PIVOT read_csv('{csv}') ON private",
        "PIVOT (FROM '{csv}') ON private",
    ],
)
def test_no_other_file_can_be_read(run, tmp_path, in_this_process, text):
    other = pl.DataFrame({"private": [1]})
    paths = {ending: tmp_path / f"other.{ending}" for ending in ("csv", "parquet", "json")}
    other.write_csv(paths["csv"])
    other.write_parquet(paths["parquet"])
    other.write_ndjson(paths["json"])
    with pytest.raises(ProjectLError, match="can read only this run") as refusal:
        query(run, text.format(**paths))
    assert "private" not in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "one SELECT"),
        ("DROP VIEW games", "Nothing can be changed"),
        ("CREATE TABLE mine AS FROM games", "Nothing can be changed"),
        ("SELECT 1; DROP VIEW games", "Nothing can be changed"),
        ("CREATE TABLE mine AS PIVOT seats ON seat", "failed|Nothing can be changed"),
        ("PIVOT seats ON seat; DROP VIEW games", "Nothing can be changed"),
        ("SELECT * FORM games", "The query failed"),
        ("SELECT scor FROM seats", '"scor" not found'),
        ("SELECT * FROM seat", "tables are games, seats"),
        ("SELECT bot::INT FROM seats", "The query failed.*quick"),
        ("SELECT " + "1, " * 2000 + "1", "up to 5,000 characters"),
        ("SELECT LPAD(bot, 200000, 'x') FROM seats", "over 10 MB"),
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_query_is_explained_without_paths(run, in_this_process, text, message):
    with pytest.raises(ProjectLError, match=message) as refusal:
        query(run, text)
    assert str(run.path) not in str(refusal.value)


def test_answers_have_plain_types_and_distinct_names(in_this_process, tmp_path):
    text = "SELECT SUM(seat) AS a, 1.5 AS a, [1, 2] AS b, COUNT(*) > 0 AS c FROM seats -- all"
    for out in (None, tmp_path / "Ada's [first] seat=9"):
        answer = query(simulate(3, out=out, progress=False), text)
        assert answer.to_dicts() == [{"a": 3, "a_1": 1.5, "b": "[1, 2]", "c": True}]


def test_a_pivot_and_a_closing_note_are_answered(run, in_this_process):
    assert query(run, "SELECT 'é;' AS a; -- a note; é").to_dicts() == [{"a": "é;"}]
    answer = query(run, "PIVOT seats ON seat USING SUM(score) GROUP BY players; -- by seat")
    sums = run.seats.group_by("seat").agg(pl.sum("score")).collect()
    assert answer.to_dicts() == [{"players": 2, **{str(seat): n for seat, n in sums.rows()}}]


def test_rows_are_limited(run, in_this_process):
    assert len(query(run, "SELECT a.game FROM actions a, games b")) == sql.MAX_ROWS


def test_a_runaway_query_is_ended(run, monkeypatch):
    before, stop = set(psutil.Process().children()), threading.Event()
    stop.set()
    with pytest.raises(ProjectLError, match=r"was stopped\.$"):
        query(run, ENDLESS, stop=stop)
    monkeypatch.setattr(sql, "MAX_MEGABYTES", 200)
    with pytest.raises(ProjectLError, match="limit of 200 MB"):
        query(run, "SELECT list(range) FROM range(10000000000)")
    monkeypatch.setattr(sql, "MAX_MEGABYTES", 20)  # less than the process needs to start
    with pytest.raises(ProjectLError, match="stopped at its limit of 20 MB"):
        query(run, ENDLESS)
    monkeypatch.undo()
    monkeypatch.setattr(sql, "MAX_SECONDS", 0.1)
    with pytest.raises(ProjectLError, match=r"limit of 0\.1 s"):
        query(run, ENDLESS)
    assert set(psutil.Process().children()) <= before


def test_parquet_holds_exactly_the_selection(run):
    name, content = export(Filters(winner=1).select(run), "seats", "chosen.parquet")
    games = run.games.filter(winner=1).select("game")
    expected = run.seats.join(games, on="game").sort("game", "seat").collect()
    assert name == "chosen.parquet"
    assert_frame_equal(pl.read_parquet(content), expected)


def test_names_in_a_csv_are_not_formulas(tmp_path, in_this_process):
    (tmp_path / "club.csv").write_text("game,seat,player,score\n1,1,=1+1,-3\n1,2,Zoë,9\n", "utf-8")
    club = import_run(tmp_path / "club.csv")
    for content in (export(select(club), "seats", "a.csv")[1], frame_bytes(club.seats.collect())):
        rows = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
        assert [(row["bot"], row["score"]) for row in rows] == [("'=1+1", "-3.0"), ("Zoë", "9.0")]


def test_a_large_export_is_zipped_and_a_larger_one_refused(run, in_this_process, monkeypatch):
    actions = partial(export, select(run), "actions", "moves.csv")
    _, plain = actions()
    assert len(pl.read_csv(plain)) == len(run.actions.collect())
    monkeypatch.setattr(exporting, "ZIP_OVER_MB", 0)
    name, zipped = actions()
    assert (name, ZipFile(io.BytesIO(zipped)).read("moves.csv")) == ("moves.zip", plain)
    monkeypatch.setattr(exporting, "MAX_ROWS", 100)
    with pytest.raises(ProjectLError, match=r"up to 100 rows\. Narrow the filters"):
        actions()
