import threading

import pytest

import projectl
from projectl import Deck, Design, Rules, simulate
from projectl.analysis import compare, sql_measure
from projectl.app.pages.design import DesignPage
from projectl.app.parts.run_keeper import RunKeeper
from projectl.app.session import Params, Session
from projectl.app.worker import drain
from projectl.formats.deck_files import deck_bytes, read_deck
from projectl.model.errors import ProjectLError
from projectl.widgets import DesignLab, RulesEditor
from projectl.widgets.design.merging import carry_over
from projectl.widgets.kit.feedback import toasts
from projectl.workspace.designs import DesignStore
from projectl.workspace.drafts import DraftStore
from projectl.workspace.folder import Workspace
from projectl.workspace.measures import save_measure


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path)


def visit(workspace, **link):
    session = Session(workspace, "Ada")
    session.follow({**link, "page": "design"})
    page = DesignPage(session)
    page.show(Params(session.params))
    return page


def finish(page, panel):
    panel.bot.value, panel.games.value = "quick", 100
    panel.start.click()
    drain(page.session.workspace)
    panel.runner.refresh()
    assert not panel.runner.notice.message


def save(page, name):
    page.save_button.click()
    page.saving.name.enter(name)


def give_points(page, card, points):
    page.lab.editor.edit(page.lab.design.changed({card: points}))


def test_cards_are_edited_added_removed_and_brought_back():
    lab = DesignLab()
    cards = lab.editor.cards
    cards.select("w9")
    cards.fields["points"].value = 4
    cards.painter._on_stroke(1 << 7, opens=True)
    cards.copy_card()
    cards.fields["id"].value = "b1"  # taken, so it is refused
    assert cards.fields["id"].value == "W33"
    cards.select("B1")
    cards.remove_card()
    assert lab.design.changes_from(lab.editor.baseline) == [
        "W9: points 1 → 4, new shape (2 → 3 cells)",
        "W33 added: white, 3 cells, 4 points, reward 1",
        "B1 removed",
    ]
    lab.undo.click()
    lab.undo.click()
    cards.select("W9")
    cards.revert()
    assert lab.design.deck == Deck.base()


def test_the_rules_editor_has_every_switch_and_refuses_bad_values():
    seen = []
    editor = RulesEditor(Rules.preset("revised"), seen.append)
    assert set(editor.controls) == set(Rules.model_fields)
    editor.controls["line_clear"].value = True
    editor.controls["solo"].value = "hard"
    editor.controls["seat_bonus"].value = "lots"
    assert seen == [Rules.preset("revised", line_clear=True)]
    shown = [editor.controls[name].value for name in ("solo", "seat_bonus", "row_size")]
    assert shown == ["none", "none", "3"]


def test_a_bad_upload_changes_nothing_and_a_good_one_comes_back_out():
    editor = DesignLab().editor
    editor.take_file("<b>.csv", b"id,deck,points,reward,shape\nW1,<i>red</i>,1,1,#")
    assert "row 2, column B" in editor.notice.message
    assert "<i>" not in editor.notice.value
    assert editor.design.deck == Deck.base()
    deck = Deck.base().edit("B2", points=1)
    editor.take_file("mine.csv", deck_bytes(deck, "mine.csv"))
    assert editor.cards.card_id == "B2"
    assert read_deck(editor.deck_file(".xlsx")[1]) == deck


def test_a_notebook_lab_compares_on_a_thread():
    lab = DesignLab(Design.preset("revised"), Design.preset())
    panel = lab.panel("compare")
    panel.bot.value, panel.games.value = "quick", 100
    panel.start.click()
    panel.runner.wait()
    assert panel.verdict.comparison.names == ["classic", "revised"]


