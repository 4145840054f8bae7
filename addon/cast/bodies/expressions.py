"""The face's shape keys, under ARKit's names.

Each is a move as seen from the front, in metres, of the left side if there are two. What moves
slides over the skull, so that shapes can be added up without anything sinking in. A lid moves in
proportion to how far it is open, so that a blink closes any eye.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ....core.world.arrays import Floats
from .skull import BROW_INNER, BROW_OUTER, EYE_X, JAW_HINGE, MOUTH_Z, Sketch, ramp

JAW_OPENS = np.radians(16)
GLANCE_ACROSS, GLANCE_UP = 0.0095, 0.007  # about 30 degrees, on an eyeball of this size
LIPS_MEET = 0.375  # of the jaw's drop, when they close over it


class _Move(NamedTuple):
    out: Floats | float = 0.0
    up: Floats | float = 0.0
    forward: Floats | float = 0.0
    creases: tuple[str, ...] = ()


class _Side:
    """The face's vertices, mirrored if need be so that the side that is to move is at +X."""

    def __init__(self, points: Floats, regions: dict[str, Floats], mouth_width: float) -> None:
        self.x, _, self.z = points.T
        self.half = ramp(self.x, -0.012, 0.012)
        own = self.x > 0
        self.upper_lid, self.lower_lid, self.iris, self.brow = (
            regions[name] * own for name in ("upper_lid", "lower_lid", "iris", "brow")
        )
        self.flesh, self.lips, self.fullness = (
            regions["flesh"],
            regions["lips"],
            regions["fullness"],
        )
        self.upper_lip = np.maximum(regions["parting"], 0)
        self.lower_lip = np.maximum(-regions["parting"], 0)
        self.along_brow = (self.x - BROW_INNER) / (BROW_OUTER - BROW_INNER)
        beside = np.maximum(np.abs(self.x) - mouth_width - 0.008, 0) / 0.045
        beyond = np.maximum(np.abs(self.z - MOUTH_Z) - 0.012, 0) / 0.03
        self.muzzle = self.flesh * ramp(np.hypot(beside, beyond), 1, 0)
        towards_corner = np.clip(self.x / mouth_width, 0, 1.1)
        self.widening = self.muzzle * towards_corner
        self.corner = self.muzzle * towards_corner**2

    def near(self, x: float, z: float, reach: float) -> Floats:
        return self.flesh * ramp(np.hypot(self.x - x, self.z - z), reach, 0)

    def brow_by(self, inner: float, middle: float, outer: float) -> Floats:
        return self.brow * np.interp(self.along_brow, (0, 0.5, 1), (inner, middle, outer))

    def upper_lid_by(self, inner: float, outer: float) -> Floats:
        return self.upper_lid * np.interp(self.x - EYE_X, (-0.015, 0.015), (inner, outer))


def _blink(s: _Side) -> _Move:
    """The upper lid comes forward too, to pass over a lower one that is raised."""
    return _Move(up=0.4 * s.lower_lid - 1.66 * s.upper_lid, forward=0.08 * s.upper_lid)


def _brow_down(s: _Side) -> _Move:
    up = s.brow_by(-0.013, -0.007, 0.001) + s.upper_lid_by(-0.65, 0)
    return _Move(-0.003 * s.brow, up, 0.001 * s.brow, ("furrow",))


def _brow_inner_up(s: _Side) -> _Move:
    up = s.brow_by(0.016, 0.005, -0.004) + s.upper_lid_by(0, -0.3)
    return _Move(-0.001 * s.brow, up, creases=("worry",))


def _cheek_squint(s: _Side) -> _Move:
    cheek = s.near(0.048, 1.59, 0.035)
    return _Move(up=0.55 * s.lower_lid + 0.004 * cheek, forward=0.003 * cheek)


def _sneer(s: _Side) -> _Move:
    wing = s.half * s.near(0.012, 1.592, 0.04) * (1 - s.lips)
    up = 0.008 * wing + 0.003 * s.half * s.muzzle + 0.45 * s.lower_lid
    up += s.brow_by(-0.004, -0.003, -0.002) + s.upper_lid_by(-0.25, -0.25)
    return _Move(0.15 * s.x * wing, up, creases=("wrinkle", "fold"))


def _smile(s: _Side) -> _Move:
    """The lips stay closed, so that speech can close them, but the line between them deepens."""
    deepened = 0.6 * np.clip(s.fullness, -0.003, 0)
    return _Move(0.012 * s.widening, 0.015 * s.corner + s.half * (deepened - 0.003 * s.muzzle))


