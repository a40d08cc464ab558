from projectl.analysis import GameReview
from projectl.game import AnnotatedGame
from projectl.workspace.folder import Workspace
from projectl.workspace.lessons import stock_library


def test_a_library_gets_three_reviewed_lessons_once(tmp_path):
    workspace = Workspace(tmp_path)
    stock_library(workspace)
    names = workspace.games.names()
    assert len(names) == 3
    for name in names:
        game = AnnotatedGame.read(workspace.games.find(name))
        assert game.game().over
        assert GameReview(game).complete
        assert "model-labelled" in game.tags
        assert game.root.comment

    workspace.games.delete(names[0])
    stock_library(workspace)
    assert sorted(workspace.games.names()) == sorted(names[1:])
