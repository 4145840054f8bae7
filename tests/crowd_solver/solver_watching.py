"""Hands a run to the judge. It is apart from the staging, which benchmarks use without bpy."""

import numpy as np
from support.cleanness import Motion, walking


def watch(run):
    is_single = (run.view.bodies.crowd < 0) & ~run.view.bodies.kinematic
    sizes = zip(run.radius, run.view.bodies.height, ~is_single, strict=True)
    bodies = [walking(*each) for each in sizes]
    movers = run.scenery.movers
    steps = range(len(run.position)) if movers else ()
    moving = [np.concatenate([mover.triangles_at(step) for mover in movers]) for step in steps]
    return Motion.of_take(run, bodies, run.scenery.triangles, moving)
