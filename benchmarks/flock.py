"""Simulates 10,000 flocking fish in a tank, against as many of Blender's own boids.

Both start in the same cube at the same speed, and are timed in turns, a simulated second at a time,
in processor seconds. The fish also keep out of the glass and of each other, which boids do not.
"""

import argparse
import platform
import time
from collections.abc import Callable
from typing import Any

import bpy
import numpy as np

import offbook
from offbook.addon.scene.read import read_scene
from offbook.core.motion.styles.mates import NOTICE, spacing_of
from offbook.core.nav.router import Router
from offbook.core.sim.recording import Recorder
from offbook.core.sim.state import begin
from offbook.core.sim.step import step
from offbook.core.world.clock import STEPS_PER_SECOND
from offbook.core.world.pairs import close_pairs
from offbook.core.world.work import finish

AGENTS, NEIGHBOURS = 10_000, 10
RADIUS, SPEED = 0.08, 0.5
SIGHT = NOTICE * float(spacing_of(np.array(RADIUS), np.array(SPEED)))
GATHERING = 2.3  # the flock starts this much thinner, since it draws together
SETTLING, SECONDS = 1, 5


def tank(scene: Any, count: int) -> Any:
    """A cube in which each agent has its ten neighbours within sight."""
    volume = GATHERING * count * 4 / 3 * np.pi * SIGHT**3 / NEIGHBOURS
    bpy.ops.mesh.primitive_cube_add(size=np.cbrt(volume))
    return scene.objects["Cube"]


def start_fish(scene: Any, count: int) -> tuple[Callable[[], None], Callable[[], float]]:
    """Returns functions that simulate a second more, and that count the neighbours."""
    settings = tank(scene, count).offbook
    settings.role, settings.count, settings.locomotion = "CROWD", count, {"SWIM"}
    settings.radius, settings.speed = RADIUS, SPEED
    goal = settings.goals.add()
    goal.kind, goal.style = "STYLE", "flocking"
    stage = finish(read_scene(scene)).stage
    state, recorder = finish(begin(stage, Router(stage.scenery))), Recorder(stage)
    bodies = state.view.bodies
    if not bodies.present.all():
        raise SystemExit(f"Only {bodies.present.sum()} fish had room.")

    def second() -> None:
        for _ in range(STEPS_PER_SECOND):
            finish(step(state))
            recorder.record(state)

    return second, lambda: 2 * len(close_pairs(bodies.position, SIGHT)[0]) / count


def start_boids(scene: Any, count: int) -> Callable[[], None]:
    """With their default rules, Separate and Flock, which heed the ten nearest."""
    emitter = scene.objects["Cube"]
    emitter.modifiers.new("Boids", "PARTICLE_SYSTEM")
    settings = emitter.particle_systems[0].settings
    settings.physics_type, settings.emit_from, settings.distribution = "BOIDS", "VOLUME", "RAND"
    settings.count, settings.particle_size, settings.render_type = count, RADIUS, "NONE"
    settings.frame_start, settings.frame_end, settings.lifetime = 1, 1, scene.frame_end + 1
    settings.boids.air_speed_max = SPEED
    scene.frame_set(1)

    def second() -> None:
        for _ in range(STEPS_PER_SECOND):
            scene.frame_set(scene.frame_current + 1)
        evaluated = emitter.evaluated_get(bpy.context.evaluated_depsgraph_get())
        if evaluated.particle_systems[0].particles[count - 1].velocity.length == 0:
            raise SystemExit("The boids did not move.")

    return second


def timed(run: Callable[[], None]) -> float:
    start = time.process_time()
    run()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", type=int, default=AGENTS)
    parser.add_argument("--seconds", type=int, default=SECONDS)
    options = parser.parse_args()
    offbook.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.frame_end = (SETTLING + options.seconds) * STEPS_PER_SECOND + 1
    fish, count_neighbours = start_fish(scene, options.agents)
    boids = start_boids(scene, options.agents)
    rounds = [
        (timed(fish), timed(boids), count_neighbours()) for _ in range(SETTLING + options.seconds)
    ]
    ours, theirs, neighbours = np.mean(rounds[SETTLING:], axis=0)
    print(f"Blender {bpy.app.version_string} on {platform.machine()}, mean of {options.seconds} s")
    print(f"{options.agents:,} agents, with {neighbours:.1f} neighbours each within {SIGHT:.2f} m")
    for name, seconds in (("Offbook", ours), ("Blender's boids", theirs)):
        print(f"{name:16}{1000 * seconds / STEPS_PER_SECOND:6.1f} ms a step")
    print(f"Offbook is {theirs / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
