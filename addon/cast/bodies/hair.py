"""Hair styles, hats and glasses, which fit both the full head and the light one."""

import math

from ..shapes import FORWARD, UP, Blob, Ring, Shape, Tube

# A sideburn and the hair behind the ear, so that no style sits like a cap.
_FRINGE = (
    Blob((0.077, -0.02, 1.658), (0.012, 0.022, 0.04), "Head", "hair"),
    Blob((0, 0.04, 1.625), (0.076, 0.06, 0.072), "Head", "hair", sides=10),
)
# The rings lean back, from the brow down to the nape.
_SHORT = Tube(
    (
        Ring((0, 0.012, 1.61), 0.078, 0.092, "Head", "hair"),
        Ring((0, 0.002, 1.648), 0.092, 0.118, "Head", "hair"),
        Ring((0, 0.012, 1.688), 0.091, 0.108, "Head", "hair"),
        Ring((0, 0.024, 1.722), 0.066, 0.078, "Head", "hair"),
        Ring((0, 0.03, 1.738), 0.025, 0.03, "Head", "hair"),
    ),
    sides=10,
    axis=(0, 0.52, 1),
)
_QUIFF = Blob((0, -0.058, 1.732), (0.056, 0.066, 0.034), "Head", "hair")
_BUN = Blob((0, 0.095, 1.735), (0.045, 0.045, 0.045), "Head", "hair")
_BOB = Tube(
    (
        Ring((0, 0.046, 1.525), 0.098, 0.068, "Head", "hair"),
        Ring((0, 0.038, 1.59), 0.108, 0.086, "Head", "hair"),
        Ring((0, 0.02, 1.69), 0.094, 0.092, "Head", "hair"),
    ),
    sides=10,
    axis=UP,
)
_PONYTAIL = Tube(
    (
        Ring((0, 0.15, 1.49), 0.008, 0.008, "Head Neck", "hair"),
        Ring((0, 0.162, 1.6), 0.034, 0.03, "Head", "hair"),
        Ring((0, 0.14, 1.68), 0.026, 0.024, "Head", "hair"),
        Ring((0, 0.1, 1.7), 0.016, 0.016, "Head", "hair"),
    ),
    sides=6,
)
_CURLS = Blob((0, 0.03, 1.692), (0.115, 0.118, 0.09), "Head", "hair", sides=10)
_LONG = Tube(
    (
        Ring((0, 0.105, 1.39), 0.07, 0.022, "Chest", "hair"),
        Ring((0, 0.07, 1.49), 0.098, 0.054, "Neck", "hair"),
        Ring((0, 0.04, 1.59), 0.102, 0.084, "Head", "hair"),
        Ring((0, 0.02, 1.69), 0.094, 0.092, "Head", "hair"),
    ),
    sides=10,
    axis=UP,
)
_CROPPED = (*_FRINGE, _SHORT)
HAIR: dict[str, tuple[Shape, ...]] = {
    "bald": _FRINGE,
    "short": _CROPPED,
    "quiff": (*_CROPPED, _QUIFF),
    "bun": (*_CROPPED, _BUN),
    "bob": (*_CROPPED, _BOB),
    "long": (*_CROPPED, _LONG),
    "ponytail": (*_CROPPED, _PONYTAIL),
    "curls": (*_CROPPED, _CURLS),
}
TOO_FULL_FOR_A_HAT = ("quiff", "bun", "curls")

_HAT_TILT = (0, 0.25, 1)
_CROWN = (
    Ring((0, 0, 1.682), 0.099, 0.122, "Head", "trim"),
    Ring((0, 0.008, 1.725), 0.09, 0.11, "Head", "trim"),
    Ring((0, 0.016, 1.762), 0.055, 0.07, "Head", "trim"),
)
_DOME = Tube(_CROWN, sides=10, axis=_HAT_TILT)
_PEAK = Tube(
    (
        Ring((0, -0.085, 1.712), 0.075, 0.008, "Head", "trim"),
        Ring((0, -0.15, 1.714), 0.068, 0.005, "Head", "trim"),
        Ring((0, -0.18, 1.712), 0.04, 0.003, "Head", "trim"),
    ),
    sides=4,
    axis=FORWARD,
)
_BRIMMED = Tube(
    (
        Ring((0, 0, 1.682), 0.15, 0.172, "Head", "trim"),
        Ring((0, 0.002, 1.692), 0.098, 0.12, "Head", "shoes"),
        Ring((0, 0.007, 1.712), 0.095, 0.116, "Head", "trim"),
        Ring((0, 0.02, 1.768), 0.08, 0.098, "Head", "trim"),
    ),
    sides=10,
    axis=_HAT_TILT,
)
_BOBBLE = Blob((0, 0.022, 1.778), (0.024, 0.024, 0.022), "Head", "white", sides=4)
HATS: dict[str, tuple[Shape, ...]] = {
    "": (),
    "cap": (_DOME, _PEAK),
    "brimmed": (_BRIMMED,),
    "woolly": (_DOME, _BOBBLE),
}

_WIRE = 0.0013
_RIM_CORNERS = 8


def _wire(*points: tuple[float, float, float], across: tuple[float, float, float]) -> Tube:
    rings = [Ring(point, _WIRE, _WIRE, "Head", "frames") for point in points]
    return Tube(rings, sides=3, across=across)


def _on_the_rim(corner: int) -> tuple[float, float, float]:
    angle = math.tau * corner / _RIM_CORNERS
    outward = math.cos(angle)
    return (0.039 + 0.029 * outward, -0.105 + 0.009 * outward, 1.627 + 0.023 * math.sin(angle))


GLASSES: tuple[Shape, ...] = (
    _wire(*map(_on_the_rim, range(_RIM_CORNERS + 1)), across=FORWARD),
    _wire((-0.011, -0.114, 1.63), (0.011, -0.114, 1.63), across=UP),
    _wire(_on_the_rim(0), (0.086, -0.055, 1.634), (0.091, 0.005, 1.64), across=UP),
)
