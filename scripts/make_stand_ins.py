"""Generate the unofficial expansion cards in `projectl/model/data/stand_ins.csv`.

Sizes and points follow the printed deck's curve. Stored games name these cards, so a released
card must never change: `python -m scripts.make_stand_ins` shows where they came from.
"""

import csv
import random
import sys

from projectl.model.deck import Deck
from projectl.model.shapes import drawing_of, orientations
from tests.random_designs import grown_area

# (id prefix, expansion, deck, [(cells, points, reward)])
PLANS = [
    ("GW", "ghost", "white", [
        (5, 0, "5P"), (5, 0, "5U"), (5, 0, "5L"), (7, 1, "5P"), (7, 1, "5U"), (7, 1, "5L"),
        (9, 2, "5P"), (9, 2, "5U"), (9, 2, "5L"), (6, 1, "4T"), (8, 2, "4L"), (10, 3, "2"),
    ]),
    ("GB", "ghost", "black", [
        (11, 3, "5P"), (11, 3, "5U"), (11, 3, "5L"), (10, 3, "up2"), (11, 3, "up2"),
        (13, 4, "up2"), (13, 4, "up1"), (14, 4, "up1"), (15, 5, "up1"), (17, 5, "up1"),
        (14, 4, "5P"), (14, 4, "5L"),
    ]),
    ("AW", "ambassador", "white", [(6, 1, "ambassador")]),
    ("AB", "ambassador", "black", [(10, 3, "ambassador"), (13, 4, "ambassador")]),
    ("PB", "phoenix", "black", [(cells, 6, "1") for cells in (18, 18, 19, 19, 19, 20, 20)]),
]  # fmt: skip


def main() -> None:
    rng = random.Random(2023)
    outlines = {orientations(card.mask) for card in Deck.base()}
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(["id", "deck", "points", "reward", "shape", "expansion", "unofficial"])
    for prefix, expansion, colour, faces in PLANS:
        for number, (size, points, reward) in enumerate(faces, start=1):
            while orientations(mask := grown_area(size, rng)) in outlines:
                pass
            outlines.add(orientations(mask))
            shape = drawing_of(mask)
            writer.writerow([f"{prefix}{number}", colour, points, reward, shape, expansion, "yes"])


if __name__ == "__main__":
    main()
