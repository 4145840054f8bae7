"""Plays baked crowds of several sizes, weighs their files, and exports a hundred members."""

import argparse
import math
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy
import numpy as np
from _whole_bakes import file_bytes, frame_cost, timed

import offbook
from offbook.addon.bake.write import write_take
from offbook.addon.scene.read import read_scene
from offbook.core.nav.router import Router
from offbook.core.sim.state import begin
from offbook.core.world.arrays import direction_of
from offbook.core.world.clock import STEP
from offbook.core.world.take import Take
from offbook.core.world.work import finish

COUNTS, FRAMES = (60, 1_000, 10_000), 250
EXPORTED, EXPORTED_FRAMES = 100, 96
BOIDS_FRAMES = 20


def new_scene(count: int) -> Any:
    """A floor, with a square metre for each of so many."""
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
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


def milling_crowd(count: int) -> None:
    """The built-in people, with their motion given."""
    scene = new_scene(count)
    area = bpy.context.object.copy()
    scene.collection.objects.link(area)
    area.offbook.role, area.offbook.count = "CROWD", count
    reading = finish(read_scene(scene))
    bodies = finish(begin(reading.stage, Router(reading.stage.scenery))).view.bodies
    finish(write_take(scene, reading, milling(bodies, reading.stage.clock), {}))


def boids_frame(count: int) -> float:
    """Milliseconds, with Blender's defaults, on the same floor."""
    scene = new_scene(count)
    emitter = bpy.context.object
    settings = emitter.modifiers.new("Boids", "PARTICLE_SYSTEM").particle_system.settings
    settings.physics_type, settings.count = "BOIDS", count
    settings.frame_start = settings.frame_end = 1
    settings.lifetime = FRAMES
    settings.boids.use_flight, settings.boids.use_land = False, True
    scene.frame_set(1)
    costs = [timed(partial(scene.frame_set, frame)) for frame in range(2, BOIDS_FRAMES)]
    return 1000 * float(np.median(costs))


def export() -> None:
    scene = new_scene(16 * EXPORTED)
    bpy.ops.mesh.primitive_plane_add(size=1.2 * math.sqrt(EXPORTED))
    settings = bpy.context.object.offbook
    settings.role, settings.count, scene.frame_end = "CROWD", EXPORTED, EXPORTED_FRAMES
    bpy.ops.object.empty_add(location=(1.8 * math.sqrt(EXPORTED), 0, 0))
    goal = settings.goals.add()
    goal.kind, goal.target = "GO_TO", bpy.context.object
    bpy.ops.offbook.bake()
    with TemporaryDirectory() as folder:
        path = Path(folder) / "crowd.glb"
        cost = timed(
            partial(bpy.ops.offbook.export, filepath=str(path), format="GLTF", members=EXPORTED)
        )
        size = path.stat().st_size / 1e6
    print(
        f"{EXPORTED} members over {EXPORTED_FRAMES} frames: a glTF of {size:.0f} MB in {cost:.1f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--counts", type=int, nargs="+", default=COUNTS)
    counts = parser.parse_known_args()[0].counts
    offbook.register()
    print(f"Blender {bpy.app.version_string}, in processor time")
    for count in counts:
        milling_crowd(count)
        frame, size = frame_cost(25), file_bytes(compress=True) / 1e6
        print(f"{count:,} members: a frame plays in {frame:.1f} ms; compressed, {size:.1f} MB")
    print(f"{counts[-1]:,} boids: a frame takes {boids_frame(counts[-1]):.0f} ms")
    export()


if __name__ == "__main__":
    main()
