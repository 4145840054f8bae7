"""The five CML worlds, the variants that they are compared with, and the measure of each."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import bpy
import numpy as np

from offbook.addon.scene.read import read_scene
from offbook.core.nav.router import Router
from offbook.core.orders.view import View
from offbook.core.sim.state import begin
from offbook.core.sim.step import step
from offbook.core.world.clock import STEPS_PER_SECOND
from offbook.core.world.stage import Character, Stage
from offbook.core.world.work import finish
from offbook.sample_scenes import ambush, great_escape, rescue, territory, undersea
from offbook.sample_scenes.kit import wilds
from offbook.sample_scenes.kit.company import Agent
from offbook.tests.support.staging import agent, ground

Run = Iterator[View]
HELD_FOR = 3 * STEPS_PER_SECOND
AT_AN_END = 2.0  # metres outside the passage within which a raptor still closes it
STIR = 1.0  # metres
IN_PURSUIT = 15.0  # metres
YARD, PILLAR_SCALE = 15.0, 0.7
DUSK = 7.0  # metres that Duffy sees
OGRE_SPEED = 2.5  # metres a second, against 1.34


def rows_of(view: View, name: str) -> list[int]:
    characters = view.stage.characters
    return [row for row, each in enumerate(characters) if each.name.split(".")[0] == name]


def expelled(run: Run) -> float:
    """The share of the raptors that end up beyond the passage."""
    for now in run:
        out = now.bodies.position[rows_of(now, "Raptor"), 1] > territory.PASSAGE
        if out.all():
            break
    return float(out.mean())


def caught(run: Run) -> float:
    return any(not now.bodies.present[rows_of(now, "Duffy")].all() for now in run)


def escaped(run: Run) -> float:
    """He goes in at one end of the crack with the shark after him, and comes out of the other."""
    came_from, entered = 0.0, False
    for now in run:
        [duffy], [shark], bodies = rows_of(now, "Duffy"), rows_of(now, "Shark"), now.bodies
        across, along = bodies.position[duffy, :2] - great_escape.CRACK
        if not bodies.present[duffy]:
            return False
        if abs(along) > great_escape.DEPTH / 2:
            if entered and along * came_from < 0:
                return True
            came_from, entered = along, False
        elif abs(across) < great_escape.CRACK_WIDTH / 2:
            entered |= np.linalg.norm(bodies.position[shark] - bodies.position[duffy]) < IN_PURSUIT
    return False


def survivors(run: Run) -> tuple[int, int]:
    """Of the four timid mermen, and of the other two."""
    for now in run:
        timid, others = (now.bodies.present[rows_of(now, name)] for name in ("Timid", "Brave"))
        if not (timid.any() or others.any()):
            break
    return timid.sum(), others.sum()


def trapped(run: Run) -> float:
    """For three seconds the T-Rex is in the passage, with pack mates in it before and behind."""
    held = 0
    for now in run:
        x, y, _ = now.bodies.position.T
        [rex], pack = rows_of(now, "T-Rex"), rows_of(now, "Raptor")
        within = np.abs(y - territory.PASSAGE / 2) < territory.PASSAGE / 2 + AT_AN_END
        sides = {
            bool(y[row] > y[rex]) for row in pack if within[row] and abs(x[row]) < territory.GAP
        }
        held = held + 1 if 0 < y[rex] < territory.PASSAGE and len(sides) == 2 else 0
        if held >= HELD_FOR:
            return True
    return False


def as_built(objects: Any) -> None:
    pass


def one_move_ahead(objects: Any) -> None:
    objects["T-Rex"].offbook.program_settings["lookAhead"].whole = 1


def only_fleeing(objects: Any) -> None:
    settings = objects["Duffy"].offbook
    settings.program, goal = None, settings.goals.add()
    goal.kind, goal.target, goal.distance = "FLEE", objects["Shark"], IN_PURSUIT


def without_rocks(objects: Any) -> None:
    bpy.data.batch_remove([obj for obj in objects if obj.name.startswith("Rock")])


def all_timid(objects: Any) -> None:
    for obj in objects:
        if "brave" in obj.offbook.program_settings:
            obj.offbook.program_settings["brave"].flag = False


def courtyard(scene: Any) -> None:
    """The undersea chase on foot, with pillars for rocks and two hunters who see further."""
    ground(YARD)
    for x, y, radius in undersea.ROCKS:
        at = PILLAR_SCALE * x, PILLAR_SCALE * y, 1.5
        bpy.ops.mesh.primitive_cylinder_add(
            vertices=12, radius=PILLAR_SCALE * radius, depth=3, location=at
        )
        bpy.context.object.name = "Pillar"
    for at, heading in (((14, -6), -90), ((-11, -11), 90)):
        ogre = agent(at, name="Ogre")
        ogre.offbook.speed, ogre.rotation_euler.z = OGRE_SPEED, np.radians(heading)
        wilds.plan_by(Agent(ogre), "hunt", Prey="duffy")
    duffy = agent((2, -6), name="Duffy")
    duffy.rotation_euler.z = -np.pi / 2
    wilds.plan_by(Agent(duffy), "evade", Threat="ogre", Cover="pillar", sight=DUSK)


class World(NamedTuple):
    build: Callable[[Any], None]
    change: Callable[[Any], None]
    measure: Callable[[Run], Any]


WORLDS = {
    "herd": World(territory.build, as_built, expelled),
    "herd-one-move": World(territory.build, one_move_ahead, expelled),
    "open-water": World(undersea.build, without_rocks, caught),
    "rocks": World(undersea.build, as_built, caught),
    "rocks-only-fleeing": World(undersea.build, only_fleeing, caught),
    "courtyard": World(courtyard, as_built, caught),
    "great-escape": World(great_escape.build, as_built, escaped),
    "rescue": World(rescue.build, as_built, survivors),
    "rescue-all-timid": World(rescue.build, all_timid, survivors),
    "ambush": World(ambush.build, as_built, trapped),
}


def stage_of(world: World, seconds: int) -> Stage:
    bpy.ops.wm.read_homefile(use_empty=True)
    scene = bpy.context.scene
    world.build(scene)
    world.change(scene.objects)
    scene.frame_end = seconds * scene.render.fps
    return finish(read_scene(scene)).stage


def stirred(stage: Stage, seed: int) -> Stage:
    """Each seed also moves and turns everyone's start, so that no two runs are the same chase."""
    chance = np.random.default_rng(seed)
    characters = tuple(
        replace(
            each,
            position=each.position + np.append(chance.uniform(-STIR, STIR, 2), 0),
            heading=each.heading + chance.uniform(-1, 1),
        )
        for each in stage.characters
    )
    return replace(stage, characters=characters, seed=seed)


def by_the_clock(stage: Stage, name: str, period: float) -> Stage:
    """One character's Evade, replanning at a fixed period."""
    timer = f"""initially age = 0;
        occurrence sense results in age = 0;
        occurrence tick(seconds) results in age = age + seconds;
        defined Replan := !Slipping && age > {period} - 0.01;"""

    def timed(character: Character) -> Character:
        body, count = re.subn(r"defined Replan :=[^;]*;", timer, character.program.body)
        assert count == 1
        return replace(character, program=character.program._replace(body=body))

    characters = tuple(timed(each) if each.name == name else each for each in stage.characters)
    return replace(stage, characters=characters)


def chase(run: Run) -> tuple[bool, float, int]:
    """Whether Duffy gets away, the seconds for which he lasts, and the plans that he makes."""
    for now in run:
        [duffy] = rows_of(now, "Duffy")
        if not now.bodies.present[duffy]:
            break
    last = next(each for each in reversed(now.log.decisions) if each.character == duffy)
    return bool(now.bodies.present[duffy]), now.now, last.reasons["plans"]


def played(stage: Stage, router: Router) -> Run:
    state = finish(begin(stage, router))
    for _ in range(stage.clock.steps - 1):
        finish(step(state))
        yield state.view
