"""What can be known before any bake: where characters can walk, and the routes they would take."""

from dataclasses import dataclass

import numpy as np

from ..minds.goals.kinds import GoalKind, kind_of
from ..nav.destination import destination_of, on_ground
from ..nav.footing import Footing
from ..nav.router import Request, Router, Walker
from ..nav.snake import drape, smooth
from ..nav.wayfinder import Wayfinder
from ..orders.verb import Gaze, Needs
from ..world.arrays import Floats, resample, shifted
from ..world.stage import Shape, Stage
from ..world.work import Work
from .state import begin

MARGIN = 1.5  # tiles round the characters and their routes
MOST_TILES_SHOWN = 120
CELL_CORNERS = np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]]) / 2


@dataclass(frozen=True, eq=False)
class Survey:
    ground: Floats
    """Cells that can be walked to, each as four corners in order of x and then y."""
    routes: list[tuple[Floats, bool]]
    """Each with whether it gets there."""


def survey(stage: Stage, router: Router, focus: int) -> Work[Survey]:
    """Everyone's routes, and the ground that one character can get to."""
    view = (yield from begin(stage, router)).view
    rows = np.flatnonzero(view.bodies.walking & (view.bodies.crowd < 0)).tolist()
    walkers = {row: view.walker(row) for row in rows}
    starts = {row: view.bodies.position[row] for row in rows}
    routes = yield from _routes(stage, router, walkers, dict(starts))
    if not rows:
        return Survey(np.zeros((0, 4, 3)), routes)
    focus = focus if focus in rows else rows[0]
    points = np.vstack([*starts.values(), *(line for line, _ in routes)])
    return Survey((yield from _ground(router, walkers[focus], starts[focus], points)), routes)


def _heads_for_target(kind: GoalKind) -> bool:
    """One that has no speed stays where it is, and one that has no need of a target roams."""
    roams = kind.needs == Needs.TARGET_OR_NOT and not kind.verb.interaction
    return "speed" in kind.item.settings and not roams and kind.verb.gaze != Gaze.OVER_THE_SHOULDER


def _routes(
    stage: Stage, router: Router, walkers: dict[int, Walker], places: dict[int, Floats]
) -> Work[list[tuple[Floats, bool]]]:
    surface = router.surface
    stops = {
        row: [
            stage.targets[index]
            for goal in stage.characters[row].goals
            if _heads_for_target(kind_of(goal))
            for index in goal.targets
        ]
        for row in walkers
    }
    routes = []
    while stops := {row: targets for row, targets in stops.items() if targets}:
        requests, curves = [], {}
        for row, targets in stops.items():
            target, walker = targets.pop(0), walkers[row]
            if target.shape == Shape.CURVE:
                curves[row] = on_ground(
                    surface, walker.profile, resample(target.line, walker.radius)
                )
                requests.append(Request.to_point(walker, places[row], curves[row][0]))
            else:
                goal = destination_of(surface, walker, target, np.zeros(3))
                requests.append(Request(walker, places[row], goal.spots, goal.costs))
            yield None
        ways = yield from router.find(requests)
        each = [request.walker for request in requests]
        lines = smooth(surface, each, drape(surface, each, [way.corners for way in ways]))
        for row, way, line in zip(stops, ways, lines, strict=True):
            if way.reaches and row in curves:
                line = np.vstack([line, curves[row]])
            routes.append((line, way.reaches))
            places[row] = line[-1]
    return routes


def _ground(router: Router, walker: Walker, start: Floats, points: Floats) -> Work[Floats]:
    surface = router.surface
    profile = surface.profiles[walker.profile]
    margin = np.array([1, 1, np.inf]) * MARGIN * profile.tile_size
    furthest = np.sqrt(MOST_TILES_SHOWN) / 2 * profile.tile_size
    points = np.clip(points, start - furthest, start + furthest)
    low, high = points.min(axis=0) - margin, points.max(axis=0) + margin
    finder = Wayfinder(surface, walker, None)
    yield from finder.cover(np.array([low, high]))
    nodes, centres = surface.nodes_within(walker.profile, low, high)
    island = finder.lattice.island
    reached = island[finder.lattice.blocks_at(nodes)] == island[finder.blocks_at(start[None])]
    reached &= Footing.of(surface, walker, nodes, centres).fits
    cells = shifted(centres[reached, None], CELL_CORNERS * profile.cell)
    cells[:, :, 2] = surface.nodes["heights"][nodes[reached]]
    return cells
