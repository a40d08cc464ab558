from playwright.sync_api import expect

import projectl
from projectl import Rules
from tests.accessibility import violations
from tests.serving import settle


def test_from_a_finding_to_its_games_to_a_replay_and_a_file_to_keep(
    visit, workspace, new_tab, tmp_path
):
    run = projectl.simulate(300, rules=Rules(seat_bonus=(0, 8)), out=workspace.runs.path("tilted"))
    tab = visit("overview", run="tilted")
    finding = tab.locator(".pl-finding").first
    expect(finding).to_contain_text("With 2 players the 2nd seat wins")
    expect(tab.locator(".pl-chart").first).to_contain_text("300 games by quick")

    tab.get_by_role("button", name="How long is it?").click()
    expect(tab.locator(".pl-chart").first).to_contain_text("Length in rounds")
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Download report").click()
    download.value.save_as(tmp_path / "report.html")

    finding.get_by_text("See the games").click()
    won = run.games.filter(winner=1).collect()["game"]
    expect(tab.locator(".pl-count h1")).to_contain_text(f"{len(won)} ")
    tab.locator(".pl-explorer [data-row]").first.click()
    expect(tab.locator(".pl-board")).to_be_visible()
    settle(tab)
    assert tab.evaluate("Number(new URLSearchParams(location.search).get('game'))") in won

    offline = new_tab(width=1280)
    offline.context.set_offline(True)
    offline.goto((tmp_path / "report.html").as_uri())
    expect(offline.locator(".pl-finding").first).to_contain_text("the 2nd seat wins")
    expect(offline.locator("[data-figure]").first).to_contain_text("Games won by each seat")
    assert not violations(offline)
