"""A Stage made from a crowd script alone, on level ground."""

from collections.abc import Sequence

import numpy as np

from ..minds.crowd.script import Script, read_script
from ..world.arrays import Floats
from ..world.clock import Clock
from ..world.groups import Plan
from ..world.messages import OffbookError
from ..world.scenery import Part, Scenery
from ..world.stage import Character, Crowd, Shape, Stage, Target, Text
from .run import check_size

MARGIN = 4.0  # metres round the places, and more for a large crowd
RUNNING = 3.5  # metres a second
PACE_VARIATION = 0.15
SQUARE = np.array([[(0, 0), (1, 0), (1, 1)], [(0, 0), (1, 1), (0, 1)]])


def scripted_stage(texts: list[Text], clock: Clock, seed: int, modules: Sequence[str]) -> Stage:
    script = read_script(texts, clock, [])
    count, area = sum(group.size for group in script.groups), area_of(script)
    if not count:
        raise OffbookError(f'"{texts[0].name}" has no group, so there is nobody. Add one.')
    check_size(count, clock.steps)
    character = Character(1, "Crowd", area.mean(axis=(0, 1)), top_speed=RUNNING, noun="crowd")
    plan = Plan(tuple(script.groups))
    crowd = Crowd(character, count, area, pace_variation=PACE_VARIATION, plan=plan)
    solids = list(script.obstacles.values())
    scenery = Scenery(
        np.concatenate([np.zeros((0, 3, 3)), *solids]),
        np.repeat(np.arange(len(solids)), [len(each) for each in solids]),
        tuple(Part(name, walkable=False) for name in script.obstacles),
    )
    targets = tuple(
        Target(name, Shape.POINT, script.places[name], noun=script.noun_of(name))
        for name in dict.fromkeys([*script.names, *script.places])
    )
    cues, names = tuple(script.cues), tuple(modules)
    return Stage(scenery, (), targets, clock, seed, crowds=(crowd,), cues=cues, modules=names)


def area_of(script: Script) -> Floats:
    """Two triangles round the script's places, with room for all its groups."""
    places = np.array([*script.places.values()] or [np.zeros(3)])
    margin = MARGIN + np.sqrt(sum(group.size for group in script.groups)) / 2
    low, high = places.min(axis=0)[:2] - margin, places.max(axis=0)[:2] + margin
    return np.dstack([low + SQUARE * (high - low), np.full((2, 3), places[:, 2].min())])
