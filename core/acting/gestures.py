"""Actions of the face, the arms and the trunk, which need nothing and nobody."""

from . import expressions as faces
from .action import Action, Kind
from .keyframes import (
    ABOVE,
    AHEAD,
    BACK,
    BELOW,
    FIST,
    GRIP,
    IN,
    OPEN,
    PINCH,
    REST,
    SHOULDER,
    Hand,
    Keyframes,
    Pose,
    Sway,
    both_hands,
)

held = Keyframes.held

PALM_UP = Hand(SHOULDER, (0.42, 0.42, -0.36), ABOVE, OPEN, (0.6, 0.8, 0), elbow=-8)
ON_THE_BELLY = Hand("belly", (0, 0.05, 0), elbow=50)
ON_THE_HEART = Hand("chest", (0, -0.05, 0), shape=OPEN, elbow=30)
ON_THE_HIP = Hand("hip", (0, 0, 0.04), fingers=(0.8, 0, -0.6), elbow=75)
OVER_THE_MOUTH = Hand("mouth", (0.04, 0.02, -0.02), BACK, OPEN, (0, -0.6, 0.8), elbow=45)
OVERHEAD = Hand(SHOULDER, (0.12, 0.36, 0.86), (0.6, -0.8, 0), FIST, elbow=60)

_SHRUGGING = Pose(head=(-3, 12, 0), shoulders=(4, 0, 19), face=faces.DOUBTING).with_hands(PALM_UP)
SHRUG = held(_SHRUGGING, 1.8)

_HAND_OUT = Pose(head=(-4, -5, 0), right=Hand(SHOULDER, (0.82, 0.12, -0.2), ABOVE, OPEN))
_HAND_IN = Pose(
    spine=(-4, 0, -6),
    head=(-6, -9, 0),
    right=Hand(SHOULDER, (0.42, 0.08, 0.1), BACK, GRIP, (-0.2, 0, 1), elbow=5),
)
BECKON = Keyframes(
    {0: REST, 0.45: _HAND_OUT, 0.8: _HAND_IN, 1.15: _HAND_OUT, 1.5: _HAND_IN, 2.1: REST}, (0.8, 1.5)
)

_CLAPPING = Hand("chest", (0.4, 0.115, -0.02), IN, OPEN, (0.7, 0, 0.7), elbow=25)
CLAP = held(Pose(face=faces.SMILING).with_hands(_CLAPPING), 2.8, *both_hands((0, 0.115, 0), 2.6))

CHEER = held(
    Pose(spine=(-7, 0, 0), head=(-14, 0, 0), shoulders=(0, 0, 16), face=faces.LAUGHING).with_hands(
        OVERHEAD
    ),
    2.6,
    *both_hands((0, 0, 0.1), 2),
    Sway("shift", (0, 0, 0.012), 2),
    ease=0.7,
)

_ARMS_OUT = Pose(spine=(12, 0, 0)).with_hands(Hand(SHOULDER, (0.72, 0.12, -0.1), BELOW, OPEN))
_ARMS_UP = Pose(spine=(-6, 0, 0), head=(-8, 0, 0), shoulders=(0, 0, 16), face=faces.LAUGHING)
_ARMS_UP = _ARMS_UP.with_hands(Hand(SHOULDER, (0.18, 0.2, 0.92), AHEAD, OPEN, elbow=45))
STADIUM_WAVE = Keyframes(
    {0: REST, 0.45: _ARMS_OUT, 0.85: _ARMS_UP, 1.0: _ARMS_UP, 1.4: _ARMS_OUT, 1.9: REST}
)

_OVER_AN_EYE = Hand("brow", (0.02, 0.075, -0.09), BACK, fingers=ABOVE, elbow=25)
CRY = held(
    Pose(spine=(15, 0, 0), head=(22, 0, 0), shoulders=(10, 0, 6), face=faces.WEEPING).with_hands(
        _OVER_AN_EYE
    ),
    4.0,
    Sway("shoulders", (0, 0, 4), 3.3),
    Sway("spine", (2.5, 0, 0), 1.1),
    ease=0.7,
)