def test_a_result_is_marked_while_its_settings_differ_and_a_first_answer_says_so():
    lab = DesignLab(Design.preset().changed({"row_size": 5}), Design.preset())
    panel, shown = lab.panel("compare"), []
    panel.players.value, panel.games.value = (2, 3, 4), 100
    panel.expect({"design": lab.design.to_dict()})
    stop = threading.Event()

    def show(so_far):
        panel.show(so_far.to_dict())
        shown.append(panel.verdict.area.html)
        stop.set()

    compare(Design.preset(), lab.design, 20, players=[2, 3, 4], on_update=show, stop=stop)
    assert all(text in shown[0] for text in (">provisional<", "2 players", "4 players"))
    assert (panel.exports.layout.display, panel.pane.stale) == ("none", False)
    panel.players.value = 5
    assert "for the earlier settings" in panel.pane.notice.message
    panel.players.value = (2, 3, 4)
    assert not panel.pane.stale


def test_a_draft_and_its_comparison_come_back_from_the_link(workspace):
    page = visit(workspace, card="W9")
    page.lab.editor.cards.fields["points"].value = 5
    finish(page, page.lab.panel("compare"))

    again = visit(workspace, **page.session.params)
    assert again.lab.design.deck["W9"].points == 5
    assert again.lab.panel("compare").verdict.comparison.changes == ["W9: points 1 → 5"]
    again.lab.editor.cards.fields["points"].value = 2
    assert visit(workspace, **page.session.params).lab.design.deck["W9"].points == 5


def test_a_saved_design_is_shared_and_never_replaced(workspace):
    page = visit(workspace, design="revised")
    page.lab.editor.rules.controls["row_size"].value = "5"
    save(page, "wide")
    save(page, "Wide")
    assert "already a design" in page.saving.problem.message

    other = visit(workspace)
    other.menu.value = "wide"
    assert (other.lab.design.author, other.against.value) == ("Ada", "revised")
    assert other.lab.design.rules == Rules.preset("revised", row_size=5)


def test_the_page_opens_on_the_selected_runs_design(workspace):
    simulate(2, rules=Rules(ghost=True), out=workspace.runs.path("ghostly"))
    page = visit(workspace, run="ghostly")
    assert (page.menu.value, page.lab.design.rules.ghost) == ("run: ghostly", True)


def test_a_swept_value_and_a_tuned_change_go_into_the_design(workspace):
    page = visit(workspace, card="B3")
    sweep = page.lab.panel("sweep")
    assert sweep.axes[0].setting.value == "B3.points"
    sweep.axes[0].values.value = "1, 9"
    finish(page, sweep)
    assert sweep.metric.value == "B3 effect"
    reopened = visit(workspace, job=sweep.runner.job.id).lab.panel("sweep")
    assert [axis.vary for axis in reopened.axes] == [["B3.points=1, 9"], []]
    sweep.chart._on_click({"customdata": sweep.chart.figure.data[0].customdata[1]})
    assert page.lab.design.deck["B3"].points == 9

    tune = page.lab.panel("tune")
    tune.want_cards.value, tune.vary.value = False, "final_rounds=2"
    tune.ranges["rounds"].restore([40, 50])
    finish(page, tune)
    assert tune.tuning.outcome == "unreachable"
    for panel, setting in ((sweep, "B3"), (tune, "final_rounds")):
        panel.recommendation.type(f"After the {panel.kind}: <wait>.")
        _, memo = panel.memo_file()
        assert all(text in memo for text in (f"After the {panel.kind}: &lt;wait", setting, "Ada"))
    reopened = visit(workspace, job=tune.runner.job.id).lab.panel("tune")
    reopened.start.click()
    assert reopened.order == tune.order  # so pressing Tune there carries on
    assert not sweep.pane.stale
    tune.adopt.click()
    assert (page.lab.design.rules.final_rounds, page.lab.design.deck["B3"].points) == (2, 9)
    assert (sweep.pane.stale, tune.pane.stale) == (True, False)

    page.lab.undo.click()
    give_points(page, "B3", 7)
    page.lab.editor.cards.copy_card()
    edits = page.lab.design.changes_from(Design())
    assert "B3: points 5 → 9" in tune.pane.notice.message
    tune.adopt.click()
    assert page.lab.design.changes_from(Design()) == ["final_rounds: 1 → 2", *edits]


