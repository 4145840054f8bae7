"""Small Stages for percepts and tables, with no Blender."""

import numpy as np
from support.shapes import box, floor, scenery

from offbook.core.nav.router import Router
from offbook.core.sim.run import simulate
from offbook.core.sim.state import begin
from offbook.core.vocabulary.percepts import evaluate, parse_condition
from offbook.core.world.clock import Clock
from offbook.core.world.spelling import noun_of
from offbook.core.world.stage import Character, Shape, Stage, Target, Text
from offbook.core.world.work import finish

PIGEON = """,Wander,Eating,Pursuit
See(feed),0.2,0.0,0.8
Destroyed(feed),0.7,0.0,0.3
Hungry,0.0,0.5,0.5
Wander,0.7,0.0,0.3
Eating(feed),0.2,0.8,0.0
Style,wander,still,pursuit
Animation,walk,eat,run
"""
"""The table of Guan and others' Conceptual Farm."""


def body(name, at, table=None, **settings):
    text = Text("Table", table) if table else None
    position = np.array([*at, 0.0][:3], dtype=float)
    identity = sum(map(ord, name))
    return Character(identity, name, position, noun=noun_of(name), table=text, **settings)


def thing(name, at, size=(0.04, 0.04, 0.04), shape=Shape.SOLID, **settings):
    base = np.array([*at, 0.0][:3], dtype=float)
    triangles = box(base + np.array([0, 0, size[2] / 2]), size)
    return Target(name, shape, base, triangles, noun=noun_of(name), **settings)


def stage_of(bodies, things=(), walls=(), seconds=5, **settings):
    stand_ins = [
        Target(each.name, Shape.CHARACTER, each.position, character=row, noun=each.noun)
        for row, each in enumerate(bodies)
    ]
    clock = Clock(1, 1 + round(24 * seconds))
    targets = (*things, *stand_ins)
    return Stage(scenery(floor(7), *walls), tuple(bodies), targets, clock, **settings)


def state_of(stage):
    return finish(begin(stage, Router(stage.scenery)))


def take_of(stage):
    return finish(simulate(stage))


def noticed(text, moment, row=0):
    """The name of what a row notices; True if the condition holds of nothing; or else False."""
    if isinstance(moment, Stage):
        moment = state_of(moment).view.moment()
    [holds], [entity] = evaluate(parse_condition(text), moment, np.array([row]))
    return moment.things.name(entity) if entity >= 0 else bool(holds)
