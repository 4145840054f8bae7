"""How a dog moves."""

from ..clip import Clip, Pose, Sway
from ..gait import Gait, Step


def wag(cycles: int, degrees: float) -> tuple[Sway, ...]:
    return (
        Sway("Tail.1", (0, 0, degrees), cycles),
        Sway("Tail.2", (0, 0, degrees), cycles, lag=0.2),
    )


def pant(cycles: int) -> tuple[Sway, ...]:
    return (Sway("Jaw", (3, 0, 0), cycles), Sway("Neck", (0.6, 0, 0), cycles, lag=0.2))


IDLE = Clip(
    "Idle",
    3.0,
    {"Jaw": (10, 0, 0), "move Hips": (0, 0, -0.002)},
    keys={
        0: {},
        0.6: {"Neck": (0, 0, 8), "Head": (0, 5, 12), "Ear": (8, 0, 0)},
        1.3: {"Neck": (0, 0, 8), "Head": (0, 5, 14)},
        2.0: {"Neck": (3, 0, -5), "Head": (0, -4, -8)},
        3: {},
    },
    sways=(*wag(5, 16), *pant(8)),
)

# Each forefoot follows the hind foot on its own side by a quarter of a cycle.
WALK = Clip(
    "Walk",
    2 / 3,
    {"Neck": (20, 0, 0), "Head": (-14, 0, 0)},
    gait=Gait(
        stride=0.6,
        stance=0.58,
        steps=(
            Step(
                "Foot",
                lift={1: 0, 1.35: 0.04, 1.75: 0.025, 2: 0},
                pitch={0: -22, 0.5: -2, 1: 32, 1.25: 42, 1.8: -22, 2: -22},
                behind=-0.03,
                inward=0.012,
            ),
            Step(
                "Hand",
                lift={1: 0, 1.35: 0.055, 1.75: 0.035, 2: 0},
                pitch={0: -12, 0.5: 5, 1: 45, 1.35: 95, 1.85: -8, 2: -12},
                lands=(0.22, 0.72),
                behind=-0.005,
                inward=0.012,
            ),
        ),
    ),
    sways=(
        Sway("move Hips", (0, 0, -0.006), cycles=2, lag=0.05),
        Sway("Hips", (0, -3, -4)),
        Sway("Spine", (1.5, 0, 0), cycles=2, lag=0.5),
        Sway("Spine", (0, 3, 4)),
        Sway("Chest", (0, 0, -3), lag=0.22),
        Sway("Neck", (2.5, 0, 0), cycles=2, lag=0.7),
        Sway("Head", (0, 0, 3), lag=0.25),
        Sway("Ear", (6, 0, 0), cycles=2, lag=0.9),
        *wag(1, 14),
    ),
)

# A gallop: the back arches as the hind feet come under it, and stretches as the forefeet reach.
RUN = Clip(
    "Run",
    5 / 12,
    {
        "Neck": (28, 0, 0),
        "Head": (-22, 0, 0),
        "Jaw": (14, 0, 0),
        "Ear": (-35, -15, 0),
        "Tail.1": (-8, 0, 0),
        "Tail.2": (-25, 0, 0),
    },
    gait=Gait(
        stride=1.75,
        stance=0.22,
        follow_through=0.7,
        steps=(
            Step(
                "Foot",
                lift={1: 0, 1.25: 0.17, 1.55: 0.14, 1.85: 0.06, 2: 0},
                pitch={0: -35, 0.5: -10, 1: 40, 1.25: 90, 1.6: 10, 1.85: -40, 2: -35},
                lands=(0, 0.91),
                behind=-0.02,
                inward=-0.012,
            ),
            Step(
                "Hand",
                lift={1: 0, 1.2: 0.14, 1.55: 0.19, 1.82: 0.15, 2: 0},
                pitch={0: -20, 0.5: 0, 1: 55, 1.3: 120, 1.6: 60, 1.85: -35, 2: -20},
                lands=(0.5, 0.4),
                behind=0.03,
                inward=0.025,
            ),
        ),
    ),
    sways=(
        Sway("move Hips", (0, 0, 0.022), lag=0.55),
        Sway("move Hips", (0, 0, 0.01), cycles=2, lag=0.65),
        Sway("move Hips", (0, -0.025, 0), lag=0.88),
        Sway("Hips", (-13, 0, 0), lag=0.95),
        Sway("Spine", (11, 0, 0), lag=0.86),
        Sway("Chest", (8, 0, 0), lag=0.86),
        Sway("Neck", (-8, 0, 0), lag=0.75),
        Sway("Ear", (16, 0, 0), lag=0.9),
        Sway("Tail.1", (16, 0, 0), lag=0.05),
        Sway("Tail.2", (16, 0, 0), lag=0.2),
    ),
)

