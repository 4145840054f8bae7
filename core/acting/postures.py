"""Actions of the whole body: those that pass, and postures that last."""

from . import expressions as faces
from .action import Action, Kind, Support
from .gestures import ON_THE_BELLY, OVERHEAD
from .keyframes import (
    ABOVE,
    AHEAD,
    BELOW,
    FIST,
    FLOOR,
    IN,
    OPEN,
    REST,
    SHOULDER,
    TARGET,
    Hand,
    Keyframes,
    Pose,
    Sway,
)

held = Keyframes.held
BREATHING = Sway("spine", (1, 0, 0), 0.25)

_WOUND_UP = Pose((-0.14, 0, -0.27), (28, 0, 0), (10, 0, 0), (-22, 0, 0)).with_hands(
    Hand(SHOULDER, (-0.3, 0.15, -0.88), IN)
)
_LEAVING = Pose(shift=(0, 0, 0.06)).with_feet((0, 0, 0.01), (30, 0, 0))
_LEAVING = _LEAVING.with_hands(Hand(SHOULDER, (0.7, 0.2, 0.1), IN, OPEN))
_IN_THE_AIR = Pose((0, 0, 0.42), head=(-8, 0, 0)).with_feet((-0.1, 0, 0.52), (35, 0, 0))
_IN_THE_AIR = _IN_THE_AIR.with_hands(OVERHEAD._replace(shape=OPEN))
_LANDED = _WOUND_UP._replace(shift=(-0.1, 0, -0.2)).with_hands(
    Hand(SHOULDER, (0.6, 0.3, -0.5), BELOW)
)
JUMP = Keyframes(
    {
        0: REST,
        0.38: _WOUND_UP,
        0.65: _LEAVING,
        0.9: _IN_THE_AIR,
        1.15: _LEAVING,
        1.33: _LANDED,
        1.9: REST,
    }
)

_HIGH, _LOW = (
    Hand(SHOULDER, (0.25, 0.5, 0.7), AHEAD, elbow=40),
    Hand(SHOULDER, (0.45, 0.05, -0.3), IN, FIST, elbow=45),
)
_TO_THE_LEFT = Pose(
    (0, 0.14, -0.05), (0, -9, 14), (0, 18, 0), (0, -8, -8), face=faces.SMILING
)._replace(
    left=_LOW,
    right=_HIGH,
    left_foot=(0, 0.1, 0),
    right_foot=(-0.12, 0, 0.02),
    right_ankle=(35, 0, 0),
)
_TO_THE_RIGHT = Pose(
    (0, -0.14, -0.05), (0, 9, -14), (0, -18, 0), (0, 8, 8), face=faces.SMILING
)._replace(
    left=_HIGH,
    right=_LOW,
    right_foot=(0, 0.1, 0),
    left_foot=(-0.12, 0, 0.02),
    left_ankle=(35, 0, 0),
)
_DIPPED = (
    Pose((0, 0, -0.16), spine=(8, 0, 0), knees=10, face=faces.SMILING)
    .with_hands(Hand(SHOULDER, (0.45, 0.3, 0), IN, FIST, elbow=40))
    .with_feet((0, 0.1, 0))
)
_ON_THE_BEAT = (_DIPPED, _TO_THE_LEFT, _DIPPED, _TO_THE_RIGHT)
DANCE = Keyframes(
    {0: REST} | {0.5 + 0.32 * beat: _ON_THE_BEAT[beat % 4] for beat in range(13)} | {5.0: REST},
    (0.5, 0.5 + 0.32 * 12),
)

