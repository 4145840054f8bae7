"""Measures captured people and Offbook's with the same code, and prints the manual's table.

    python benchmarks/locomotion.py MOTION [--clips FOLDER] [--rig FILE] [--strips FILE]

MOTION holds `cmu/` and `accad/`, the two collections of BVH takes that the manual credits.
"""

import argparse
import math
from collections import defaultdict
from itertools import combinations
from pathlib import Path
from typing import Any

import _gait_measures as measures
import bpy
import numpy as np
from _gait_measures import JOINTS, RATE, Track
from _strobes import save_strips

import offbook
from offbook.addon.cast import build_character
from offbook.addon.rigs import make_copies
from offbook.addon.rigs.skeleton_map import main_armature, setting_of
from offbook.core.perform.library.bvh import read_bvh
from offbook.core.perform.library.cleaning import humanoid_in
from offbook.core.world.smoothing import at_frames

WALKS = "02_01 05_01 06_01 07_01 08_01 10_04 16_15 32_01 35_02 38_01 39_01 43_01 49_01 55_04"
TAKES = {
    "walk": [f"cmu/walk/{name}" for name in WALKS.split()] + ["accad/Male1_B3_Walk"],
    "start": ["accad/Male1_B1_StandToWalk"],
    "stop": ["accad/Male1_B2_WalkToStand", "cmu/stop/16_33", "cmu/stop/16_34"],
    "corner": [
        "accad/Male1_B9_WalkToTurnLeft90",
        "accad/Male1_B12_WalkTurnRight90",
        "cmu/turn/16_17",
        "cmu/turn/16_19",
    ],
    "about": ["accad/Male1_B15_WalkTurnAround"],
    "stairs": ["cmu/stairs/14_21", "cmu/stairs/14_22"],
    "rest": ["accad/Male1_A2_Sway", "accad/Male1_A4_LookAround"],
}
PEOPLE, SECONDS, APART = 6, 16, 12.0
RISER, TREAD, TREADS = 0.17, 0.28, 8


def captured(folder: Path, name: str) -> Track:
    recording = read_bvh((folder / f"{name}.bvh").read_text(), name)
    slots = humanoid_in(recording)
    heads = recording.heads[:, [slots[joint] for joint in JOINTS]]
    frames = np.linspace(0, len(heads) - 1, round(recording.seconds * RATE) + 1)
    return Track(at_frames(heads, frames) * (0.01 if name.startswith("accad") else 1))


def add_box(low: Any, high: Any) -> None:
    bpy.ops.mesh.primitive_cube_add(size=1, location=(np.array(low) + high) / 2)
    bpy.context.object.scale = np.array(high) - low


def set_up(kind: str, root: Any, y: float) -> None:
    """Each walks along +X from the line x = 0, on a strip of the floor of its own."""
    root.location, root.offbook.role = (0, y, root.location.z), "AGENT"
    root.rotation_euler.z += math.pi / 2
    goals = {"line": [(9, 0, 0)], "about": [(4, 0, 0), (-3, 0, 0)], "corner": [(4.3, 5, 0)]}
    if kind == "corner":
        add_box((-2, y + 0.32, 0), (4, y + 6, 2))
    if kind == "stairs":
        for tread in range(TREADS):
            add_box((3 + tread * TREAD, y - 1, tread * RISER), (8, y + 1, (tread + 1) * RISER))
        goals[kind] = [(7, 0, TREADS * RISER)]
    for number, point in enumerate(goals.get(kind, [])):
        goal = root.offbook.goals.add()
        goal.target, goal.start_frame = bpy.data.objects.new("Goal", None), RATE * (number == 0)
        goal.target.location = np.add(point, (0, y, 0))
        bpy.context.scene.collection.objects.link(goal.target)


