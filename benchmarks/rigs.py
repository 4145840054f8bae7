"""Rigged agents: the bake against the shot's length, and playback against plain copies.

python benchmarks/rigs.py                     100 of the built-in person, over 250 frames
python benchmarks/rigs.py --rig person.glb    the same for a glTF character
"""

import argparse
import statistics
import time
from pathlib import Path
from typing import Any

import bpy

import offbook
from offbook.addon import actions
from offbook.addon.cast import build_character
from offbook.addon.rigs import find_clips, make_copies

FLOOR_SIZE = 80  # metres
JOURNEY = (5, -16)  # metres: further than anyone gets, so that all walk for the whole shot
ROUNDS = 5
FRAMES_TIMED = 12  # in each round


def new_scene(name: str, frames: int) -> Any:
    scene = bpy.data.scenes.new(name)
    scene.frame_end = frames
    bpy.context.window_manager.windows[0].scene = scene
    bpy.ops.mesh.primitive_plane_add(size=FLOOR_SIZE)
    return scene


def add_characters(scene: Any, rig: Path | None, count: int) -> list[Any]:
    if rig is None:
        root = build_character("HUMAN", scene.collection)
    else:
        bpy.ops.import_scene.gltf(filepath=str(rig), loglevel=50)
        root = next(each for each in scene.objects if each.children and not each.parent)
    return [root, *make_copies(root, count - 1)]


def play_own_walk(roots: list[Any]) -> None:
    """The cheapest way to have them all walk: the clip as each one's active action."""
    walk = next(choice.action for choice in find_clips(roots[0]) if choice.purpose == "walk")
    for curve in actions.fcurves(walk):
        curve.modifiers.new("CYCLES")
    for root in roots:
        armature = next(each for each in (root, *root.children_recursive) if each.pose)
        actions.assign(armature.animation_data, walk)


def give_goals(scene: Any, roots: list[Any]) -> None:
    for root in roots:
        goal = bpy.data.objects.new("Goal", None)
        goal.location = (root.location.x + JOURNEY[0], root.location.y + JOURNEY[1], 0)
        scene.collection.objects.link(goal)
        root.offbook.role = "AGENT"
        root.offbook.goals.add().target = goal


def seconds_a_frame(scene: Any, first: int) -> float:
    scene.frame_set(first)
    began = time.perf_counter()
    for frame in range(first + 1, first + 1 + FRAMES_TIMED):
        scene.frame_set(frame)
    return (time.perf_counter() - began) / FRAMES_TIMED


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--agents", type=int, default=100)
    parser.add_argument("--frames", type=int, default=250)
    parser.add_argument("--rig", type=Path)
    options = parser.parse_args()

    offbook.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    baked = new_scene("Baked", options.frames)
    give_goals(baked, add_characters(baked, options.rig, options.agents))
    began = time.perf_counter()
    bpy.ops.offbook.bake()
    bake_time, shot_time = time.perf_counter() - began, options.frames / baked.render.fps
    print(f"Blender {bpy.app.version_string}, {options.agents} agents, {options.frames} frames")
    print(f"Bake: {bake_time:.1f} s for a shot of {shot_time:.1f} s")

    plain = new_scene("Plain", options.frames)
    play_own_walk(add_characters(plain, options.rig, options.agents))
    # By turns, so that whatever else the machine is doing weighs on both alike.
    starts = range(1, options.frames, max(options.frames // ROUNDS, 1))
    rounds = [(seconds_a_frame(baked, first), seconds_a_frame(plain, first)) for first in starts]
    ours, theirs = (1000 * statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"Playback: {ours:.1f} ms a frame, plain copies {theirs:.1f}: {ours / theirs:.2f} times")


if __name__ == "__main__":
    main()
