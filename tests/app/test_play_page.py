import pytest

from projectl import Game, ProjectLError, Rules, bot
from projectl.app.pages.play import PlayPage
from projectl.app.pages.replay import ReplayPage
from projectl.app.session import Session
from projectl.app.worker import drain
from projectl.draw.scene import Target
from projectl.game import AnnotatedGame
from projectl.game.unnamed_cards import unnamed_cards, unseen_cards, without_last_name
from projectl.model.designs import Design
from projectl.runs import import_run
from projectl.widgets import Play
from projectl.widgets.kit.feedback import toasts
from projectl.workspace.designs import DesignStore
from projectl.workspace.folder import Workspace
from projectl.workspace.library import position_keys
from tests.positions import card, game_with

SHORT = Rules(black_cards=5, final_rounds=0, round_limit=2)


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace(tmp_path)
    DesignStore(workspace).save(Design(SHORT, name="short"))
    return workspace


def opened(workspace, kind=PlayPage, **link):
    session = Session(workspace, "Ada")
    page = kind(session)
    session.on_go = lambda: session.page == "play" and page.show(session.params)
    session.params.update(link)
    page.show(session.params)
    return page


def started(workspace, **link):
    page = opened(workspace, **link)
    page.lobby.form.start_button.click()
    return page, page.room.table


def finish(table):
    while not (game := table.sitting.game).over:
        if table.sitting.bot_to_move:
            table.let_bot_act()
        else:
            table.play(bot("quick", 1).choose(game))


def test_a_game_survives_a_reload_and_ends_in_the_library(workspace):
    page, table = started(workspace, design="short")
    table.play("gain 1")
    assert page.session.params == {"unfinished": "Ada v casual"}

    page = opened(workspace, **page.session.params)
    assert page.room.table.sitting.game.to_dict() == table.sitting.game.to_dict()
    assert page.room.table.sitting.seats == ("person", "casual")
    finish(page.room.table)
    assert page.session.params == {"finished": "Ada v casual"}
    assert Game.read(workspace.games.find("Ada v casual")).over
    assert "Ada v casual" not in opened(workspace).listing.html

    page.room.table.undo()
    finish(page.room.table)
    assert workspace.games.names() == ["Ada v casual"]

    replay = opened(workspace, ReplayPage, saved="Ada v casual", tool="review")
    with workspace.games.editing("Ada v casual") as path:  # while the job waits
        game = AnnotatedGame.read(path)
        game.node(1).comment = "Written meanwhile."
        game.write(path)
    drain(workspace)
    replay.viewer.tools.current.job_view.refresh()
    assert replay.viewer.annotated.node(1).comment == "Written meanwhile."
    assert "Accuracy" in replay.viewer.tools.current.summary.html


def test_undoing_the_end_never_loses_a_note_in_the_library(workspace):
    page, table = started(workspace, design="short")
    finish(table)
    with workspace.games.editing("Ada v casual") as path:
        game = AnnotatedGame.read(path)
        game.main_line()[-1].comment = "What a finish."
        game.write(path)
    table.undo()
    page.room.save()
    assert "What a finish." in path.read_text()
    assert len(workspace.games.names()) == 2


def test_a_second_tab_cannot_overwrite_moves(workspace):
    page, table = started(workspace)
    other = opened(workspace, **page.session.params).room.table
    table.play("gain 1")
    with pytest.raises(ProjectLError, match="another tab"):
        other.play("pass")
    assert other.sitting.game.moves == table.sitting.game.moves


def test_undo_takes_back_the_bots_replies_and_a_hint_can_be_followed():
    table = Play(Game(seed=1), ["person", "quick"]).table
    assert table.undo_button.disabled
    table.play("pass")
    while table.sitting.bot_to_move:
        assert table.ticker.running
        table.let_bot_act()
    table.undo()
    assert table.sitting.game.moves == []
    table.redo()
    assert len(table.sitting.game.moves) > 1
    table.undo()
    table.hint()
    table.task.wait()
    assert "to win" in table.status.html
    table.status._on_click({"do": "hint"})
    assert table.sitting.game.moves


