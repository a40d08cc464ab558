from pathlib import Path

from projectl import Game

SAMPLE = Path(__file__).parents[1] / "samples" / "game-1.plg"


def test_replay_tells_the_game(cli):
    told = cli("replay", SAMPLE)
    assert told.code == 0
    for words in ("unofficial", "1. take W9!", "That completes W9", "Mistake. W3 was there."):
        assert words in told.out
    assert told.out.endswith("Round 3, Ben, Jr. to move, 3 actions left.\n")


def test_replay_prints_any_step_as_json(cli):
    assert cli("replay", SAMPLE, "--json").json == Game.read(SAMPLE).to_dict()
    assert cli("replay", SAMPLE, "--json", "--step", 1).json["moves"] == ["take W9"]


def test_replay_writes_a_page_but_not_over_another_kind_of_file(cli, tmp_path):
    game, page = tmp_path / "game.plg", tmp_path / "game.html"
    game.write_text("players: 2\npass {Wait and see.}")
    assert cli("replay", game, "--html", page).code == 0
    assert "Wait and see." in page.read_text(encoding="utf-8")
    (tmp_path / "cards.csv").write_text("mine")
    for other in (game, tmp_path / "cards.csv"):
        before = other.read_bytes()
        assert "left alone" in cli("replay", game, "--html", other).err
        assert other.read_bytes() == before


def test_a_comment_cannot_steer_the_terminal(cli, tmp_path):
    (tmp_path / "game.plg").write_text("players: 2\npass {\x1b[2J[bold]loud}")
    assert " [2J[bold]loud" in cli("replay", tmp_path / "game.plg").out


def test_bad_input_exits_2_with_the_file_and_line(cli, tmp_path):
    (tmp_path / "game.plg").write_text("players: 2\n\ngain 2")
    for arguments, words in [
        ([tmp_path / "game.plg"], "game.plg, line 3: Cannot gain 2"),
        ([tmp_path / "missing.plg"], "Cannot read"),
        ([tmp_path], "Cannot read"),
        ([SAMPLE, "--step", 9], "no step 9"),
    ]:
        refused = cli("replay", *arguments, "--json")
        assert (refused.code, refused.out) == (2, "")
        assert words in refused.err
