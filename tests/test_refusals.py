"""A refusal's figures are true, its remedy works, and it comes before the work."""

import re

import numpy as np
import pytest
from support.shapes import FACES, block, floor, scenery

from offbook.core.minds.goals.kinds import GOAL_KINDS
from offbook.core.nav import surface
from offbook.core.sim.run import simulate
from offbook.core.world.clock import Clock
from offbook.core.world.messages import OffbookError
from offbook.core.world.stage import Character, Crowd, Goal, Shape, Stage, Target
from offbook.core.world.work import finish

RISER, TREADS_A_TURN, TREADS = 0.18, 14, 21
FEW_TILES = 40


def going_to(*points):
    targets = tuple(Target("Goal", Shape.POINT, np.array(point, float)) for point in points)
    return tuple(Goal(GOAL_KINDS["GO_TO"].item.number, (k,)) for k in range(len(points))), targets


def walk(pieces, start, *stops, seconds=1, **body):
    goals, targets = going_to(*stops)
    mia = Character(1, "Mia", np.array(start, float), goals=goals, **body)
    return finish(simulate(Stage(scenery(*pieces), (mia,), targets, Clock(1, 24 * seconds))))


def spiral_stair(outer):
    treads = []
    for number in range(TREADS):
        angles = np.array([number, number + 1.15]) * 2 * np.pi / TREADS_A_TURN
        top = (number + 1) * RISER
        corners = [
            (radius * np.cos(angle), radius * np.sin(angle), height)
            for radius in (0.1, outer)
            for angle in angles
            for height in (top - 0.05, top)
        ]
        treads.append(np.array(corners)[FACES])
    top = (TREADS + 1) * RISER
    post, landing = block(-0.08, -0.08, 0.08, 0.08, 0, top + 1), block(-4, -3, 0, 0, top - 0.1, top)
    return [floor(6), np.concatenate(treads), post, landing], (1, -3, 0), (-3, -2, top)


def doorway_with_low_corners():
    """The middle of the way has all the headroom that it needs."""
    walls = [block(0, side * 0.5, 0.2, side * 6) for side in (-1, 1)]
    brackets = [block(0, side * 0.04, 0.2, side * 0.5, 1.5, 2.5) for side in (-1, 1)]
    return [floor(6), *walls, *brackets], (-2, 0, 0), (2, 0, 0)


@pytest.mark.parametrize(
    ("way", "setting"), [(spiral_stair(0.8), "Radius"), (doorway_with_low_corners(), "Height")]
)
def test_a_way_that_measures_enough_names_a_size_that_gets_through(way, setting):
    [warning] = (each.text for each in walk(*way).messages if "cannot reach" in each.text)
    assert "needs" not in warning
    size = float(re.search(rf"lower its {setting} to ([\d.]+) m", warning)[1])
    assert size > 0.7 * getattr(Character, setting.lower())
    take = walk(*way, seconds=20, **{setting.lower(): size})
    assert take.position[-1, 0] == pytest.approx(way[-1], abs=0.1)


@pytest.fixture
def built(monkeypatch):
    """The tiles that are built. It fails the test before they can take long."""
    tiles, build = [], surface.build_tile

    def counting(*arguments):
        tiles.append(arguments[-1])
        assert len(tiles) < FEW_TILES
        return build(*arguments)

    monkeypatch.setattr(surface, "build_tile", counting)
    return tiles


@pytest.mark.parametrize("stops", [[(33e3, 0, 0)], [(0.5, 0, 0), (3e4, 2.1e4, 0)]])
def test_a_goal_too_far_off_is_refused_before_its_ground_is_built(built, stops):
    with pytest.raises(OffbookError, match="m² of ground"):
        walk([floor(4e4)], (0, 0, 0), *stops, seconds=3)


def test_a_crowd_whose_way_spans_too_much_is_refused_before_its_ground_is_built(built):
    goals, targets = going_to((600, 600, 0))
    area = np.array([[[0.0, 0, 0], [7, 0, 0], [0, 7, 0]]])
    crowd = Crowd(Character(1, "Crowd", np.zeros(3), goals=goals), 30, area)
    stage = Stage(scenery(floor(1000)), (), targets, Clock(1, 24), crowds=(crowd,))
    with pytest.raises(OffbookError, match="m² of ground"):
        finish(simulate(stage))


def test_a_far_goal_beyond_the_end_of_the_floor_is_only_a_warning(built):
    take = walk([floor(3)], (0, 0, 0), (0.5, 0, 0), (4e4, 0, 0), seconds=3)
    assert any("cannot reach" in each.text for each in take.messages)