_THROWN_BACK = Pose(spine=(-13, 0, 0), head=(-20, 0, 0), face=faces.LAUGHING).with_hands(
    ON_THE_BELLY
)
_DOUBLED = _THROWN_BACK._replace(spine=(14, 3, 0), head=(-12, 5, 0))
LAUGH = Keyframes(
    {0: REST, 0.45: _THROWN_BACK, 1.1: _THROWN_BACK, 1.6: _DOUBLED, 2.2: _THROWN_BACK, 2.9: REST},
    (0.45, 2.2),
    (Sway("shoulders", (0, 0, 4), 4.5), Sway("head", (2.5, 0, 0), 4.5)),
)

SMILE = held(Pose(head=(-2, 6, 0), face=faces.SMILING), 1.8, ease=0.35)
FROWN = held(Pose(head=(6, 0, 0), face=faces.FROWNING), 1.8, ease=0.35)
_WINKING = Pose(
    head=(2, -7, 0), face={"eyeBlinkRight": 1, "cheekSquintRight": 1, "mouthSmile": 0.7}
)
WINK = held(_WINKING, 0.8, ease=0.2)
CLOSE_EYES = held(Pose(head=(5, 0, 0), face=faces.EYES_SHUT), 2.5, ease=0.3)

_BREATH_IN = Pose(
    spine=(-8, 0, 0), head=(-14, 0, 0), shoulders=(-3, 0, 14), face={"browInnerUp": 0.7}
)
_BREATH_OUT = Pose(
    spine=(15, 0, 0),
    head=(20, 4, 0),
    shoulders=(12, 0, -9),
    face={"browInnerUp": 0.7, "eyeBlink": 0.7, "mouthFunnel": 0.6, "jawOpen": 0.15},
)
SIGH = Keyframes({0: REST, 0.8: _BREATH_IN, 1.6: _BREATH_OUT, 2.1: _BREATH_OUT, 2.9: REST})

_YAWNING = Pose(
    spine=(-9, 0, 0),
    head=(-18, 0, 0),
    shoulders=(0, 0, 10),
    left=Hand(SHOULDER, (0, 0.55, 0.5), AHEAD, FIST, elbow=25),
    right=OVER_THE_MOUTH._replace(offset=(0.16, 0.1, -0.1)),
    face={"jawOpen": 1, "eyeBlink": 1, "browInnerUp": 0.6},
)
YAWN = held(_YAWNING, 3.0, ease=0.9)

_STRETCHED = Pose(spine=(-12, 0, 0), head=(-14, 0, 0), shoulders=(0, 0, 20), face=faces.EYES_SHUT)
STRETCH = held(
    _STRETCHED.with_hands(Hand(SHOULDER, (0.08, -0.2, 0.95), ABOVE, OPEN, IN, elbow=70)),
    3.4,
    Sway("spine", (0, 12, 0), 0.55),
    ease=0.8,
)

_AT_THE_NOSE = Hand("mouth", (0.05, 0.06, 0), (-0.7, -0.7, 0), fingers=(0.2, -0.2, 1), elbow=28)
_TICKLED = Pose(
    spine=(-10, 0, 0),
    head=(-26, 0, 0),
    shoulders=(0, 0, 10),
    face={"jawOpen": 0.5, "eyeBlink": 0.7, "browInnerUp": 1, "noseSneer": 0.8},
).with_hands(Hand("chest", (0.35, 0.2, 0.1), (-0.7, -0.7, 0)))
_SNEEZING = Pose(spine=(26, 0, 0), head=(20, 0, 0), face=faces.WINCING).with_hands(_AT_THE_NOSE)
SNEEZE = Keyframes(
    {0: REST, 0.7: _TICKLED, 0.85: _TICKLED, 1.08: _SNEEZING, 1.35: _SNEEZING, 2.1: REST}
)

_COUGHING = Pose(
    spine=(12, 0, 0),
    head=(8, 0, -8),
    left=ON_THE_HEART,
    right=Hand("mouth", (0.1, 0, 0), IN, FIST, (0.2, -0.3, 1), elbow=45),
    face={"eyeSquint": 1, "mouthFunnel": 0.7, "jawOpen": 0.3},
)
COUGH = held(_COUGHING, 2.0, Sway("spine", (5, 0, 0), 3), Sway("head", (5, 0, 0), 3))

