"""What every page shares: typing, double clicks, the keyboard and saving a chart."""

from playwright.sync_api import expect

from tests.serving import follow, link_of, settle


def test_gestures(visit):
    """In one tab, because opening a tab is the dearest step."""
    tab = visit("explore", more=1)
    check_that_typed_text_reaches_the_click_that_uses_it(tab)
    follow(tab, page="explore", view="sql")
    check_that_a_query_and_its_answer_stay_together(tab)


def check_that_typed_text_reaches_the_click_that_uses_it(tab):
    tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab.get_by_label("Winning margin").press_sequentially("2..4")
    tab.get_by_role("button", name="Copy link").click()
    expect(tab.locator(".pl-copy")).to_have_text("Copied")
    assert "margin=2..4" in tab.evaluate("navigator.clipboard.readText()")

    tab.get_by_role("button", name="Closest games").dblclick()
    assert link_of(tab)["notable"] == "closest"
    tab.get_by_text("Remove all").press("Enter")
    assert link_of(tab).keys().isdisjoint({"notable", "margin"})
    tab.get_by_role("button", name="Next page").dblclick()
    assert link_of(tab)["list"] == "3"
    tab.locator("[data-row]").first.press("Enter")
    expect(tab.locator(".pl-board")).to_be_visible()
    settle(tab)
    tab.go_back()
    expect(tab.locator(".pl-pager")).to_contain_text("21–30 of")

    for ending, start in (("PNG", b"\x89PNG"), ("SVG", b"<svg")):
        with tab.expect_download() as download:
            tab.locator(".pl-chart-rounds").get_by_role("button", name=ending).press("Enter")
        assert download.value.suggested_filename == f"length-in-rounds.{ending.lower()}"
        assert download.value.path().read_bytes().startswith(start)

    follow(tab, page="overview")
    tab.get_by_role("button", name="Thresholds").click()
    box = tab.get_by_label("Win share, in points")
    box.fill("150")
    box.press("Enter")
    expect(tab.locator(".pl-toast")).to_contain_text("from 0 to 100, not 150. It stays at 2.")
    expect(box).to_have_value("2")


def check_that_a_query_and_its_answer_stay_together(tab):
    box, answer = tab.locator(".pl-sql textarea"), tab.locator(".pl-result")
    box.fill("SELECT 0.00015 AS tiny; -- a note")
    box.press("Control+Enter")
    expect(answer.get_by_role("cell")).to_have_text("0.00015")
    box.press_sequentially(" and more")
    expect(answer).to_contain_text("This is the result for an earlier query")
    settle(tab)

    follow(tab, page="explore", view="sql", sql="SELECT 42")
    tab.get_by_role("button", name="Run query").click()
    expect(answer.get_by_role("cell")).to_have_text("42")
    tab.go_back()
    expect(box).to_have_value("SELECT 0.00015 AS tiny; -- a note and more")
    expect(answer).to_be_hidden()
