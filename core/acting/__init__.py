"""The actions that any humanoid can play, as data. `perform.acting` fits them to a body."""

from . import gestures, pairs, postures, touches

ACTIONS = {
    action.name: action
    for action in (*gestures.ACTIONS, *touches.ACTIONS, *postures.ACTIONS, *pairs.ACTIONS)
}
BODY_PARTS = (
    *("", "head", "brow", "cheek", "mouth", "ear", "chest", "belly", "back"),
    *("shoulder", "arm", "forearm", "hand", "hip", "knee"),
)
"""Where a hand can go. Goals store their places here, so add to the end."""
RISING = "rise from {}"
"""The purpose of the clip that takes a crowd's member out of a posture."""
