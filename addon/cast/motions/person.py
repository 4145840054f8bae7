"""What a person does while standing or sitting."""

from ..clip import Clip, Pose, Sway
from .person_gaits import RUN, WALK

AT_EASE: Pose = {"UpperArm": (0, 4, 0), "Forearm": (-5, 0, 0)}
ON_LEFT_LEG: Pose = {
    "move Hips": (0.03, 0, -0.0055),
    "Hips": (0, -3, 2),
    "Spine": (0, 3, 0),
    "Chest": (0, 2, -2),
    "Head": (0, -2, 5),
}
ON_RIGHT_LEG: Pose = {
    "move Hips": (-0.03, 0, -0.0055),
    "Hips": (0, 3, -2),
    "Spine": (0, -3, 0),
    "Chest": (0, -2, 2),
    "Head": (0, 2, -5),
}
BREATH = (
    Sway("Chest", (-1.2, 0, 0), lag=0.4),
    Sway("Shoulder", (0, -1.2, 0), lag=0.45),
    Sway("Head", (1, 0, 0), lag=0.5),
    Sway("Forearm", (-2, 0, 0), lag=0.55),
)

IDLE = Clip(
    "Idle",
    4.0,
    AT_EASE | {"move Hips": (0, 0, -0.001)},
    sways=(
        *BREATH,
        Sway("move Hips", (0.012, 0, 0), lag=0.25),
        Sway("Hips", (0, -1, 0), lag=0.25),
        Sway("Spine", (0, 1.4, 0), lag=0.3),
        Sway("Head", (0, 0, 4), lag=0.35),
    ),
)

HANDS_READY: Pose = {"UpperArm": (-4, 0, -8), "Forearm": (-62, 0, 0), "Hand": (0, 0, 20)}
ONE_HAND_OFFERS: Pose = ON_LEFT_LEG | {
    "UpperArm.R": (-20, 0, -18),
    "Forearm.R": (-80, 0, 0),
    "Hand.R": (10, 0, -65),
    "Forearm.L": (-35, 0, 0),
}
BOTH_HANDS_OPEN: Pose = {
    "Chest": (-3, 0, 0),
    "Head": (-4, 5, 0),
    "Shoulder": (0, -6, 0),
    "UpperArm": (-10, -4, 26),
    "Forearm": (-78, 0, 0),
    "Hand": (10, 0, 70),
}
TALK = Clip(
    "Talk",
    4.0,
    AT_EASE | {"Jaw": (5, 0, 0)},
    keys={
        0: HANDS_READY,
        0.6: ONE_HAND_OFFERS,
        1.5: ONE_HAND_OFFERS | {"Forearm.R": (-66, 0, 0)},
        2.1: HANDS_READY,
        2.6: BOTH_HANDS_OPEN,
        3.2: BOTH_HANDS_OPEN | {"Forearm": (-68, 0, 0), "Head": (3, 2, 0)},
        4: HANDS_READY,
    },
    sways=(
        Sway("Jaw", (3, 0, 0), cycles=15, lag=0.5),
        Sway("Jaw", (2, 0, 0), cycles=7, lag=0.5),
        Sway("Head", (2.5, 0, 0), cycles=5),
        Sway("Forearm.R", (7, 0, 0), cycles=9, during=(0.5, 1.7)),
    ),
)

LISTEN = Clip(
    "Listen",
    4.0,
    ON_RIGHT_LEG
    | {"Head": (3, 7, 0), "UpperArm": (-14, 0, -46), "Forearm": (-40, 0, 0), "Hand": (0, 10, 0)},
    sways=(
        *BREATH,
        Sway("Head", (6, 0, 0), cycles=8, during=(0.7, 1.8)),
        Sway("Neck", (4, 0, 0), cycles=5, lag=0.9, during=(2.8, 3.5)),
    ),
)

HAND_RAISED: Pose = ON_LEFT_LEG | {
    "Head": (-3, -5, 0),
    "Shoulder.R": (0, 10, 0),
    "UpperArm.R": (-68, 0, -52),
    "Forearm.R": (-92, 0, 0),
    "Hand.R": (0, 0, 30),
}
WAVE = Clip(
    "Wave",
    2.5,
    AT_EASE,
    keys={0: {}, 0.5: HAND_RAISED, 1.85: HAND_RAISED, 2.5: {}},
    sways=(
        Sway("Forearm.R", (20, 0, 0), cycles=6, during=(0.4, 2.0)),
        Sway("Hand.R", (16, 0, 0), cycles=6, lag=0.15, during=(0.4, 2.0)),
    ),
)

POINTING: Pose = {
    "move Hips": (0, -0.015, -0.001),
    "Spine": (2, 0, 5),
    "Chest": (0, 0, 9),
    "Head": (-2, 0, -13),
    "Shoulder.R": (0, 5, 6),
    "UpperArm.R": (-94, 0, -18),
    "Forearm.R": (12, 0, 0),
    "UpperArm.L": (8, 0, 0),
}
POINT = Clip(
    "Point",
    2.0,
    AT_EASE,
    keys={
        0: {},
        0.3: {"UpperArm.R": (-32, 0, 0), "Forearm.R": (-88, 0, 0), "Chest": (0, 0, -3)},
        0.6: POINTING,
        1.35: POINTING | {"UpperArm.R": (-90, 0, -18)},
        2: {},
    },
)

