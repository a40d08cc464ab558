import json
import re

from playwright.sync_api import expect

from tests.accessibility import violations
from tests.serving import settle

LOG = """\
Game name,Version,Ivy,Jon,Snacks,First
Project L,1,26-3,19,2,Jon
Azul,,80,61,3,Ivy
Project L,2,24,29,4,Ivy
Project L,2,31,25,7,Ivy
"""


def test_a_log_is_corrected_imported_and_seen_beside_the_bots(visit, workspace):
    tab = visit("runs", new="import", width=1280)
    file = {"name": "club log.csv", "mimeType": "text/csv", "buffer": LOG.encode()}
    tab.locator("input[type=file]").set_input_files(file)
    review = tab.locator(".pl-import-review")
    expect(review).to_contain_text("read as people: Ivy, Jon, Snacks.")
    expect(review).to_contain_text("Left out row 3: other games")
    review.get_by_label("E: Snacks").select_option("extra")
    expect(review).to_contain_text("Jon 19, Ivy 23 (won)")
    assert "club log" not in workspace.runs.names()
    review.get_by_role("button", name="Import 3 games").dblclick()

    row = tab.locator(".pl-row[data-run='club log']")
    row.get_by_role("button", name="Compare").click()
    panel = tab.locator(".pl-run-panel")
    expect(panel.locator("tr", has_text="Mean score")).to_contain_text("25.17")
    expect(panel.locator(".legendtext").first).to_have_text("club log")
    expect(panel.locator(".legendtext").nth(1)).to_have_text("sample")
    settle(tab)
    assert not violations(tab)
    assert [name for name in workspace.runs.names() if "club log" in name] == ["club log"]

    panel.get_by_label("Its games").first.select_option("version 2")
    expect(panel.locator("tr", has_text="Mean score")).to_contain_text("27.25")
    expect(panel.locator(".legendtext").first).to_have_text("version 2 of club log")
    bar = panel.locator(".bars .point path").first
    expect(bar).to_be_visible()
    settle(tab)
    bar.click(force=True)
    expect(tab).to_have_url(re.compile(r"page=explore.*logged=version%3D2.*score=24"))
    tab.go_back()

    row.get_by_role("button", name="Calibrate").click()
    expect(panel).to_contain_text("too few games")
    tab.reload()
    expect(panel.locator(".legendtext").first).to_have_text("People")
    expect(panel.locator(".legendtext").first).to_be_visible()
    settle(tab)
    assert not violations(tab)
    with tab.expect_download() as download:
        panel.get_by_role("button", name="Download the bot").click()
    assert json.loads(download.value.path().read_text())["bot"].startswith("casual/sight=")
