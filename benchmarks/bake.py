"""Bakes 200 agents over 250 frames in a furnished set, against the time that the shot plays."""

import argparse
import platform
import time
from typing import Any

import bpy
import numpy as np

import offbook
from offbook.addon.bake.job import forget_bakes

AGENTS, FRAMES = 200, 250
HALL = np.array([48.0, 32.0])
BAY = 4.0
ROUNDS = 3


def add(kind: str, scale: Any = (1, 1, 1), **settings: Any) -> Any:
    getattr(bpy.ops.mesh, f"primitive_{kind}_add")(**settings)
    obj = bpy.context.object
    obj.scale = scale
    return obj


def place(model: Any, at: Any, turn: float = 0.0) -> Any:
    obj = model.copy()
    obj.location.xy, obj.rotation_euler.z = at, turn
    bpy.context.scene.collection.objects.link(obj)
    return obj


def furnish(rng: np.random.Generator) -> list[Any]:
    """A table, a lamp and three stools in each bay of a partitioned hall. Returns the tables."""
    add("cube", (*HALL / 2, 0.1), location=(*HALL / 2, -0.1))
    for x in (16, 32):
        for y in np.arange(4, HALL[1], 8):
            add("cube", (0.08, 3.1, 1.5), location=(x, y, 1.5))
    table = add("cylinder", vertices=64, radius=0.55, depth=0.75, location=(0, 0, 0.375))
    lamp = add("uv_sphere", segments=24, ring_count=12, radius=0.2, location=(0, 0, 0.95))
    stool = add("uv_sphere", (0.28, 0.22, 0.3), segments=22, ring_count=12, location=(0, 0, 0.3))
    tables = []
    for bay in np.mgrid[0 : HALL[0] : BAY, 0 : HALL[1] : BAY].reshape(2, -1).T:
        middle = bay + BAY / 2 + rng.uniform(-0.4, 0.4, 2)
        tables.append(place(table, middle))
        place(lamp, middle)
        for angle in rng.uniform(0, 6.3) + np.arange(3) * 2.1:
            place(stool, middle + 0.95 * np.array([np.cos(angle), np.sin(angle)]), angle)
    bpy.data.batch_remove([table, lamp, stool])
    return tables


def cast(rng: np.random.Generator, tables: list[Any]) -> None:
    """Agents of varied sizes, each with a goal of its own anywhere in the hall."""
    body = add("cylinder", vertices=12, radius=1, depth=1)
    aisles = np.mgrid[1 : HALL[0] - 0.5 : 1.5, BAY : HALL[1] - 1 : BAY].reshape(2, -1).T
    aisles = aisles[np.abs(aisles[:, 0] % 16 - 8) < 7.6]
    for number, start in enumerate(rng.permutation(aisles)[:AGENTS]):
        agent = place(body, start, rng.uniform(0, 6.3))
        radius, height = rng.uniform(0.2, 0.25), rng.uniform(1.55, 1.9)
        agent.scale, agent.location.z = (radius, radius, height), height / 2
        agent.offbook.role = "AGENT"
        target = tables[rng.integers(len(tables))]
        if number % 4:
            target = bpy.data.objects.new("Goal", None)
            target.location.xy = aisles[rng.integers(len(aisles))]
            bpy.context.scene.collection.objects.link(target)
        agent.offbook.goals.add().target = target
    bpy.data.objects.remove(body)


def build() -> Any:
    bpy.ops.wm.read_homefile(use_empty=True)
    rng = np.random.default_rng(0)
    cast(rng, furnish(rng))
    bpy.context.scene.frame_end = FRAMES
    return bpy.context.scene


def timed_bake() -> float:
    start = time.process_time()
    bpy.ops.offbook.bake()
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    rounds = parser.parse_args().rounds
    offbook.register()
    scene = build()
    meshes = [obj for obj in scene.objects if obj.type == "MESH"]
    agents = sum(obj.offbook.role == "AGENT" for obj in meshes)
    triangles = sum(len(o.data.loop_triangles) for o in meshes if o.offbook.role != "AGENT")
    first, second = [], []
    for _ in range(rounds):
        bpy.ops.offbook.clear()
        forget_bakes()
        first.append(timed_bake())
        second.append(timed_bake())
    print(f"Blender {bpy.app.version_string} on {platform.machine()}, CPU time, median of {rounds}")
    print(f"{agents} agents, {FRAMES} frames, {triangles:,} triangles")
    print(f"The shot plays in  {FRAMES / scene.render.fps:5.1f} s")
    print(f"First bake         {np.median(first):5.1f} s")
    print(f"Second bake        {np.median(second):5.1f} s")


if __name__ == "__main__":
    main()
