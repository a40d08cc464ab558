"""The shipped notebooks, run from top to bottom in JupyterLab on a busy computer."""

import json
import os
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from tests.notebook_files import SHIPPED, small_copy
from tests.serving import be_busy, run_all_cells, serving

LAST_WORDS = "The notebook has run"
RUNNING_MS = 600_000
THEMES = {"light": "JupyterLab Light", "dark": "JupyterLab Dark"}
# Whether each widget and Plotly chart has drawn something.
ALL_DRAWN = """[...document.querySelectorAll('.pl-chart, .jp-RenderedPlotly')].every(
  chart => !chart.clientWidth || !chart.clientHeight || chart.querySelector('.main-svg')
) && [...document.querySelectorAll('.jp-OutputArea-output.jupyter-widgets')].every(
  widget => widget.clientHeight > 0
)"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    workspace, settings = tmp_path_factory.mktemp("lab"), tmp_path_factory.mktemp("settings")
    (workspace / "notebooks").mkdir()
    for path in SHIPPED:
        notebook = small_copy(path)
        notebook.cells.append(nbformat.v4.new_code_cell(f"print(*{LAST_WORDS.split()})"))
        nbformat.write(notebook, workspace / "notebooks" / path.name)
    chosen = {
        "notebook-extension/tracker": {"windowingMode": "none"},
        "apputils-extension/themes": {"adaptive-theme": True},
    }
    for plugin, values in chosen.items():
        file = settings / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(json.dumps(values))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("JUPYTERLAB_SETTINGS_DIR", str(settings))
        patch.setenv("JUPYTERLAB_WORKSPACES_DIR", str(settings / "layouts"))
        with serving(workspace, command="lab") as server:
            yield server


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_a_notebook_runs_and_its_widgets_draw(path, lab, new_tab):
    tab = new_tab(may_log=[""])  # JupyterLab's own complaints are not ours to judge
    be_busy(tab)
    address = lab.url.partition("/lab/")[0]
    tab.goto(f"{address}/doc/workspaces/{path.stem}/tree/notebooks/{path.name}?token={lab.token}")
    run_all_cells(tab)

    outputs = tab.locator(".jp-OutputArea-output")
    faults = tab.locator("[data-mime-type$='.error'], [data-mime-type$='.stderr']")
    outputs.filter(has_text=LAST_WORDS).or_(faults).first.wait_for(timeout=RUNNING_MS)
    assert not faults.all_inner_texts()
    expect(outputs.filter(has_text="Loading widget")).to_have_count(0)
    tab.wait_for_function(ALL_DRAWN)
    expect(tab.locator(".jupyter-widgets-error-widget, .anywidget-error")).to_have_count(0)
    expect(outputs.filter(has_text="Error displaying widget")).to_have_count(0)
    if folder := os.environ.get("PROJECTL_SCREENSHOTS"):
        take_pictures(tab, Path(folder) / path.stem)
    for session in tab.request.get(f"{address}/api/sessions?token={lab.token}").json():
        tab.request.delete(f"{address}/api/sessions/{session['id']}?token={lab.token}")


def take_pictures(tab, stem):
    height = tab.evaluate("document.querySelector('.jp-WindowedPanel-viewport').scrollHeight")
    tab.set_viewport_size({"width": 1200, "height": height + 200})
    for scheme, theme in THEMES.items():
        tab.emulate_media(color_scheme=scheme)
        tab.wait_for_selector(f"body[data-jp-theme-name='{theme}']", state="attached")
        tab.wait_for_selector("#jupyterlab-splash", state="detached")
        tab.screenshot(path=f"{stem}-{scheme}.png")
