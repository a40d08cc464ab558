"""Small notebooks, made for a test."""

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook


def write_notebook(path, *sources):
    """A source that starts with `# ` is Markdown."""
    cells = [
        (new_markdown_cell if text.startswith("# ") else new_code_cell)(text) for text in sources
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=cells), path)
    return path