_AGHAST = Pose(spine=(-8, 0, 0), shoulders=(0, 0, 12), face=faces.GASPING)
GASP = held(
    _AGHAST.with_hands(Hand("cheek", (0, 0, -0.05), shape=OPEN, fingers=ABOVE, elbow=25)),
    2.0,
    ease=0.7,
)

_FOLDED = Pose(
    spine=(-3, 0, 0),
    shoulders=(9, 0, 2),
    left=Hand("chest", (0.03, -0.24, -0.17), BACK, fingers=(-0.5, -1, 0.1), elbow=42),
    right=Hand("chest", (0.11, -0.26, -0.1), BACK, fingers=(-0.5, -1, 0.2), elbow=42),
)
CROSS_ARMS = held(_FOLDED, 4.0, ease=0.7)
HANDS_ON_HIPS = held(Pose(spine=(-3, 0, 0)).with_hands(ON_THE_HIP), 3.5)

_HUDDLED = _FOLDED._replace(spine=(10, 0, 0), shoulders=(12, 0, 16), face={"mouthStretch": 0.7})
SHIVER = held(_HUDDLED, 2.4, Sway("spine", (0, 0, 2.5), 7))

_AT_THE_EAR = Hand("ear", (0.04, 0.03, -0.08), IN, GRIP, (-0.2, 0, 1), elbow=45)
PHONE = held(
    Pose(head=(3, -9, 0), left=ON_THE_HIP, right=_AT_THE_EAR, carried=(-0.35, 0.03, 0.85)),
    4.5,
    Sway("head", (3, 0, 0), 0.8),
    ease=0.7,
)

_A_PAGE = Hand("chest", (0.48, 0.17, -0.08), (-0.5, -0.5, 0.7), OPEN, (0.8, -0.1, 0.6))
READ = held(
    Pose(spine=(4, 0, 0), head=(24, 0, 0), carried=(0.05, 0.12, 0.25)).with_hands(_A_PAGE),
    4.0,
    Sway("head", (0, 0, 4), 0.8),
)

_AT_THE_CHIN = Hand("mouth", (0.03, 0, -0.13), BACK, GRIP, (0, -0.3, 1), elbow=25)
_THINKING = _FOLDED._replace(
    head=(-5, 9, 10), right=_AT_THE_CHIN, face={"browDown": 0.5, "mouthPress": 0.6}
)
THINK = held(_THINKING, 3.2)

_HAND_UP = Hand(SHOULDER, (0.18, 0.12, 0.92), AHEAD, OPEN, elbow=45)
RAISE_HAND = held(Pose(spine=(0, 4, 0), right=_HAND_UP), 2.4)
HOLD_UP = held(Pose(head=(-6, 0, 0), carried=(0.25, 0, 0.8)), 2.4)
SHAKE_THING = held(Pose(carried=(0.1, 0, 0.35)), 2.0, Sway("carried", (0.03, 0, 0.09), 4))

_FIST_UP = Hand(SHOULDER, (0.52, 0.02, 0.28), (-0.6, -0.8, 0), FIST, elbow=10)
SHAKE_FIST = held(
    Pose(spine=(6, 0, 8), head=(-6, 0, -8), right=_FIST_UP),
    2.0,
    Sway("right", (0.08, 0, -0.03), 4),
)

_SALUTING = Hand("brow", (0.02, 0.2, -0.03), (0.3, -0.3, -0.9), OPEN, (0.1, -0.85, 0.5), elbow=75)
SALUTE = held(Pose(spine=(-4, 0, 0), right=_SALUTING), 2.1)

_RUBBING = Hand("belly", (0.45, 0, 0.02), IN, OPEN, (1, 0, -0.2), elbow=30)
WASH = held(
    Pose(spine=(13, 0, 0), head=(20, 0, 0)).with_hands(_RUBBING),
    3.2,
    *both_hands((0.07, 0, 0.03), 2.4, lag=0.5),
)

