"""Pin a prop up on a board."""

import numpy as np

from ...world.arrays import UP, Floats, angle_of, direction_of, dot, flat_distance, left_of, shifted
from ...world.interactions import Manner, Use, as_point
from ...world.work import Work
from ..finishing import fail
from ..interactions.approach import Spots, go_or_fail, spots_to_handle
from ..interactions.hands import hand_over, lacks_prop, prop_to_use
from ..interactions.interaction import Interaction, target_of
from ..verb import Gaze, Verb
from ..view import View

PINNED_AT = 0.8  # of the height
PIN_GAP, HAND_GAP = 0.004, 0.07  # metres from the board
SQUARE_ON = 0.25  # metres to either side
PLACES_ON_A_BOARD = np.array([0, -1, 1, -2, 2, -3, 3])


def _approach(view: View, row: int) -> Work[None]:
    if lacks_prop(view, row, "pin up"):
        return
    choices = []
    for point, normal in _places_to_pin(view, row):
        spots = spots_to_handle(view, row, shifted(point, normal * HAND_GAP))
        offsets = (spots.points - point)[:, :2]
        before = (dot(offsets, normal) > 0) & (np.abs(dot(offsets, left_of(normal))) < SQUARE_ON)
        if before.any():
            choices.append((point, Spots(spots.points[before], spots.costs[before])))
            break
        yield None
    complaint = (
        f"cannot pin anything on {view.target_name(row)}: no free part of it can be reached. "
        "Clear the floor in front of it."
    )
    if not choices:
        fail(view, row, complaint)
        return
    view.interactions.aim[row], spots = choices[0]
    yield from go_or_fail(view, row, spots, complaint)


def _pin_up(view: View, row: int) -> None:
    """Something flat is tipped upright, with its front edge at the bottom."""
    index, point = prop_to_use(view, row), view.interactions.aim[row].copy()
    prop, things = view.stage.targets[index], view.stage.semantics.named
    normals = _faces_of(view, row)[1]
    normal = normals[dot(normals, (view.bodies.position[row] - point)[:2]).argmax()]
    half = things[prop.name].half
    lies_flat = half.argmin() == 2
    depth = half[2] if lies_flat else half[:2].min()
    base = shifted(point, normal * (depth + PIN_GAP)) - UP * prop.height / 2
    turn = float(angle_of(normal)) - things[prop.name].front
    turn += np.pi / 2 * (not lies_flat and half[1] < half[0])
    step = hand_over(view, index, row, None, base, turn)
    axis = as_point(np.append(left_of(normal), 0))
    view.log.add(Use(row, Manner.PIN, view.step, step, index, axis, np.pi / 2 * lies_flat))


def _faces_of(view: View, row: int) -> tuple[Floats, Floats]:
    """The middles and the normals of a board's two broad faces."""
    board = view.stage.semantics.named[view.stage.targets[target_of(view, row)].name]
    thinnest = int(board.half[:2].argmin())
    normals = direction_of(board.front + thinnest * np.pi / 2 + np.array([0, np.pi]))
    return shifted(board.centre, normals * board.half[thinnest]), normals


def _places_to_pin(view: View, row: int) -> list[tuple[Floats, Floats]]:
    """Points on the board and their normals: the near face first, and from its middle outwards."""
    targets, here = view.stage.targets, view.bodies.position[row]
    board = view.stage.semantics.named[targets[target_of(view, row)].name]
    size = targets[prop_to_use(view, row)].radius
    leeway = np.maximum(board.half - size, 0)
    height = here[2] + PINNED_AT * view.bodies.height[row]
    height = board.centre[2] + np.clip(height - board.centre[2], -leeway[2], leeway[2])
    offsets = PLACES_ON_A_BOARD * (size * 1.5)
    offsets = offsets[np.abs(offsets) <= leeway[:2].max()]
    pinned = [view.things.base_of(use.prop) for use in view.log.uses if use.manner == Manner.PIN]
    places = []
    for middle, normal in sorted(
        zip(*_faces_of(view, row), strict=True), key=lambda face: flat_distance(face[0], here)
    ):
        for offset in offsets:
            point = np.append(middle[:2] + left_of(normal) * offset, height)
            if all(flat_distance(point, other) > size for other in pinned):
                places.append((point, normal))
    return places


PIN_UP = Verb(22, "pin up", Interaction(_approach, _pin_up), gaze=Gaze.WHEN_NEAR)
