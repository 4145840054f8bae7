"""The actions that any humanoid can play, as data. `perform.acting` fits them to a body."""

from ..world.clips import ClipSet
from . import gestures, pairs, postures, touches
from .action import Kind

ACTIONS = {
    action.name: action
    for action in (*gestures.ACTIONS, *touches.ACTIONS, *postures.ACTIONS, *pairs.ACTIONS)
}
RISING = "rise from {}"
"""The purpose of the clip that takes a crowd's member out of a posture."""
ALONE = {name: action for name, action in ACTIONS.items() if not action.reaction}
RISINGS = {RISING.format(name): each for name, each in ALONE.items() if each.kind == Kind.POSTURE}


def is_acted(clip_set: ClipSet, purpose: str) -> bool:
    """Whether an action stands in for a clip that is asked for."""
    is_an_action = purpose in ALONE or purpose in RISINGS
    return is_an_action and clip_set.is_person and not clip_set.clip(purpose)