@pytest.mark.parametrize(
    ("seats", "mine", "theirs"),
    [(["person", "quick"], [0], [0]), (["person", "person"], [0], [1])],
)
def test_other_players_piles_stay_hidden(seats, mine, theirs):
    table = Play(Game(seed=1), seats).table

    def in_sight():
        return [i for i, seat in enumerate(table.sitting.seen().seats) if seat.score is not None]

    assert in_sight() == mine
    table.play("pass")
    assert in_sight() == theirs


def test_play_goes_on_from_a_saved_game_with_unseen_cards(workspace):
    workspace.games.add("typed", "players: A, B\nwhite: W1 W2 W3 W4\nblack: B1\npass\ngain 1")
    _, table = started(workspace, saved="typed", step="1")
    game = table.sitting.game
    assert (len(game.moves), table.sitting.seats) == (1, ("casual", "person"))
    assert game.deal.white[:4] == ("W1", "W2", "W3", "W4")
    assert not unnamed_cards(game)
    assert game.names == ("A", "B")


@pytest.mark.parametrize("names", [["Seat 0 (quick)", "Seat 1 (quick)"], ["search", "keen 2"]])
def test_playing_on_does_not_name_seats_after_the_bots_that_left(workspace, names):
    game = Game(names, seed=1)
    game.play("pass")
    workspace.games.add("bots", game.to_text())
    _, table = started(workspace, saved="bots", step="1")
    assert table.sitting.game.names == ("casual", "Ada")


@pytest.mark.parametrize(
    "link", [{"unfinished": "../x"}, {"finished": "gone"}, {"design": "nope"}, {"game": "x"}]
)
def test_a_bad_link_leads_to_the_form_with_a_reason(workspace, link):
    page = opened(workspace, **link)
    assert page.notice.message
    assert page.children == (page.lobby,)


def test_a_variant_brings_its_own_number_of_players(workspace):
    page = opened(workspace)
    form = page.lobby.form
    form.toggle_variant("line_clear")
    assert form.count.value == 5
    form.toggle_variant("line_clear")
    form.toggle_variant("solo")
    form.start_button.click()
    assert page.session.params == {"unfinished": "Ada v the solo opponent"}


def test_a_read_only_dashboard_plays_without_writing(tmp_path):
    _, table = started(Workspace(tmp_path, read_only=True))
    table.play("gain 1")
    assert not list(tmp_path.rglob("*.plg"))


@pytest.mark.parametrize(
    "switches",
    [
        {},
        {"solo": "normal"},
        {"line_clear": True, "round_limit": 1, "actions_per_turn": 1},
        {"finesse": True, "ghost": True},
        {"house_rules": "on take: gain 1 or 2; on complete: +1 action, +1 point"},
    ],
    ids=str,
)
def test_a_recorded_playtest_is_the_game_at_the_table(workspace, switches):
    rules = Rules.preset("revised", **{"round_limit": 2, **switches})
    real = Game(None, rules, seed=3)
    page = opened(workspace, mode="record")
    form = page.lobby.form
    form.use(Design(rules))
    for menu, tile in zip(form.tiles, real.deal.tiles[2:], strict=False):
        menu.value = tile
    form.start_button.click()
    table = page.room.table
    while True:
        while colours := unnamed_cards(game := table.sitting.game):
            assert table.composer.draft is None
            index = game.deal.of_colour(colours[0]).index(None)
            table.picker._on_click({"card": real.deal.of_colour(colours[0])[index]})
        if real.over:
            break
        table.play(real.play(bot("quick", 1).choose(real)))
    page.room.minutes.value = "35"

    run = import_run(workspace.games.folder)
    assert run.games.collect()["minutes"].to_list() == [35]
    ours, theirs = run.game(0).snapshot(), real.snapshot()
    assert (ours.rows, ours.opponent, run.game(0).scores) == (
        theirs.rows,
        theirs.opponent,
        real.scores,
    )


def test_a_wrong_name_is_refused_or_undone(workspace):
    _, table = started(workspace, mode="record")
    table.name_cards("w1, W2 W3 W4 B1 B2 B3 B4")
    table.play("take W2")
    for wrong, reason in [("W1", "already"), ("B5", "no such card"), ("Q", "no card Q")]:
        with pytest.raises(ProjectLError, match=reason):
            table.name_cards(wrong)
    table.name_cards("W9")
    table.undo()
    assert unnamed_cards(table.sitting.game) == ["white"]
    assert 'data-card="W9"' in table.picker.html
    table.undo()
    assert table.sitting.game.moves == []


