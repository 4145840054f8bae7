"""A small scene for each style. The tests measure these, and the manual pictures them."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
from support.shapes import block, floor, scenery

from offbook.core.minds.goals.kinds import GOAL_KINDS
from offbook.core.sim.run import simulate
from offbook.core.world.clock import STEP, Clock
from offbook.core.world.stage import Character, Goal, Shape, Stage, Target
from offbook.core.world.take import Take
from offbook.core.world.tracks import Locomotion, Track
from offbook.core.world.work import finish

APART = 128.0  # metres
WALKER = {"noun": "walker", "top_speed": 2.4}
BIRD = {
    "noun": "bird",
    "radius": 0.12,
    "height": 0.25,
    "speed": 0.6,
    "air_speed": 4.0,
    "air_top_speed": 6.0,
    "locomotion": Locomotion.WALK | Locomotion.FLY,
}
FISH = {
    "noun": "fish",
    "radius": 0.1,
    "height": 0.2,
    "speed": 1.3,
    "top_speed": 2.4,
    "locomotion": Locomotion.SWIM,
}


class Run(NamedTuple):
    stage: Stage
    take: Take

    @property
    def path(self):
        """Of the first character."""
        return self.take.position[:, 0]

    @property
    def velocity(self):
        return np.diff(self.take.position, axis=0) / STEP

    @property
    def speed(self):
        return np.linalg.norm(self.velocity, axis=-1)

    @property
    def gap(self):
        """From the first character to the last, at each step."""
        return np.linalg.norm(self.take.position[:, -1] - self.path, axis=-1)


def point(at):
    return np.array((*at, 0.0)[:3], dtype=float)


def mark(at, **settings):
    return Target("Mark", Shape.POINT, point(at), **settings)


def shape(kind, triangles, **settings):
    low, high = triangles.min(axis=(0, 1)), triangles.max(axis=(0, 1))
    return Target("Thing", kind, np.append((low + high)[:2] / 2, low[2]), triangles, **settings)


def curve(points):
    line = np.array([point(at) for at in points])
    return Target("Curve", Shape.CURVE, line[0], line=line)


def room(x, y):
    return [
        block(-x - 0.2, -y, -x, y),
        block(x, -y, x + 0.2, y),
        block(-x, y, x, y + 0.2),
        block(-x, -y - 0.2, x, -y),
    ]


def scattered(count, half, height=0.0, seed=1):
    """Starts on a shaken grid, each facing its own way."""
    chance, side = np.random.default_rng(seed), int(np.ceil(np.sqrt(count)))
    cells = np.array([divmod(k, side) for k in range(count)]) + chance.uniform(0.3, 0.7, (count, 2))
    levels = height * chance.uniform(0.85, 1.15, count)
    return list(
        zip(
            np.column_stack([(2 * cells / side - 1) * half, levels]),
            chance.uniform(-180, 180, count),
            strict=True,
        )
    )


def stage_of(style, starts, seconds, target=None, hero=None, walls=(), body=WALKER, **goal):
    """`starts` are points with headings in degrees. `hero`, seconds to points, is the target."""
    clock = Clock(1, 1 + round(seconds * 24))
    if hero:
        target = Target("Hero", Shape.CHARACTER, point(hero[0]), character=len(starts))
    goals = (Goal(GOAL_KINDS["STYLE"].item.number, (0,) if target else (), style=style, **goal),)
    cast = [
        Character(k + 1, f"Agent {k}", point(at), np.radians(heading), goals=goals, **body)
        for k, (at, heading) in enumerate(starts)
    ]
    if hero:
        keys = np.array([point(at) for at in hero.values()])
        times = np.arange(clock.steps) * STEP
        position = np.column_stack([np.interp(times, list(hero), axis) for axis in keys.T])
        legs = np.diff(keys, axis=0)
        leg = np.clip(np.searchsorted(list(hero), times, "right") - 1, 0, len(legs) - 1)
        track = Track(position, np.arctan2(legs[:, 1], legs[:, 0])[leg])
        cast.append(Character(999, "Hero", keys[0], track.heading[0], track=track, noun="hero"))
    return Stage(scenery(floor(60), *walls), tuple(cast), (target,) if target else (), clock)


def play(stage):
    return Run(stage, finish(simulate(stage)))


def after_taking_off(stage, seconds, height):
    """The same scene, in which everyone first climbs to a height."""
    climb = Goal(
        GOAL_KINDS["STYLE"].item.number, style="take off", distance=height, duration=seconds
    )
    cast = [replace(each, goals=(climb, *each.goals)) for each in stage.characters]
    return replace(stage, characters=tuple(cast))


PILLAR = block(-0.7, -0.7, 0.7, 0.7)
LEDGE = block(12, -1, 14, 1, 0, 1.5)
LOOP = [(4 * np.sin(a), 2 * np.sin(2 * a)) for a in np.linspace(0, 2 * np.pi, 41)]
BEND = [(x, 1.5 * np.sin(x / 1.6)) for x in np.linspace(-6, 8, 30)]
YARD = np.concatenate([block(-4, -4, 4, 0, 0, 0.01), block(-4, 0, 0, 4, 0, 0.01)])
COUNTER = block(3.5, -0.4, 4.3, 0.4, 0, 1)
CROSSING = {0: (-5, 3), 8: (5, 3)}
ROUND_A_CORNER = {0: (-3, 0), 6: (3, 0), 9: (3, 3)}

SCENES = {
    "seek": {"starts": [((0, -3), 90)], "seconds": 7, "hero": CROSSING},
    "flee": {
        "starts": [((1, 1), 0), ((-1, 1), 0), ((0, -1.5), 0)],
        "seconds": 7,
        "target": mark((0, 0)),
        "distance": 6.0,
    },
    "pursuit": {"starts": [((0, -3), 90)], "seconds": 4.5, "hero": CROSSING, "speed": 1.34},
    "evasion": {"starts": [((0, 0), 90)], "seconds": 4, "hero": {0: (-6, 0), 4: (6, 0)}},
    "offset pursuit": {
        "starts": [((-6, -3), 0)],
        "seconds": 8,
        "hero": {0: (-4, 0), 8: (4, 0)},
        "distance": 1.5,
    },
    "arrival": {
        "starts": [((-4, 0), 0)],
        "seconds": 10,
        "target": mark((4, 0.3)),
        "walls": [PILLAR],
    },
    "wander": {"starts": [((0, 0), 0)], "seconds": 27, "distance": 6.0},
    "explore": {
        "starts": [((-4, -3), 0)],
        "seconds": 27,
        "walls": [*room(6, 5), block(-0.1, -5, 0.1, 2.5)],
    },
    "forage": {"starts": [((0, 0), 0)], "seconds": 25},
    "obstacle avoidance": {"starts": [((-6, 0.1), 0)], "seconds": 7, "walls": [PILLAR]},
    "path following": {"starts": [((1, -3), 90)], "seconds": 22, "target": curve(LOOP)},
    "wall following": {
        "starts": [((0, -1), -60)],
        "seconds": 27,
        "walls": [*room(5, 4), block(1, 1, 5, 4)],
    },
    "containment": {"starts": [((-2, -2), 20)], "seconds": 25, "target": shape(Shape.PLACE, YARD)},
    "flow field": {
        "starts": [((-6, y), 0) for y in (-3, -1, 1, 3)],
        "seconds": 9,
        "target": curve(BEND),
    },
    "unaligned collision avoidance": {
        "starts": [((-5, 0), 0), ((5, 0), 180), ((0, -5), 90)],
        "seconds": 7,
    },
    "separation": {"starts": scattered(9, 0.9), "seconds": 6},
    "cohesion": {"starts": scattered(9, 5), "seconds": 10},
    "alignment": {"starts": scattered(25, 1.5, 6), "seconds": 7, "body": FISH},
    "flocking": {"starts": scattered(60, 3, 8), "seconds": 20, "body": FISH},
    "leader following": {
        "starts": [((0, 0.1), 180), ((-5, 2), 0), ((-5, -2), 0)],
        "seconds": 13,
        "hero": ROUND_A_CORNER,
    },
    "interpose": {"starts": [((0, -3), 90)], "seconds": 10, "hero": CROSSING},
    "shadow": {"starts": [((-7, -1), 0)], "seconds": 12, "hero": ROUND_A_CORNER, "distance": 3.0},
    "docking": {"starts": [((-4, 2), 0)], "seconds": 10, "target": mark((0, 0))},
    "hide": {
        "starts": [((-2, -2), 0)],
        "seconds": 11,
        "hero": {0: (-5, 0), 4: (-4.9, 0), 8: (0, 5)},
        "walls": [PILLAR],
    },
    "queuing": {
        "starts": scattered(6, 2.5),
        "seconds": 10,
        "target": shape(Shape.SOLID, COUNTER),
        "walls": [COUNTER],
    },
    "still": {"starts": [((0, 0), -90)], "seconds": 3, "target": mark((2, 1))},
    "orbit": {"starts": [((6, 0), 180)], "seconds": 17, "target": mark((0, 0)), "distance": 3.0},
    "take off": {"starts": [((0, 0), 0)], "seconds": 4, "body": BIRD, "distance": 4.0},
    "land": {
        "starts": [((-10, 0), 0)],
        "seconds": 10,
        "body": BIRD,
        "target": shape(Shape.SOLID, LEDGE),
        "walls": [LEDGE],
    },
    "glide": {"starts": [((0, 0), 0)], "seconds": 11, "body": BIRD},
    "hop": {"starts": [((0, 0), 0)], "seconds": 4, "body": BIRD},
}
FROM_ALOFT = {"land": (2.5, 5.0), "glide": (2.0, 2.5)}
"""Seconds and metres of the climb that comes first."""


def side_by_side(stages):
    """Play scenes as one, each far from the last, which is several times quicker."""
    steps = max(stage.clock.steps for stage in stages)
    shifts = [point((APART * k, 0)) for k in range(len(stages))]
    pieces, cast, targets = [], [], []
    for k, (stage, shift) in enumerate(zip(stages, shifts, strict=True)):
        pieces.append(stage.scenery.triangles + shift)
        first_row, first_target = len(cast), len(targets)
        targets += [_shifted_target(target, shift, first_row) for target in stage.targets]
        for each in stage.characters:
            goals = [
                replace(g, targets=tuple(first_target + t for t in g.targets)) for g in each.goals
            ]
            if goals:
                goals.append(Goal(GOAL_KINDS["WAIT"].item.number, start=stage.clock.steps * STEP))
            held = np.minimum(np.arange(steps), stage.clock.steps - 1)
            track = each.track and Track(
                each.track.position[held] + shift, each.track.heading[held]
            )
            moved = {"position": each.position + shift, "goals": tuple(goals), "track": track}
            cast.append(replace(each, identity=len(cast) + 1, noun=f"{each.noun} {k}", **moved))
    take = play(Stage(scenery(*pieces), tuple(cast), tuple(targets), Clock(1, steps))).take
    runs, first = [], 0
    for stage, shift in zip(stages, shifts, strict=True):
        own = np.s_[: stage.clock.steps, first : first + len(stage.characters)]
        poses = {"position": take.position[own] - shift, "heading": take.heading[own]}
        tilt = None if take.tilt is None else take.tilt[own]
        runs.append(Run(stage, replace(take, tilt=tilt, **poses)))
        first += len(stage.characters)
    return runs


def _shifted_target(target, shift, first_row):
    moved = {name: getattr(target, name) + shift for name in ("position", "triangles", "line")}
    return replace(target, character=first_row + target.character, **moved)


def scene_of(style):
    return _played(SCENES[style].get("body", WALKER)["noun"])[style]


@cache
def _played(noun):
    styles = [name for name in SCENES if SCENES[name].get("body", WALKER)["noun"] == noun]
    stages = [stage_of(style, **SCENES[style]) for style in styles]
    stages = [
        after_taking_off(stage, *FROM_ALOFT[style]) if style in FROM_ALOFT else stage
        for style, stage in zip(styles, stages, strict=True)
    ]
    return dict(zip(styles, side_by_side(stages), strict=True))
