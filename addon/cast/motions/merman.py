"""How a merman treads water upright, and swims level with a dolphin's kick."""

from dataclasses import replace

from ..clip import Clip, Pose, Sway, ripple
from . import person

TAIL = ("Tail.1", "Tail.2", "Tail.3", "Tail.4")

TREADING: Pose = {
    "Hips": (4, 0, 0),
    "UpperArm": (-8, -18, 0),
    "Forearm": (-28, 0, 0),
    "Tail.1": (-18, 0, 0),
    "Tail.2": (26, 0, 0),
    "Tail.3": (22, 0, 0),
    "Tail.4": (14, 0, 0),
}
FLOATING = (Sway("move Hips", (0, 0, 0.03), lag=0.3), *ripple(TAIL, (9, 0, 0)))
IDLE = Clip(
    "Idle",
    2.5,
    TREADING,
    sways=(
        *FLOATING,
        Sway("UpperArm", (0, -9, 14)),
        Sway("Forearm", (10, 0, 0), lag=0.15),
        Sway("Hand", (0, -18, 0), lag=0.25),
        Sway("Chest", (2, 0, 0), lag=0.4),
    ),
)
WAVE = replace(
    person.WAVE,
    held=TREADING | {"UpperArm": (0, 0, 0), "Forearm": (-5, 0, 0), "UpperArm.L": (-8, -18, 0)},
    sways=(*person.WAVE.sways, *FLOATING),
)

LEVEL: Pose = {
    "Hips": (86, 0, 0),
    "Spine": (-4, 0, 0),
    "Chest": (-8, 0, 0),
    "Neck": (-26, 0, 0),
    "Head": (-32, 0, 0),
}


def kick(degrees: float) -> tuple[Sway, ...]:
    """A wave from the chest to the fluke, under a head that stays steady."""
    return (
        Sway("move Hips", (0, 0, degrees / 300), lag=0.85),
        Sway("Hips", (degrees / 2, 0, 0), lag=0.85),
        Sway("Spine", (-degrees / 4, 0, 0), lag=0.95),
        Sway("Chest", (-degrees / 4, 0, 0), lag=0.75),
        *ripple(TAIL, (degrees, 0, 0), lag=0.1),
        Sway("Tail.4", (degrees, 0, 0), lag=0.55),
    )


SWIM = Clip(
    "Swim",
    1.25,
    LEVEL | {"UpperArm": (10, -6, 0), "Forearm": (-8, 0, 0)},
    sways=(*kick(12), Sway("UpperArm", (5, -6, 0), lag=0.2), Sway("Hand", (0, -14, 0), lag=0.4)),
)
SWIM_FAST = Clip(
    "Swim Fast",
    2 / 3,
    LEVEL
    | {
        "Shoulder": (0, -14, 0),
        "UpperArm": (-156, 0, 0),
        "Forearm": (8, 14, 0),
        "Hand": (0, 0, -70),
    },
    sways=(*kick(17), Sway("UpperArm", (4, 0, 0), lag=0.7)),
)

HIDE = Clip(
    "Hide",
    4.0,
    {
        "move Hips": (0, 0.15, -0.3),
        "Hips": (8, 0, 0),
        "Spine": (20, 0, 0),
        "Chest": (16, 0, 0),
        "Head": (-14, 0, 0),
        "UpperArm": (-52, 0, -42),
        "Forearm": (-122, 0, 0),
        "Tail.1": (-88, 0, 0),
        "Tail.2": (92, 0, 0),
        "Tail.3": (66, 0, 0),
        "Tail.4": (42, 0, 0),
    },
    keys={
        0: {},
        0.9: {"Neck": (-14, 0, 10), "Head": (-8, 0, 30)},
        1.6: {"Neck": (-14, 0, 10), "Head": (-8, 0, 34)},
        2.3: {"Neck": (-14, 0, -10), "Head": (-8, 0, -30)},
        3.0: {"Neck": (-14, 0, -10), "Head": (-8, 0, -34)},
        4: {},
    },
    sways=(Sway("move Hips", (0, 0, 0.012)), Sway("Tail.4", (8, 0, 0), cycles=2)),
)

CLIPS = (IDLE, SWIM, SWIM_FAST, WAVE, HIDE)
