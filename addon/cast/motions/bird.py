"""How a pigeon moves on the ground and in the air."""

import math

import bpy  # noqa: F401  (mathutils can be imported only after bpy)
from mathutils import Matrix, Vector

from ..bodies.bird import CHORD, FACE, SPAN
from ..clip import Clip, Pose, Sway
from ..gait import Gait, Step
from ..skeleton import Triple

FLIGHT_PITCH = 16


def _degrees(turn: Matrix) -> Triple:
    pitch, roll, yaw = map(math.degrees, turn.to_euler())
    return (pitch, roll, yaw)


def _along(direction: Vector, metres: float) -> Triple:
    x, y, z = direction * metres
    return (x, y, z)


def wings(raised: float, tips_raised: float = 0, swept: float = 8, forward: float = 0) -> Pose:
    """Spread wings: degrees above level at the shoulder and the wrist, and of sweep at each."""
    level = Matrix.Rotation(math.radians(-FLIGHT_PITCH), 3, "X") @ Matrix((SPAN, CHORD, FACE))
    wrist = Matrix.Rotation(math.radians(-tips_raised), 3, CHORD)
    return {
        "Shoulder": (0, -raised, -forward),
        "UpperArm": _degrees(level),
        "move Hand": _along(SPAN, 0.055),
        "Hand": _degrees(wrist @ Matrix.Rotation(math.radians(swept), 3, FACE)),
        "Primaries": _degrees(Matrix.Rotation(math.radians(30 - swept / 2), 3, FACE)),
        "move Secondaries": _along(CHORD, 0.042),
    }


IDLE = Clip(
    "Idle",
    3.0,
    keys={
        0: {},
        0.7: {},
        0.82: {"Head": (0, 6, 26)},
        1.6: {"Head": (0, 6, 26)},
        1.72: {"Head": (5, 0, -18), "Tail": (6, 0, 0)},
        2.5: {"Head": (5, 0, -18)},
        2.62: {},
        3: {},
    },
    sways=(Sway("move Hips", (0, 0, 0.001), cycles=3), Sway("Tail", (1.5, 0, 0), cycles=3)),
)

STEP = Step(
    "Foot",
    lift={1: 0, 1.45: 0.018, 2: 0},
    pitch={0: -12, 0.5: 0, 1: 35, 1.35: 55, 1.85: -10, 2: -12},
    inward=0.008,
)
WADDLE = (
    Sway("move Hips", (0.004, 0, 0), lag=0.28),
    Sway("move Hips", (0, 0, -0.002), cycles=2, lag=0.1),
    Sway("Hips", (0, 0, -5)),
    Sway("Hips", (0, 3, 0), lag=0.28),
    Sway("Head", (0, 0, 5)),
    Sway("Tail", (0, 0, -6), lag=0.15),
)
# The head hangs back in the world and then darts ahead, once a step: two waves make that sawtooth.
HEAD_BOB = (
    Sway("Neck", (13, 0, 0), cycles=2),
    Sway("Head", (-13, 0, 0), cycles=2),
    Sway("Neck", (5, 0, 0), cycles=4, lag=-0.25),
    Sway("Head", (-5, 0, 0), cycles=4, lag=-0.25),
)
WALK = Clip(
    "Walk",
    0.5,
    {"Hips": (4, 0, 0), "Neck": (4, 0, 0), "Head": (-6, 0, 0)},
    gait=Gait(stride=0.14, stance=0.6, steps=(STEP,)),
    sways=(*WADDLE, *HEAD_BOB),
)
RUN = Clip(
    "Run",
    1 / 3,
    {"Hips": (12, 0, 0), "Neck": (20, 0, 0), "Head": (-28, 0, 0), "UpperArm": (0, -8, -9)},
    gait=Gait(stride=0.27, stance=0.42, steps=(STEP,), follow_through=0.6),
    sways=(*WADDLE, Sway("Neck", (7, 0, 0), cycles=2), Sway("Head", (-7, 0, 0), cycles=2)),
)

STOOPING: Pose = {"Hips": (26, 0, 0), "Neck": (34, 0, 0), "Head": (-12, 0, 0), "Tail": (-8, 0, 0)}
PECKING: Pose = {
    "move Hips": (0, 0, -0.008),
    "Hips": (36, 0, 0),
    "Chest": (8, 0, 0),
    "Neck": (54, 0, 0),
    "Head": (-32, 0, 0),
    "Jaw": (14, 0, 0),
    "Tail": (-14, 0, 0),
}
EAT = Clip(
    "Eat",
    1.25,
    keys={
        0: STOOPING,
        0.17: PECKING,
        0.33: STOOPING,
        0.5: PECKING,
        0.7: STOOPING,
        0.95: STOOPING | {"Neck": (14, 0, 10)},
        1.25: STOOPING,
    },
)

AT_THE_WING: Pose = {
    "Chest": (0, 0, 10),
    "Neck": (38, 0, 105),
    "Head": (22, 0, 48),
    "UpperArm.L": (0, -14, -16),
    "TailFan": (0, 0, -12),
}
AT_THE_BREAST: Pose = {"Hips": (-8, 0, 0), "Neck": (32, 0, 0), "Head": (78, 0, 0)}
PREEN = Clip(
    "Preen",
    3.0,
    keys={0: {}, 0.4: AT_THE_WING, 1.4: AT_THE_WING, 1.9: AT_THE_BREAST, 2.6: AT_THE_BREAST, 3: {}},
    sways=(
        Sway("Head", (8, 0, 0), cycles=15, during=(0.4, 1.4)),
        Sway("Head", (0, 0, 12), cycles=15, during=(1.9, 2.6)),
    ),
)

