import pytest

from projectl import Deck, Design, Rules, simulate
from projectl.app.pages.design import DesignPage
from projectl.app.session import Params, Session
from projectl.app.worker import drain
from projectl.formats.deck_files import deck_bytes, read_deck
from projectl.model.errors import ProjectLError
from projectl.widgets import DesignLab, RulesEditor
from projectl.workspace.designs import DesignStore
from projectl.workspace.drafts import DraftStore
from projectl.workspace.folder import Workspace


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
    panel.games.value = 100
    panel.start.click()
    drain(page.session.workspace)
    panel.runner.refresh()
    assert not panel.runner.notice.message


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
    panel.games.value = 100
    panel.start.click()
    panel.runner.wait()
    assert panel.verdict.comparison.names == ["classic", "revised"]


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
    page.save_button.click()
    page.dialog.answer("wide")
    page.save_button.click()
    page.dialog.answer("Wide")
    assert "already a design" in page.dialog.error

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
    reopened = visit(workspace, job=sweep.runner.job.id).lab.panel("sweep")
    assert [axis.vary for axis in reopened.axes] == [["B3.points=1, 9"], []]
    sweep.chart._on_click({"customdata": sweep.chart.figure.data[0].customdata[1]})
    assert page.lab.design.deck["B3"].points == 9

    tune = page.lab.panel("tune")
    tune.want_cards.value, tune.want_rounds.value = False, True
    tune.rounds[0].value, tune.rounds[1].value, tune.vary.value = 40, 50, "final_rounds=2"
    finish(page, tune)
    assert tune.tuning.outcome == "unreachable"
    reopened = visit(workspace, job=tune.runner.job.id).lab.panel("tune")
    reopened.start.click()
    assert reopened.order == tune.order  # so pressing Tune there carries on
    tune.adopt.click()
    assert (page.lab.design.rules.final_rounds, page.lab.design.deck["B3"].points) == (2, 9)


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
