"""Puts a crowd of vehicles on the lanes before the first step."""

import numpy as np

from ...motion.bodies import Bodies
from ...nav.roads import Roads
from ...world.arrays import Floats, Ints, angle_of, shifted, turned
from ...world.chance import draw
from ...world.messages import OffbookError
from ...world.stage import Crowd, Stage
from ...world.triangles import TriangleTree
from .streets import Streets

GAPS = np.array([2.5, 0.6, 2.0])  # metres between two: end to end, side by side, and in height
ENDS = (-0.6, 0.0, 0.6)  # of its length


def line_up(stage: Stage, crowd: Crowd, bodies: Bodies) -> tuple[Floats, Floats]:
    """Places and headings, on the lanes within its area. They may be too few."""
    roads, streets = _roads_of(stage, crowd), Streets(stage)
    size = np.max([model.chassis[:2] for model in crowd.models if model.chassis], axis=0)
    size = size * (1 + crowd.size_variation)
    free: Ints = roads.drawn[TriangleTree(crowd.triangles).covers(roads.points[roads.drawn])]
    free = free if len(free) else roads.drawn
    for share in ENDS:
        ends = shifted(roads.points[free], roads.direction[free] * share * size[0])
        free = free[~streets.keep_clear(ends)]

    def clear_of(position: Floats, heading: float, other: Floats) -> Ints:
        gaps = np.abs(turned(roads.points[free] - position, -heading))
        return free[(gaps > np.append((size + other) / 2, 0) + GAPS).any(axis=1)]

    for row in np.flatnonzero(bodies.present).tolist():
        if chassis := stage.character_at(row).chassis:
            free = clear_of(bodies.position[row], bodies.heading[row], np.array(chassis[:2]))
    chosen, headings = [], angle_of(roads.direction)
    for chance in draw(stage.seed, crowd.identities[: crowd.rows - crowd.spare], "lane")[:, 0]:
        if len(free):
            chosen.append(free[int(chance * len(free))])
            free = clear_of(roads.points[chosen[-1]], headings[chosen[-1]], size)
    return roads.points[chosen], headings[chosen]


def _roads_of(stage: Stage, crowd: Crowd) -> Roads:
    """The curve that it follows first, or else the lanes."""
    own, goals = crowd.character, crowd.character.goals
    if goals and goals[0].targets and goals[0].targets[0] in stage.driven_curves:
        return Roads([stage.targets[goals[0].targets[0]].line[:: np.sign(goals[0].laps)]])
    if not stage.lanes:
        raise OffbookError(
            f'"{own.name}" is a crowd of vehicles, and has no lane to start on. Draw a curve along '
            "the road, and set its Role to Lane.",
            own.name,
        )
    return Roads([lane.line for lane in stage.lanes])