_ON_THE_KNEE = Hand("knee", elbow=35)
_ONE_KNEE = Pose((-0.2, 0, -0.56), (8, 0, 0), (4, 0, 0), left=_ON_THE_KNEE)._replace(
    left_foot=(0.25, 0, 0), right_foot=(-0.86, 0, 0), right_ankle=(72, 0, 0)
)
_STEPPED_BACK = Pose((-0.16, 0, -0.14), (10, 0, 0))._replace(
    left_foot=(0.25, 0, 0), right_foot=(-0.86, 0, 0), right_ankle=(42, 0, 0)
)
_STEPPED_OUT = Pose((0.04, 0, -0.03), left_foot=(0.25, 0, 0))
KNEEL = Keyframes(
    {0: REST, 0.45: _STEPPED_OUT, 1.0: _STEPPED_BACK, 1.6: _ONE_KNEE}
    | {2.6: _ONE_KNEE, 3.2: _STEPPED_BACK, 3.75: _STEPPED_OUT, 4.2: REST},
    (1.6, 2.6),
    (BREATHING,),
)

_SQUATTING = Pose((-0.2, 0, -0.62), (26, 0, 0), (16, 0, 0), (-28, 0, 0), knees=16).with_hands(
    _ON_THE_KNEE
)
CROUCH = held(_SQUATTING, 3.2, BREATHING, ease=1.0)

# The hips are keyed a little under the floor, and come to rest on it whatever their girth.
_PROPPED = Hand(FLOOR, (-0.35, 0.42, 0), BELOW, OPEN, (-0.3, 1, 0))
_ON_THE_FLOOR = Pose((-0.55, 0, -1.05), (-24, 0, 0), (16, 0, 0), (6, 0, 0), knees=10, along=1)
_SITTING = _ON_THE_FLOOR.with_feet((0.12, 0.04, 0)).with_hands(_PROPPED)
_AT_THE_SIDE = Hand(FLOOR, (0.05, 0.5, 0), BELOW, elbow=80)
_SUPINE = Pose((-0.55, 0, -1.1), (-90, 0, 0), head=(4, 0, 0), knees=6, along=1)
_SUPINE = _SUPINE.with_feet((0.43, 0.03, 0), (-62, 0, 0))
_RESTING = _SUPINE._replace(left=_AT_THE_SIDE, right=ON_THE_BELLY._replace(elbow=80))
_FLUNG = Hand(FLOOR, (-0.75, 1.05, 0.02), ABOVE, elbow=0)
SPRAWLED = _SUPINE._replace(
    head=(0, 0, 24),
    left=_FLUNG,
    right=_AT_THE_SIDE._replace(offset=(0.0, 0.8, 0.03), elbow=100),
    right_foot=(0.25, 0.12, 0),
    knees=22,
)
_RISING = _SQUATTING._replace(along=0.5).with_hands(Hand(SHOULDER, (0.7, 0.1, -0.35), BELOW))


def getting_up(start: float) -> dict[float, Pose]:
    """From lying on the floor."""
    return {start + 0.9: _SITTING, start + 1.7: _RISING, start + 2.6: REST}


SIT_ON_FLOOR = Keyframes(
    {0: REST, 0.8: _RISING, 1.5: _SITTING, 2.5: _SITTING, 3.3: _RISING, 4.2: REST},
    (1.5, 2.5),
    (BREATHING,),
)
LIE_DOWN = Keyframes(
    {0: REST, 0.8: _RISING, 1.5: _SITTING, 2.5: _RESTING, 3.5: _RESTING} | getting_up(3.5),
    (2.5, 3.5),
)

_FLAILING = Hand(SHOULDER, (0.65, 0.5, 0.15), BELOW, OPEN)
_TOPPLING = Pose(
    (-0.25, 0, -0.22), (-20, 0, 0), (6, 0, 0), (-10, 0, 0), along=1, face=faces.GASPING
)
_TOPPLING = _TOPPLING._replace(left_foot=(0.15, 0, 0.1)).with_hands(_FLAILING)
_LANDING = _ON_THE_FLOOR._replace(hips=(-52, 0, 0), face=faces.WINCING).with_hands(_FLAILING)
_LANDING = _LANDING.with_feet((0.3, 0.05, 0.2), (-35, 0, 0))


