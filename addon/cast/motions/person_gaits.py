"""How a person walks and runs."""

from ..clip import Clip, Sway
from ..gait import Gait, Step

# Fitted to captured walkers' ranges, and then for the least jerk in the knees and the ankles.
WALK = Clip(
    "Walk",
    13 / 12,
    gait=Gait(
        stride=1.3 * 13 / 12,
        stance=0.61,
        follow_through=1.45,
        steps=(
            Step(
                "Foot",
                lift={1: 0, 1.25: 0.075, 1.5: 0.046, 1.8: 0.029, 2: 0},
                pitch={
                    0: -24,
                    0.09: -15,
                    0.28: 0,
                    0.52: 0,
                    0.8: 10,
                    1: 60,
                    1.08: 72,
                    1.55: 21,
                    1.9: -21,
                    2: -24,
                },
                behind=0.088,
                inward=0.02,
            ),
        ),
    ),
    held={"Spine": (3, 0, 0), "Head": (-2, 0, 0), "UpperArm": (4, 4, 0), "Forearm": (-9, 0, 0)},
    sways=(
        Sway("move Hips", (0, 0, -0.02), cycles=2, lag=-0.02),
        Sway("move Hips", (0.024, 0, 0), lag=0.3),
        Sway("move Hips", (0, -0.017, 0), cycles=2, lag=0.39),
        Sway("Hips", (0, 0, -6)),
        Sway("Hips", (0, -4.5, 0), lag=0.18),
        Sway("Spine", (0, 4.5, 0), lag=0.2),
        Sway("Spine", (0, 0, 5), lag=0.02),
        Sway("Chest", (0, 0, 6), lag=0.04),
        Sway("Chest", (1, 0, 0), cycles=2, lag=0.15),
        Sway("Head", (0, 0, -4.5), lag=0.06),
        Sway("Head", (-1.2, 0, 0), cycles=2, lag=0.2),
        Sway("UpperArm", (13, 0, 0), lag=0.02, alternate=True),
        Sway("Forearm", (9, 0, 0), lag=0.1, alternate=True),
        Sway("Hand", (7, 0, 0), lag=0.2, alternate=True),
    ),
)

RUN = Clip(
    "Run",
    2 / 3,
    gait=Gait(
        stride=7 / 3,
        stance=1 / 3,
        follow_through=0.6,
        steps=(
            Step(
                "Foot",
                lift={1: 0, 1.1: 0.11, 1.36: 0.3, 1.62: 0.22, 1.86: 0.08, 2: 0},
                pitch={
                    0: -10,
                    0.2: 0,
                    0.42: 0,
                    0.75: 20,
                    1: 58,
                    1.2: 95,
                    1.55: 45,
                    1.85: -8,
                    2: -10,
                },
                behind=0.11,
                inward=0.035,
            ),
        ),
    ),
    held={
        "Hips": (6, 0, 0),
        "Spine": (5, 0, 0),
        "Neck": (-3, 0, 0),
        "Head": (-5, 0, 0),
        "UpperArm": (10, 4, -8),
        "Forearm": (-86, 0, -8),
    },
    sways=(
        Sway("move Hips", (0, 0, -0.035), cycles=2, lag=0.3),
        Sway("move Hips", (0.01, 0, 0), lag=0.17),
        Sway("Hips", (0, 0, -7), lag=-0.1),
        Sway("Hips", (0, -3, 0), lag=0.15),
        Sway("Spine", (0, 3, 0), lag=0.17),
        Sway("Spine", (0, 0, 9), lag=-0.1),
        Sway("Chest", (0, 0, 10), lag=-0.07),
        Sway("Chest", (2, 0, 0), cycles=2, lag=0.4),
        Sway("Head", (0, 0, -11), lag=-0.06),
        Sway("Head", (-2, 0, 0), cycles=2, lag=0.45),
        Sway("UpperArm", (36, 0, 0), lag=-0.08, alternate=True),
        Sway("Forearm", (14, 0, 0), lag=0.0, alternate=True),
        Sway("Hand", (8, 0, 0), lag=0.1, alternate=True),
    ),
)
