"""People's games as a run: typed playtests give every table, a play log only the results."""

from projectl.runs.importing.preview import ImportPreview, import_run, preview_import

__all__ = ["ImportPreview", "import_run", "preview_import"]
