"""What someone has in hand while doing something else: `enters, carrying a tray`."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from .chunking import APPOSED, Complement, Nominal
from .factuality import TRAVEL, Factuality
from .predicates import Predicate
from .referring import BODY

_ARRIVING = {"enter", "return", "appear", "reappear", "arrive"}
_CARRYING = {"carry", "hold", "bear", "bring", "clutch", "drag", "lug"}
_HANDS = {"hand", "hands", "arm", "arms"}


def with_what_is_carried(predicates: Sequence[Predicate]) -> list[Predicate]:
    """However it is told of an entrance, it becomes `enters with the tray`."""
    merged: list[Predicate] = []
    entrance = None
    for predicate in predicates:
        is_a_rider = predicate.alongside or predicate.factuality == Factuality.UNDERGONE
        if _is_an_entrance(predicate):
            entrance = len(merged)
        elif predicate.subject or not is_a_rider:
            entrance = None
        carried, rest = _carried_in(predicate)
        if entrance is None or carried is None:
            merged.append(predicate)
            continue
        if predicate.verb not in _CARRYING:
            merged.append(replace(predicate, complements=rest))
        whole = merged[entrance]
        complements = (*whole.complements, Complement("with", carried))
        merged[entrance] = replace(whole, complements=complements)
    return merged


def _is_an_entrance(predicate: Predicate) -> bool:
    is_inwards = Complement("in") in predicate.complements[:2]
    comes = predicate.verb in _ARRIVING or (is_inwards and predicate.verb not in _CARRYING)
    comes |= predicate.verb in TRAVEL and Complement("on") in predicate.complements[:1]
    return comes and predicate.factuality == Factuality.HAPPENS


def _carried_in(predicate: Predicate) -> tuple[Nominal | None, tuple[Complement, ...]]:
    """With the complements that do not tell of it."""
    complements = predicate.complements
    for thing, where in pairwise((*complements, Complement(""))):
        if not thing.nominal or thing.nominal.name or thing.nominal.head in BODY:
            continue
        is_in_hand = thing.preposition in {"", APPOSED, "with"} and any(
            map(_is_a_hand, (where, *thing.told))
        )
        if is_in_hand or (predicate.verb in _CARRYING and not thing.preposition):
            return thing.nominal, tuple(each for each in complements if each not in (thing, where))
    return None, complements


def _is_a_hand(where: Complement) -> bool:
    is_held = where.preposition in {"in", "under", "over"}
    return is_held and where.nominal is not None and where.nominal.head in _HANDS
