"""The shipped notebooks, and small ones made for a test."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from projectl.app.server.bundled import bundled

SHIPPED = sorted(bundled("notebooks").glob("*.ipynb"))


def write_notebook(path, *sources):
    """A source that starts with `# ` is Markdown."""
    cells = [
        (new_markdown_cell if text.startswith("# ") else new_code_cell)(text) for text in sources
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells), path)
    return path


def small_copy(path):
    """A cell that plays for minutes names a smaller size for tests."""
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        cell.source = cell.metadata.get("in_tests", cell.source)
    return notebook
