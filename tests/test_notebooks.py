"""Every notebook is stored without outputs, and runs from top to bottom."""

import nbformat
import pytest
from nbclient import NotebookClient

from tests.notebook_files import SHIPPED, small_copy
from tests.serving import find_chromium

# Where there is a browser, tests/browser/test_shipped_notebooks.py runs them all in JupyterLab.
RUN_HERE = SHIPPED[:1] if find_chromium() else SHIPPED


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_a_notebook_is_stored_without_outputs(path):
    code = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    assert code
    assert not any(cell.outputs or cell.execution_count for cell in code)


@pytest.mark.parametrize("path", RUN_HERE, ids=lambda path: path.stem)
def test_a_notebook_runs_without_a_browser(path, tmp_path):
    notebook = small_copy(path)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()

    # A widget's callback logs its fault instead of raising it.
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert "Traceback" not in "".join(output.get("text", "") for output in outputs)
