"""Large schools and flocks, simulated without Blender."""

import numpy as np
import pytest
from air_staging import ellipsoid
from support.cleanness import Motion, flying
from support.shapes import block, floor, scenery

from offbook.core.minds.goals.kinds import GOAL_KINDS
from offbook.core.sim.run import simulate
from offbook.core.world.clock import Clock
from offbook.core.world.stage import Character, Crowd, Goal, Shape, Stage, Target
from offbook.core.world.tracks import Locomotion
from offbook.core.world.work import finish

FISH = {"radius": 0.05, "height": 0.15, "length": 0.3, "speed": 0.5, "top_speed": 1.25}
SHARK = {"radius": 0.35, "height": 0.7, "length": 2.1, "speed": 1.2, "top_speed": 1.2}
GULL = {"radius": 0.15, "height": 0.34, "length": 0.55, "speed": 6.3, "top_speed": 9.5}


def swimmer(name, measures, volume, *goals, at=(0, 0, 0)):
    settings = {"goals": goals, "locomotion": Locomotion.SWIM, "volume": volume, **measures}
    return Character(len(name), name, np.array(at, float), **settings)


def style(name, *targets, **settings):
    return Goal(GOAL_KINDS["STYLE"].item.number, targets, style=name, **settings)


def watch(take, pieces, measures, **limits):
    """Bodies are taken to be as wide as they are high."""
    sizes = [(each["height"] / 2, each["length"]) for each in measures]
    bodies = [flying(radius, length, lift=radius, **limits) for radius, length in sizes]
    flight = Motion.of_take(take, bodies, np.concatenate(pieces))
    flight.assert_clean(at_rest=False)
    return flight


def largest_group(middles):
    """Of fish that are linked by gaps of no more than two lengths."""
    linked = np.linalg.norm(middles[:, None] - middles, axis=-1) < 2 * FISH["length"]
    group = np.arange(len(middles))
    for _ in range(40):
        group = np.where(linked, group, len(middles)).min(axis=1)
    return np.bincount(group).max()


def test_three_hundred_fish_in_a_tank_part_round_a_shark_and_close_again():
    tank = block(-7, -3, 7, 3, 0, 3.5)
    arch = [
        block(3, -2, 3.6, -1.5, 0, 2),
        block(3, 0, 3.6, 0.5, 0, 2),
        block(3, -2, 3.6, 0.5, 1.6, 2.2),
    ]
    rocks = [ellipsoid((-2, 2, 0), (2, 1.6, 2.4)), ellipsoid((0.5, -2, 0), (1.6, 1.6, 1.8))]
    pieces = [tank, *arch, *rocks]
    middle = Target("Middle", Shape.POINT, np.array([0, 0.4, 2.0]))
    far_end = Target("Far End", Shape.POINT, np.array([5.5, 1.6, 2.0]))
    hunter = Target("Shark", Shape.CHARACTER, np.zeros(3), character=0)
    shark = swimmer(
        "Shark",
        SHARK,
        tank,
        Goal(GOAL_KINDS["GO_TO"].item.number, (1,), start=1.0),
        at=(-5.7, 0, 1.6),
    )
    fish = swimmer("Fish", FISH, tank, style("flocking + evasion", 2))
    school = Crowd(fish, 300, block(-1.6, -1.2, 1.6, 1.6, 1, 3))
    stage = Stage(
        scenery(*pieces), (shark,), (middle, far_end, hunter), Clock(1, 360), crowds=(school,)
    )
    take = finish(simulate(stage))
    assert [message.text for message in take.messages] == []

    flight = watch(take, pieces, [SHARK] + [FISH] * 300, cruise=0.5, acceleration=4.5)

    shark, school = flight.middle[:, 0], flight.middle[:, 1:]
    amidst = np.abs(shark[:, 0] - school[..., 0].mean(axis=1)).argmin()
    assert np.linalg.norm(school[amidst] - shark[amidst], axis=1).min() > 0.8
    assert 20 < (school[amidst, :, 1] > shark[amidst, 1]).sum() < 280
    assert largest_group(school[0]) > 290
    assert min(map(largest_group, school[amidst : amidst + 96 : 12])) < 280
    assert largest_group(school[-1]) > 290


def test_eighty_gulls_wheel_round_a_lighthouse():
    pieces = [
        floor(80),
        ellipsoid((0, 0, 0), (16, 14, 7)),
        ellipsoid((0, 0, 10), (4, 4, 30), rings=8),
    ]
    pieces += [block(-3, -3, 3, 3, 17, 17.4), block(6, -3, 12, 3, 0, 6)]
    lamp = Target("Lamp", Shape.POINT, np.array([0, 0, 14.0]))
    goals = (style("orbit + 0.6 flocking", 0, distance=7.0),)
    gull = Character(1, "Gull", np.zeros(3), goals=goals, locomotion=Locomotion.FLY, **GULL)
    flock = Crowd(gull, 80, block(-14, -14, 14, 14, 5, 22))
    take = finish(simulate(Stage(scenery(*pieces), (), (lamp,), Clock(1, 360), crowds=(flock,))))

    flight = watch(take, pieces, [GULL] * 80, cruise=6.3, acceleration=16)
    x, y, _ = flight.middle.transpose(2, 0, 1)
    laps = np.diff(np.unwrap(np.arctan2(y, x), axis=0)[[0, -1]], axis=0)[0] / (2 * np.pi)
    assert np.abs(laps).min() > 1
    assert np.hypot(x, y)[-1].max() < 15
    assert np.median(flight.bank[-48:] * np.sign(laps)) > 15


def test_a_flock_large_enough_to_steer_less_often_is_still_clean():
    tank, rock = block(-3, -3, 3, 3, 0, 3), ellipsoid((0, 0, 0), (2, 2, 4))
    school = Crowd(swimmer("Fish", FISH, tank, style("flocking")), 1000, tank)
    take = finish(simulate(Stage(scenery(rock), (), (), Clock(1, 120), crowds=(school,))))
    assert take.present.all()
    flight = watch(take, [tank, rock], [FISH] * 1000, cruise=0.5, acceleration=4.5)
    assert flight.speed[-24:].mean() == pytest.approx(0.45, abs=0.12)
