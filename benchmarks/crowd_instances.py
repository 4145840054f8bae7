"""Plays 10,000 baked members beside Blender's boids, and writes 100,000 over 250 frames."""

import argparse
import math
import platform
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import bpy
import numpy as np

import offbook
from offbook.addon.bake.write import write_take
from offbook.addon.baked.crowds import whole_take
from offbook.addon.scene.read import read_scene
from offbook.core.nav.router import Router
from offbook.core.sim.state import begin
from offbook.core.world.arrays import direction_of
from offbook.core.world.clock import STEP
from offbook.core.world.take import Take
from offbook.core.world.work import finish

PLAYED, FRAMES, ROUNDS = 10_000, 250, 5
TIMED_FRAMES = 10
MOST_OF_BOIDS = 0.1


def timed(job: Callable[[], Any]) -> tuple[float, Any]:
    start = time.process_time()
    result = job()
    return time.process_time() - start, result


def new_scene(count: int) -> Any:
    """A floor, with a square metre for each of so many."""
    scene = bpy.data.scenes.new("Benchmark")
    bpy.context.window.scene = scene
    scene.frame_end = FRAMES
    bpy.ops.mesh.primitive_plane_add(size=math.sqrt(count))
    return scene


def milling(bodies: Any, clock: Any) -> Take:
    """Everyone stands, walks and runs in turn, which needs every pose of the gaits."""
    position = np.empty((clock.steps, len(bodies), 3), dtype=np.float32)
    heading = np.empty(position.shape[:2], dtype=np.float32)
    here = bodies.position.copy()
    for step in range(clock.steps):
        speed = bodies.speed * np.maximum(0.7 + 1.3 * np.sin(step * STEP + 7 * bodies.heading), 0)
        position[step], heading[step] = here, bodies.heading + 0.2 * step * STEP
        here[:, :2] += direction_of(heading[step]) * speed[:, None] * STEP
    return Take(clock, (), position, heading, model=bodies.model)


def baked_crowd(count: int) -> Any:
    """The built-in people, with the motion given, so that only this part of a bake is timed."""
    scene = new_scene(count)
    area = bpy.context.object.copy()
    scene.collection.objects.link(area)
    area.offbook.role, area.offbook.count = "CROWD", count
    reading = finish(read_scene(scene))
    router = Router(reading.stage.scenery)
    with_ground, _ = timed(lambda: finish(begin(reading.stage, router)))
    placing, state = timed(lambda: finish(begin(reading.stage, router)))
    bodies = state.view.bodies
    take = milling(bodies, reading.stage.clock)
    writing, _ = timed(lambda: finish(write_take(scene, reading, take, {})))
    print(
        f"{int(bodies.present.sum()):,} members: placed in {placing:.1f} s ({with_ground:.1f} s "
        f"with finding the ground), {FRAMES} frames written in {writing:.1f} s"
    )
    check_last_frame(scene, take)
    return scene


def check_last_frame(scene: Any, take: Take) -> None:
    scene.frame_set(FRAMES)
    shown = np.full(take.position.shape[1:], np.nan)
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        if each.is_instance and each.object.type == "MESH":
            shown[each.persistent_id[1]] = each.matrix_world.translation
    error = np.abs(shown - take.position[-1]).max()
    print(f"  on the last frame, the worst is {1000 * error:.3f} mm from where it should be")


def boids(count: int) -> Any:
    """Blender's defaults, on the same floor."""
    scene = new_scene(count)
    emitter = bpy.context.object
    settings = emitter.modifiers.new("Boids", "PARTICLE_SYSTEM").particle_system.settings
    settings.physics_type, settings.count = "BOIDS", count
    settings.frame_start = settings.frame_end = 1
    settings.lifetime = FRAMES
    settings.boids.use_flight, settings.boids.use_land = False, True
    scene.frame_set(1)
    return scene


def play(scene: Any) -> None:
    for _ in range(TIMED_FRAMES):
        scene.frame_set(scene.frame_current + 1)


def frame_costs(*scenes: Any) -> list[float]:
    """Median milliseconds a frame, with the scenes taking turns."""
    rounds = [[timed(partial(play, scene))[0] for scene in scenes] for _ in range(ROUNDS)]
    return list(np.median(rounds, axis=0) * 1000 / TIMED_FRAMES)


def peak_gigabytes() -> float:
    if sys.platform == "win32":
        return math.nan
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 2**30


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--most", type=int, default=100_000, help="members to write; 0 skips it")
    options, _ = parser.parse_known_args()
    offbook.register()
    print(f"Blender {bpy.app.version_string} on {platform.machine()}, in processor time")
    crowd = baked_crowd(PLAYED)
    crowd.frame_set(1)
    ours, theirs = frame_costs(crowd, boids(PLAYED))
    print(
        f"  a frame plays in {ours:.1f} ms, and one of as many boids takes {theirs:.0f} ms: "
        f"{ours / theirs:.3f} of it, against a target of {MOST_OF_BOIDS}"
    )
    if options.most:
        bpy.ops.wm.read_homefile(use_empty=True)
        crowd = baked_crowd(options.most)
        crowd.frame_set(1)
        print(f"  a frame plays in {frame_costs(crowd)[0]:.0f} ms")
        print(f"  the process has peaked at {peak_gigabytes():.2f} GB")
        print(f"  the motion is read back in {timed(lambda: whole_take(crowd))[0]:.1f} s")


if __name__ == "__main__":
    main()
