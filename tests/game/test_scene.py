import random
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest

from projectl import Deck, Game, Move, ProjectLError, Rules
from projectl.draw.scene import Marks, Target, last_move, palette, scene_of
from projectl.draw.scene.canvas import Layer
from projectl.draw.scene.paths import piece_outline
from projectl.draw.svg import card_svg, deck_svg, game_svg, piece_svg
from projectl.model.shapes import mask_of_cells
from tests.random_games import COMBINATIONS, play_randomly, random_game
from tests.tables import SCRIPT, short_game


def texts(scene):
    return [label.text for label in scene.labels]


def styles(scene, layer):
    return [style for style, _ in scene.shapes if style.layer == layer]


def overlap(a, b):
    return min(a.right, b.right) - max(a.x, b.x) > 0.1 < min(a.bottom, b.bottom) - max(a.y, b.y)


def scene_at(step, **marks):
    game = short_game().game().at(step)
    return scene_of(game.snapshot(), Marks(last=last_move(game), **marks))


@pytest.mark.parametrize("seed", range(0, len(COMBINATIONS), 3))
def test_any_table_shows_every_thing_once_and_apart(seed):
    rng = random.Random(seed)
    game = play_randomly(rng, random_game(rng, COMBINATIONS[seed + seed // 3 % 3]), 40)
    now = game.snapshot()
    scene = scene_of(now)

    expected = {Target("card", spot.card.id) for row in now.rows for spot in row.spots if spot.card}
    expected |= {Target("reserve", shape) for shape in now.reserve}
    for seat, state in enumerate(now.seats):
        expected |= {Target("puzzle", puzzle.card.id) for puzzle in state.puzzles}
        expected |= {Target("supply", shape, seat) for shape, n in state.supply.items() if n}
    kinds = ("card", "reserve", "puzzle", "supply")
    assert sorted(r.target for r in scene.regions if r.target.kind in kinds) == sorted(expected)
    boxes = [region.box for region in scene.regions]
    assert all(
        0 <= b.x < b.right <= scene.width and 0 <= b.y < b.bottom <= scene.height for b in boxes
    )
    assert not any(overlap(a, b) for a, b in combinations(boxes, 2))
    assert ("unofficial" in texts(scene)) == game.setup.unofficial
    ElementTree.fromstring(game_svg(game))


@pytest.mark.parametrize(
    ("players", "switches"),
    [
        *((count, {}) for count in (2, 3, 4, 5)),
        (1, {"solo": "normal", "finesse": True}),
        (6, {"line_clear": True, "ghost": True, "finesse": True}),
    ],
)
def test_printed_tables_fit_one_screen_with_large_cells(players, switches):
    scene = scene_of(Game(players, Rules(**switches), seed=1).snapshot())
    assert scene.height <= 570
    assert min(box.width for region in scene.regions for _, box in region.cells) >= 11


def test_a_piece_is_outlined_as_one_shape_inside_its_cells():
    assert piece_outline(mask_of_cells(["b1", "b2", "c2"]), 0, 0, 100) == (
        "M174,6Q194,6 194,26L194,86Q194,106 214,106L274,106Q294,106 294,126"
        "L294,174Q294,194 274,194L126,194Q106,194 106,174L106,26Q106,6 126,6Z"
    )


def test_the_last_move_is_highlighted_and_a_completed_puzzle_stays_for_a_moment():
    game = short_game().game()
    assert last_move(game.at(0)) is None
    assert {Target("puzzle", "W9"), Target("card", "W5")} <= last_move(game.at(1)).targets
    assert last_move(game).targets == {
        Target("supply", "3L", 0),
        Target("reserve", "2"),
        Target("reserve", "3L"),
    }
    assert "✓ done" in texts(scene_at(2))
    assert Target("puzzle", "W9") in [region.target for region in scene_at(2).regions]
    assert Target("puzzle", "W9") not in [region.target for region in scene_at(3).regions]


@pytest.mark.parametrize(("cells", "colour"), [("c3 c4", palette.GHOST), ("c2 c3", palette.MISFIT)])
def test_a_ghosted_piece_shows_whether_it_fits(cells, colour):
    scene = scene_at(1, ghosts=[Move.parse(f"place W9 2 {cells}")])
    assert [style.stroke for style in styles(scene, Layer.MARK)] == [colour]


def test_a_ghosted_line_is_numbered():
    line = [Move.parse(move) for move in ("take W12", "place W12 1 c3", "gain 1")]
    scene = scene_at(0, ghosts=line)
    assert len(styles(scene, Layer.BADGE)) == len(styles(scene, Layer.MARK)) == 3


def test_unnamed_cards_and_hidden_scores_are_question_marks():
    game = Game(2, white=["W9"], black=[])
    scene = scene_of(game.view().snapshot())
    assert [r.target.name for r in scene.regions if r.target.kind == "unnamed"] == ["white"] * 3 + [
        "black"
    ] * 4
    assert texts(scene).count("?") == 7 + 1


def test_names_stay_text_and_within_their_place():
    now = short_game().game().snapshot()
    assert "<img" not in game_svg(Game([SCRIPT, "Ben"], seed=1))
    seats = (replace(now.seats[0], name="W" * 300), now.seats[1])
    assert max(map(len, texts(scene_of(replace(now, seats=seats))))) < 45


@pytest.mark.parametrize("winners", [(0,), (0, 1)])
def test_the_headline_names_the_winners_in_full(winners):
    now = Game(["1st seat (search:64)", "2nd seat (adapted)"], seed=1).snapshot()
    said = texts(scene_of(replace(now, phase="over", winners=winners)))
    [headline] = [text for text in said if " win" in text]
    assert all(now.seats[seat].name in headline for seat in winners)


def test_faces_for_galleries():
    deck = Deck.base()
    face = card_svg(deck["W9"], "62mm", pieces=[mask_of_cells(["c3", "c4"])], cells=True)
    assert "width:62mm" in face and face.count("data-cell") == 25
    assert face.count(palette.PIECE_COLOURS["2"]) == 1
    assert "unofficial" in card_svg(deck["W9"].replace(unofficial=True))
    assert 'width="30" height="20"' in piece_svg("4t")
    assert ("<p>" + face).startswith("<p><svg")
    assert {card.id for card in deck} <= set(ElementTree.fromstring(deck_svg(deck)).itertext())
    with pytest.raises(ProjectLError, match="a1 c1 do not form a piece"):
        card_svg(deck["W9"], pieces=[0b101])


# What full protanopia, deuteranopia and tritanopia do to linear RGB (Machado et al., 2009).
SIGHTS = [
    np.eye(3),
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
]


@pytest.mark.parametrize("sight", SIGHTS)
def test_colour_blind_people_can_tell_the_pieces_apart(sight):
    rgb = np.array([list(bytes.fromhex(c[1:])) for c in palette.PIECE_COLOURS.values()]) / 255
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    to_xyz = np.array([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])
    x, y, z = np.cbrt(to_xyz @ np.clip(sight @ linear.T, 0, 1))
    lab = np.stack([116 * y, 500 * (x - y), 200 * (y - z)], axis=1)
    assert min(np.linalg.norm(a - b) for a, b in combinations(lab, 2)) > 18