SIT = Clip(
    "Sit",
    3.0,
    {
        "move Hips": (0, -0.09, -0.345),
        "Hips": (-58, 0, 0),
        "Spine": (5, 0, 0),
        "Chest": (8, 0, 0),
        "Neck": (22, 0, 0),
        "Head": (18, 0, 0),
        "Jaw": (10, 0, 0),
        "move Foot": (0.035, -0.27, 0),
        "Foot": (-74, 0, 0),
        "move Hand": (-0.015, 0.06, 0),
        "Tail.1": (44, 0, 0),
        "Tail.2": (-15, 0, 0),
    },
    keys={0: {}, 1.0: {}, 1.4: {"Head": (0, 16, 0)}, 2.3: {"Head": (0, 18, 0)}, 3: {}},
    sways=(*wag(4, 10), *pant(8)),
)

NOSE_DOWN: Pose = {
    "move Hips": (0, 0.01, -0.005),
    "Hips": (4, 0, 0),
    "Spine": (1, 0, 0),
    "Chest": (12, 0, 0),
    "move Hand": (0.012, 0.04, 0),
    "Neck": (88, 0, 0),
    "Head": (-40, 0, 0),
    "Ear": (-20, 0, 0),
}
SNIFF = Clip(
    "Sniff",
    3.0,
    NOSE_DOWN | {"Tail.1": (25, 0, 0)},
    sways=(
        Sway("Chest", (0, 0, 7)),
        Sway("Neck", (0, 0, 14), lag=0.05),
        Sway("Head", (0, -10, 0), cycles=2, lag=0.2),
        Sway("Head", (2.5, 0, 0), cycles=14),
        *wag(6, 10),
    ),
)
EAT = Clip(
    "Eat",
    2.0,
    NOSE_DOWN | {"Jaw": (12, 0, 0), "Tail.1": (-15, 0, 0)},
    sways=(
        Sway("Jaw", (12, 0, 0), cycles=6),
        Sway("Head", (-4, 0, 0), cycles=6, lag=0.1),
        Sway("Neck", (5, 0, 0), cycles=2),
        *wag(3, 18),
    ),
)

DRAWING_BREATH: Pose = {"move Hips": (0, 0.025, -0.015), "Neck": (-6, 0, 0), "Head": (10, 0, 0)}
BARKING: Pose = {
    "move Hips": (0, -0.03, -0.02),
    "Chest": (4, 0, 0),
    "Neck": (20, 0, 0),
    "Head": (-44, 0, 0),
    "Jaw": (36, 0, 0),
    "Ear": (-20, -15, 0),
}
BARK = Clip(
    "Bark",
    1.25,
    {"Tail.1": (35, 0, 0), "move Hips": (0, 0, -0.005)},
    keys={
        0: {},
        0.17: DRAWING_BREATH,
        0.29: BARKING,
        0.5: DRAWING_BREATH,
        0.62: BARKING,
        0.9: {},
        1.25: {},
    },
    sways=wag(4, 12),
)

CLIPS = (IDLE, WALK, RUN, SIT, SNIFF, BARK, EAT)
