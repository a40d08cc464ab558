import re
import shutil
import threading
from dataclasses import replace
from html import unescape
from pathlib import Path

import ipywidgets as widgets
import polars as pl
import pytest

from projectl import Deck, ProjectLError, Rules, open_run, simulate
from projectl.analysis import Filters, report
from projectl.analysis.explore import index as indexing
from projectl.analysis.studies.study import prepare_study
from projectl.app.pages.cards import CardsPage
from projectl.app.pages.explore import ExplorePage
from projectl.app.session import Params, Session
from projectl.runs import import_run
from projectl.widgets import CardGallery, Explorer
from projectl.widgets.cards.markup import use_text
from projectl.widgets.chart import Chart
from projectl.workspace.comment_subjects import link_to
from projectl.workspace.comments import CommentStore
from projectl.workspace.folder import Workspace

SAMPLES = Path(__file__).parents[1] / "samples"
SIMULATED = {
    "usual": {"games": 200},
    "one game": {"games": 1},
    "solo": {"games": 10, "rules": Rules(solo="normal"), "players": 1},
    "expansions": {"games": 6, "rules": Rules(line_clear=True, ghost=True), "players": 6},
}


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("workspace"))
    for name, options in SIMULATED.items():
        simulate(**options, seed=1, out=workspace.runs.path(name), progress=False)
    sheet = workspace.root / "club.csv"
    sheet.write_text(
        "game,seat,player,score\n1,1,<img src=x>,12.3\n1,2,Ben,9\n"
        "2,1,Ben,7\n2,2,Cleo,7\n2,3,Ada,1\n"
    )
    import_run(sheet, workspace.runs.path("scores"))
    shutil.copytree(SAMPLES / "run-1-playtests", workspace.runs.path("playtests"))
    return workspace


def visit(page_class, workspace, run="usual", page=None, **params):
    session = page.session if page else Session(workspace, "Ada")
    session.page = "cards" if page_class is CardsPage else "explore"
    session.run_name, session.params = run, Params().changed(params)
    if page_class is CardsPage:
        report(session.run_path)
    page = page or page_class(session)
    page.show(session.params)
    return page


def parts(widget):
    if widget.layout.display != "none":
        yield widget
        for child in getattr(widget, "children", ()):
            yield from parts(child)


def markup(page):
    return " ".join(
        part.value if isinstance(part, widgets.HTML) else getattr(part, "html", "")
        for part in parts(page)
    )


def text(page):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", markup(page))).split())


def assert_sensible(page):
    assert not re.search(r"\b(nan|none|null|inf)\b(?! cut| flagged)", text(page), re.IGNORECASE)
    assert "<img" not in markup(page)
    for chart in (part for part in parts(page) if isinstance(part, Chart)):
        layout = chart.figure.layout
        assert layout.title.text and layout.xaxis.title.text and layout.yaxis.title.text
        assert re.match(r"[\d,]+ games?", layout.title.subtitle.text)
        assert "NaN" not in chart.spec


@pytest.mark.parametrize(
    ("run", "said"),
    [
        ("one game", "1 game"),
        ("solo", "solo"),
        ("expansions", "Unofficial"),
        ("scores", "A score sheet has no moves"),
        ("playtests", "by people"),
    ],
)
def test_every_kind_of_run_gives_sensible_pages(workspace, run, said):
    explore = cards = None
    for link in (
        {"more": 1},
        {"view": "cards", "result": "won"},
        {"view": "bots" if run in ("scores", "playtests") else "openings"},
        {"view": "cards", "score": 999},
    ):
        explore = visit(ExplorePage, workspace, run, explore, **link)
        assert said in text(explore)
        assert_sensible(explore)
    assert "No game passes these filters" in text(explore)
    for link in ({}, {"card": "b3"}):
        cards = visit(CardsPage, workspace, run, cards, **link)
        assert said in text(cards)
        assert_sensible(cards)


