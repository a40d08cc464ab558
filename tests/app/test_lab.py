from projectl.app.server.lab import copy_notebooks
from projectl.workspace.folder import Workspace


def test_an_upgrade_renews_untouched_notebooks_and_keeps_edited_ones(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    copies = workspace.root / "notebooks"

    def release(version):
        for name in ("deleted", "edited", "untouched"):
            (tmp_path / f"{name}.ipynb").write_text(version)
        return copy_notebooks(workspace, tmp_path)

    def contents():
        return {path.stem: path.read_text() for path in copies.iterdir()}

    assert release("1") == []
    (copies / "edited.ipynb").write_text("mine")
    (copies / "deleted.ipynb").unlink()
    assert release("1") == []
    assert contents() == {"deleted": "1", "edited": "mine", "untouched": "1"}
    assert release("2") == ["edited.ipynb"]
    assert contents() == {"deleted": "2", "edited": "mine", "untouched": "2"}

    (workspace.private / "notebooks.json").write_text("damaged")
    release("3")
    assert contents()["edited"] == "mine"