REACHING: Pose = {
    "move Hips": (0, 0.04, -0.02),
    "Hips": (12, 0, 4),
    "Spine": (10, 0, 5),
    "Chest": (5, 0, 8),
    "Head": (-4, 0, -14),
    "Shoulder.R": (0, 0, 10),
    "UpperArm.R": (-74, 0, -4),
    "Forearm.R": (2, 0, 0),
    "Hand.R": (-12, 0, 0),
    "UpperArm.L": (-6, 0, 0),
    "Forearm.L": (-18, 0, 0),
}
REACH = Clip(
    "Reach",
    2.0,
    AT_EASE,
    keys={
        0: {},
        0.4: {
            "Head": (14, 0, 0),
            "Spine": (5, 0, 0),
            "UpperArm.R": (-12, 0, 0),
            "Forearm.R": (-65, 0, 0),
        },
        0.9: REACHING,
        1.1: REACHING,
        1.55: {
            "Head": (8, 0, 0),
            "Spine": (4, 0, 0),
            "UpperArm.R": (-10, 0, 0),
            "Forearm.R": (-55, 0, 0),
        },
        2: {},
    },
)

CARRY = Clip(
    "Carry",
    3.0,
    {
        "move Hips": (0, -0.01, 0),
        "Spine": (-3, 0, 0),
        "Head": (5, 0, 0),
        "UpperArm": (-18, 6, -12),
        "Forearm": (-62, 0, 0),
        "Hand": (0, 0, 35),
    },
    sways=BREATH,
)

HOLDING_FOOD: Pose = {"UpperArm.R": (-14, 0, 22), "Forearm.R": (-78, 0, 0), "Head": (6, 0, 0)}
BITING: Pose = {
    "Spine": (3, 0, 0),
    "Neck": (7, 0, 0),
    "Head": (-3, 0, 0),
    "UpperArm.R": (-46, 0, 50),
    "Forearm.R": (-118, 0, 0),
    "Hand.R": (-34, 0, -10),
}
EAT = Clip(
    "Eat",
    3.0,
    AT_EASE | {"Jaw": (3, 0, 0)},
    keys={
        0: HOLDING_FOOD,
        0.6: BITING | {"Jaw": (12, 0, 0)},
        0.9: BITING,
        1.5: HOLDING_FOOD | {"Head": (-2, 0, 0)},
        3: HOLDING_FOOD,
    },
    sways=(Sway("Jaw", (3, 0, 0), cycles=9, during=(1.0, 2.9)),),
)

AT_THE_EAR: Pose = {
    "UpperArm.R": (-63, 0, 4),
    "Forearm.R": (-139, 33, 0),
    "Hand.R": (-10, 0, 0),
    "Head": (3, -7, 0),
    "Jaw": (3, 0, 0),
}
PHONE = Clip(
    "Phone",
    5.0,
    AT_EASE,
    keys={
        0: ON_LEFT_LEG | AT_THE_EAR,
        2.2: ON_RIGHT_LEG | AT_THE_EAR | {"Forearm.L": (-50, 0, 0)},
        3.2: ON_RIGHT_LEG | AT_THE_EAR,
        5: ON_LEFT_LEG | AT_THE_EAR,
    },
    sways=(Sway("Jaw", (3, 0, 0), cycles=17, during=(0.8, 3.0)),),
)

SEATED: Pose = {
    "move Hips": (0, 0.4, -0.385),
    "Hips": (-6, 0, 0),
    "Spine": (7, 0, 0),
    "Chest": (4, 0, 0),
    "Head": (-4, 0, 0),
    "UpperArm": (-16, 4, -18),
    "Forearm": (-36, 0, 0),
    "Hand": (-8, 0, -70),
}
# Leaning this far keeps the weight over the feet while the hips are off the seat.
OVER_THE_FEET: Pose = {
    "move Hips": (0, 0.27, -0.27),
    "Hips": (26, 0, 0),
    "Spine": (14, 0, 0),
    "Chest": (5, 0, 0),
    "Head": (-20, 0, 0),
    "UpperArm": (-36, 0, -8),
    "Forearm": (-30, 0, 0),
    "Hand": (0, 0, -40),
}
ON_THE_EDGE: Pose = SEATED | {
    "Hips": (16, 0, 0),
    "Spine": (13, 0, 0),
    "Head": (-14, 0, 0),
    "UpperArm": (-16, -4, -18),
    "Forearm": (-70, 0, 0),
}


def sitting_clips(seated: Pose, on_the_edge: Pose, over_the_feet: Pose) -> tuple[Clip, ...]:
    """Sit Down, Sit and Stand Up, which meet in one seated pose."""
    return (
        Clip(
            "Sit Down", 1.5, keys={0: AT_EASE, 0.6: over_the_feet, 0.95: on_the_edge, 1.5: seated}
        ),
        Clip(
            "Sit",
            4.0,
            keys={
                0: seated,
                1.4: seated | {"Chest": (2, 0, 1), "Head": (-3, 0, 8)},
                2.8: seated | {"Chest": (4.5, 0, -1), "Head": (-2, 0, -5)},
                4: seated,
            },
        ),
        Clip(
            "Stand Up", 1.5, keys={0: seated, 0.45: on_the_edge, 0.8: over_the_feet, 1.5: AT_EASE}
        ),
    )


STANDING_CLIPS = (TALK, LISTEN, WAVE, POINT, REACH, CARRY, EAT, PHONE)
CLIPS = (IDLE, WALK, RUN, *STANDING_CLIPS, *sitting_clips(SEATED, ON_THE_EDGE, OVER_THE_FEET))
