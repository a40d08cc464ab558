import polars as pl
from playwright.sync_api import expect

from projectl.analysis import report
from tests.serving import follow, link_of


def middle_of(bar):
    box = bar.bounding_box()
    return box["x"] + box["width"] / 2, box["width"]


def test_brushing_filters_the_rest_and_the_link_brings_it_back(visit, workspace):
    run = workspace.open_run("sample")
    games = run.games.collect()
    tab = visit("explore", card="B3", fate="seen", width=1280)
    games = games.join(run.puzzles.filter(card="B3").collect(), on="game", how="semi")
    count, chart = tab.locator(".pl-count h1"), tab.locator(".pl-chart-rounds")
    expect(chart).to_contain_text(f"{len(games):,} games")

    seats = tab.locator(".pl-linked .pl-chart").first
    for point in seats.locator(".scatterlayer .point").all():
        point.hover(force=True)
        tip, room = seats.locator(".hovertext").bounding_box(), seats.bounding_box()
        assert room["x"] <= tip["x"] and tip["x"] + tip["width"] <= room["x"] + room["width"]

    bars, lengths = chart.locator(".bars .point"), games["rounds"].unique().sort()
    (left, width), (right, _) = middle_of(bars.nth(1)), middle_of(bars.nth(2))
    area = chart.locator(".nsewdrag").bounding_box()
    height = area["y"] + area["height"] / 2
    tab.mouse.move(left - width / 3, height)
    tab.mouse.down()
    tab.mouse.move(right + width / 3, height, steps=4)
    tab.mouse.up()
    brushed = games.filter(pl.col("rounds").is_between(lengths[1], lengths[2]))
    expect(count).to_have_text(f"{len(brushed):,} of {len(run):,} games")
    expect(tab.locator(".pl-chart-margin")).to_contain_text(f"{len(brushed):,} games")
    expect(chart).to_contain_text(f"{len(games):,} games")
    link = link_of(tab)
    assert link["rounds"] == f"{lengths[1]}..{lengths[2]}"

    tab.get_by_role("button", name=f"Rounds: {lengths[1]} to {lengths[2]}").click()
    expect(count).to_contain_text(f"{len(games):,} of")
    follow(tab, **link)
    expect(count).to_contain_text(f"{len(brushed):,} of")

    with tab.expect_download() as download:
        tab.get_by_role("button", name="CSV").click()
    assert pl.read_csv(download.value.path())["game"].to_list() == sorted(brushed["game"])

    tab.get_by_role("button", name="SQL").click()
    tab.locator(".pl-sql textarea").fill("SELECT MAX(game) AS game, 7 AS step FROM selection")
    tab.get_by_role("button", name="Run query").click()
    tab.get_by_role("cell", name=str(brushed["game"].max()), exact=True).click()
    expect(tab.locator(".pl-board")).to_be_visible()
    assert (link_of(tab)["game"], link_of(tab)["step"]) == (str(brushed["game"].max()), "7")

    card = report(run).cards().sort("taken")["card"][-1]
    follow(tab, page="cards", run="sample")
    tab.locator(f".pl-tiles [data-card={card}]").click()
    expect(tab.locator(".pl-tilings svg").first).to_be_visible()
    tab.get_by_role("cell", name="took it in round").first.click()
    expect(tab.locator(".pl-story")).to_contain_text(f"takes {card}")
