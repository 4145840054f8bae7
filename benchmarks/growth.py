"""Bakes one scene, and then the same with ten times the characters, the frames or the area."""

import argparse
import json
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import bpy
import numpy as np

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from _whole_bakes import peak_gigabytes
from support.staging import agent, empty, goal, wall

import offbook
from offbook.addon.bake.job import bake_scene
from offbook.addon.presets import table_from_preset
from offbook.core.world.work import Progress, finish

BAY = 5.0  # metres between two pillars
PLAIN_AGENTS, RIGS, MEMBERS, DOGS = 20, 2, 100, 10
STOPS = 3


class Size(NamedTuple):
    characters: int = 1
    frames: int = 240
    bays: tuple[int, int] = (10, 8)


SIZES = {
    "usual": Size(),
    "characters": Size(characters=10),
    "frames": Size(frames=2400),
    "area": Size(bays=(32, 25)),
}


def build(size: Size) -> Any:
    """A pillared hall, in which agents patrol, a crowd wanders and dogs follow their table."""
    bpy.ops.wm.read_homefile(use_empty=True)
    scene, rng, far = bpy.context.scene, np.random.default_rng(0), BAY * np.array(size.bays)
    wall(0, 0, *far, -0.2, 0, name="Floor")
    middles = BAY * (np.indices(size.bays).reshape(2, -1).T + 0.5)
    for middle in middles:
        wall(*(middle - 0.4), *(middle + 0.4), name="Pillar")
    spots = np.concatenate([middles + way for way in ((1.5, 0), (-1.5, 0), (0, 1.5), (0, -1.5))])
    starts = iter(rng.permutation(spots))
    cast = [agent(next(starts)) for _ in range(PLAIN_AGENTS * size.characters)]
    for _ in range(RIGS * size.characters):
        bpy.ops.offbook.add_character(kind="HUMAN")
        cast.append(bpy.context.object)
        cast[-1].location.xy, cast[-1].offbook.role = next(starts), "AGENT"
    for each in cast:
        patrol = goal(each, "PATROL", stops=bpy.data.collections.new("Stops"))
        for spot in rng.choice(spots, STOPS):
            patrol.stops.objects.link(empty(spot + rng.uniform(-0.5, 0.5, 2)))
    people, dogs = (wall(0, 0, *far, 0, 0, name=name, role="CROWD") for name in ("People", "Dogs"))
    people.offbook.count, dogs.offbook.count = MEMBERS * size.characters, DOGS * size.characters
    goal(people, "WANDER")
    dogs.offbook.table = table_from_preset("dog")
    scene.frame_end, scene.offbook.use_director = size.frames, True
    return scene


def measure(size: Size) -> dict[str, Any]:
    offbook.register()
    scene, stages = build(size), Counter[str]()
    before, doing, since = peak_gigabytes(), "Reading the scene", time.process_time()

    def watch(progress: Progress) -> None:
        nonlocal doing, since
        stages[doing] += time.process_time() - since
        doing, since = progress.doing, time.process_time()

    finish(bake_scene(scene), watch)
    watch(Progress("Done", 1))
    return {"seconds": stages.total(), "memory": peak_gigabytes() - before, "stages": stages}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=SIZES, help="bake one, and print its figures as JSON")
    if only := parser.parse_known_args()[0].only:
        print(json.dumps(measure(SIZES[only])))
        return
    results = {}
    for name in SIZES:  # each in a process of its own, for its peak of memory
        command = [sys.executable, __file__, "--only", name]
        lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        results[name] = json.loads(next(line for line in lines.splitlines() if line[:1] == "{"))
    print(f"{'CPU seconds':28}", *(f"{name:>11}" for name in results))
    for stage in dict.fromkeys(stage for each in results.values() for stage in each["stages"]):
        print(
            f"{stage:28}", *(f"{each['stages'].get(stage, 0):11.2f}" for each in results.values())
        )
    print(f"{'The whole bake':28}", *(f"{each['seconds']:11.1f}" for each in results.values()))
    print(f"{'GB added to the peak':28}", *(f"{each['memory']:11.2f}" for each in results.values()))


if __name__ == "__main__":
    main()
