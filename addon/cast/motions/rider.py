"""How a person rides and climbs. Any humanoid borrows these, and none has them as actions.

The hips stay where they are when it stands, so that a seat of any height is met by moving the root.
"""

from ....core.world import riding
from ....core.world.clock import STEP
from ..clip import Clip, Pose, Sway
from .person import AT_EASE, BREATH

ON_THE_REINS: Pose = {"UpperArm": (-14, 4, -16), "Forearm": (-66, 0, 0), "Hand": (0, 0, -10)}
IN_THE_SADDLE: Pose = ON_THE_REINS | {
    "Hips": (-3, 0, 0),
    "Spine": (5, 0, 0),
    "move Foot": (0.3, -0.13, 0.2),
    "Foot": (-6, 0, 14),
    "Thigh": (0, 0, 42),
}
ASTRIDE = Clip(riding.ASTRIDE, 4.0, IN_THE_SADDLE, sways=BREATH)

AT_THE_WHEEL = Clip(
    riding.DRIVE,
    4.0,
    {
        "Hips": (-16, 0, 0),
        "Spine": (4, 0, 0),
        "Neck": (8, 0, 0),
        "Head": (3, 0, 0),
        "move Foot": (0.03, -0.72, 0.62),
        "Foot": (-35, 0, 0),
        "UpperArm": (-26, 4, -10),
        "Forearm": (-52, 0, 0),
    },
    sways=BREATH,
)

HOLDING_ON: Pose = {"UpperArm": (-42, 0, -14), "Forearm": (-38, 0, 0)}
IN_THE_STIRRUP: Pose = HOLDING_ON | {
    "Hips": (14, 0, -12),
    "Spine": (10, 0, -10),
    "move Foot.L": (0, -0.2, 0.34),
    "move Foot.R": (0, 0.12, 0.05),
    "Foot.R": (30, 0, 0),
}
LEG_OVER: Pose = HOLDING_ON | {
    "Hips": (42, 14, -8),
    "Spine": (12, -8, 0),
    "Head": (-30, 0, 0),
    "move Foot.L": (0.06, -0.06, 0.07),
    "move Foot.R": (-0.3, 0.64, 0.86),
    "Foot.R": (70, 0, 0),
}
COMING_DOWN: Pose = IN_THE_SADDLE | {
    "Hips": (20, 6, 0),
    "Head": (-16, 0, 0),
    "move Foot.R": (-0.24, 0.34, 0.22),
}
SWINGING_UP = {
    0.0: AT_EASE,
    0.25: IN_THE_STIRRUP,
    0.55: LEG_OVER,
    0.8: COMING_DOWN,
    1: IN_THE_SADDLE,
}
SECONDS = riding.MOUNTING * STEP
GET_ON = Clip(riding.GET_ON, SECONDS, keys={k * SECONDS: v for k, v in SWINGING_UP.items()})
GET_OFF = Clip(
    riding.GET_OFF, SECONDS, keys={(1 - k) * SECONDS: v for k, v in reversed(SWINGING_UP.items())}
)

HIGH_HAND = {"UpperArm": (-112, 0, -6), "Forearm": (-42, 0, 0)}
MIDDLE_HAND = {"UpperArm": (-70, 0, -6), "Forearm": (-80, 0, 0)}
LOW_HAND = {"UpperArm": (-22, 0, -6), "Forearm": (-98, 0, 0)}


def _rung(share: float) -> Pose:
    """Each foot is down for half of a cycle, and the opposite hand goes with it."""
    pose: Pose = {"move Hips": (0, 0.04, -0.02), "Spine": (5, 0, 0), "Head": (-14, 0, 0)}
    for foot, hand, phase in ((".L", ".R", share), (".R", ".L", (share + 0.5) % 1)):
        height, is_lifted = abs(2 * phase - 1), phase > 0.5
        pose[f"move Foot{foot}"] = (
            0,
            -0.15 + 0.2 * is_lifted * (0.5 - abs(height - 0.5)),
            0.05 + height * riding.CLIMB_RISE / 2,
        )
        arm = (LOW_HAND, MIDDLE_HAND, HIGH_HAND)[round(2 * height)]
        sign = 1 if hand == ".L" else -1
        pose |= {bone + hand: (x, y * sign, z * sign) for bone, (x, y, z) in arm.items()}
    return pose


SHARES = (0, 0.25, 0.5, 0.75, 1)
CLIMB_UP, CLIMB_DOWN = (
    Clip(
        purpose,
        riding.CLIMB_SECONDS,
        keys={k * riding.CLIMB_SECONDS: _rung(way * k % 1) for k in SHARES},
        sways=(Sway("Hips", (0, 3, 0)),),
    )
    for purpose, way in ((riding.CLIMB_UP, 1), (riding.CLIMB_DOWN, -1))
)

CLIPS = (ASTRIDE, AT_THE_WHEEL, GET_ON, GET_OFF, CLIMB_UP, CLIMB_DOWN)
