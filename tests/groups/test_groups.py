"""Crowds, groups and individuals."""

import bpy
import numpy as np
import pytest
from groups.group_staging import (
    Watched,
    apart,
    collected,
    event,
    extent,
    group,
    mark,
    people,
    place,
)
from support.staging import agent, goal, ground, key, wall

from offbook.core.world.messages import OffbookError


def test_a_group_starts_together_and_keeps_together_from_stop_to_stop(scene):
    ground(25)
    area = people(30, (-20, -10, 20, 10), pace_variation=0.4)
    stops = mark("First", 5, 0), mark("Second", 5, 10)
    group(area, "Tourists", 8, *stops, origin=mark("Bus", -15, 0), stay=12)
    tourists = Watched(scene, 32).of("Tourists")
    middle = tourists.mean(axis=1)
    assert apart(middle[0], (-15, 0)) < 1.5
    assert extent(tourists).max() < 3
    assert apart(middle, (5, 0)).min() < 2
    assert apart(middle[-1], (5, 10)) < 2


def test_companions_walk_side_by_side_whatever_their_own_paces(scene):
    ground(30)
    area = people(24, (-25, -10, -15, 10), pace_variation=0.4)
    goal(area, "GO_TO", mark("End", 28, 0))
    gaps = {}
    for accompanied in (0, 100):
        area.offbook.accompanied = accompanied
        last = Watched(scene, 14).at[-1]
        gaps[accompanied] = np.sort(apart(last[:, None], last), axis=1)[:, 1]
    assert np.percentile(gaps[100], 85) < 1.0 < np.median(gaps[0])


def test_the_crowds_places_are_shared_out_among_its_groups(scene):
    ground(15)
    spots = [(-9, 0), (9, 0), (0, 9)]
    area = people(12, (-3, -3, 3, 3))
    area.offbook.places = collected(*(mark(f"Stall {k}", *at) for k, at in enumerate(spots)))
    for number in range(3):
        group(area, f"Family {number}", 4, stay=1000)
    seen = Watched(scene, 12)
    for number, spot in enumerate(spots):
        assert apart(seen.of(f"Family {number}")[-1], spot).max() < 2.5


def test_a_group_goes_after_its_leader_and_another_follows_that_group(scene):
    ground(25)
    guide = agent((-8, 0), name="Guide", role="HERO")
    key(guide, "location", {1: (-8, 0, 0), 240: (2, 0, 0)})
    area = people(9, (-18, -3, -10, 3))
    group(area, "Class", 5, leader=guide)
    group(area, "Parents", 4, follows="class")
    seen = Watched(scene, 18)
    pupils, parents = seen.of("Class")[-1], seen.of("Parents")[-1]
    assert apart(pupils, (2, 0)).max() < 3.5
    assert 1 < pupils[:, 0].mean() - parents[:, 0].mean() < 5
    assert seen.speed[-24:].max() < 0.01


def test_a_group_changes_its_goal_for_that_of_one_it_meets(scene):
    ground(20)
    area = people(8)
    group(area, "Sure", 4, mark("Park", 12, 0), origin=mark("A", -6, 0))
    unsure = group(area, "Unsure", 4, mark("Shop", -12, 1), origin=mark("B", 6, 1))
    assert apart(Watched(scene, 18).of("Unsure")[-1], (-12, 1)).max() < 3
    unsure.changes_goal = True
    assert apart(Watched(scene, 18).of("Unsure")[-1], (12, 0)).max() < 3


def test_an_attraction_holds_a_group_for_a_while_and_a_repulsion_bends_its_way(scene):
    ground(20)
    area, end = people(10), mark("End", 14, 0)
    group(area, "Drawn", 5, end, origin=mark("A", -8, 0), attraction=mark("Busker", -2, 4), stay=48)
    smell, far_end = mark("Smell", 0, -10), mark("Far End", 12, -10)
    group(area, "Put Off", 5, far_end, origin=mark("B", -10, -10), repulsion=smell, berth=4)
    seen = Watched(scene, 28)
    assert (apart(seen.of("Drawn").mean(axis=1), (-2, 4)) < 1.8).sum() > 48
    assert apart(seen.of("Drawn")[-1], (14, 0)).max() < 3
    assert apart(seen.of("Put Off"), (0, -10)).min() > 3.7
    assert apart(seen.of("Put Off")[-1], (12, -10)).max() < 3


def test_a_group_splits_in_two_on_its_frame(scene):
    ground(20)
    stops = mark("Left", -10, 8), mark("Right", 10, 8)
    group(people(8), "Friends", 8, *stops, split_frame=48, stay=1000)
    friends = Watched(scene, 20).of("Friends")
    assert extent(friends[47]) < 2.5
    assert [(apart(friends[-1], at) < 3).sum() for at in ((-10, 8), (10, 8))] == [4, 4]


def test_a_group_that_spreads_fills_a_place_and_still_gets_through_its_door(scene):
    ground(20)
    wall(2, -20, 2.2, -0.6), wall(2, 0.6, 2.2, 20)
    party = group(people(8, (-6, -2, -2, 2)), "Party", 8, place("Lawn", 4, -6, 16, 6))
    extents = []
    for party.spreads in (False, True):
        last = Watched(scene, 22).of("Party")[-1]
        assert last[:, 0].min() > 2.2
        extents.append(extent(last))
    assert extents[0] < 2.5 and extents[1] > 4


def test_guides_come_before_reactions_and_reactions_before_stops(scene):
    ground(25)
    area, stop = people(12), mark("Stop", 0, 12)
    group(area, "Guided", 4, nature="GUIDED", leader=mark("Flag", 0, 0, at_200=(12, 0)))
    group(area, "Programmed", 4, stop, nature="PROGRAMMED")
    group(area, "Free", 4, stop)
    event(scene, ("GO_TO", {"target": mark("Shelter", -12, 0)}), frame=24)
    seen = Watched(scene, 17)
    for name, end in (("Guided", (12, 0)), ("Programmed", (0, 12)), ("Free", (-12, 0))):
        assert apart(seen.of(name)[-1], end).max() < 3


def test_groups_that_do_not_fit_or_share_a_name_are_refused(scene):
    area = people(5)
    group(area, "Band", 6)
    with pytest.raises(OffbookError, match="6 members in all, and its Count is 5"):
        Watched(scene, 1)
    group(area, "band", 1)
    with pytest.raises(OffbookError, match='Two groups are called "band"'):
        Watched(scene, 1)


def test_a_story_can_have_a_group_as_its_subject(scene):
    ground(15)
    group(people(8, (-3, -3, 3, 3)), "Tourists", 4)
    mark("Fountain", 10, 0)
    scene.offbook.story = bpy.data.texts.new("Story")
    scene.offbook.story.from_string("The tourists go to the fountain.")
    last = Watched(scene, 11).at[-1]
    assert (apart(last, (10, 0)) < 3).tolist() == [True] * 4 + [False] * 4
