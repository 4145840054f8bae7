"""The car: an open-sided saloon 4.2 m long, through whose windows its passengers can be seen."""

from ..shapes import FORWARD, Blob, Ring, Shape, Tube, model
from ..skeleton import Bone, symmetric_skeleton
from ..skin import Look
from ..variety import pick

WHEEL_RADIUS, TRACK = 0.33, 0.78
AXLES = {"Front": -1.3, "Rear": 1.3}
SEATS = tuple((x, y, 0.47) for y in (0.12, 0.98) for x in (0.36, -0.36))
"""The driver's first."""
ACROSS = (1, 0, 0)

BONES = (
    Bone("Hips", None, (0, 0.3, 0.5), (0, -0.3, 0.5)),
    *(
        Bone(f"{axle}Wheel.L", "Hips", (TRACK, y, WHEEL_RADIUS), (TRACK, y - 0.2, WHEEL_RADIUS))
        for axle, y in AXLES.items()
    ),
    *(
        Bone(f"Seat.{k}", "Hips", (x, y, z), (x, y - 0.2, z))
        for k, (x, y, z) in enumerate(SEATS, 1)
    ),
)
SKELETON = symmetric_skeleton(BONES)


def _box(x: tuple[float, float], stations: dict[float, tuple[float, float]], paint: str) -> Tube:
    """Between two sides, with its bottom and top at each station from the back to the front."""
    rings = [
        Ring((sum(x) / 2, y, (low + high) / 2), (x[1] - x[0]) / 2, (high - low) / 2, "Hips", paint)
        for y, (low, high) in stations.items()
    ]
    return Tube(rings, sides=4, axis=FORWARD)


def _pillar(foot: float, top: float) -> Tube:
    ends = (0.78, foot, 0.9), (0.67, top, 1.47)
    return Tube([Ring(end, 0.035, 0.045, "Hips", "body") for end in ends], sides=4)


def _wheel(axle: str) -> list[Shape]:
    """Its spokes show it turning."""
    bone, y, z = f"{axle}Wheel.L", AXLES[axle], WHEEL_RADIUS
    tread = [(TRACK - 0.11, z, "tyre"), (TRACK + 0.11, z, "tyre"), (TRACK + 0.115, 0.21, "rim")]
    rings = [Ring((x, y, z), radius, radius, bone, paint) for x, radius, paint in tread]
    spokes = ((0.012, 0.2, 0.035), (0.012, 0.035, 0.2))
    return [
        Tube(rings, sides=16, axis=ACROSS, across=(0, 1, 0)),
        *(Blob((TRACK + 0.118, y, z), radii, bone, "tyre", sides=4) for radii in spokes),
    ]


WHOLE, SIDE = (-0.82, 0.82), (0.74, 0.84)
SHAPES: tuple[Shape, ...] = (
    _box((-0.66, 0.66), {1.7: (0.2, 0.3), -1.7: (0.2, 0.3)}, "dark"),
    _box(WHOLE, {-0.7: (0.66, 0.96), -1.7: (0.66, 0.84), -2.04: (0.5, 0.76)}, "body"),
    _box(WHOLE, {2.04: (0.5, 0.88), 1.7: (0.66, 0.96), 1.3: (0.66, 0.96)}, "body"),
    _box(WHOLE, {-1.68: (0.28, 0.68), -2.04: (0.3, 0.6)}, "body"),
    _box(WHOLE, {2.04: (0.3, 0.6), 1.68: (0.28, 0.68)}, "body"),
    _box((-0.6, 0.6), {-0.8: (0.3, 0.66), -1.7: (0.3, 0.66)}, "dark"),
    _box((-0.6, 0.6), {1.7: (0.3, 0.66), 1.25: (0.3, 0.66)}, "dark"),
    _box(
        SIDE, {1.3: (0.68, 0.96), 1.0: (0.62, 0.94), 0.9: (0.24, 0.94), -0.9: (0.24, 0.94)}, "body"
    ),
    _box((-0.72, 0.72), {1.2: (1.46, 1.5), 0.4: (1.47, 1.54), -0.3: (1.46, 1.5)}, "roof"),
    *(_pillar(*ends) for ends in ((-0.76, -0.26), (0.42, 0.42), (1.5, 1.15))),
    *(
        _box((-0.84, 0.84), {y + 0.05: (0.3, 0.44), y - 0.05: (0.3, 0.44)}, "rim")
        for y in (-2.05, 2.05)
    ),
    *(
        _box(
            (0.1, 0.62),
            {
                y + 0.28: (0.3, 1.0),
                y + 0.17: (0.3, 0.98),
                y + 0.1: (0.3, 0.45),
                y - 0.3: (0.3, 0.47),
            },
            "seat",
        )
        for _, y, _ in SEATS[::2]
    ),
    Blob((0.6, -2.03, 0.64), (0.14, 0.04, 0.07), "Hips", "lamp"),
    Blob((0.62, 2.03, 0.74), (0.14, 0.03, 0.06), "Hips", "brake"),
    *(shape for axle in AXLES for shape in _wheel(axle)),
)
PAINTS = ("Brick", "Sky", "Mustard", "Chalk", "Teal", "Navy", "Olive", "Orange")
TRIM = {"tyre": "Ink", "rim": "Dove", "dark": "Charcoal", "seat": "Cocoa", "lamp": "Cream"}


def look(variant: int) -> Look:
    paint = pick(PAINTS, variant, "paint")
    roof = pick((paint, "Chalk", paint), variant, "roof")
    return Look(model(SHAPES), TRIM | {"body": paint, "roof": roof, "brake": "Wine"})