_AT_THE_LAPEL = Hand("chest", (0.06, 0.12, 0.1), BACK, GRIP, elbow=30)
_IN_A_SLEEVE = Hand(SHOULDER, (-0.15, 0.9, -0.2), BELOW, OPEN)
_ACROSS = _AT_THE_LAPEL._replace(offset=(0.08, -0.22, 0.18))
_BUTTONING = Pose(head=(26, 0, 0)).with_hands(
    Hand("chest", (0.12, 0.04, -0.08), BACK, PINCH, elbow=45)
)
DRESS = Keyframes(
    {
        0: REST,
        0.7: Pose(spine=(0, 0, -14), head=(8, 0, -28), left=_ACROSS, right=_IN_A_SLEEVE),
        1.6: Pose(spine=(0, 0, 14), head=(8, 0, 28), left=_IN_A_SLEEVE, right=_ACROSS),
        2.3: Pose(shoulders=(6, 0, 16)).with_hands(_AT_THE_LAPEL),
        2.8: _BUTTONING,
        3.7: _BUTTONING.with_hands(Hand("belly", (0.12, 0.04, 0), BACK, PINCH, elbow=55)),
        4.3: REST,
    }
)

_BEHIND = Hand("back", (0, 0.05, -0.3), BACK, elbow=75)
_BOWING = Pose(
    (-0.1, 0, -0.01), (32, 0, 0), (22, 0, 0), (12, 0, 0), left=_BEHIND, right=ON_THE_BELLY
)
BOW = held(_BOWING, 2.4, ease=0.8)

LOOK_UP = held(Pose(spine=(-5, 0, 0), head=(-27, 0, 0), face={"browInnerUp": 0.4}), 1.8, ease=0.45)
LOOK_DOWN = held(Pose(spine=(6, 0, 0), head=(30, 0, 0)), 2.0, ease=0.5)
LOOK_AWAY = held(Pose(spine=(2, 0, 14), head=(8, 0, 48)), 2.2, ease=0.5)
_ALERT = Pose(spine=(7, 5, 0), head=(-5, 15, -18), face={"browDown": 0.4, "eyeSquint": 0.3})
COCK_HEAD = held(_ALERT, 2.4, ease=0.45)

_GUARDING = Hand("chest", (0.32, 0.22, 0.04), AHEAD, OPEN, ABOVE, elbow=20)
_RECOILING = Pose(spine=(-11, 0, 0), head=(4, 0, 0), shoulders=(0, 0, 15), face=faces.GASPING)
FLINCH = held(_RECOILING.with_hands(_GUARDING), 1.5, ease=0.4)
GRIMACE = held(Pose(head=(-3, -6, 9), face=faces.WINCING | {"eyeBlink": 0.5}), 1.5, ease=0.3)
RAISE_EYEBROWS = held(
    Pose(head=(-5, 4, 0), face={"browInnerUp": 1, "browOuterUp": 1}), 1.5, ease=0.3
)

_STOOPED = Pose((-0.12, 0, -0.04), (30, 0, 0), (20, 0, 0), (-4, 0, 0))
STOOP = held(_STOOPED, 2.4, ease=0.8)
_ERECT = Pose(spine=(-9, 0, 0), head=(-5, 0, 0), shoulders=(-9, 0, 4))
STRAIGHTEN = held(_ERECT, 1.8, ease=0.5)
SLUMP = held(Pose(spine=(20, 0, 0), head=(18, 0, 0), shoulders=(12, 0, -9)), 2.8, ease=0.8)

_OFFERING = Hand(SHOULDER, (0.62, 0.4, -0.24), ABOVE, OPEN, elbow=10)
GESTICULATE = held(Pose(head=(0, 6, 0), right=_OFFERING), 1.9, Sway("right", (0, 0.08, 0.05), 1.2))
_FLUNG_OUT = Hand(SHOULDER, (0.4, 0.78, -0.08), (0.8, 0, 0.6), OPEN, elbow=15)
SPREAD_ARMS = held(Pose(spine=(-5, 0, 0), head=(-7, 0, 0)).with_hands(_FLUNG_OUT), 2.2)
_CLASPED = Hand("chest", (0.24, 0.035, -0.06), IN, GRIP, (0.5, 0, 0.85), elbow=25)
CLASP_HANDS = held(Pose(head=(4, 0, 0)).with_hands(_CLASPED), 2.6)
COVER_FACE = held(Pose(spine=(9, 0, 0), head=(18, 0, 0)).with_hands(_OVER_AN_EYE), 2.8, ease=0.7)

