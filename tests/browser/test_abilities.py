from playwright.sync_api import expect

from projectl import Design, simulate
from tests.serving import settle


def test_write_an_ability_compare_it_and_watch_it_fire(visit, workspace):
    tab = visit("design")
    tab.locator(".pl-deck [data-card='W9']").click()
    settle(tab)
    helper = tab.locator(".pl-editor .pl-sentence").first
    tab.get_by_label("Ability").press_sequentially("on complet: +3 points")
    expect(helper.locator("mark")).to_have_text("complet")
    helper.get_by_role("link", name="on complete: +3 points").click()
    expect(helper).to_contain_text("score 3 points")
    for words in (",", "+", "1", "action"):
        helper.get_by_role("button", name=words, exact=True).click()
        settle(tab)
    written = "on complete: +3 points, +1 action"
    expect(tab.locator(".pl-changes")).to_contain_text(f"W9: ability none → {written}")
    expect(tab.locator(".pl-face svg")).to_contain_text("action")

    tab.get_by_label("Bots").select_option("quick")
    tab.get_by_label("Games").select_option("500")
    tab.get_by_role("button", name="Compare", exact=True).click()
    expect(tab.locator("[data-state=complete]")).to_be_visible()
    expect(tab.locator(".pl-is-changed", has_text="Mean score")).to_be_visible()

    tab.get_by_role("tab", name="Download and print").click()
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Design as .json").click()
    deck = Design.read(download.value.path()).deck
    simulate(games=100, deck=deck, seed=1, workers=1, out=workspace.runs.path("with-ability"))
    tab = visit("cards", run="with-ability", card="W9")
    expect(tab.get_by_text("and gave 3 points and 1 action a time")).to_be_visible()
    tab.get_by_role("link", name="Watch it").first.click()
    expect(tab.get_by_text(f"W9 (“{written}”) gives").first).to_be_visible()
