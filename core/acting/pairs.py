"""Actions for two, who face each other and share one timing."""

from . import expressions as faces
from .action import Action, Kind, Meeting, Support
from .gestures import ON_THE_BELLY
from .keyframes import (
    ABOVE,
    AHEAD,
    BACK,
    BELOW,
    CLASP,
    FIST,
    GRIP,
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
from .postures import falling

held = Keyframes.held

_GREETING = Pose(spine=(6, 0, 6), head=(0, 0, -6), close=1, face=faces.SMILING)
SHAKE_HANDS = held(
    _GREETING._replace(right=Hand(CLASP, palm=IN, shape=GRIP, fingers=AHEAD, elbow=10)),
    3.0,
    Sway("right", (0, 0, 0.06), 2.4),
    ease=0.8,
)

_ARMS_WIDE = Hand(SHOULDER, (0.62, 0.5, -0.1), (0.5, -0.85, 0), OPEN, elbow=50)
_OPEN_ARMED = Pose(close=0.45, face=faces.SMILING).with_hands(_ARMS_WIDE)
_EMBRACING = Pose(spine=(3, -9, 0), head=(4, -12, -28), shoulders=(14, 0, 4), close=1)._replace(
    left=Hand("back", (0, 0.1, -0.24), shape=OPEN, elbow=65, is_theirs=True),
    right=Hand("back", (0, 0.12, 0.08), shape=OPEN, elbow=100, is_theirs=True),
    face=faces.EYES_SHUT | {"mouthSmile": 0.6},
)
_LETTING_GO = Pose(close=0.6).with_hands(_ARMS_WIDE._replace(offset=(0.6, 0.4, -0.4)))
HUG = Keyframes(
    {0: REST, 0.6: _OPEN_ARMED, 1.3: _EMBRACING, 3.2: _EMBRACING, 3.9: _LETTING_GO, 4.6: REST},
    (1.3, 3.2),
)

_BY_THE_ARM = Hand("arm", shape=GRIP, elbow=35, is_theirs=True)
_KISSING = Pose(
    spine=(9, 0, 0), head=(-8, -17, 0), close=1, face=faces.EYES_SHUT | {"mouthPucker": 1}
)
KISS = held(_KISSING.with_hands(_BY_THE_ARM), 3.6, ease=1.1)
BE_KISSED = held(_KISSING, 3.6, ease=1.1)

TAKE_ARM = held(Pose(spine=(3, 0, 6), close=1, right=Hand(TARGET, shape=GRIP)), 3.0, ease=0.7)
BE_HELD = held(Pose(head=(8, 0, 14), close=1), 3.0, ease=0.7)

_HAND_IN_HAND = Hand(CLASP, palm=IN, shape=GRIP)
HOLD_HANDS = held(Pose(head=(4, 5, 0), close=1, right=_HAND_IN_HAND), 4.0, ease=0.8)
WALK_HAND_IN_HAND = held(Pose(right=Hand(CLASP, palm=BACK, shape=GRIP)), 2.0)
BE_WALKED_WITH = held(Pose(right=Hand(CLASP, palm=AHEAD, shape=GRIP)), 2.0)

# The partner's own getting up from the floor goes on beneath its reaction.
_STOOPING = Pose(
    (0.05, 0, -0.2),
    (30, 0, 8),
    (16, 0, 8),
    (-14, 0, -10),
    left_foot=(0.3, 0.1, 0),
    right=_HAND_IN_HAND,
)
_HAULING = _STOOPING._replace(
    shift=(-0.12, 0, -0.08), hips=(6, 0, 0), spine=(0, 0, 0), head=(10, 0, 0)
)
HELP_UP = Keyframes(
    {
        0: REST,
        0.9: _STOOPING,
        1.1: _STOOPING,
        1.8: _HAULING,
        2.5: Pose(right=_HAND_IN_HAND),
        3.1: REST,
    }
)
_REACHING_UP = Pose(spine=(20, 0, 10), right=_HAND_IN_HAND)
BE_HELPED_UP = Keyframes(
    {0: REST, 0.3: REST, 0.9: _REACHING_UP, 1.1: _REACHING_UP, 1.8: Pose(right=_HAND_IN_HAND)}
    | {2.5: Pose(right=_HAND_IN_HAND), 3.1: REST}
)

# Every blow lands at one time and lasts as long, so that one can turn out to be another.
LANDS, OVER = 0.9, 3.0
_SQUARED_UP = Pose(close=1)
_OFF_BALANCE = Hand(SHOULDER, (0.55, 0.45, -0.25), BELOW, OPEN)
_UNTIL_IT_LANDS = {0: REST, 0.6: _SQUARED_UP, LANDS + 0.04: _SQUARED_UP}


def _staggering(struck: Pose, nursing: Pose, back: float) -> Keyframes:
    """It reels so many legs back, a foot at a time, and then comes up to its mark again."""
    reeling = struck._replace(
        shift=(-0.4 * back, 0, -0.04), right_foot=(-0.8 * back, 0.04, 0), close=1
    )
    steadied = nursing._replace(shift=(-0.85 * back, 0, -0.07), close=1).with_feet(
        (-0.8 * back, 0.04, 0)
    )
    coming = nursing._replace(
        shift=(-0.35 * back, 0, -0.04), right_foot=steadied.right_foot, close=0.5
    )
    return Keyframes(
        _UNTIL_IT_LANDS | {1.14: reeling, 1.5: steadied, 1.85: steadied, 2.25: coming, OVER: REST}
    )


_COILED = Pose(
    (-0.04, 0, -0.05), spine=(-3, 0, 0), left_foot=(0.32, 0.04, 0), close=1, face=faces.STRAINING
)
_ON_THE_CHEST = Hand(TARGET, (0, 0.16, 0), shape=OPEN, fingers=AHEAD, elbow=35)
_SHOVING = _COILED._replace(shift=(0.05, 0, -0.06), spine=(8, 0, 0)).with_hands(_ON_THE_CHEST)
_SHOVED = _SHOVING._replace(shift=(0.14, 0, -0.07), spine=(16, 0, 0), head=(-12, 0, 0))
_SHOVED = _SHOVED.with_hands(Hand(SHOULDER, (0.9, -0.05, 0.12), AHEAD, OPEN, ABOVE))
_PALMS_READY = Hand(SHOULDER, (0.34, 0.02, -0.12), AHEAD, OPEN, ABOVE, elbow=35)
SHOVE = Keyframes(
    {0: REST, 0.62: _COILED.with_hands(_PALMS_READY), LANDS: _SHOVING, LANDS + 0.04: _SHOVING}
    | {1.15: _SHOVED, 1.35: _SHOVED, 2.1: REST, OVER: REST}
)
BE_SHOVED = _staggering(
    Pose(hips=(-8, 0, 0), spine=(-10, 0, 0), head=(14, 0, 0), face=faces.GASPING).with_hands(
        _OFF_BALANCE
    ),
    Pose(spine=(8, 0, 0), face=faces.GASPING).with_hands(
        _OFF_BALANCE._replace(offset=(0.35, 0.45, -0.65))
    ),
    back=0.6,
)

_DRAWN_BACK = Hand(SHOULDER, (0.05, 0.62, 0.32), (0.9, -0.4, 0), OPEN, ABOVE, elbow=35)
_SLAPPING = _COILED._replace(
    spine=(4, 0, 12), head=(0, 0, -12), right=Hand(TARGET, shape=OPEN, elbow=40)
)
_SWUNG_THROUGH = _SLAPPING._replace(
    spine=(8, 0, 32), head=(0, 0, -28), right=Hand(SHOULDER, (0.7, -0.35, 0.05), IN, OPEN, elbow=45)
)
SLAP = Keyframes(
    {0: REST, 0.65: _COILED._replace(spine=(-4, 0, -24), head=(0, 0, 24), right=_DRAWN_BACK)}
    | {
        LANDS: _SLAPPING,
        LANDS + 0.04: _SLAPPING,
        1.15: _SWUNG_THROUGH,
        1.3: _SWUNG_THROUGH,
        2.1: REST,
        OVER: REST,
    }
)
_ON_THE_CHEEK = Hand("cheek", (0, 0, -0.03), fingers=(-0.3, 0, 1), elbow=30)
_SPUN = Pose(spine=(4, -9, -20), head=(8, -10, -48), face=faces.WINCING)
BE_SLAPPED = _staggering(
    _SPUN,
    Pose(spine=(9, -4, -10), head=(10, -4, -14), left=_ON_THE_CHEEK, face=faces.GASPING),
    back=0.15,
)

_GUARD = Hand(SHOULDER, (0.42, -0.1, 0.08), IN, FIST, elbow=10)
_COCKED = _COILED._replace(
    hips=(0, 0, -14), spine=(2, 0, -22), head=(4, 0, 34), left=_GUARD
)._replace(right=Hand(SHOULDER, (0.2, 0.22, 0), (0, -0.7, -0.7), FIST, elbow=55))
_KNUCKLES = Hand(TARGET, palm=BACK, shape=FIST, elbow=45)
_PUNCHING = _COCKED._replace(
    shift=(0.06, 0, -0.06), hips=(3, 0, 12), spine=(6, 0, 20), head=(0, 0, -30), right=_KNUCKLES
)._replace(right_ankle=(22, 0, 0), left=_GUARD._replace(offset=(0.32, -0.05, -0.1)))
_FOLLOWED_THROUGH = _PUNCHING._replace(
    shift=(0.12, 0, -0.07),
    spine=(11, 0, 26),
    right=Hand(SHOULDER, (0.9, 0.42, 0.32), BELOW, FIST, elbow=60),
)
_GUARDED = _COILED.with_hands(_GUARD)
_SWINGING = {0: REST, 0.65: _COCKED}
PUNCH = Keyframes(
    _SWINGING
    | {
        LANDS: _PUNCHING,
        LANDS + 0.04: _PUNCHING,
        1.12: _FOLLOWED_THROUGH,
        1.65: _GUARDED,
        OVER: REST,
    }
)
_LOW = _PUNCHING._replace(shift=(0.06, 0, -0.09), spine=(16, 0, 20))
PUNCH_LOW = Keyframes(_SWINGING | {LANDS: _LOW, 1.05: _LOW, 1.65: _GUARDED, OVER: REST})
_WINDED = Pose(hips=(20, 0, 0), spine=(26, 0, 0), head=(-14, 0, 0), face=faces.WINCING)
BE_WINDED = _staggering(_WINDED, _WINDED.with_hands(ON_THE_BELLY), back=0.4)
_SNAPPED_BACK = Pose(spine=(-18, -4, -8), head=(-26, -6, -20), face=faces.WINCING).with_hands(
    _OFF_BALANCE
)
_NURSING = Pose(spine=(18, 0, -6), head=(12, 0, -10), left=_ON_THE_CHEEK, face=faces.WINCING)
BE_PUNCHED = _staggering(_SNAPPED_BACK, _NURSING, back=0.45)
BE_KNOCKED_DOWN = Keyframes(
    _UNTIL_IT_LANDS
    | {1.12: _SNAPPED_BACK._replace(shift=(-0.1, 0, -0.03), close=0.8, along=0.6)}
    | falling(1.0),
    (2.5, 3.0),
)

_PARRYING = Pose(
    (-0.06, 0, -0.07), spine=(-3, 0, -8), head=(8, 0, 8), right_foot=(-0.2, 0, 0), close=1
)._replace(
    left=Hand("shoulder", (-0.68, -0.3, 0.25), (0.8, 0, -0.6), FIST, elbow=62, is_theirs=True),
    right=_GUARD,
    face=faces.STRAINING,
)
BLOCK = Keyframes(
    {0: REST, 0.45: _SQUARED_UP, 0.8: _PARRYING, 1.5: _PARRYING, 2.3: REST, OVER: REST}
)
_STOPPED = _PUNCHING._replace(
    shift=(0, 0, -0.06), right=Hand("forearm", palm=BELOW, shape=FIST, elbow=60, is_theirs=True)
)
BE_BLOCKED = Keyframes(_SWINGING | {LANDS: _STOPPED, 1.25: _STOPPED, 1.75: _GUARDED, OVER: REST})

_WITHIN_REACH, _STRIKING = Meeting(gap=0.55), Meeting(gap=1.15)
_BLOW = Action(
    0,
    "",
    "",
    Kind.PAIR,
    PUNCH,
    "angry",
    "mouth",
    meeting=_STRIKING,
    partner_feeling="surprised",
    is_a_blow=True,
    stirs_after=LANDS,
)

ACTIONS = (
    Action(
        110,
        "shake hands",
        "Shake hands",
        Kind.PAIR,
        SHAKE_HANDS,
        meeting=Meeting(gap=1.0),
        reaction=SHAKE_HANDS,
    ),
    Action(
        111,
        "hug",
        "Embrace",
        Kind.PAIR,
        HUG,
        "calm",
        takes_both_hands=True,
        meeting=Meeting(slack=0.2),
        reaction=HUG,
        partner_feeling="calm",
    ),
    Action(
        112,
        "kiss",
        "Kiss",
        Kind.PAIR,
        KISS,
        "happy",
        parts=("", "mouth", "cheek", "brow"),
        meeting=Meeting("mouth", slack=0),
        reaction=BE_KISSED,
    ),
    Action(
        113,
        "take arm",
        "Take by the arm",
        Kind.PAIR,
        TAKE_ARM,
        part="arm",
        meeting=_WITHIN_REACH,
        reaction=BE_HELD,
    ),
    Action(
        114,
        "hold hands",
        "Take by the hand",
        Kind.PAIR,
        HOLD_HANDS,
        meeting=_WITHIN_REACH,
        reaction=HOLD_HANDS,
    ),
    Action(
        115,
        "walk hand in hand",
        "Keep beside someone, hand in hand",
        Kind.BESIDE,
        WALK_HAND_IN_HAND,
        reaction=BE_WALKED_WITH,
    ),
    Action(
        116,
        "help up",
        "Pull someone up from the floor",
        Kind.PAIR,
        HELP_UP,
        support=Support.FLOOR,
        reaction=BE_HELPED_UP,
    ),
    _BLOW._replace(
        number=117,
        name="shove",
        description="Push away with both hands",
        keys=SHOVE,
        part="chest",
        takes_both_hands=True,
        meeting=Meeting(gap=0.85),
        reaction=BE_SHOVED,
    ),
    _BLOW._replace(
        number=118,
        name="slap",
        description="Slap the cheek",
        keys=SLAP,
        part="cheek",
        meeting=Meeting(gap=0.8),
        reaction=BE_SLAPPED,
    ),
    _BLOW._replace(number=119, name="punch", description="Punch the face", reaction=BE_PUNCHED),
    _BLOW._replace(
        number=122,
        name="punch low",
        description="Punch the stomach",
        keys=PUNCH_LOW,
        part="belly",
        reaction=BE_WINDED,
    ),
    _BLOW._replace(
        number=120,
        name="knock down",
        description="Punch to the floor",
        reaction=BE_KNOCKED_DOWN,
        fells=True,
    ),
    Action(
        121,
        "block",
        "Ward off someone's punch",
        Kind.PAIR,
        BLOCK,
        meeting=Meeting(gap=1.5),
        reaction=BE_BLOCKED,
        parries=True,
        partner_feeling="angry",
    ),
)
