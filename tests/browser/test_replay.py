import os
import re
from pathlib import Path

from playwright.sync_api import expect

from projectl import Rules
from projectl.game import AnnotatedGame
from tests.serving import follow, settle
from tests.tables import SCRIPT, SHORT, VARIANTS, variant_game


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()


def expect_move(tab, step):
    expect(tab.get_by_text(re.compile(rf"^Move {step} of \d+$"))).to_be_visible()


def drawn(tab, text):
    return tab.locator(".pl-board .main-svg text, #board text").filter(has_text=text).first


def fits_the_window(tab):
    return tab.evaluate("document.documentElement.scrollHeight <= innerHeight")


def test_pick_a_game_step_to_its_end_and_see_each_variant(visit, workspace):
    tab = visit("replay")
    tab.get_by_label("Game", exact=True).fill("7")
    tab.keyboard.press("Enter")
    expect(tab.get_by_text("Game 7 of sample")).to_be_visible()
    game = workspace.open_run("sample").game(7)
    press(tab, "Next action")
    expect_move(tab, 1)
    tab.keyboard.press("ArrowRight")
    expect_move(tab, 2)
    tab.locator(".pl-moves [data-node='5']").click()
    expect_move(tab, 5)
    tab.locator(".pl-strips [data-step='20']").click()
    expect_move(tab, 20)
    tab.get_by_role("slider").fill("9")
    expect_move(tab, 9)
    tab.wait_for_url(re.compile("game=7.*step=9"))
    press(tab, "Next round")
    for _ in range(game.round):
        tab.keyboard.press("PageDown")
    expect_move(tab, len(game.history))
    expect(drawn(tab, "Game over")).to_be_visible()
    tab.keyboard.press("ArrowLeft")
    press(tab, "Play")
    expect(tab.locator(".pl-story b")).to_contain_text(" win")
    assert fits_the_window(tab)

    for name in VARIANTS:
        game = variant_game(name)
        saved = workspace.games.add(f"variant {name}", game.to_text())
        step = len(game.history) * 2 // 3
        follow(tab, page="replay", saved=saved, step=step)
        expect_move(tab, step)
        expect(drawn(tab, f"Round {game.at(step).round}")).to_be_visible()
        expect(drawn(tab, "unofficial")).to_have_count(int(game.setup.unofficial))
        assert fits_the_window(tab)
        if folder := os.environ.get("PROJECTL_SCREENSHOTS"):
            tab.screenshot(path=Path(folder) / f"replay-{name}.png")
        tab.keyboard.press("End")
        expect(drawn(tab, "Game over")).to_be_visible()


def test_upload_annotate_reload_and_export(visit, new_tab, tmp_path):
    tab = visit("replay", view="library")
    text = f"title: {SCRIPT}\ntags: <b>tag</b>{SHORT.replace('Ada', '<img src=x>')}"
    upload = {"name": "friday.plg", "mimeType": "text/plain", "buffer": text.encode()}
    tab.locator("input[type=file]").set_input_files(upload)
    tab.locator(".pl-moves [data-node='2']").click()
    expect_move(tab, 2)
    press(tab, "Annotate")
    tab.get_by_placeholder("Comment on this move").fill(f"A **quick** start {SCRIPT}")
    press(tab, "Save comment")
    press(tab, "!")
    tab.locator(".pl-board [data-name=B4] [data-cell=c3]").click()
    tab.get_by_placeholder("Another move from here").fill("take W12")
    press(tab, "Add")
    tab.wait_for_url(re.compile("step=3-3.1"))

    tab.get_by_placeholder("Comment on this move").fill("Typed, and never saved")
    tab.reload()
    settle(tab)
    expect(tab.locator(".pl-variation .pl-note")).to_have_text("Typed, and never saved")
    expect(tab.locator(".pl-variation.pl-current")).to_contain_text("take W12")
    expect(tab.locator(".pl-note").first).to_have_text(f"A quick start {SCRIPT}")
    expect(tab.locator(".pl-note strong")).to_have_text("quick")
    expect(drawn(tab, "<img src=x>")).to_be_visible()
    press(tab, "Annotate")
    tab.get_by_role("button", name="Delete from here").dblclick()
    press(tab, "Cancel")
    tab.get_by_placeholder("Comment on this move").fill("Typed just now")
    for label, name in [("Download .plg", "game.plg"), ("Export HTML", "game.html")]:
        with tab.expect_download() as download:
            press(tab, label)
        download.value.save_as(tmp_path / name)
    game = AnnotatedGame.read(tmp_path / "game.plg")
    assert (game.node(2).mark, game.node(2).cells) == ("!", (("B4", "c3"),))
    assert game.node("3-3.1").comment == "Typed just now"
    assert game.setup.rules == Rules.preset("revised")
    press(tab, "Library")
    expect(tab.get_by_role("row").filter(has_text=SCRIPT)).to_contain_text("<b>tag</b>")

    page = new_tab()
    page.goto(f"{(tmp_path / 'game.html').as_uri()}#2")
    expect(page.locator("#story")).to_contain_text("<img src=x> places a 2 on W9")
    expect(page.locator(".pl-current .pl-note")).to_have_text(f"A quick start {SCRIPT}")
    for key, step in [("ArrowDown", 3), ("PageDown", 6), ("End", 7), ("ArrowUp", 6), ("Home", 0)]:
        page.keyboard.press(key)
        expect_move(page, step)
    page.locator(".pl-variation").click()
    expect(page.locator("#story")).to_contain_text("takes W12")
    expect(drawn(page, "Ben to move")).to_be_visible()
    for shown in (tab, page):
        assert shown.evaluate("window.ran") is None
        expect(shown.locator("img[src=x]")).to_have_count(0)
