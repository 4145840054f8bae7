"""A verb for each of the actions. Those of one kind are carried out alike."""

from collections.abc import Callable

from ....acting import ACTIONS
from ....acting.action import Action, Kind
from ...verb import Verb
from . import alone, pairs, postures, touching, walking_beside

_MAKERS: dict[Kind, Callable[[Action], Verb]] = {
    Kind.GESTURE: alone.verb_for,
    Kind.WHOLE_BODY: alone.verb_for,
    Kind.TOUCH: touching.verb_for,
    Kind.POSTURE: postures.verb_for,
    Kind.PAIR: pairs.verb_for,
    Kind.BESIDE: walking_beside.verb_for,
}
ACTION_VERBS = {name: _MAKERS[action.kind](action) for name, action in ACTIONS.items()}