def test_a_saved_measure_becomes_a_target_of_tune(workspace):
    page = visit(workspace)
    tune = page.lab.panel("tune")
    query = "SELECT game, rounds > 9 AS value FROM games"
    save_measure(workspace, sql_measure("long", "Long games", query, share=True, within=(0, 0.2)))
    page.show(Params())
    tune.want_cards.value, tune.own.measure.value = False, "long"
    assert [end.value for end in tune.own.ends] == [0, 20]
    tune.own.ends[1].value = 30
    tune.start.click()
    again = visit(workspace, job=tune.runner.job.id).lab.panel("tune")
    assert again.own.asked() == tune.order["targets"]["within"] == {"long": [0, 0.3]}


def test_names_and_links_stay_inside_the_workspace(workspace):
    store = DesignStore(workspace)
    for attempt in (
        store.open,
        DraftStore(workspace).open,
        lambda name: store.save(Design(name=name)),
    ):
        with pytest.raises(ProjectLError, match=r"cannot be a name|does not name a draft"):
            attempt("../outside")


def test_a_read_only_dashboard_edits_in_memory_only(tmp_path):
    page = visit(Workspace(tmp_path, read_only=True))
    before = set(tmp_path.rglob("*"))
    page.lab.editor.cards.fields["points"].value = 7
    assert page.lab.design.deck["W1"].points == 7
    assert page.lab.panel("compare").start.disabled
    assert set(tmp_path.rglob("*")) == before


def test_a_copied_link_keeps_its_draft_whatever_happens_next(workspace):
    store = DesignStore(workspace)
    store.save(Design.preset().changed({"W1": 8}, "w"))
    simulate(1, rules=Rules(row_size=5), out=workspace.runs.path("wide"))
    pages = [visit(workspace, design="w"), visit(workspace, design="run: wide")]
    for page in pages:
        page.against.value = page.menu.value
        give_points(page, "W2", 4)
    links = [dict(page.session.params) for page in pages]
    for page in pages:
        give_points(page, "W2", 5)
    store.delete("w")
    store.save(Design.preset().changed({"W1": 3}, "w"))
    RunKeeper(pages[1].session).rename("wide", "other")

    again = [visit(workspace, **link).lab.editor for link in links]
    assert [one.design.deck["W2"].points for one in again] == [4, 4]
    assert (again[0].baseline.name, again[0].baseline.deck["W1"].points) == ("w:v1", 8)
    assert again[1].baseline.rules.row_size == 5


def test_a_draft_link_of_the_first_release_opens_without_its_baseline(workspace):
    (workspace.private / "drafts").mkdir()
    Design().changed({"W2": 4}).write(workspace.private / "drafts" / "0123456789abcdef.json")
    editor = visit(workspace, draft="0123456789abcdef", against="gone").lab.editor
    assert (editor.design.deck["W2"].points, editor.baseline.name) == (4, "classic")


def test_drafts_stay_in_the_menu_until_they_are_saved_or_undone(workspace):
    def drafts(page):
        return [option for option in page.menu.options if option.startswith("draft")]

    page = visit(workspace)
    for points in (4, 5):
        give_points(page, "W9", points)
    page.menu.value = "revised"
    give_points(page, "W9", 7)
    page.lab.undo.click()
    page = visit(workspace)
    assert drafts(page) == ["draft: W9: points 1 → 5, from classic"]
    page.menu.value = drafts(page)[0]
    save(page, "five")
    assert (page.lab.design.deck["W9"].points, drafts(page)) == (5, [])


def test_revising_keeps_the_version_that_a_teammate_is_editing(workspace):
    DesignStore(workspace).save(Design.preset().changed({"W1": 8}, "w"))
    ada, ben = visit(workspace, design="w"), visit(workspace, design="w")
    ben.against.value = "w"
    give_points(ben, "W2", 4)
    give_points(ada, "W1", 6)
    ada.save_button.click()
    ada.saving.intent.type("Less than 8.")
    ada.saving.revise.click()
    ben._follow_team()
    assert (ben.against.value, ben.lab.design.deck["W1"].points) == ("w:v1", 8)
    save(ben, "mine")
    store = DesignStore(workspace)
    assert (store.open("w").deck["W1"].points, store.open("w").note) == (6, "Less than 8.")
    assert [store.parent_of(store.open(name)).name for name in ("w", "mine")] == ["w:v1"] * 2

    ada._delete.click()
    ada.dialog.answer()
    assert "w" not in store.names()
    toasts().undo()
    assert (ada.menu.value, store.version("w").ref) == ("w", "w:v2")


