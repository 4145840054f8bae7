"""Mermen with a table learned from Evade, beside those with the program, and those who only flee.

In a duel, one merman has the Undersea sample's shark, which plans, all to himself. In a shoal, ten
mermen and two sharks with a table share each copy of that reef. The program is too slow for more
than one copy, so the 2,000 are compared with it at the same density. No seed was learned from.
"""

import argparse
import platform
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import _reef
import bpy
import numpy as np

import offbook
from offbook.addon.scene.read import read_scene
from offbook.core.minds.behavior import BehaviorTables
from offbook.core.minds.cml.mind import Programs
from offbook.core.nav.router import Router
from offbook.core.orders.verbs import take_cover
from offbook.core.sim.state import begin
from offbook.core.sim.step import step
from offbook.core.world.stage import Character, Stage, Text
from offbook.core.world.work import finish

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests" / "cml"))

from world_trials import WORLDS, caught, played, stage_of, stirred

FRESH = 1000  # the first seed
TILES = (20, 10)
FLEEING = Text(
    "Fleeing", ',Stroll,Flee\nalways,1,\n"near(shark, 15)",,2\nSpeed,,run\nDistance,,15\n'
)


@dataclass
class Tally:
    prey: int = 0
    alive: int = 0
    lived: float = 0.0
    """In seconds, summed over the prey."""
    deciding: float = 0.0
    simulating: float = 0.0

    def timed(self, function: Callable[..., Any]) -> Callable[..., Any]:
        def timing(*arguments: Any) -> Any:
            began, result = time.process_time(), function(*arguments)
            self.deciding += time.process_time() - began
            return result

        return timing

    def __str__(self) -> str:
        deciding, whole = (1000 * each / self.lived for each in (self.deciding, self.simulating))
        return (
            f"{self.alive} of {self.prey} survive ({self.alive / self.prey:.0%}); CPU ms for each "
            f"second of one's life: {deciding:.3g} deciding, {whole:.3g} in all"
        )


def learned(options: argparse.Namespace) -> Text:
    if options.table:
        return Text("Learned", options.table.read_text("utf-8"))
    stage_of(WORLDS["rocks"], options.duel_seconds)
    duffy = bpy.context.view_layer.objects.active = bpy.data.objects["Duffy"]
    began = time.process_time()
    bpy.ops.offbook.learn_table()
    print(f"Learning took {time.process_time() - began:.0f} CPU-s")
    return Text("Learned", duffy.offbook.learned_table.as_string())


def duels(stage: Stage, table: Text, seeds: range) -> None:
    router, (shark, duffy) = Router(stage.scenery), stage.characters
    for name, own in (("program", None), ("learned", table), ("fleeing", FLEEING)):
        prey = replace(duffy, program=None, table=own) if own else duffy
        duel = replace(stage, characters=(shark, prey))
        lost = sum(caught(played(stirred(duel, seed), router)) for seed in seeds)
        print(f"duel, {name}: {len(seeds) - lost} of {len(seeds)} survive", flush=True)


def reef(across: int, along: int, seconds: int) -> Stage:
    _reef.build(across, along, seconds)
    return finish(read_scene(bpy.context.scene)).stage


def with_table(stage: Stage, table: Text) -> Stage:
    sharks, shoal = stage.crowds
    shoal = replace(shoal, character=replace(shoal.character, table=table))
    return replace(stage, crowds=(sharks, shoal))


def with_program(stage: Stage, teacher: Character) -> Stage:
    """Each of the shoal becomes an agent of the same build, where that member would start."""
    (sharks, shoal), bodies = stage.crowds, finish(begin(stage, Router(stage.scenery))).view.bodies
    [model] = shoal.models
    sizes = ("radius", "height", "length", "speed", "top_speed")
    one = replace(shoal.character, **{name: getattr(model, name) for name in sizes})
    one = replace(one, program=teacher.program, program_settings=teacher.program_settings)
    agents = tuple(
        replace(
            one,
            identity=row,
            name=f"Merman {row}",
            position=bodies.position[row].copy(),
            heading=float(bodies.heading[row]),
        )
        for row in range(sharks.rows, len(bodies))
    )
    return replace(stage, characters=agents, crowds=(sharks,))


def shoals(stages: list[Stage]) -> Tally:
    """The sharks' own deciding is counted too, as is the search for cover."""
    tally, router = Tally(), Router(stages[0].scenery)
    for stage in stages:
        state = finish(begin(stage, router))
        for mind in (state.mind(Programs), state.mind(BehaviorTables)):
            mind.decide = tally.timed(mind.decide)
        view, began = state.view, time.process_time()
        with patch.object(take_cover, "way_to_cover", tally.timed(take_cover.way_to_cover)):
            for _ in range(stage.clock.steps - 1):
                finish(step(state))
        tally.simulating += time.process_time() - began
        ends = view.things.destroyed_at[view.things.called("merman")]
        tally.prey, tally.alive = tally.prey + len(ends), tally.alive + np.isinf(ends).sum()
        tally.lived += np.minimum(ends, view.now).sum()
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", type=Path, help="one that `offbook learn` printed, to save time")
    parser.add_argument("--duels", type=int, default=20)
    parser.add_argument("--duel-seconds", type=int, default=60)
    parser.add_argument("--shoals", type=int, default=10, help="of ten mermen")
    parser.add_argument("--shoal-seconds", type=int, default=20)
    options = parser.parse_args()
    offbook.register()
    print(f"Blender {bpy.app.version_string} on {platform.machine()}")
    table, duel = learned(options), stage_of(WORLDS["rocks"], options.duel_seconds)
    print(table.body, flush=True)

    small, seeds = reef(1, 1, options.shoal_seconds), range(FRESH, FRESH + options.shoals)
    large = replace(reef(*TILES, options.shoal_seconds), seed=FRESH)
    smalls = [replace(small, seed=seed) for seed in seeds]
    for name, stages in {
        "great shoal, learned": [with_table(large, table)],
        "shoals, program": [with_program(each, duel.characters[1]) for each in smalls],
        "shoals, learned": [with_table(each, table) for each in smalls],
        "shoals, fleeing": [with_table(each, FLEEING) for each in smalls],
    }.items():
        print(f"{name}: {shoals(stages)}", flush=True)
    duels(duel, table, range(FRESH, FRESH + options.duels))


if __name__ == "__main__":
    main()
