"""How a horse moves."""

from ..clip import Clip, Sway
from ..gait import Gait, Step


def swish(cycles: int, degrees: float) -> tuple[Sway, ...]:
    return (
        Sway("Tail.1", (0, degrees, 0), cycles),
        Sway("Tail.2", (0, degrees, 0), cycles, lag=0.2),
    )


IDLE = Clip(
    "Idle",
    5.0,
    {"move Hips": (0, 0, -0.004), "Neck": (6, 0, 0)},
    keys={
        0: {},
        1.2: {"Neck": (4, 0, 6), "Head": (-3, 0, 6), "Ear": (0, 0, 30)},
        2.4: {"Neck": (5, 0, 6), "Head": (0, 0, 8)},
        3.6: {"Neck": (-2, 0, -4), "Head": (4, 0, -5), "Ear": (-15, 0, 0)},
        5: {},
    },
    sways=swish(2, 9),
)

# Four beats: each forefoot follows the hind foot on its own side, and the head nods with it.
WALK = Clip(
    "Walk",
    1.0,
    {"Neck": (12, 0, 0), "Head": (-6, 0, 0)},
    gait=Gait(
        stride=1.45,
        stance=0.58,
        steps=(
            Step(
                "Foot",
                lift={1: 0, 1.35: 0.1, 1.75: 0.05, 2: 0},
                pitch={0: -24, 0.5: -3, 1: 22, 1.25: 28, 1.8: -26, 2: -24},
                behind=-0.06,
                inward=0.03,
            ),
            Step(
                "Hand",
                lift={1: 0, 1.35: 0.2, 1.75: 0.09, 2: 0},
                pitch={0: -18, 0.5: 2, 1: 22, 1.35: 48, 1.85: -16, 2: -18},
                lands=(0.24, 0.74),
                behind=-0.06,
                inward=0.03,
            ),
        ),
    ),
    sways=(
        Sway("move Hips", (0, 0, -0.014), cycles=2, lag=0.05),
        Sway("Hips", (0, -2.5, -2)),
        Sway("Spine", (1.2, 0, 0), cycles=2, lag=0.5),
        Sway("Spine", (0, 1.5, 2.5)),
        Sway("Chest", (0, 1, -1), lag=0.22),
        Sway("Neck", (4, 0, 0), cycles=2, lag=0.7),
        Sway("Head", (2, 0, 0), cycles=2, lag=0.85),
        *swish(1, 7),
    ),
)

# A canter: it rocks from the hind feet onto the forefeet, and then leaves the ground.
RUN = Clip(
    "Run",
    7 / 12,
    {
        "Neck": (20, 0, 0),
        "Head": (-16, 0, 0),
        "Ear": (-25, 0, 0),
        "Tail.1": (40, 0, 0),
        "Tail.2": (22, 0, 0),
    },
    gait=Gait(
        stride=3.8,
        stance=0.22,
        follow_through=0.6,
        steps=(
            Step(
                "Foot",
                lift={1: 0, 1.25: 0.26, 1.55: 0.28, 1.85: 0.12, 2: 0},
                pitch={0: -32, 0.5: -10, 1: 24, 1.25: 48, 1.6: -15, 1.85: -42, 2: -32},
                lands=(0, 0.82),
                behind=-0.08,
            ),
            Step(
                "Hand",
                lift={1: 0, 1.2: 0.34, 1.45: 0.6, 1.7: 0.48, 1.88: 0.2, 2: 0},
                pitch={0: -20, 0.5: 0, 1: 24, 1.25: 62, 1.5: 78, 1.75: 15, 1.9: -20, 2: -20},
                lands=(0.3, 0.1),
                behind=-0.04,
                inward=0.04,
            ),
        ),
    ),
    sways=(
        Sway("move Hips", (0, 0, 0.05), lag=0.7),
        Sway("Hips", (-5, 0, 0), lag=0.85),
        Sway("Spine", (2, 0, 0), lag=0.7),
        Sway("Neck", (9, 0, 0), lag=0.35),
        Sway("Head", (-4, 0, 0), lag=0.45),
        Sway("Tail.1", (10, 0, 0), lag=0.85),
        Sway("Tail.2", (14, 0, 0), lag=0.05),
    ),
)

EAT = Clip(
    "Eat",
    4.0,
    {
        "move Hips": (0, 0, -0.01),
        "Hips": (3, 0, 0),
        "Chest": (12, 0, 0),
        "Neck": (88, 0, 0),
        "Head": (-62, 0, 0),
    },
    sways=(Sway("Head", (3, 0, 0), cycles=5), Sway("Neck", (0, 0, 4)), *swish(2, 10)),
)

CLIPS = (IDLE, WALK, RUN, EAT)
