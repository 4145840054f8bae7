"""Compares crowds with measured people: RiMEA's tests, Weidmann's curve, doors, lanes and corners.

These are checks of realism. Offbook is not a safety tool.
"""

import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np

sys.path += [
    str(Path(__file__).parents[1] / d) for d in ("tests", "tests/crowd_solver", "tests/crowds")
]

import counterflow_scenes as counterflow
import solver_checks as checks
from crowd_staging import crowd, prism_cast
from solver_staging import distance_to, overlaps, patch, slab
from support.staging import goal, mesh_object
from tavern_scene import cross_tavern

import offbook
from offbook.addon.baked.crowds import baked_crowds, member_sizes, whole_take

DENSITIES = (0.5, 0.75, 1.0, 1.5, 2.0, 2.5, 3.0, 3.2)
PANIC_SPEED, PANIC_SECONDS = 4.0, 75


def report(name: str, figure: str, target: str, holds: bool) -> None:
    print(f"{'ok    ' if holds else 'MISSED'} {name}: {figure} (target: {target})", flush=True)


def rimea() -> dict[str, Any]:
    seconds = checks.one_person()
    report("RiMEA 1", f"40 m in {seconds:.1f} s", "26 to 34", 26 <= seconds <= 34)
    run, walls = checks.corner(20, 2, 10)
    gap, through = -run.depth_in(walls[:1]), (~run.present[-1]).sum()
    figure = f"{through} round the corner, {100 * gap:.1f} cm from it at least"
    report("RiMEA 6", figure, "20, not touching", through == 20 and gap > 0)
    (four, _), (two, walls) = checks.hall(4), checks.hall(2)
    ratio = two.seconds / four.seconds
    figure = f"{four.seconds:.0f} s by four doors, {two.seconds:.0f} s by two, {ratio:.2f} times"
    report("RiMEA 9", figure, "1.7 to 2.3", 1.7 <= ratio <= 2.3 and not two.present[-1].any())
    print(f"       {two.cleanness(walls)}")
    emptying = {doors: each.present.sum(axis=1) for doors, each in ((4, four), (2, two))}
    del four, two
    choice, _ = checks.near_and_far_door()
    share = checks.share_of_far_door(choice)
    report("RiMEA 11", f"{share:.0%} take the far door", "some", 0.05 < share < 0.95)
    return {"emptying": emptying, "choice": choice}


def streams() -> dict[str, Any]:
    density, speed = np.array([checks.speed_at(each)[:2] for each in DENSITIES]).T
    miss = np.abs(speed - checks.weidmann(density)).max()
    figure = f"within {miss:.2f} m/s from {density.min():.1f} to {density.max():.1f} a square metre"
    report("Weidmann's curve", figure, "0.2", miss <= 0.2)
    flows = [
        checks.flow_of(checks.crossings(checks.one_door(seed=seed)[0], 1, 8.1)[0])
        for seed in range(3)
    ]
    figure = f"{min(flows):.2f} to {max(flows):.2f} a second over three seeds"
    report("A door of 1 m", figure, "1.1 to 2.0", min(flows) >= 1.1 and max(flows) <= 2.0)
    lanes = checks.counterflow()
    before, _ = checks.lanes(lanes, 24, 22, 38)
    after, pace = np.mean([checks.lanes(lanes, 24 * now, 22, 38) for now in range(15, 25)], axis=0)
    figure = f"{before:.0%} of those in line go the same way, then {after:.0%}, at {pace:.2f} m/s"
    report("Opposing streams", figure, "lanes that keep moving", after > 0.75 and pace > 0.5)
    bend, _ = checks.corner(250, 6, 40, seconds=45)
    middle, outer = np.percentile(checks.distances_from_corner(bend), [50, 90])
    figure = f"half pass over {middle:.1f} m from the corner, a tenth over {outer:.1f} m"
    report("A stream 6 m wide", figure, "not one file", middle > 1)
    return {"density": density, "speed": speed, "lanes": lanes, "bend": bend}


def two_way(seeds: int = 10) -> None:
    for kind in ("agents", "crowds"):
        for radius in (0.22, 0.25):
            last = [
                counterflow.corridor(kind, radius=radius, seed=seed)[2].max()
                for seed in range(seeds)
            ]
            figure = f"all through in {min(last):.0f} to {max(last):.0f} s"
            report(f"16 {kind} of {radius} m each way", figure, "45", max(last) < 45)
        speeds = [
            counterflow.passing_speeds(counterflow.blocks(kind, seed=seed, seconds=18)[0])
            for seed in range(seeds)
        ]
        least, mean = min(map(min, speeds)), np.concatenate(speeds).mean()
        figure = f"{mean:.2f} m/s, and {least:.2f} in the slowest second"
        report(f"Opposed blocks of {kind}", figure, "0.5", least > 0.5)


def tavern(seeds: int = 10) -> None:
    _, alone = cross_tavern(patrons=0)
    for kind in ("agents", "crowd"):
        for doing in ("standing", "wandering"):
            taken = [cross_tavern(kind, 40, doing == "wandering", k, 15)[1] for k in range(seeds)]
            delay = np.array(taken) / alone - 1
            figure = f"{delay.mean():.0%} longer than alone, and {delay.max():.0%} at most"
            report(f"A lead among 40 {doing} ({kind})", figure, "15%", delay.max() <= 0.15)


def panic(fps: int) -> None:
    """Baked in Blender, since only that side knows of frame rates."""
    bpy.ops.wm.read_homefile(use_empty=True)
    scene, walls = bpy.context.scene, checks.room(8, 8, north=(4,), thickness=0.05)
    scene.render.fps, scene.frame_end = fps, 1 + PANIC_SECONDS * fps
    mesh_object("Set", np.concatenate([slab(-6, -1, 14, 24), *walls]))
    people = crowd(120, patch(0, 0, 8, 8), prism_cast())
    goal(people, "GO_TO", mesh_object("Outside", patch(-6, 14, 14, 24), "PLACE"), speed=PANIC_SPEED)
    bpy.ops.offbook.bake()
    position, radius = whole_take(scene).position, member_sizes(baked_crowds(scene)[0])[:, 0]
    out = (position[..., 1] > 8.05).argmax(axis=0)
    by_door = np.abs(position[out, np.arange(len(out)), 0] - 4) < 0.5
    through = (by_door & (position[-1, :, 1] > 8.05)).sum()
    depth = max((radius - distance_to(wall, position[..., :2])).max() for wall in walls)
    overlap = np.mean([overlaps(points, radius) for points in position]) / len(radius)
    figure = (
        f"{through} out by the door in {out.max() / 24:.0f} s, {100 * max(depth, 0):.1f} cm into "
        f"a wall at most, overlap in {overlap:.5f} of agent-frames"
    )
    report(f"Panic at {fps} fps", figure, "120", through == 120 and depth < 0.02 and overlap < 1e-3)


def main() -> dict[str, Any]:
    """Returns what the manual's plots are made from."""
    offbook.register()
    results = streams() | rimea()
    two_way()
    tavern()
    for fps in (12, 24, 60):
        panic(fps)
    return results


if __name__ == "__main__":
    main()
