"""Every notebook runs from top to bottom, and is stored without outputs."""

import nbformat
import pytest
from nbclient import NotebookClient

from projectl.app.server.bundled import bundled

NOTEBOOKS = sorted(bundled("notebooks").glob("*.ipynb"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_notebook_runs(path, tmp_path):
    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert code
    assert not any(cell.outputs or cell.execution_count for cell in code)

    for cell in code:  # one that plays for minutes names a smaller size for here
        cell.source = cell.metadata.get("in_tests", cell.source)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()

    # A widget's callback logs its fault instead of raising it.
    printed = "".join(output.get("text", "") for cell in code for output in cell.outputs)
    assert "Traceback" not in printed
