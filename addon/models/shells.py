"""The floor, the walls and the wings of a set that is open to the audience, at -Y."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from .interiors import DOORWAY, LINTEL, PARTITION
from .model import Model, Span, about, spread

HEIGHT, DADO, RAIL = 3.0, 0.9, 0.05
PASSAGE = 1.6
"""How wide the way is that runs behind each wall, where people wait offstage."""
APRON, OPEN_COUNTRY = 5.0, 40.0
ARCHITRAVE = 0.09
BOARD = 0.5


def floor(x: Span, y: Span) -> Any:
    """It reaches under the wings, and forward under the camera."""
    model = Model("Floor")
    left, right = x[0] - PASSAGE - 2 * PARTITION, x[1] + PASSAGE + 2 * PARTITION
    edges = spread(left, right, round((right - left) / BOARD))
    for number, board in enumerate(pairwise(edges)):
        paint = "Boards" if number % 2 else "Dark Boards"
        model.box(paint, board, (y[0] - APRON, y[1] + PASSAGE + 2 * PARTITION), (-0.1, 0))
    return model.mesh()


def ground(paint: str) -> Any:
    model = Model("Ground")
    model.box(paint, about(OPEN_COUNTRY), about(OPEN_COUNTRY), (-0.1, 0))
    return model.mesh()


def wall(x: Span, doorways: Sequence[float], paint: str, dado: str) -> Any:
    """Its face is at y = 0."""
    model, thickness = Model("Wall"), (0.0, PARTITION)
    edges = [x[0], *(side for middle in sorted(doorways) for side in about(DOORWAY, middle)), x[1]]
    for pier in zip(edges[::2], edges[1::2], strict=True):
        model.box(dado, pier, thickness, (0, DADO))
        model.box("Ivory", pier, thickness, (DADO, DADO + RAIL))
        model.box(paint, pier, thickness, (DADO + RAIL, HEIGHT))
    for middle in doorways:
        model.box(paint, about(DOORWAY, middle), thickness, (LINTEL, HEIGHT))
        with model.moved((middle, PARTITION / 2)):
            _architrave(model, "Ivory", PARTITION + 0.03)
    return model.mesh()


def passage(x: Span) -> Any:
    """What closes in the space behind a `wall`."""
    model, far = Model("Passage"), PARTITION + PASSAGE
    model.box("Slate", x, (far, far + PARTITION), (0, HEIGHT))
    for end in ((x[0], x[0] + PARTITION), (x[1] - PARTITION, x[1])):
        model.box("Plaster", end, (PARTITION, far), (0, HEIGHT))
    return model.mesh()


def hedge(x: Span) -> Any:
    """Tall enough to hide someone. Its face is at y = 0."""
    model = Model("Hedge")
    model.cushion("Leaf", x, (0, 0.6), (0, 2.3), 0.15)
    return model.mesh()


def doorway() -> Any:
    model = Model("Doorway")
    _architrave(model, "Walnut", PARTITION + 0.05, proud=0.01)
    return model.mesh()


def _architrave(model: Model, paint: str, depth: float, proud: float = 0.0) -> None:
    inner, outer = DOORWAY / 2 - proud, DOORWAY / 2 + ARCHITRAVE + proud
    for jamb in ((-outer, -inner), (inner, outer)):
        model.box(paint, jamb, about(depth), (0, LINTEL - proud))
    model.box(paint, (-outer, outer), about(depth), (LINTEL - proud, LINTEL + ARCHITRAVE + proud))