def baked(rig: Path | None, clips: Path | None) -> dict[str, list[Track]]:
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps, scene.frame_end = RATE, RATE * SECONDS
    if rig:
        (bpy.ops.import_scene.fbx if rig.suffix == ".fbx" else bpy.ops.import_scene.gltf)(
            filepath=str(rig)
        )
        first = next(each for each in scene.objects if each.children and not each.parent)
        first.animation_data_clear()
    else:
        first = build_character("HUMAN", scene.collection)
    first.offbook.role, bpy.context.view_layer.objects.active = "AGENT", first
    if clips:
        bpy.ops.offbook.add_clips(directory=str(clips))
    kinds = ["line"] * PEOPLE + ["corner", "about", "stairs", "rest"] * 2
    roots = [first, *make_copies(first, len(kinds) - 1)]
    add_box((-9, -9, -1), (20, APART * len(kinds), 0))
    for number, (kind, root) in enumerate(zip(kinds, roots, strict=True)):
        root.offbook.identity = number + 1
        set_up(kind, root, APART * number)
    bpy.ops.offbook.bake()
    armatures = [main_armature([root, *root.children_recursive]) for root in roots]
    for modifier in (each for obj in scene.objects for each in obj.modifiers):
        modifier.show_viewport = False
    points = []
    for frame in range(1, scene.frame_end + 1):
        scene.frame_set(frame)
        points.append([[joint_of(armature, joint) for joint in JOINTS] for armature in armatures])
    tracks = defaultdict(list)
    for kind, own in zip(kinds, np.array(points).swapaxes(0, 1), strict=True):
        tracks[kind].append(Track(own))
    tracks["start"] = tracks["stop"] = tracks["line"]
    tracks["walk"] = [Track(each.points[3 * RATE : 13 * RATE // 2]) for each in tracks.pop("line")]
    return tracks


def joint_of(armature: Any, slot: str) -> Any:
    bone = armature.pose.bones[getattr(armature.offbook.skeleton, setting_of(slot))]
    return (armature.matrix_world @ bone.head)[:]


def table_of(tracks: dict[str, list[Track]]) -> dict[str, list[float]]:
    starts, stops = tracks["start"], [*map(measures.reversed_in_time, tracks["stop"])]
    rows = {
        "Start, from 10% to 90% of its speed, s": map(measures.start_time, starts),
        "Stop, the same, s": map(measures.start_time, stops),
        "Shift of the pelvis for the first step, cm": map(measures.weight_shift, starts),
        "Lowest speed in a right-angled turn, m/s": map(measures.slowest_in_turn, tracks["corner"]),
        "Turning about, s": map(measures.turn_time, tracks["about"]),
        "Twist of a flat foot in that, degrees": map(measures.foot_twist, tracks["about"]),
        "Peak jerk of knees and ankles, m/s³": map(measures.peak_jerk, starts + stops),
    }
    walks = [measures.walk_measures(track) for track in tracks["walk"]]
    rows |= {name: [walk[name] for walk in walks] for name in walks[0]}
    pairs = combinations(tracks["walk"], 2)
    rows["Two walkers' poses apart, cm"] = (measures.poses_apart(*pair) for pair in pairs)
    rows["Climbing stairs, m/s upwards"] = map(measures.climbing_speed, tracks["stairs"])
    rows["Travel of the head at rest, cm"] = map(measures.head_travel, tracks["rest"])
    changes = starts + stops + tracks["corner"] + tracks["about"]
    rows["Slide of a flat foot's toe, cm"] = map(measures.toe_slide, changes)
    return {name: list(values) for name, values in rows.items()}


def summary(values: list[float]) -> str:
    digits = 0 if np.median(values) > 20 else 1 if np.median(values) > 2.2 else 2
    low, middle, high = (f"{each:,.{digits}f}" for each in np.percentile(values, (0, 50, 100)))
    return middle if low == high else f"{middle} ({low} to {high})"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("motion", type=Path)
    parser.add_argument("--clips", type=Path, help="also bake with these clips added")
    parser.add_argument("--rig", type=Path, help="an FBX or glTF humanoid, for the built-in person")
    parser.add_argument("--strips", type=Path, help="save strobe strips as this PNG file")
    options = parser.parse_args()
    offbook.register()
    columns = {"Capture": {k: [captured(options.motion, n) for n in v] for k, v in TAKES.items()}}
    columns["Built-in motion"] = baked(options.rig, None)
    if options.clips:
        columns["With clips"] = baked(options.rig, options.clips)
    tables = [table_of(tracks) for tracks in columns.values()]
    print("| Measure |", " | ".join(columns), "|\n" + "|---" * (len(columns) + 1) + "|")
    for name in tables[0]:
        print(f"| {name} |", " | ".join(summary(table[name]) for table in tables), "|")
    if options.strips:
        save_strips(columns, options.strips)


if __name__ == "__main__":
    main()
