"""How the raptor moves. The T-Rex does the same more slowly, and never leaves the ground."""

from dataclasses import replace

from ..bodies.theropod import TREX_PROPORTIONS
from ..clip import Clip, Pose, Sway, ripple, slowed
from ..gait import Gait, Step

TAIL = ("Tail.1", "Tail.2", "Tail.3", "Tail.4")

IDLE = Clip(
    "Idle",
    3.0,
    {"Jaw": (4, 0, 0)},
    sways=(
        Sway("move Hips", (0.02, 0, 0), lag=0.25),
        Sway("move Hips", (0, 0, 0.008), cycles=2),
        Sway("Chest", (-1.5, 0, 0), cycles=2, lag=0.1),
        Sway("Neck", (0, 0, 6), lag=0.3),
        Sway("Head", (2, 0, 0), cycles=2, lag=0.25),
        Sway("Jaw", (3, 0, 0), cycles=2, lag=0.3),
        Sway("Forearm", (6, 0, 0), cycles=2, lag=0.3),
        *ripple(TAIL, (0, 0, 5)),
    ),
)

STRIDING = (
    Sway("move Hips", (0.03, 0, 0), lag=0.28),
    Sway("Hips", (0, 0, -6)),
    Sway("Hips", (0, -3, 0), lag=0.25),
    Sway("Spine", (0, 0, 4), lag=0.03),
    Sway("Chest", (0, 0, 4), lag=0.08),
    Sway("Head", (0, 0, -2), lag=0.12),
    Sway("Neck", (4, 0, 0), cycles=2, lag=0.35),
    Sway("Head", (-4, 0, 0), cycles=2, lag=0.4),
    Sway("Forearm", (8, 0, 0), cycles=2, lag=0.4),
    Sway("Hand", (10, 0, 0), cycles=2, lag=0.55),
    *ripple(TAIL, (0, 0, 6), lag=0.1),
    *ripple(TAIL, (-2, 0, 0), cycles=2, lag=0.3),
)
WALK = Clip(
    "Walk",
    1.0,
    {"Neck": (8, 0, 0), "Head": (-6, 0, 0)},
    gait=Gait(
        stride=1.35,
        stance=0.6,
        steps=(
            Step(
                "Foot",
                lift={1: 0, 1.4: 0.17, 1.75: 0.09, 2: 0},
                pitch={0: -14, 0.45: 0, 1: 42, 1.3: 65, 1.85: -12, 2: -14},
                inward=0.04,
            ),
        ),
    ),
    sways=(Sway("move Hips", (0, 0, -0.022), cycles=2, lag=0.15), *STRIDING),
)

CHARGING: Pose = {
    "Hips": (4, 0, 0),
    "Neck": (26, 0, 0),
    "Head": (-26, 0, 0),
    "Jaw": (10, 0, 0),
    "UpperArm": (20, 0, 0),
    "Forearm": (-25, 0, 0),
}
RUNNING_STEP = Step(
    "Foot",
    lift={1: 0, 1.35: 0.33, 1.7: 0.25, 2: 0},
    pitch={0: -18, 0.45: 0, 1: 55, 1.3: 95, 1.6: 45, 1.88: -16, 2: -18},
    behind=0.06,
    inward=0.06,
)
RUN = Clip(
    "Run",
    7 / 12,
    CHARGING,
    gait=Gait(stride=3.2, stance=0.32, steps=(RUNNING_STEP,), follow_through=0.6),
    sways=(Sway("move Hips", (0, 0, -0.04), cycles=2, lag=0.3), *STRIDING),
)

REARING: Pose = {
    "move Hips": (0, 0.1, -0.02),
    "Hips": (-12, 0, 0),
    "Chest": (-6, 0, 0),
    "Neck": (-14, 0, 0),
    "Head": (18, 0, 0),
    "Jaw": (6, 0, 0),
    "Forearm": (-30, 0, 0),
    "Tail.1": (6, 0, 0),
    "Tail.2": (6, 0, 0),
}
ROARING: Pose = {
    "move Hips": (0, -0.1, -0.09),
    "Hips": (7, 0, 0),
    "Neck": (26, 0, -12),
    "Head": (-56, 0, 0),
    "Jaw": (48, 0, 0),
    "UpperArm": (-20, -30, 0),
    "Tail.1": (-4, 0, 0),
    "Tail.2": (3, 0, 0),
    "Tail.3": (6, 0, 0),
    "Tail.4": (8, 0, 0),
}
ROAR = Clip(
    "Roar",
    2.5,
    keys={0: {}, 0.55: REARING, 0.85: ROARING, 1.8: ROARING | {"Neck": (22, 0, 14)}, 2.5: {}},
    sways=(Sway("Head", (0, 4, 0), cycles=12, during=(0.8, 1.9)), *ripple(TAIL, (0, 0, 5), 2)),
)

LUNGING: Pose = {
    "move Hips": (0, -0.2, -0.1),
    "Hips": (12, 0, 0),
    "Chest": (5, 0, 0),
    "Neck": (36, 0, 0),
    "Head": (-46, 0, 0),
    "Jaw": (46, 0, 0),
    "UpperArm": (-40, -15, 0),
    "Tail.1": (-4, 0, 0),
}
GRIPPING: Pose = LUNGING | {"Head": (-28, 0, 0), "Jaw": (0, 0, 0)}
BITE = Clip(
    "Bite",
    1.25,
    keys={
        0: {},
        0.25: REARING | {"Jaw": (22, 0, 0)},
        0.45: LUNGING,
        0.55: GRIPPING,
        0.8: GRIPPING | {"move Hips": (0, -0.08, -0.08)},
        1.25: {},
    },
    sways=(Sway("Neck", (0, 8, 10), cycles=5, during=(0.55, 1.05)),),
)

LOOKING_LEFT: Pose = {
    "Hips": (-5, 0, 4),
    "Chest": (-3, 0, 10),
    "Neck": (-6, 0, 22),
    "Head": (10, 0, 26),
    "Tail.1": (3, 0, -8),
    "Tail.2": (0, 0, -8),
}
LOOKING_RIGHT: Pose = {
    name: (pitch, roll, -yaw) for name, (pitch, roll, yaw) in LOOKING_LEFT.items()
}
LOOK = Clip(
    "Look",
    3.0,
    keys={
        0: {},
        0.4: LOOKING_LEFT,
        1.1: LOOKING_LEFT | {"Head": (10, 14, 30)},
        1.6: LOOKING_RIGHT,
        2.4: LOOKING_RIGHT | {"Head": (10, -14, -30)},
        3: {},
    },
    sways=ripple(TAIL, (0, 0, 3)),
)

RAPTOR_CLIPS = (IDLE, WALK, RUN, ROAR, BITE, LOOK)

TREX_RUN = replace(
    RUN,
    seconds=1.25,
    held=CHARGING | {"Neck": (14, 0, 0), "Head": (-16, 0, 0)},
    gait=Gait(
        stride=2.0,
        stance=0.5,
        steps=(replace(RUNNING_STEP, lift={1: 0, 1.4: 0.24, 1.75: 0.14, 2: 0}),),
    ),
)
TREX_CLIPS = TREX_PROPORTIONS.clips(
    (
        slowed(IDLE, 2),
        slowed(WALK, 2),
        TREX_RUN,
        slowed(ROAR, 1.6),
        slowed(BITE, 1.6),
        slowed(LOOK, 2),
    )
)