def _upper_lip_up(s: _Side) -> _Move:
    """It rises most over the canine tooth."""
    curl = np.interp(np.abs(s.x), (0, 0.016), (0.008, 0.012))
    above = s.near(0.014, 1.585, 0.03) * (s.lips == 0)
    return _Move(
        up=s.half * (curl * s.upper_lip + 0.003 * above), forward=0.001 * s.half * s.upper_lip
    )


def _funnel(s: _Side) -> _Move:
    up = 0.006 * (s.upper_lip - s.lower_lip) + 0.2 * s.fullness
    return _Move(-0.3 * s.x * s.muzzle, up, 0.004 * s.muzzle + 0.003 * s.lips)


def _pucker(s: _Side) -> _Move:
    return _Move(-0.48 * s.x * s.muzzle, 0.35 * s.fullness, 0.005 * s.muzzle + 0.005 * s.lips)


def _roll_lower(s: _Side) -> _Move:
    return _Move(up=-0.7 * np.minimum(s.fullness, 0), forward=-0.003 * s.lower_lip)


_PAIRED: dict[str, Callable[[_Side], _Move]] = {
    "eyeBlink": _blink,
    "eyeWide": lambda s: _Move(up=0.65 * s.upper_lid - 0.25 * s.lower_lid),
    "eyeSquint": lambda s: _Move(up=0.55 * s.lower_lid - 0.15 * s.upper_lid, creases=("bag",)),
    "eyeLookIn": lambda s: _Move(-GLANCE_ACROSS * s.iris),
    "eyeLookOut": lambda s: _Move(GLANCE_ACROSS * s.iris),
    "eyeLookUp": lambda s: _Move(up=GLANCE_UP * s.iris + 0.06 * s.upper_lid),
    "eyeLookDown": lambda s: _Move(up=-GLANCE_UP * s.iris - 0.35 * s.upper_lid),
    "browDown": _brow_down,
    "browOuterUp": lambda s: _Move(up=s.brow_by(0.001, 0.014, 0.014)),
    "cheekSquint": _cheek_squint,
    "noseSneer": _sneer,
    "mouthSmile": _smile,
    "mouthFrown": lambda s: _Move(0.002 * s.widening, 0.003 * s.half * s.muzzle - 0.015 * s.corner),
    "mouthStretch": lambda s: _Move(0.012 * s.widening, -0.007 * s.corner),
    "mouthPress": lambda s: _Move(0.002 * s.widening, -0.55 * s.half * s.fullness),
    "mouthUpperUp": _upper_lip_up,
    "mouthLowerDown": lambda s: _Move(up=-0.009 * s.half * s.lower_lip),
}
_WHOLE = {"mouthFunnel": _funnel, "mouthPucker": _pucker, "mouthRollLower": _roll_lower}


def shape_keys(sketch: Sketch, mouth_width: float) -> dict[str, Floats]:
    """How far each shape moves each of a sketch's vertices."""
    points, regions = sketch.points(), sketch.regions()
    x, _, z = points.T
    surface = sketch.front(x, z)
    sides = {sign: _Side(points * (sign, 1, 1), regions, mouth_width) for sign in (1, -1)}

    def moved(shape: Callable[[_Side], _Move], sign: int = 1) -> Floats:
        move = shape(sides[sign])
        opened = sum(regions[name] for name in move.creases) * (1 + np.sign(sign * x)) / 2
        across = sign * move.out + opened * regions["crease_x"]
        up = move.up + opened * regions["crease_z"]
        return np.column_stack(
            [across, sketch.front(x + across, z + up) - surface - move.forward, up]
        )

    shapes = {}
    for name, shape in _PAIRED.items():
        shapes[f"{name}Left"], shapes[f"{name}Right"] = moved(shape, 1), moved(shape, -1)
    shapes["browInnerUp"] = moved(_brow_inner_up, 1) + moved(_brow_inner_up, -1)
    shapes |= {name: moved(shape) for name, shape in _WHOLE.items()}
    drop = _dropped(points)
    arch = moved(lambda s: _Move(up=0.003 * s.upper_lip))
    shapes["jawOpen"] = regions["jaw"][:, None] * drop + arch
    shapes["mouthClose"] = (regions["lips"] * (LIPS_MEET - regions["jaw"]))[:, None] * drop - arch
    return shapes


def _dropped(points: Floats) -> Floats:
    """How far points go if they turn with the jaw."""
    cosine, sine = np.cos(JAW_OPENS), np.sin(JAW_OPENS)
    turn = np.array([(1, 0, 0), (0, cosine, sine), (0, -sine, cosine)])
    return np.asarray((points - JAW_HINGE) @ (turn - np.eye(3)))