@pytest.mark.parametrize("stored", [0, 1])
def test_an_unfinished_run_says_so(tmp_path, stored):
    workspace, stop = Workspace(tmp_path), threading.Event()
    out = workspace.runs.path("usual")
    if stored:
        simulate(stored, out=out, progress=False)
    stop.set()
    simulate(50, out=out, resume=True, stop=stop, progress=False)
    for page_class, link in (
        (ExplorePage, {}),
        (ExplorePage, {"view": "cards"}),
        (CardsPage, {}),
        (CardsPage, {"card": "W1"}),
    ):
        page = visit(page_class, workspace, **link)
        assert f"unfinished: {stored} of 50 games" in text(page)
        assert_sensible(page)


def test_a_missing_shard_is_named(tmp_path):
    workspace = Workspace(tmp_path)
    simulate(5, out=workspace.runs.path("usual"), progress=False)
    pages = [visit(page_class, workspace) for page_class in (ExplorePage, CardsPage)]
    (workspace.runs.path("usual") / "seats" / "0000000000.parquet").unlink()
    with pytest.raises(ProjectLError, match=r"seats/0000000000\.parquet is missing"):
        pages[0].explorer.view.table._on_click({"row": "0"})
    for page in pages:
        with pytest.raises(ProjectLError, match=r"seats/0000000000\.parquet is missing"):
            page.show(Params())


def test_controls_chips_and_the_link_agree(workspace):
    page = visit(ExplorePage, workspace, card="W12", fate="seen", rounds="9..12", more=1)
    explorer, session = page.explorer, page.session
    controls = explorer.controls.controls
    assert (controls["card"].value, controls["rounds"].value) == ("W12", "9..12")
    controls["winner"].value = "0"
    controls["rounds"].value = "ten"
    assert controls["rounds"].value == "9..12"
    explorer.chips._on_click({"remove": "card"})
    explorer.view.table._on_click({"sort": "3"})
    assert session.params == {"winner": "0", "rounds": "9..12", "more": "1", "sort": "-margin"}
    assert text(visit(ExplorePage, workspace, **session.params)) == text(page)


def test_a_wrong_link_is_explained(workspace):
    for page_class, link, message in (
        (ExplorePage, {"card": "W122"}, "no card W122. Did you mean W"),
        (ExplorePage, {"sort": "luck"}, "cannot be sorted by 'luck'"),
        (CardsPage, {"card": "X1"}, "no card 'X1'"),
        (CardsPage, {"sort": "luck"}, "sort should be one of effect"),
    ):
        with pytest.raises(ProjectLError, match=message):
            visit(page_class, workspace, **link)


def test_a_study_offers_its_runs(workspace):
    study = prepare_study(workspace.runs.path("study"), size="small")
    second = next(part.name for part in study.plan.runs if part.name != study.plan.main)
    for name in (study.plan.main, second):
        shutil.copytree(workspace.runs.path("one game"), study.path / name)
    page, other = visit(ExplorePage, workspace, "study"), f"study/{second}"
    assert page.explorer.selection.run.path.name == study.plan.main
    page.study_runs.value = other
    assert page.session.run_name == other
    visit(ExplorePage, workspace, other, page)
    assert page.explorer.selection.run.path == workspace.runs.path(other)
    assert page.study_runs.value == other


def test_a_large_run_is_indexed_behind_a_progress_bar(workspace, monkeypatch):
    monkeypatch.setattr(indexing, "BLOCK_GAMES", 64)
    explorer = Explorer(workspace.runs.path("usual"), Filters(winner=0))
    games = explorer.selection.count()
    assert f"{games} of 200 games" in text(explorer)


def test_the_gallery_sorts_and_a_sheets_arrows_follow_it(workspace):
    page = visit(CardsPage, workspace, deck="black")
    page.gallery.menus["sort"].value = "actions"
    page.gallery.menus["order"].value = "up"
    assert page.session.params == {"deck": "black", "sort": "actions", "order": "up"}
    cards = report(page.session.run_path).cards().filter(deck="black")
    actions = dict(cards["card", "actions"].drop_nulls().rows())
    shown = re.findall(r'data-card="(\w+)"', page.gallery.faces.html)
    assert len(shown) == 20
    assert [actions[card] for card in shown[: len(actions)]] == sorted(actions.values())

    page.gallery.faces._on_click({"card": shown[0]})
    page.show(page.session.params)
    assert f"{actions[shown[0]]:.2f}" in text(page)
    page._turn_by(1)
    assert page.session.params["card"] == shown[1]


