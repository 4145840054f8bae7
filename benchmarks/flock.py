"""Bakes 10,000 flocking fish in a 40 m tank, against as many of Blender's own boids.

The fish also keep out of the glass and of each other, which boids do not.
"""

import argparse
from collections.abc import Callable
from functools import partial
from typing import Any

import bpy
from _whole_bakes import race

from offbook.core.world.clock import STEPS_PER_SECOND

AGENTS, TANK = 10_000, 40.0  # metres
SHORT, LONG = 2, 10  # seconds
LONGEST = 2500  # frames


def tank() -> Any:
    bpy.ops.mesh.primitive_cube_add(size=TANK)
    return bpy.context.object


def school(count: int) -> None:
    settings = tank().offbook
    settings.role, settings.count, settings.locomotion = "CROWD", count, {"SWIM"}
    goal = settings.goals.add()
    goal.kind, goal.style = "STYLE", "flocking"


def boids(count: int) -> Callable[[], None]:
    """With their default rules, Separate and Flock, which heed the ten nearest."""
    bpy.ops.wm.read_homefile(use_empty=True)
    scene, emitter = bpy.context.scene, tank()
    scene.frame_end = LONGEST
    settings = emitter.modifiers.new("Boids", "PARTICLE_SYSTEM").particle_system.settings
    settings.physics_type, settings.emit_from, settings.distribution = "BOIDS", "VOLUME", "RAND"
    settings.count, settings.render_type = count, "NONE"
    settings.frame_start, settings.frame_end, settings.lifetime = 1, 1, scene.frame_end
    scene.frame_set(1)

    def second() -> None:
        for _ in range(STEPS_PER_SECOND):
            scene.frame_set(scene.frame_current + 1)
        evaluated = emitter.evaluated_get(bpy.context.evaluated_depsgraph_get())
        if evaluated.particle_systems[0].particles[count - 1].velocity.length == 0:
            raise SystemExit("The boids did not move.")

    return second


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, default=AGENTS)
    parser.add_argument("--seconds", type=int, default=LONG)
    options, _ = parser.parse_known_args()
    count = options.agents
    peers = {"Blender's boids": partial(boids, count)}
    race(partial(school, count), peers, count, SHORT, options.seconds)


if __name__ == "__main__":
    main()