def test_the_print_sheet_holds_every_card_that_is_not_the_printed_one():
    parent = Design.preset().changed({"W1": 8}, "parent")
    editor = DesignLab(parent.changed({"W2": 4}), parent).editor
    assert all(f"{card}: points" in editor.sheet()[1] for card in ("W1", "W2"))
    assert "W1: points" not in editor.sheet(since=parent)[1]


def test_an_own_set_is_set_against_the_design_without_it(workspace):
    page = visit(workspace)
    card = Deck.base()["W9"].replace(id="T1", expansion="tides", ability="on complete: +1 action")
    page.lab.editor.edit(Design(deck=Deck.base().add(card)))
    page.against.value = "without: tides"
    give_points(page, "W1", 7)
    for editor in (page.lab.editor, visit(workspace, **page.session.params).lab.editor):
        [change] = editor.design.changes_from(editor.baseline)
        assert change.startswith("T1 added")
    page.lab.panel("sweep").axes[0].follow("T1")
    assert {"T1.ability.1", "expansions.tides"} <= {
        *page.lab.panel("sweep").axes[0].setting.options
    }


def test_a_tuned_rule_joins_those_that_were_written_since():
    def rules(house, **by_count):
        return Design().changed({"house_rules": house, **by_count})

    start, tuned = (
        rules(""),
        rules("each turn if round = 1 and first seat: -1 action", **{"seat_bonus@2": "0,1"}),
    )
    edited = rules("each turn if round = 9: +1 action", **{"row_size@3": 5})
    merged = carry_over(start, tuned, edited).rules
    assert merged.house_rules == f"{edited.rules.house_rules}; {tuned.rules.house_rules}"
    assert (merged.for_players(2).seat_bonus, merged.for_players(3).row_size) == ((0, 1), 5)


def test_a_run_finds_a_design_whose_rules_differ_by_count(workspace):
    journal = projectl.journal(workspace.root)
    design = journal.save(Design().changed({"row_size@3": 5}, "wide at three"))
    simulate(2, rules=design.rules, players=3, out=workspace.runs.path("three"))
    table = journal.table()
    assert table.drop_nulls("rounds")["name"].to_list() == ["wide at three"]
    assert (len(table), [one.title for one in journal.results(design.name)]) == (3, ["Run three"])
    assert visit(workspace, run="three").menu.value == "wide at three"


def test_a_challenge_is_a_job_whose_plan_opens_games_and_comes_back_from_the_journal(workspace):
    page = visit(workspace)
    give_points(page, "B3", 7)
    panel = page.lab.panel("challenge")
    panel.bot.value, panel.games.value = "casual", 100
    panel.start.click()
    drain(workspace)
    panel.runner.refresh()
    example = panel.challenge.examples[0]
    panel._clicked({"example": example.habit, "whose": "challenger"})
    assert page.lab.example.children[0].step == example.step
    give_points(page, "B3", 8)
    assert panel.pane.stale

    journal = projectl.journal(workspace.root)
    [filed] = journal.results(journal.table().filter(parent="classic")["name"].item())
    again = visit(workspace, result=filed.id).lab.panel("challenge")
    assert (again.bot.value, again.games.value, again.pane.stale) == ("casual", 100, False)
    assert again.area.html == panel.area.html


def test_the_card_editor_prices_its_card(workspace):
    page = visit(workspace, card="W9")
    give_points(page, "W9", 6)
    panel = page.lab.panel("price")
    panel.bot.value, panel.games.value = "quick", 500
    page.lab.panel("compare")
    page.lab.editor.cards.price_button.click()
    drain(workspace)
    panel.runner.refresh()
    assert page.lab.tabs.titles[page.lab.tabs.selected_index] == "Price"
    panel.adopt.click()
    assert page.lab.design.deck["W9"].points == panel.prices.cards["whole"].item() < 4
    assert not panel.pane.stale
