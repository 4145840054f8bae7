"""The judge of clean motion sees each fault, and sees all that Blender plays."""

from types import SimpleNamespace

import numpy as np
import pytest
from air.air_staging import built_in, flier
from crowds.crowd_staging import bake_given, crowd, move_to, prism_cast, square
from support.cleanness import Motion, flying, walking
from support.playback import Playback
from support.shapes import block, floor
from support.staging import agent, bake, empty, goal, ground, texts, wall

WALKER, FLIER = walking(), flying(0.05, 0.3, cruise=1, acceleration=5)
SECONDS = np.arange(49)[:, None] / 24


def straight(body, *trips, heading=0.0, pieces=()):
    """Each trip is a start and a velocity."""
    position = np.stack([start + SECONDS * velocity for start, velocity in trips], axis=1)
    headings = np.zeros(position.shape[:2]) + heading
    take = SimpleNamespace(position=position, heading=headings, present=None)
    return Motion.of_take(take, [body] * len(trips), np.concatenate([floor(), *pieces]))


STROLL, DART = ((0, 0, 0), (1, 0, 0)), ((0, 0, 1), (24, 0, 0))
FAULTS = {
    "is in the set": (WALKER, [STROLL], {"pieces": [block(1, 0.19, 1.1, 1)]}),
    "goes through the set": (FLIER, [DART], {"pieces": [block(5.5, -1, 5.51, 1)]}),
    "is off the ground": (WALKER, [((0, 0, 0.04), (1, 0, 0))], {}),
    "walkers overlap": (WALKER, [STROLL, ((1, 0.3, 0), (0, 0, 0))], {}),
    "fliers overlap": (FLIER, [DART, ((5.5, 0, 1), (0, 0, 0))], {}),
    "go sideways": (WALKER, [STROLL], {"heading": 0.7}),
    "turns too fast": (WALKER, [((0, 0, 0), (0, 0, 0))], {"heading": 5 * SECONDS}),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_seen(fault):
    body, trips, settings = FAULTS[fault]
    with pytest.raises(AssertionError, match=fault):
        straight(body, *trips, **settings).assert_clean(at_rest=False)


def test_a_stroll_is_clean_but_not_at_rest():
    straight(WALKER, STROLL).assert_clean(at_rest=False)
    with pytest.raises(AssertionError, match="is not at rest"):
        straight(WALKER, STROLL).assert_clean()


@pytest.mark.every_blender
def test_walkers_fliers_and_crowds_of_both_are_judged_together(scene):
    ground()
    mia, bird = agent((-2, 0), to=(1, 0)), built_in("BIRD", (-4, 2, 0))
    goal(bird, "GO_TO", empty((4, 2, 0)))
    people = crowd(3, square(1, (0, -4, 0)), prism_cast())
    goal(people, "GO_TO", empty((3, -4)))
    gulls = prism_cast(Gull=1)
    gulls.objects.unlink(gulls.objects[0])
    move_to(gulls, [flier((50, 50, 0))])
    flock = crowd(4, block(-8, -2, 8, 2, 2, 6), gulls, "Flock", locomotion={"FLY"}, speed=4)
    goal(flock, "GO_TO", empty((4, 0, 4)))
    assert texts(bake(7)) == []
    played = Playback([mia, bird, people, flock])
    played.assert_clean()
    assert played.columns(people) == [2, 3, 4] and played.end[2:, 0].min() > 1.5
    gull = played.bodies[-1]
    assert (gull.radius, gull.length) == pytest.approx((0.1, 0.4), rel=0.15)


def test_members_count_only_while_they_are_there(scene):
    ground()
    scene.frame_end = 25
    people = crowd(2, square(2), prism_cast())

    def take_turns(take, seconds):
        take.position[:] = 0
        take.present[:] = np.hstack([seconds < 0.4, seconds > 0.6])

    bake_given(scene, take_turns)
    played = Playback([people])
    played.assert_clean()
    assert played.present[[0, 24, -1]].sum(axis=1).tolist() == [1, 0, 1]


def test_one_who_sits_may_be_in_its_seat_and_a_prop_is_no_part_of_the_set(scene):
    ground()
    mia = agent((0, -2))
    goal(mia, "PICK_UP", wall(0.9, -2.1, 1.1, -1.9, 0, 0.4, name="Parcel"))
    goal(mia, "SIT", wall(-0.25, -0.25, 0.25, 0.25, 0, 0.45, name="Stool"))
    assert bake(9) == []
    played = Playback([mia])
    played.assert_clean()
    assert played.seated[[0, -1], 0].tolist() == [False, True]
