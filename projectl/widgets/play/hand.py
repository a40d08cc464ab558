"""A piece that has been picked up, and where it would land."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from projectl.draw.scene import Target
from projectl.draw.scene.faces import mask_of_shape
from projectl.game.moves import Placement
from projectl.model.shapes import flipped, mask_of_cells, points_of, to_corner, turned


@dataclass(frozen=True)
class Hand:
    shape: str
    mask: int  # how it is held, at the top left
    fits: tuple[Placement, ...]

    @classmethod
    def holding(cls, shape: str, placements: Iterable[Placement]) -> "Hand":
        """Held in a way that fits somewhere, if there is one."""
        fits = tuple(piece for piece in placements if piece.shape == shape)
        hand = cls(shape, mask_of_shape(shape), fits)
        return hand if hand.mask in hand.ways or not fits else hand.held_as(min(hand.ways))

    @property
    def ways(self) -> set[int]:
        """The orientations that fit somewhere."""
        return {_orientation(piece) for piece in self.fits}

    def held_as(self, mask: int) -> "Hand":
        return replace(self, mask=mask)

    def turn(self) -> "Hand":
        return self.held_as(turned(self.mask))

    def flip(self) -> "Hand":
        return self.held_as(flipped(self.mask))

    def targets(self) -> set[Target]:
        """The puzzles that it fits, and the cells that it can cover as it is held."""
        cells = {
            Target("puzzle", piece.card, cell=cell)
            for piece in self.fits
            if _orientation(piece) == self.mask
            for cell in piece.cells
        }
        return cells | {Target("puzzle", piece.card) for piece in self.fits}

    def landing(self, target: Target | None) -> Placement | None:
        """The fit that covers a cell most centrally. The piece turns by itself if it has to."""
        if not target or target.kind != "puzzle":
            return None
        fits = [piece for piece in self.fits if piece.card == target.name]
        if not target.cell:
            return fits[0] if len(fits) == 1 else None
        cell = mask_of_cells([target.cell])
        return min(
            (piece for piece in fits if piece.mask & cell),
            key=lambda piece: (_orientation(piece) != self.mask, _off_centre(piece.mask, cell)),
            default=None,
        )


def _orientation(piece: Placement) -> int:
    return to_corner(points_of(piece.mask))


def _off_centre(mask: int, cell: int) -> tuple[int, int]:
    """Never equal for two shifts of one piece, so that pointing can reach every fit."""
    points, [(row, column)] = points_of(mask), points_of(cell)
    spread = sum((row - y) ** 2 + (column - x) ** 2 for y, x in points)
    return spread, points.index((row, column))
