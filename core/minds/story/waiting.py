"""Waiting, staying and stopping."""

from dataclasses import replace

import numpy as np

from ...orders import verbs
from ...vocabulary.referents import Refusal
from ...vocabulary.things import NOTHING
from . import going
from .plan import Plan
from .syntax import Length

A_PAUSE = Length(1.0)


def wait(plan: Plan) -> None:
    clause = plan.clause
    if clause.parts and clause.parts[0].relation == "for":
        raise Refusal(
            f"'{clause.text}' does not say until when. Give it seconds, or write it as 'waits "
            "until Tom is near Mia'. If it is spoken, put it in quotes."
        )
    if clause.parts and not _is_there(plan):
        plan.clause = replace(clause, verb="stand")
        going.go(plan)
    if clause.verb != "stop" or clause.lasts or not clause.parts:
        plan.add(verbs.WAIT, lasts=clause.lasts or (None if clause.until else A_PAUSE))


def feel(plan: Plan) -> None:
    """It takes no time, unless the line says how long."""
    if plan.clause.lasts:
        plan.add(verbs.WAIT, lasts=plan.clause.lasts)


def _is_there(plan: Plan) -> bool:
    """`Stays on the sofa` and `waits at the table` do not get a sitter up."""
    world, first = plan.world, plan.clause.parts[0]
    if world.seat[plan.actor] == NOTHING or first.relation not in {"on", "in", "at", "near"}:
        return False
    try:
        plan.resolver.matcher.narrowed(np.array([plan.actor]), plan.clause.parts, plan.who)
    except Refusal:
        return False
    return True
