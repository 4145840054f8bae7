"""The two halves of an exchange of blows, each played alone, with a weapon in the hand or none.

They share one timing, so that any blow fits any answer to it.
"""

from . import expressions as faces
from .action import Action, Kind
from .keyframes import (
    BACK,
    FIST,
    IN,
    REST,
    SHOULDER,
    Hand,
    Keyframes,
    Pose,
    Sway,
)

BLOW_LANDS, EXCHANGE = 0.7, 1.35  # seconds

_SHIELDING = Hand(SHOULDER, (0.56, -0.3, -0.25), (-0.8, -0.6, 0), FIST, elbow=50)
_ARMED = Hand(SHOULDER, (0.4, 0.12, -0.4), IN, FIST, (1, 0, -0.2), elbow=15)
# A weapon leaves the fist square to the fingers. As a blow lands, the chest has turned to the left.
_EDGE_ON = (0.4, -0.9, 0)
ON_GUARD_POSE = Pose((-0.02, 0, -0.07), (4, 0, -12), (6, 0, 0), (-6, 0, 12), knees=8)._replace(
    left=_SHIELDING, right=_ARMED, left_foot=(0.2, 0.04, 0), right_foot=(-0.2, 0.05, 0)
)
GUARD = Keyframes.held(ON_GUARD_POSE, 2.2, Sway("shift", (0.015, 0, 0.01), 1))

_RAISED = Pose((-0.05, 0, 0), spine=(-10, 0, -16), head=(6, 0, 16), face=faces.STRAINING)._replace(
    right=Hand(SHOULDER, (0.3, 0.25, 0.5), IN, FIST, elbow=35)
)
_BROUGHT_DOWN = Pose((0.12, 0, -0.04), (6, 0, 14), (10, 0, 20), (-12, 0, -32))._replace(
    right=Hand(SHOULDER, (0.68, 0.34, 0.02), _EDGE_ON, FIST, (0.7, 0.3, -0.5), elbow=30),
    face=faces.STRAINING,
)
SWING = Keyframes(
    {0: REST, 0.5: _RAISED, BLOW_LANDS: _BROUGHT_DOWN, 0.8: _BROUGHT_DOWN, EXCHANGE: REST}
)

_DRAWN_BACK = _RAISED._replace(
    spine=(-2, 0, -22),
    head=(0, 0, 22),
    right=Hand(SHOULDER, (-0.05, 0.25, -0.72), IN, FIST, (0.3, 0, -1), elbow=20),
)
_LUNGING = _BROUGHT_DOWN._replace(
    shift=(0.16, 0, -0.06),
    right=Hand(SHOULDER, (0.6, 0.3, -0.42), _EDGE_ON, FIST, (0.5, 0.2, -0.85)),
)
THRUST = Keyframes({0: REST, 0.5: _DRAWN_BACK, BLOW_LANDS: _LUNGING, 0.8: _LUNGING, EXCHANGE: REST})

_COVERING = Pose((-0.06, 0, -0.05), spine=(2, 0, -8), head=(10, 0, 8), face=faces.STRAINING)
_COVERING = _COVERING._replace(left=Hand(SHOULDER, (0.6, -0.3, 0.15), BACK, FIST, elbow=55))
_JARRED = _COVERING._replace(shift=(-0.11, 0, -0.08), spine=(-5, 0, -8))
PARRY = Keyframes(
    {0: REST, 0.15: REST, 0.6: _COVERING, BLOW_LANDS: _COVERING, 0.82: _JARRED, EXCHANGE: REST}
)

_STRUCK = Pose((-0.14, 0, -0.04), (-6, 0, 0), (-18, -5, -10), (-18, -6, -16), face=faces.WINCING)
REEL = Keyframes({0: REST, BLOW_LANDS - 0.04: REST, 0.88: _STRUCK, EXCHANGE: REST})

ACTIONS = tuple(
    Action(number, name, description, Kind.WHOLE_BODY, keys)
    for number, name, description, keys in (
        (151, "guard", "Stand ready to fight", GUARD),
        (152, "swing", "Bring a blow down from overhead", SWING),
        (153, "thrust", "Lunge with the right hand", THRUST),
        (154, "parry", "Ward off a blow with the left arm", PARRY),
        (155, "reel", "Be rocked back by a blow", REEL),
    )
)
