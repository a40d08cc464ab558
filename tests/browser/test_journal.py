from playwright.sync_api import expect

from projectl import journal
from tests.accessibility import violations
from tests.serving import settle


def press(tab, name):
    tab.get_by_role("button", name=name, exact=True).click()
    settle(tab)


def go_to(tab, page):
    tab.locator(".pl-top").get_by_text(page, exact=True).click()
    settle(tab)


def try_points(tab, points):
    tab.get_by_label("Points", exact=True).fill(str(points))
    tab.get_by_role("button", name="Compare", exact=True).dblclick()
    expect(tab.locator(".pl-changes")).to_contain_text(f"→ {points}")
    settle(tab)
    expect(tab.locator(".pl-result:visible [data-state=complete]")).to_be_visible()
    expect(tab.get_by_text("This is the result for")).to_be_hidden()


def save(tab, intent, name=None):
    press(tab, "Save…")
    tab.get_by_label("What it is meant to do").fill(intent)
    if name:
        tab.get_by_label("Name", exact=True).fill(name)
    press(tab, "Save" if name else "Revise rich")


def test_three_versions_one_rejected_and_the_memo(visit, workspace):
    tab = visit("design", design="classic", card="B3")
    tab.get_by_label("Bots").select_option("quick")
    tab.get_by_label("Games").select_option("100")
    try_points(tab, 20)
    save(tab, "Make B3 worth a detour.", "rich")
    try_points(tab, 9)
    save(tab, "Less extreme.")
    try_points(tab, 7)
    save(tab, "In between.", "modest")

    go_to(tab, "Journal")
    tab.get_by_role("link", name="rich:v1", exact=True).press("Enter")
    expect(tab.locator(".pl-version")).to_contain_text("Make B3 worth a detour.")
    tab.get_by_placeholder("Why keep or reject it?").fill("It decides the game.")
    settle(tab)
    tab.reload()
    settle(tab)
    expect(tab.get_by_placeholder("Why keep or reject it?")).to_have_value("It decides the game.")
    press(tab, "Reject")
    expect(tab.locator("tr", has_text="rich:v1")).to_contain_text("rejected")
    assert not violations(tab)

    tab.get_by_role("link", name="modest", exact=True).click()
    expect(tab.locator(".pl-version")).to_contain_text("In between.")
    tab.get_by_role("link", name="Comparison with classic").click()
    expect(tab.locator(".pl-verdict")).to_contain_text("classic → modest")
    tab.get_by_placeholder("Your recommendation").fill("Print B3 at 7 <points>.")
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Download memo").click()
    assert download.value.suggested_filename == "modest-memo.html"
    memo = download.value.path().read_text(encoding="utf-8")
    assert all(text in memo for text in ("Print B3 at 7 &lt;points&gt;.", "modest", "<svg"))

    rows = {row["name"]: row for row in journal(workspace.root).to_dict()["designs"]}
    assert [rows[name]["parent"] for name in ("rich:v1", "rich", "modest")] == [
        "classic",
        "rich:v1",
        "rich",
    ]
    assert rows["rich:v1"]["reason"] == "It decides the game."
    assert all(len(rows[name]["results"]) == 1 for name in ("rich:v1", "rich", "modest"))
