import threading

import ipywidgets as widgets
import polars as pl
import pytest

from projectl import ProjectLError
from projectl.widgets.kit.feedback import toast, toasts
from projectl.widgets.kit.files import MAX_UPLOAD_MB, Upload
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import number_box, offer, on_change, text_box
from projectl.widgets.kit.result import ResultPane
from projectl.widgets.kit.table import Table
from projectl.widgets.kit.text import Notice, Text
from projectl.widgets.kit.typing import DraftBox


def test_text_stays_text():
    markup = "<img src=x>"
    table = Table(pl.DataFrame({markup: [markup]}))
    for html in (Text(markup).value, Notice(markup).value, table.html):
        assert "<img" not in html
        assert "&lt;img" in html


def test_a_table_sorts_pages_and_reports_the_row_that_is_shown():
    picked = []
    table = Table(pl.DataFrame({"n": [2, None, 3, 1]}), on_click=picked.append, page_size=2)
    for data in ({"sort": "0"}, {"row": "0"}, {"sort": "0"}, {"row": "0"}, {"page": "1"}):
        table._on_click(data)
    assert picked == [{"n": 3}, {"n": 1}]
    assert "3–4 of 4" in table.html


def test_an_upload_arrives_whole_or_is_refused():
    files, batches = [], []
    upload = Upload(
        "", lambda *file: files.append(file), on_done=lambda: batches.append(upload.whole)
    )
    upload._on_chunk(0, [memoryview(b"ab")])
    upload._on_chunk(2, [memoryview(b"c")])
    upload._on_file("a.csv", 3)
    upload._on_done()
    for size, message in [(5, "Only part"), (MAX_UPLOAD_MB * 2**20 + 1, "too large")]:
        with pytest.raises(ProjectLError, match=message):
            upload._on_file("b.csv", size)
    upload._on_done()
    assert (files, batches) == ([("a.csv", b"abc")], [True, False])


def test_a_new_task_drops_the_result_of_the_one_before():
    task, results, replaced = JobView(), [], threading.Event()
    task.start("Old", lambda progress, stop: replaced.wait(60) and "old", results.append)
    old = task._threads._thread
    task.start("New", lambda progress, stop: "new", results.append)
    replaced.set()
    old.join()
    task.wait()
    assert results == ["new"]


def test_new_options_keep_a_menus_choice_without_a_false_change():
    menu, changes = widgets.Dropdown(options=["a", "b"], value="b"), []
    menu.observe(lambda change: changes.append(change.new), "value")
    offer(menu, ["c", "a", "b"])
    assert (menu.value, menu.index, changes) == ("b", 2, [])
    offer(menu, ["c", "a"])
    assert (menu.value, menu.index, changes) == ("c", 0, ["c"])


def test_only_enter_submits_a_box():
    entered, changes = [], []
    box = on_change(text_box(on_enter=entered.append), changes.append)
    box._on_commit("take W1")
    assert (entered, changes) == ([], ["take W1"])
    box.enter("take W1")
    assert (entered, changes) == (["take W1"], ["take W1"])


@pytest.mark.parametrize("typed", ["2.5", "150", "-1", "", "nan", "two"])
def test_a_number_is_refused_rather_than_changed(typed):
    box = number_box(3, 0, 99, description="Points")
    with pytest.raises(ProjectLError, match="Points should be a whole number from 0 to 99"):
        box.enter(typed)
    assert box.value == 3
    box.enter("1e1")
    assert repr(box.value) == "10"


def test_a_draft_stays_with_the_subject_that_it_was_typed_on():
    box = DraftBox()
    box.show("move 1")
    box.type("Ri")
    box.show("move 2", "Saved")
    box._on_type("move 1", "Risky")  # keys that were still on their way
    assert (box.value, box.drafts) == ("Saved", {"move 1": "Risky"})
    box.show("move 1")
    assert box.value == "Risky"
    box.done()
    assert (box.value, box.drafts) == ("", {})


def test_a_result_is_marked_while_the_page_asks_something_else():
    pane = ResultPane(Text("54%"))
    pane.now({"W1": 3})
    assert pane.layout.display == "none" and not pane.stale
    pane.computed_from({"W1": 8}, "the design v1")
    assert pane.stale and "result for the design v1" in pane.notice.message
    pane.now({"W1": 8})
    assert not pane.stale and not pane.notice.message


def test_undo_works_once():
    undone = []
    toast("Deleted.", undo=lambda: undone.append(True))
    toasts().undo()
    toasts().undo()
    assert undone == [True]