def test_a_comment_stays_with_its_card_and_never_leads_nowhere(tmp_path):
    workspace = Workspace(tmp_path)
    for name, points in (("first", 8), ("same card", 8), ("other card", 3)):
        deck = Deck.base().edit("W1", points=points)
        simulate(2, deck=deck, out=workspace.runs.path(name), progress=False)
    store = CommentStore(workspace)
    for words, run in (("From the first release", "first"), ("Of a lost run", "lost")):
        store.add("card:W1", "Ben", words, link={"page": "cards", "run": run, "card": "W1"})
    page = visit(CardsPage, workspace, "first", card="W1")
    page.thread._draft.enter("Too many points")
    for run, shows in (("same card", True), ("other card", False)):
        said = text(visit(CardsPage, workspace, run, page, card="W1"))
        assert ("Too many points" in said, "From the first release" in said) == (shows, shows)
        assert "the card may have differed Of a lost run" in said
    comment = store.recent()[0]
    page.session.bin.put(workspace.runs, "first")
    assert link_to(workspace, comment)["run"] == "same card"
    page.session.bin.put(workspace.runs, "same card")
    assert link_to(workspace, comment) is None


def test_cards_flags_what_the_findings_name(workspace):
    made = report(workspace.runs.path("usual"))
    planted = pl.col("card") == "W14"
    opening = {"opening_effect": 0.2, "opening_effect_p_holm": 0.0}
    cards = made.tables["cards"].with_columns(
        pl.when(planted).then(value).otherwise(name).alias(name) for name, value in opening.items()
    )
    made = replace(made, tables={**made.tables, "cards": cards})
    named = {card for finding in made.findings() for card in finding.cards}
    assert "W14" in named and set(made.cards().filter("flagged")["card"]) == named
    [finding] = [finding for finding in made.findings() if finding.kind == "opening"]
    dealt = open_run(workspace.runs.path("usual")).puzzles.filter(card="W14", how="opening")
    page = visit(ExplorePage, workspace, **finding.link)
    assert f"{len(dealt.collect())} of 200 games" in text(page)


def test_the_heading_explains_shared_wins(workspace):
    run = simulate(200, rules=Rules(tie_break=False), progress=False)
    share = run.seats.filter(seat=0).select(pl.mean("win")).collect().item()
    assert f"shared wins, this seat wins {share:.1%}" in text(Explorer(run, Filters(winner=0)))


def test_clicking_a_card_keeps_the_games_in_which_it_was_taken(workspace):
    page = visit(ExplorePage, workspace, card="W22", fate="left", view="cards")
    page.explorer.view.table._on_click({"row": "0"})
    assert page.explorer.filters == Filters(card=page.explorer.filters.card[-1])


def test_a_sheet_tells_blind_draws_from_takes():
    row = {"offered": 481, "taken": 521, "take_rate": 470 / 481}
    assert use_text(row).endswith("481 times and taken from it 470 times, and drawn blind 51 times")


def test_a_card_that_nobody_took_has_a_sheet(workspace):
    cards = report(workspace.runs.path("one game")).cards().filter(taken=0).sort("offered")
    for card, said in ((cards["card"][0], "did not turn up"), (cards["card"][-1], "Turned up in")):
        page = visit(CardsPage, workspace, "one game", card=card)
        assert said in text(page)
        assert "Nobody finished this card" in text(page)
        assert_sensible(page)


def test_in_a_notebook_games_open_underneath():
    run = simulate(40, seed=1, progress=False)
    card = run.seats.collect()["first_card"].drop_nulls()[0]
    explorer = Explorer(run, Filters(card=card, fate="finished"))
    explorer.view.table._on_click({"row": "0"})
    gallery = CardGallery(run)
    gallery.faces._on_click({"card": card})
    gallery.sheet.examples._on_click({"row": "0"})
    for pane in (explorer.pane, gallery.sheet.pane):
        assert str(pane.viewer.node.move) == f"take {card}"