PEERING_LEFT: Pose = {"Hips": (-7, 0, 0), "move Head": (0, 0, 0.01), "Head": (4, 12, 60)}
PEERING_RIGHT: Pose = PEERING_LEFT | {"Head": (4, -12, -60)}
PEERING_UP: Pose = PEERING_LEFT | {"Head": (-8, 38, 0)}
LOOK = Clip(
    "Look",
    2.5,
    keys={
        0: {},
        0.17: PEERING_LEFT,
        0.75: PEERING_LEFT,
        0.92: PEERING_RIGHT,
        1.5: PEERING_RIGHT,
        1.65: PEERING_UP,
        2.2: PEERING_UP,
        2.5: {},
    },
)

PUFFED: Pose = {
    "Hips": (-10, 0, 0),
    "move Neck": (0, -0.012, 0.004),
    "Neck": (-18, 0, 0),
    "Head": (38, 0, 0),
    "Tail": (-2, 0, 0),
    "TailFan": (0, 0, -15),
}
BOWING: Pose = PUFFED | {
    "Hips": (22, 0, 0),
    "Neck": (12, 0, 0),
    "Head": (14, 0, 0),
    "Jaw": (10, 0, 0),
    "Tail": (-36, 0, 0),
}
COO = Clip("Coo", 2.0, keys={0: {}, 0.3: PUFFED, 0.65: BOWING, 1.0: PUFFED, 1.35: BOWING, 2: {}})

CROUCHED: Pose = {"move Hips": (0, 0.004, -0.022), "Hips": (14, 0, 0), "Head": (-14, 0, 0)}
SPRINGING: Pose = {"move Hips": (0, -0.004, 0.018), "Hips": (-6, 0, 0), "Foot": (20, 0, 0)}
HOP = Clip(
    "Hop",
    0.5,
    keys={
        0: {},
        0.1: CROUCHED,
        0.17: SPRINGING,
        0.26: {
            "move Hips": (0, 0, 0.05),
            "move Foot": (0, -0.005, 0.055),
            "UpperArm": (0, -14, -18),
            "Tail": (14, 0, 0),
        },
        0.35: {"move Hips": (0, 0, 0.012)},
        0.41: CROUCHED,
        0.5: {},
    },
)

AIRBORNE: Pose = {
    "Hips": (FLIGHT_PITCH, 0, 0),
    "Neck": (38, 0, 0),
    "Head": (-46, 0, 0),
    "Tail": (-6, 0, 0),
    "TailFan": (0, 0, -10),
    "move Foot": (-0.008, 0.085, 0.078),
    "Foot": (135, 0, 0),
}
WINGS_UP = wings(58, tips_raised=4, forward=-14)
WINGS_DOWN = wings(-36, tips_raised=-14, forward=20)
FLYING = AIRBORNE | WINGS_UP
FLY = Clip(
    "Fly",
    0.25,
    keys={
        0: FLYING,
        0.065: AIRBORNE | wings(12, tips_raised=16, swept=0),
        0.13: AIRBORNE | WINGS_DOWN | {"move Hips": (0, 0, 0.01)},
        0.19: AIRBORNE | wings(16, tips_raised=-42, swept=34),
        0.25: FLYING,
    },
)
GLIDE = Clip(
    "Glide",
    2.0,
    AIRBORNE | wings(12, tips_raised=-10, forward=8) | {"TailFan": (0, 0, -15)},
    sways=(
        Sway("Hips", (0, 4, 0)),
        Sway("Head", (0, -4, 0)),
        Sway("Shoulder", (0, 3, 0), cycles=2),
        Sway("Tail", (0, -8, 0), lag=0.15),
    ),
)

# Upright with the tail fanned and the feet down, to climb from the ground or to brake above it.
HOVERING: Pose = {
    "move Hips": (0, 0, 0.04),
    "Hips": (-24, 0, 0),
    "Neck": (24, 0, 0),
    "Tail": (12, 0, 0),
    "TailFan": (0, 0, -19),
    "move Foot": (0, -0.02, 0.03),
}
TAKE_OFF = Clip(
    "Take Off",
    0.75,
    keys={
        0: {},
        0.12: CROUCHED | {"UpperArm": (0, -25, -25)},
        0.25: SPRINGING | WINGS_UP,
        0.375: HOVERING | WINGS_DOWN | {"move Foot": (0, 0.015, 0.03), "Foot": (40, 0, 0)},
        0.5: FLYING | {"Hips": (-4, 0, 0), "move Hips": (0, 0, 0.015)},
        0.625: AIRBORNE | wings(-14, forward=14) | {"move Hips": (0, 0, 0.015)},
        0.75: FLYING,
    },
)
LAND = Clip(
    "Land",
    1.0,
    keys={
        0: FLYING,
        0.13: HOVERING | WINGS_DOWN,
        0.26: HOVERING | WINGS_UP,
        0.39: HOVERING | wings(-14, forward=30),
        0.52: WINGS_UP | {"move Hips": (0, 0.004, 0.01), "Hips": (-10, 0, 0)},
        0.66: CROUCHED | wings(44, tips_raised=-20, swept=36),
        0.88: {"Tail": (8, 0, 0)},
        1: {},
    },
)

CLIPS = (IDLE, WALK, RUN, EAT, PREEN, LOOK, COO, HOP, TAKE_OFF, FLY, GLIDE, LAND)