def test_after_a_reshuffle_only_completed_cards_can_turn_up():
    game = game_with(
        "classic", done=[card("X1"), card("X2")], switches={"endless_white": True},
        position={"white_left": 5}, white="W1 W2 W3 W4", black="B1 B2 B3 B4",
    )  # fmt: skip
    game.play("take W1")
    game.reveal("W5")
    game.play("take W2")
    assert unnamed_cards(game) == ["white"]
    assert [face.id for face in unseen_cards(game, "white")] == ["X1", "X2"]
    game.reveal("X2")
    assert unnamed_cards(without_last_name(game)) == ["white"]


def test_a_position_is_set_up_by_clicks_and_played(workspace):
    page = opened(workspace)
    page.lobby.form.set_up_button.click()
    editor = page.lobby.editor
    editor.add_card("W9")
    editor.click(Target("reserve", "4T"))
    editor.click(Target("supply", "1", 0))
    editor.click(Target("puzzle", "W9", cell="c3"))
    editor.do("place", "row")
    editor.add_card("B3")
    editor.do("seat", "1")
    editor.do("place", "done")
    editor.add_card("B4")
    editor.add_card("B5")
    editor.click(Target("pile", "B5"))
    editor.numbers["round"].value = 7
    editor.numbers["round"].value = -1
    assert editor.notice.message
    assert editor.numbers["round"].value == 7
    editor.do("mover", "1")
    editor.done_button.click()

    game = opened(workspace, **page.session.params).room.table.sitting.game
    state = game.to_dict()
    assert (game.round, state["black_row"][0], state["seats"][1]["done"]) == (7, "B3", ["B4"])
    assert (game.seat, state["seats"][0]["supply"]["4T"]) == (1, 1)
    assert game.snapshot().seats[0].puzzles[0].pieces[0].cells == ("c3",)


def test_a_discarded_game_can_be_brought_back(workspace):
    started(workspace)
    page = opened(workspace)
    [name] = workspace.unfinished.names()
    page.listing._on_click({"name": name, "discard": "1"})
    assert name not in page.listing.html
    toasts().undo()
    assert name in page.listing.html


def test_a_recording_is_taken_up_from_the_library_and_corrected_with_its_notes(workspace):
    text = "tags: playtest\nplayers: Ada, Ben\nset: round_limit=1\nwhite: W1 W2 W3 W9 W5\n"
    moves = "take W9; place W9 2 c3 c4 {Quick.}; gain 1\ngain 1 {Slow.}; pass; done; done"
    workspace.games.add("friday", f"{text}black: B1 B2 B3 B4\n{moves}")
    path = workspace.games.find("friday")
    before = AnnotatedGame.read(path)
    page, stale = (opened(workspace, finished="friday") for _ in "ab")
    page.session.comments.add(position_keys(before)[before.node(4)], "Ada", "Why?")

    page.room.table.story._on_click({"do": "rename", "value": "W9"})
    page.room.table.name_cards("W20")
    assert "Move 2, <b>place W20 2 c3 c4</b>, no longer fits" in page.room.table.status.html
    assert AnnotatedGame.read(path).to_text() == before.to_text()
    with pytest.raises(ProjectLError, match="Mend or delete"):
        page.room.save()
    with pytest.raises(ProjectLError, match="another tab"):
        stale.room.table.undo()

    table = opened(workspace, finished="friday").room.table  # as after a reload
    assert len(table.sitting.waiting) == 6
    table.play("exchange 1 2")
    after = AnnotatedGame.read(path)
    assert after.game().moves[2:] == before.game().moves[2:]
    assert [node.comment for node in after.nodes()[1:5]] == ["", "Quick.", "", "Slow."]
    assert page.session.comments.about(position_keys(after)[after.node(4)])
    assert (workspace.games.names(), workspace.unfinished.names()) == (["friday"], [])
    assert [item.note for item in page.session.bin.items()] == ["before it was corrected"]

    table.undo()
    assert len(table.sitting.waiting) == 6
    table.redo()
    assert table.sitting.finished