_FINGERING = Hand("chest", (0.42, 0.1, -0.14), (0, -0.7, -0.7), PINCH, (0.8, -0.5, 0), elbow=30)
_BUSY = Pose(spine=(6, 0, 0), head=(27, 0, 0), carried=(0.05, 0.12, 0.2)).with_hands(_FINGERING)
FIDDLE = held(_BUSY, 2.6, *both_hands((0.02, 0.05, 0.04), 1.5, lag=0.5))

_BOTH = (CLAP, WASH, DRESS)
ACTIONS = tuple(
    Action(number, name, description, Kind.GESTURE, keys, feeling, takes_both_hands=keys in _BOTH)
    for number, name, description, keys, feeling in (
        (40, "shrug", "Lift the shoulders, with the palms up", SHRUG, ""),
        (41, "beckon", "Wave someone over", BECKON, ""),
        (42, "clap", "Applaud", CLAP, "happy"),
        (43, "cheer", "Throw both fists in the air", CHEER, "happy"),
        (44, "cry", "Sob into the hands", CRY, "sad"),
        (45, "laugh", "Rock with laughter", LAUGH, "happy"),
        (46, "smile", "Smile for a moment", SMILE, "happy"),
        (47, "frown", "Frown for a moment", FROWN, ""),
        (48, "wink", "Wink", WINK, ""),
        (49, "close eyes", "Keep the eyes shut", CLOSE_EYES, ""),
        (50, "sigh", "Breathe in, and slump", SIGH, ""),
        (51, "yawn", "Yawn behind a hand", YAWN, "tired"),
        (52, "stretch", "Stretch both arms overhead", STRETCH, ""),
        (53, "sneeze", "Sneeze into the hands", SNEEZE, ""),
        (54, "cough", "Cough into a fist", COUGH, ""),
        (55, "gasp", "Clap both hands to the cheeks", GASP, "surprised"),
        (56, "cross arms", "Fold the arms", CROSS_ARMS, ""),
        (57, "hands on hips", "Stand with the hands on the hips", HANDS_ON_HIPS, ""),
        (58, "shiver", "Hug oneself and tremble", SHIVER, ""),
        (59, "phone", "Hold a phone to the ear", PHONE, ""),
        (60, "read", "Read what is in the hands", READ, ""),
        (61, "think", "Hold the chin", THINK, ""),
        (62, "raise hand", "Put a hand up", RAISE_HAND, ""),
        (63, "hold up", "Lift what is in the hands", HOLD_UP, ""),
        (64, "rattle", "Shake what is in the hands", SHAKE_THING, ""),
        (65, "shake fist", "Shake a fist", SHAKE_FIST, "angry"),
        (66, "salute", "Salute", SALUTE, ""),
        (67, "wash", "Rub the hands together", WASH, ""),
        (68, "dress", "Mime putting on a coat", DRESS, ""),
        (69, "bow", "Bow from the hips", BOW, ""),
        (130, "look up", "Lift the head", LOOK_UP, ""),
        (131, "look down", "Lower the head", LOOK_DOWN, ""),
        (132, "look away", "Turn the head aside", LOOK_AWAY, ""),
        (133, "cock head", "Tilt the head to listen", COCK_HEAD, ""),
        (134, "flinch", "Start back", FLINCH, "surprised"),
        (135, "grimace", "Screw up the face", GRIMACE, ""),
        (136, "raise eyebrows", "Raise the eyebrows", RAISE_EYEBROWS, ""),
        (137, "stoop", "Bend over", STOOP, ""),
        (138, "straighten", "Draw oneself up", STRAIGHTEN, ""),
        (139, "slump", "Let the head and the shoulders sink", SLUMP, ""),
        (140, "gesticulate", "Make a point with an open hand", GESTICULATE, ""),
        (141, "spread arms", "Fling both arms wide", SPREAD_ARMS, ""),
        (142, "clasp hands", "Clasp the hands before the chest", CLASP_HANDS, ""),
        (143, "cover face", "Hide the face in both hands", COVER_FACE, ""),
        (144, "fiddle", "Busy the fingers with what is in the hands", FIDDLE, ""),
        (150, "stadium wave", "Sweep both arms up and down again", STADIUM_WAVE, "happy"),
    )
)
