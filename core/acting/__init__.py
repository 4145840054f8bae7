"""The actions that any humanoid can play, as data. `perform.acting` fits them to a body."""

from ..world.clips import IDLE, ClipSet
from . import combat, gestures, pairs, postures, touches
from .action import Kind
from .stances import parted

ACTIONS = {
    action.name: action
    for kind in (gestures, touches, postures, pairs, combat)
    for action in kind.ACTIONS
}
RISING = "rise from {}"
"""The purpose of the clip that takes a crowd's member out of a posture."""
ALONE = {name: action for name, action in ACTIONS.items() if not action.reaction}
RISINGS = {RISING.format(name): each for name, each in ALONE.items() if each.kind == Kind.POSTURE}


def is_acted(clip_set: ClipSet, purpose: str) -> bool:
    """Whether an action or a stance stands in for a clip that is asked for."""
    is_an_action = purpose in ALONE or purpose in RISINGS or bool(parted(purpose)[1])
    return is_an_action and clip_set.is_person and not clip_set.clip(purpose)


def played_under(clip_set: ClipSet, purpose: str) -> str:
    """The purpose of the character's own clip that another is made from."""
    if not is_acted(clip_set, purpose):
        return purpose
    deed, _ = parted(purpose)
    return deed if clip_set.clip(deed) else IDLE
