"""Actions that put a hand on a thing, or on a part of a body: one's own or another's."""

from . import expressions as faces
from .action import BODY_PARTS, Action, Kind, Meeting
from .keyframes import (
    AHEAD,
    BELOW,
    FIST,
    GRIP,
    IN,
    INDEX,
    OPEN,
    PINCH,
    REST,
    TARGET,
    Hand,
    Keyframes,
    Pose,
    Sway,
    Triple,
    both_hands,
)

held = Keyframes.held
AT_ARMS_LENGTH = Meeting(gap=0.55)

FLAT = Hand(TARGET, shape=OPEN)


def _off(hand: Hand, offset: Triple) -> Hand:
    return hand._replace(offset=offset)


def _placed(pose: Pose, seconds: float, *sways: Sway) -> Keyframes:
    """The hands come down onto the surface, and leave it, along its normal."""
    left, right = (
        hand and _off(hand, (*hand.offset[:2], hand.offset[2] + 0.16))
        for hand in (pose.left, pose.right)
    )
    on = pose._replace(close=1)
    near, lands, leaves = on._replace(left=left, right=right), 0.8, seconds - 0.8
    poses = {0: REST, 0.55: near, lands: on, leaves: on, leaves + 0.25: near, seconds: REST}
    return Keyframes(poses, (lands, leaves), sways)


TOUCH = _placed(Pose(right=FLAT), 2.3)
HOLD = _placed(Pose(right=Hand(TARGET, shape=GRIP)), 3.6)
PAT = _placed(Pose(right=_off(FLAT, (0, 0, 0.05))), 2.8, Sway("right", (0, 0, 0.05), 2.5))
WIPE = _placed(
    Pose(right=FLAT), 3.6, Sway("right", (0, 0.2, 0), 1.5), Sway("right", (0.09, 0, 0), 1.5, 0.25)
)
PRESS = _placed(
    Pose(right=Hand(TARGET, palm=(-1, 0, -0.3), shape=INDEX, fingers=(0.4, 0, -1))), 2.0
)
KNOCK = _placed(
    Pose(head=(0, 5, 0), right=Hand(TARGET, (0.1, 0, 0.13), BELOW, FIST, (1, 0, -0.5))),
    2.7,
    Sway("right", (0, 0, 0.12), 3),
)

_KEY = Pose(head=(14, 0, 0), right=Hand(TARGET, palm=IN, shape=PINCH, fingers=BELOW))
_TURNED = _KEY._replace(right=Hand(TARGET, palm=AHEAD, shape=PINCH, fingers=BELOW, elbow=0))
TURN = Keyframes({0: REST, 0.7: _KEY, 0.9: _KEY, 1.3: _TURNED, 1.6: _TURNED, 2.2: REST})

_BRACED = Pose(shift=(-0.03, 0, -0.04), left_foot=(0.15, 0, 0), close=1).with_hands(
    _off(FLAT, (0, 0.25, 0))
)
_HEAVING = _BRACED._replace(
    shift=(0.02, 0, -0.12),
    hips=(18, 0, 0),
    spine=(8, 0, 0),
    head=(-14, 0, 0),
    right_foot=(-0.6, 0, 0),
    right_ankle=(28, 0, 0),
    face=faces.STRAINING,
)
PUSH = Keyframes(
    {0: REST, 0.6: _BRACED, 1.1: _HEAVING, 2.1: _HEAVING, 2.6: _BRACED, 3.2: REST},
    (1.1, 2.1),
    (Sway("shift", (0.02, 0, 0), 1),),
    stand_off=1.35,
)

_GRIPPING = _BRACED.with_hands(Hand(TARGET, (0, 0.07, 0.04), IN, GRIP))
_HAULING = _GRIPPING._replace(
    shift=(-0.2, 0, -0.16),
    hips=(-4, 0, 0),
    spine=(-4, 0, 0),
    shoulders=(14, 0, 0),
    right_foot=(-0.35, 0, 0),
    face=faces.STRAINING,
)
PULL = Keyframes(
    {0: REST, 0.6: _GRIPPING, 1.1: _HAULING, 2.1: _HAULING, 2.6: _GRIPPING, 3.2: REST},
    (1.1, 2.1),
    (Sway("shift", (0.02, 0, 0), 1),),
)

_INTENT = Pose(spine=(9, 0, 0), head=(14, 0, 0), left=_off(FLAT, (0, 0.25, 0)))
_WRITING = _INTENT._replace(right=Hand(TARGET, (0, 0.02, 0.08), (0, -0.8, -0.6), PINCH, elbow=35))
WRITE = _placed(_WRITING, 4.2, Sway("right", (0.015, 0.01, 0), 5), Sway("right", (0, 0.09, 0), 0.6))
DRAW = _placed(
    _WRITING, 4.6, Sway("right", (0.12, 0, 0), 1.3), Sway("right", (0, 0.14, 0), 0.9, 0.25)
)
WORK = _placed(
    _INTENT.with_hands(Hand(TARGET, (0, 0.12, 0.08), (0, -0.7, -0.7), GRIP, elbow=35)),
    4.6,
    *both_hands((0.05, 0, 0.04), 1.7, lag=0.5),
    Sway("right", (0, 0.05, 0), 2.6),
)
TIDY = _placed(
    _INTENT.with_hands(Hand(TARGET, (0, 0.28, 0.07))),
    4.6,
    *both_hands((0.1, 0.2, 0), 0.7, lag=0.4),
    *both_hands((0, 0, 0.06), 1.4, lag=0.3),
    Sway("spine", (0, 0, 8), 0.7),
)
PLAY = _placed(
    _INTENT._replace(head=(12, 0, 0)).with_hands(Hand(TARGET, (0, 0.28, 0.08))),
    4.6,
    *both_hands((0, 0, 0.04), 3, lag=0.5),
    *both_hands((0, 0.12, 0), 0.5, lag=0.3),
    Sway("spine", (0, 4, 0), 0.5),
)
REACH = held(
    Pose(
        spine=(6, 0, 10),
        head=(0, 0, -10),
        right=Hand(TARGET, (0, 0, 0.15), (-0.8, -0.3, -0.5), OPEN),
    ),
    2.2,
    ease=0.7,
)

ACTIONS = tuple(
    Action(
        *(number, name, description, Kind.TOUCH, keys),
        part=part,
        parts=BODY_PARTS,
        takes_both_hands=keys in (PUSH, PULL),
        meeting=AT_ARMS_LENGTH,
    )
    for number, name, description, keys, part in (
        (75, "touch", "Lay a hand on it", TOUCH, "shoulder"),
        (76, "hold", "Close a hand on it", HOLD, "arm"),
        (77, "pat", "Pat it", PAT, "shoulder"),
        (78, "wipe", "Rub a hand over it", WIPE, "cheek"),
        (79, "press", "Press it with a finger", PRESS, "chest"),
        (80, "knock", "Knock on it", KNOCK, "head"),
        (81, "twist", "Turn a key or a knob", TURN, "ear"),
        (82, "push", "Lean on it with both hands", PUSH, "chest"),
        (83, "pull", "Haul on it with both hands", PULL, "arm"),
        (84, "write", "Write on it", WRITE, "arm"),
        (85, "draw", "Draw on it", DRAW, "arm"),
        (86, "work", "Work at it with both hands", WORK, "chest"),
        (87, "tidy", "Put it in order", TIDY, "chest"),
        (88, "play", "Play it, as a piano", PLAY, "chest"),
        (89, "reach", "Reach out for it", REACH, "shoulder"),
    )
)
