import re

from playwright.sync_api import expect

from projectl import Game, Rules, bot
from projectl.draw.scene import Target
from projectl.model.designs import Design
from projectl.workspace.designs import DesignStore
from tests.accessibility import violations
from tests.clicking import clicks_for
from tests.serving import follow, settle


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()
    settle(tab)


def make(tab, game, move):
    """Make a move by clicks, and wait until the page tells of it."""
    for click in clicks_for(move, game.seat):
        if isinstance(click, Target):
            seat = "" if click.seat is None else f"[data-seat='{click.seat}']"
            thing = f".pl-board [data-kind={click.kind}][data-name='{click.name}']{seat}"
            tab.locator(thing + (f" [data-cell={click.cell}]" if click.cell else "")).click()
        else:
            button = tab.locator(".pl-composer [data-do='{}'][data-value='{}']".format(*click))
            if click[0] != "hold" or button.count():  # some pieces lie only one way
                button.click()
        settle(tab)
    if (more := tab.get_by_role("button", name="Play Master")).count():
        more.click()
        settle(tab)


def test_a_whole_game_by_clicks_then_its_review_and_another_move(visit, workspace):
    DesignStore(workspace).save(Design(Rules(round_limit=2), name="two rounds"))
    tab = visit("play", design="two rounds")
    tab.get_by_label("1st seat, who starts").fill("Zoë")
    tab.get_by_label("Played by").nth(1).select_option("Expert bot (quick)")
    tab.get_by_role("button", name="Start", exact=True).dblclick()
    settle(tab)
    assert sum(name.startswith("Zoë") for name in workspace.unfinished.names()) == 1
    path = workspace.unfinished.find("Zoë v quick")
    my_turn = tab.locator(".pl-heading").filter(has_text=re.compile("Zoë (to move|makes)"))

    press(tab, "Gain a 1")
    press(tab, "Undo")
    press(tab, "Hint")
    expect(tab.locator(".pl-hint")).to_contain_text("to win")
    game = Game.read(path)
    make(tab, game, next(move for move in game.legal_moves() if move.kind == "take"))
    tab.reload()
    settle(tab)
    made = Game.read(path).moves
    assert len(made) == 1
    while made[-1].kind != "done":
        expect(my_turn).to_be_visible()
        settle(tab)
        game = Game.read(path)
        made.append(bot("master", 1).choose(game))
        make(tab, game, made[-1])

    press(tab, "Review this game")
    game = Game.read(workspace.games.find("Zoë v quick"))
    assert game.over
    assert [played.move for played in game.history if played.seat == 0] == made
    expect(tab.get_by_text("Turning points")).to_be_visible()
    settle(tab)
    assert not violations(tab)
    press(tab, "What if")
    press(tab, "End turn")
    expect(tab.get_by_text("With: pass")).to_be_visible()
    follow(tab, page="replay", saved="Zoë v quick", step="1-1.1")
    expect(tab.locator(".pl-variation.pl-current")).to_contain_text("pass")

    follow(tab, page="play", mode="record")
    tab.get_by_label("2nd seat", exact=True).fill("Yan")
    press(tab, "Start")
    for card in ("W9", "W1", "W2", "W3"):
        tab.locator(f".pl-faces [data-card={card}]").click()
    tab.get_by_placeholder("Or type names").fill("b1 b2 b3 b4")
    tab.keyboard.press("Enter")
    tab.locator(".pl-board .pl-selectable[data-name=W9]").click()
    expect(tab.get_by_text("Which white card has turned up?")).to_be_visible()
    tab.locator(".pl-faces [data-card=W20]").click()
    press(tab, "Pick up 2")
    tab.keyboard.press("r")
    tab.locator(".pl-board [data-name=W9] [data-cell=c3]").click()
    expect(tab.locator(".pl-log")).to_contain_text("completes W9")
    press(tab, "Save to library")
    recorded = Game.read(workspace.games.find("1st seat v Yan")).to_dict()
    assert recorded["moves"] == ["take W9", "place W9 2 c3 c4"]
    assert recorded["white"][:6] == ["W9", "W1", "W2", "W3", "W20", None]


def test_a_recording_is_corrected_without_losing_a_later_move(visit, workspace):
    start = "tags: playtest\nplayers: Ada, Ben\nwhite: W1 W2 W3 W20 W5 W6\nblack: B1 B2 B3 B4\n"
    name = workspace.games.add("misnamed", f"{start}take W20; gain 1; gain 1; take W5; pass")
    tab = visit("replay", saved=name)
    press(tab, "Go on recording")
    log, mending = tab.locator(".pl-log"), tab.locator(".pl-mending")
    tab.get_by_role("button", name="Gain a 1").dblclick()
    expect(log).to_contain_text("Move 6")
    tab.get_by_placeholder("Or type a move").fill("pass")  # and no Enter

    log.locator("a[data-value=W20]").click()
    tab.locator(".pl-faces [data-card=W9]").dblclick()
    expect(log).to_contain_text("takes W9")
    log.get_by_text("Move 2", exact=True).press("Enter")
    press(tab, "Delete this move")
    expect(mending).to_contain_text("made by Ben, but now Ada is to move")
    tab.reload()
    settle(tab)
    expect(log).to_contain_text("Move 5 waits: gain 1")
    press(tab, "goes before it")
    press(tab, "Pick up 2")
    tab.locator(".pl-board [data-name=W9] [data-cell=c3]").click()
    expect(log).to_contain_text("Move 6")
    press(tab, "Undo")
    expect(mending).to_be_visible()
    press(tab, "Redo")
    press(tab, "Save to library")
    game = Game.read(workspace.games.find(name)).to_dict()
    assert game["moves"] == ["take W9", "gain 1", "place W9 2 c3 c4", "take W5", "pass", "gain 1"]
    assert game["white"][:7] == ["W1", "W2", "W3", "W9", "W5", "W6", None]
