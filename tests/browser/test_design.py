import csv

from playwright.sync_api import expect

from projectl import Deck
from tests.accessibility import violations
from tests.serving import settle


def test_upload_a_deck_edit_a_card_compare_and_download(visit, tmp_path):
    Deck.base().edit("B13", points=9).write(tmp_path / "mine.xlsx")
    tab = visit("design", width=1280)
    tab.locator(".pl-editor input[type=file]").set_input_files(tmp_path / "mine.xlsx")
    changes = tab.locator(".pl-changes")
    expect(changes).to_contain_text("B13: points 3 → 9")
    expect(tab.get_by_text("B13 pays 9, far above")).to_be_visible()

    tab.get_by_label("Cell a3").hover()
    tab.mouse.down()
    tab.get_by_label("Cell b3").hover()
    tab.mouse.up()
    expect(changes).to_contain_text("new shape (8 → 10 cells)")

    tab.get_by_label("Bots").select_option("quick")
    tab.get_by_label("Games").select_option("500")
    tab.get_by_role("button", name="Compare", exact=True).click()
    expect(tab.locator("[data-state=complete]")).to_contain_text("paired on the same deals")
    expect(tab.locator(".pl-is-changed", has_text="Mean score")).to_be_visible()
    assert not violations(tab)
    with tab.expect_download() as download:
        tab.get_by_role("button", name="CSV", exact=True).click()
    rows = csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines())
    score = next(row for row in rows if row["name"] == "score")
    assert score["changed"] == "True"
    assert float(score["low"]) > 0

    tab.locator("[data-example='0']").click()
    expect(tab.locator(".pl-board")).to_have_count(2)
    tab.get_by_role("button", name="Back to the design").click()
    settle(tab)
    tab.get_by_role("tab", name="Download and print").click()
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Deck as .csv").click()
    assert Deck.read(download.value.path())["B13"].shape == "...../...../##.../###../#####"


def test_try_to_break_it_and_see_a_game_of_the_plan(visit):
    tab = visit("design", design="revised", width=1280)
    tab.get_by_role("tab", name="Try to break it").click()
    tab.get_by_label("Against", exact=True).select_option("casual")
    tab.locator(".pl-compact:visible").get_by_label("Games").select_option("100")
    tab.get_by_role("button", name="Try to break it").dblclick()
    expect(tab.locator("[data-state=complete]")).to_contain_text("A better plan was found")
    assert not violations(tab)
    tab.reload()
    tab.get_by_role("link", name="See a game").first.press("Enter")
    expect(tab.get_by_text("The challenger has the")).to_be_visible()
    expect(tab.locator(".pl-board")).to_be_visible()