def falling(start: float) -> dict[float, Pose]:
    """Over backwards. It lies from one second after the start, until two."""
    down = SPRAWLED._replace(face=faces.WINCING)
    poses = {0.4: _TOPPLING, 0.7: _LANDING, 1.0: down, 1.5: SPRAWLED, 2.0: SPRAWLED}
    return {start + time: pose for time, pose in poses.items()} | getting_up(start + 2)


FALL = Keyframes({0: REST} | falling(0), (1.5, 2.0))

_ON_THE_EDGE = Pose((0, 0, -1.0), (-4, 0, 0), (12, 0, 0), onto=0.7).with_hands(_ON_THE_KNEE)
_SWUNG_UP = _SITTING._replace(shift=(0, 0, -1.05), onto=1).with_feet((0.7, 0, 0))
_IN_BED = _RESTING._replace(shift=(0, 0, -1.1), onto=1).with_feet((0.98, 0.03, 0), (-62, 0, 0))
LIE_ON = Keyframes(
    {0: REST, 1.1: _ON_THE_EDGE, 2.2: _SWUNG_UP, 3.2: _IN_BED}
    | {4.2: _IN_BED, 5.1: _SWUNG_UP, 6.1: _ON_THE_EDGE, 7.1: REST},
    (3.2, 4.2),
)

_BEARING = Hand(TARGET, (0, 0.36, 0), shape=OPEN)
_OVER_A_TOP = Pose((-0.04, 0, -0.01), (14, 0, 0), (12, 0, 0), (-16, 0, 0), (0, 0, 10)).with_hands(
    _BEARING
)
LEAN_ON = held(
    _OVER_A_TOP._replace(left_foot=(-0.2, -0.05, 0), left_ankle=(32, 0, 0)),
    3.0,
    BREATHING,
    ease=0.9,
)
_ON_A_WALL = Pose((0, 0, -0.02), (-5, 0, 0), (2, 0, 0), (4, 0, 0), onto=1)._replace(
    left_foot=(-0.36, 0, 0), right_foot=(-0.16, 0, 0), left_ankle=(42, 0, 0)
)
LEAN_AGAINST = held(_ON_A_WALL, 3.0, BREATHING, ease=0.9)

_RECLINING = Pose(hips=(-14, 0, 0), spine=(-10, 0, 0), head=(10, 0, 0))
SIT_BACK = held(_RECLINING.with_hands(ON_THE_BELLY), 3.0, BREATHING, ease=0.9)
_CLASPED = Hand("knee", (0.1, -0.14, 0.12), IN, elbow=35)
SIT_FORWARD = held(
    Pose(hips=(20, 0, 0), spine=(14, 0, 0), head=(-26, 0, 0)).with_hands(_CLASPED),
    3.0,
    BREATHING,
    ease=0.9,
)

ACTIONS = (
    Action(92, "jump", "Jump on the spot", Kind.WHOLE_BODY, JUMP),
    Action(93, "dance", "Dance on the spot", Kind.WHOLE_BODY, DANCE, "happy"),
    *(
        Action(number, name, description, Kind.POSTURE, keys, support=support)
        for number, name, description, keys, support in (
            (97, "kneel", "Go down on one knee", KNEEL, Support.NONE),
            (98, "crouch", "Squat", CROUCH, Support.NONE),
            (99, "sit on floor", "Sit on the floor", SIT_ON_FLOOR, Support.NONE),
            (100, "lie down", "Lie on the floor", LIE_DOWN, Support.FLOOR),
            (101, "fall", "Fall over backwards", FALL, Support.FLOOR),
            (102, "lie on", "Lie on a bed or a sofa", LIE_ON, Support.BED),
            (103, "lean on", "Lean on a table with both hands", LEAN_ON, Support.THING),
            (104, "lean against", "Lean back on a wall", LEAN_AGAINST, Support.WALL),
            (105, "sit back", "Recline in a seat", SIT_BACK, Support.SEAT),
            (106, "sit forward", "Lean forward in a seat", SIT_FORWARD, Support.SEAT),
        )
    ),
)
