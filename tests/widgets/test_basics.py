import threading

import ipywidgets as widgets
import polars as pl
import pytest

from projectl import ProjectLError
from projectl.widgets.kit.files import MAX_UPLOAD_MB, Upload
from projectl.widgets.kit.job_view import JobView
from projectl.widgets.kit.layout import offer
from projectl.widgets.kit.table import Table
from projectl.widgets.kit.text import Notice, Text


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
