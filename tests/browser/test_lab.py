"""Our widgets in JupyterLab, which unlike the dashboard gives them no page of their own."""

import nbformat
from playwright.sync_api import expect

from tests.serving import be_busy, run_all_cells, serving, settle

CELL = """
from projectl.plots.theme import new_figure
from projectl.widgets.chart import Chart
from projectl.widgets.kit.inputs import ClickArea, Keys
from projectl.widgets.kit.layout import panel
from projectl.widgets.kit.text import Text

said = Text("waiting", "said")
def say(text): said.text = text
panel(
    said,
    ClickArea('<p data-word="clicked">Press</p>', lambda data: say(data["word"])),
    Keys({"ArrowRight": lambda: say("pressed")}),
    Chart(new_figure("Bars", height=200).add_bar(y=[1, 2])),
)
"""


def test_lab_opens_a_notebook_whose_widgets_draw_and_answer_on_a_busy_computer(tmp_path, new_tab):
    (tmp_path / "notebooks").mkdir()
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "notebooks" / "0.ipynb")

    with serving(tmp_path, command="lab") as server:
        tab = new_tab(may_log=[""])  # JupyterLab's own complaints are not ours to judge
        be_busy(tab)
        tab.goto(server.link)
        run_all_cells(tab)
        expect(tab.locator(".pl-chart .bars .point")).to_have_count(2)
        expect(tab.locator(".pl-panel")).to_have_css("border-top-left-radius", "10px")
        tab.click("[data-word]")
        expect(tab.locator(".said")).to_have_text("clicked")
        tab.keyboard.press("ArrowRight")
        expect(tab.locator(".said")).to_have_text("pressed")
        assert tab.evaluate("window.wasBusy")


def test_the_dashboard_opens_on_a_busy_computer(dashboard, new_tab):
    tab = new_tab()
    be_busy(tab)
    tab.goto(f"{dashboard.url}?page=runs")
    settle(tab)
    expect(tab.get_by_text("sample").last).to_be_visible()
    assert tab.evaluate("window.wasBusy")
