"""The colour and the shape that someone would say an object has."""

import colorsys
from typing import Any

import numpy as np

from ....core.world.arrays import TINY, Floats

HUES = (
    *((14, "red"), (42, "orange"), (70, "yellow"), (165, "green"), (200, "cyan")),
    *((255, "blue"), (300, "purple"), (340, "pink"), (360, "red")),
)
"""Each colour, and the hue in degrees at which it ends."""
COLOURLESS, BLACK, WHITE = 0.17, 0.2, 0.78  # a saturation, and two values
BROWN_BELOW, PALE = 0.72, 0.45  # a value; a saturation
CORNERED = 1.65  # how far out a corner is: 2 for a box, and the root of 2 for a circle
MOST_OBLONG = 1.2  # the most that one side may be longer than the other
GAMMA = 2.2
UNPAINTED = (0.8, 0.8, 0.8)  # the colour of Blender's new materials


def colour_name(linear: Any) -> str:
    hue, saturation, value = colorsys.rgb_to_hsv(
        *(min(max(c, 0), 1) ** (1 / GAMMA) for c in linear[:3])
    )
    if value < BLACK:
        return "black"
    if saturation < COLOURLESS:
        return "white" if value > WHITE else "grey"
    name = next(name for end, name in HUES if hue * 360 <= end)
    if name == "orange" and (value < BROWN_BELOW or saturation < PALE):
        return "brown"
    return "pink" if name == "red" and saturation < PALE and value > WHITE else name


class Looks:
    """Remembers meshes and materials, since many objects share them."""

    def __init__(self) -> None:
        self._colours: dict[Any, str] = {}
        self._main_slots: dict[Any, int] = {}
        self._corners: dict[tuple[Any, int], float] = {}

    def colour(self, obj: Any) -> str:
        """Of the material that covers most of it."""
        slots = obj.material_slots
        material = slots[self._main_slot(obj) if len(slots) > 1 else 0].material if slots else None
        if material is None:
            return colour_name(obj.color) if min(obj.color[:3]) < 1 else ""
        if material not in self._colours:
            self._colours[material] = _colour_of(material)
        return self._colours[material]

    def shape(self, obj: Any, upright: int, half: Floats) -> str:
        """As seen from above. `upright` is the axis of its mesh that points up."""
        narrow, broad = sorted(half.tolist()[:2])
        if obj.type != "MESH" or not narrow:
            return ""
        if (obj.data, upright) not in self._corners:
            self._corners[obj.data, upright] = _furthest_corner(obj.data, upright)
        is_even = broad <= MOST_OBLONG * narrow
        if self._corners[obj.data, upright] < CORNERED:
            return "round" if is_even else "oval"
        return "square" if is_even else "rectangular"

    def _main_slot(self, obj: Any) -> int:
        if obj.type != "MESH":
            return 0
        if obj.data not in self._main_slots:
            faces = obj.data.polygons
            areas, slots = np.empty(len(faces), np.float32), np.empty(len(faces), np.int32)
            faces.foreach_get("area", areas)
            faces.foreach_get("material_index", slots)
            self._main_slots[obj.data] = int(np.bincount(slots, areas, minlength=1).argmax())
        return min(self._main_slots[obj.data], len(obj.material_slots) - 1)


def _colour_of(material: Any) -> str:
    """A textured one has none, unless its viewport colour has been set."""
    for node in material.node_tree.nodes if material.node_tree else ():
        socket = node.inputs.get("Base Color") or node.inputs.get("Color")
        is_plain = node.type.startswith(("BSDF", "EMISSION")) and socket and not socket.is_linked
        if is_plain and not np.allclose(socket.default_value[:3], UNPAINTED):
            return colour_name(socket.default_value)
    is_painted = not np.allclose(material.diffuse_color[:3], UNPAINTED)
    return colour_name(material.diffuse_color) if is_painted else ""


def _furthest_corner(mesh: Any, upright: int) -> float:
    points = np.empty(len(mesh.vertices) * 3, dtype=np.float32)
    mesh.vertices.foreach_get("co", points)
    if not len(points):
        return CORNERED
    total = np.zeros(len(points) // 3)
    for along in (points[axis::3] for axis in range(3) if axis != upright):
        low, high = float(along.min()), float(along.max())
        total += np.abs(along - (low + high) / 2) * (2 / max(high - low, TINY))
    return float(total.max())
