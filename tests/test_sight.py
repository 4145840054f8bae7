"""One line of sight serves percepts, hiding, reaching and the crowd camera."""

from dataclasses import replace

import numpy as np
from support.shapes import block, floor, scenery

from offbook.core.minds.goals.kinds import GOAL_KINDS
from offbook.core.nav.solids import Solids
from offbook.core.sim.run import simulate
from offbook.core.world.clock import Clock
from offbook.core.world.interactions import Manner, Use
from offbook.core.world.scenery import Mover
from offbook.core.world.semantics import Semantics, Sort, Thing
from offbook.core.world.sight import Sight
from offbook.core.world.stage import Character, Goal, Shape, Stage, Target
from offbook.core.world.work import finish

EYE = np.array([0.0, 0.0, 1.5])
CLOCK = Clock(1, 121)


def with_parked_mover(triangles, characters, targets):
    parked = Mover(0, triangles, np.tile(np.eye(4), (CLOCK.steps, 1, 1)))
    return Stage(replace(scenery(floor(12)), movers=(parked,)), characters, targets, CLOCK)


def test_a_door_hides_what_is_behind_it_until_it_swings_and_never_its_own_handle():
    leaf = block(1.95, -0.5, 2.05, 0.5)
    low, high = leaf.min(axis=(0, 1)), leaf.max(axis=(0, 1))
    hinge = np.array([2.0, 0.5, 0.0])
    door = Thing("Door", Sort.SOLID, (low + high) / 2, (high - low) / 2, front=0.0, hinge=hinge)
    prop = Target("Door", Shape.SOLID, np.array([2.0, 0.0, 0.0]), leaf, is_prop=True)
    stage = Stage(scenery(floor(6)), (), (prop,), semantics=Semantics((door,)))
    swing = Use(0, Manner.SWING, 10, 20, prop=0, amount=np.pi / 2)
    behind_and_handle = np.array([[4.0, 0.0, 1.0], [2.0, -0.4, 1.0]])

    def hidden_at(step):
        sight = Sight(stage, Solids(stage.scenery).opaque, [swing], step)
        return sight.hides(EYE, behind_and_handle).tolist()

    assert [hidden_at(0), hidden_at(20)] == [[True, False], [False, False]]


def test_one_who_hides_stays_behind_a_parked_mover():
    hides = Goal(GOAL_KINDS["STYLE"].item.number, (0,), style="hide")
    mia = Character(1, "Mia", np.array([4.0, 0.0, 0.0]), goals=(hides,))
    threat = Target("Threat", Shape.POINT, np.zeros(3))
    take = finish(simulate(with_parked_mover(block(2, -2, 3, 2), (mia,), (threat,))))
    assert np.linalg.norm(take.position[-1, 0] - mia.position) < 0.1


def test_nobody_reaches_through_a_parked_mover():
    mia = Character(1, "Mia", np.zeros(3), goals=(Goal(GOAL_KINDS["PICK_UP"].item.number, (0,)),))
    cup = Target("Cup", Shape.POINT, np.array([2.1, 0.0, 1.0]), is_prop=True)
    take = finish(simulate(with_parked_mover(block(1.95, -1, 2, 1), (mia,), (cup,))))
    [picked_up] = take.handovers
    assert take.position[picked_up.step, 0, 0] > 2
