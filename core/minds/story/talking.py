"""The verbs of the voice."""

import numpy as np

from ...orders import verbs
from ...vocabulary.things import NOTHING
from ...world.arrays import flat_distance
from ...world.clock import STEP
from .asides import BREATH_AFTER, BREATH_BEFORE
from .gesturing import addressed
from .moves import Aside, Move
from .plan import Plan
from .syntax import Clause, Length

CHAT, TURN_TO_TALK, A_WORD = 4.0, 2.0, 1.2  # seconds
CALLING_DISTANCE = 2.5  # metres
USUAL_FPS = 24.0
MOST_TURNS = 100


def say(plan: Plan) -> None:
    clause = plan.clause
    listeners = addressed(plan, ["", "to", "at", "with"])
    if clause.quote is not None:
        plan.add(Aside.SAY, *listeners[:1], words=clause.quote, listeners=tuple(listeners))
    elif clause.verb == "talk" or clause.lemma == "speak":
        _chat(plan, listeners)
    elif listeners:
        lasts = clause.lasts or Length(A_WORD)
        plan.add(Aside.SAY, listeners[0], lasts=lasts, listeners=tuple(listeners))
    else:
        raise plan.lacks(f'{clause.written} "Hello"')


def say_unseen(clause: Clause) -> Move:
    name = clause.subject.text if clause.subject else ""
    return Move(NOTHING, Aside.SAY_UNSEEN, place=name, lasts=clause.lasts, words=clause.quote or "")


def _chat(plan: Plan, listeners: list[int]) -> None:
    """With no words given, they take turns to talk."""
    world, together = plan.world, plan.resolver.memory.subjects
    is_a_circle = not listeners and len(together) > 2
    if is_a_circle:
        _gather(plan, together if plan.actor == together[0] else [plan.actor], together)
    if plan.actor in together[1:]:
        return  # the first of them has planned it for all
    listeners = listeners or [who for who in together if who != plan.actor]
    lasts = plan.clause.lasts or Length(CHAT)
    gaps = flat_distance(world.centre[plan.actor], world.centre[listeners[:1]])
    is_far = (gaps > CALLING_DISTANCE).any() and not is_a_circle
    if world.seat[plan.actor] == NOTHING and is_far:
        plan.go_to(listeners[0])
    talkers = [plan.actor, *(who for who in listeners if plan.is_cast(who))]
    turns = max(round(lasts.at(USUAL_FPS) / TURN_TO_TALK), 1) if len(talkers) > 1 else 1
    # The time asked for includes the breaths between the turns.
    breaths = min((BREATH_BEFORE + BREATH_AFTER) * STEP, lasts.at(USUAL_FPS) / turns / 2)
    each = Length(lasts.seconds / turns - breaths, lasts.frames / turns)
    for turn in range(min(turns, MOST_TURNS)):
        speaker = talkers[turn % len(talkers)]
        others = tuple(who for who in (plan.actor, *listeners) if who != speaker)
        plan.add(Aside.SAY, *others[:1], actor=speaker, lasts=each, listeners=others)
    plan.target = listeners[0] if listeners else NOTHING


def _gather(plan: Plan, who: list[int], company: list[int]) -> None:
    """Round one who sits, or else round whoever is most in the midst of them."""
    world = plan.world
    if not all(map(plan.is_cast, company)):
        return
    apart = flat_distance(world.centre[company][:, None], world.centre[company]).sum(axis=1)
    host = company[int(np.lexsort((apart.round(1), world.seat[company] == NOTHING))[0])]
    for each in who:
        if each != host and world.seat[each] == NOTHING:
            plan.add(verbs.GO_TO, host, actor=each)
