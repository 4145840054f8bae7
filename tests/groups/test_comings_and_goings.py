"""Doors, streams, the Street preset, and the camera."""

import bpy
import numpy as np
import pytest
from bpy_extras.object_utils import world_to_camera_view
from crowds.crowd_staging import crowd, instances, prism_cast
from groups.group_staging import Watched, added, apart, collected, event, mark, patch, people, place
from mathutils import Vector
from support.staging import agent, bake, curve, goal, ground, key, wall

from offbook.core.world.pairs import close_pairs
from offbook.sample_scenes.kit import square
from offbook.sample_scenes.kit.layout import Layout


def camera_at(scene, x, y):
    """It looks along +Y."""
    camera = bpy.data.objects.new("Camera", bpy.data.cameras.new("Camera"))
    scene.collection.objects.link(camera)
    camera.location, camera.rotation_euler = (x, y, 1.5), (np.pi / 2, 0, 0)
    scene.offbook.crowd_camera = camera
    return camera


def changes(seen):
    """The steps and rows of all who appear, and of all who vanish."""
    change = np.diff(seen.present.astype(int), axis=0)
    came, went = np.nonzero(change > 0), np.nonzero(change < 0)
    return (came[0] + 1, came[1]), went


def test_members_enter_at_a_rate_do_their_goals_and_leave(scene):
    ground(12)
    area = people(0, entry_rate=120)
    area.offbook.entrances = collected(place("In", -9, -2, -7, 2))
    area.offbook.exits = collected(place("Out", 7, -2, 9, 2))
    goal(area, "GO_TO", place("Desk", -2, 4, 2, 7))
    seen = Watched(scene, 30)
    came, went = changes(seen)
    assert len(came[0]) == pytest.approx(60, abs=2) and len(went[0]) > 15
    assert seen.at[came][:, 0].max() < -6.8 and seen.at[went][:, 0].min() > 6.5
    assert seen.at[:, went[1], 1].max(axis=0).min() > 3.9
    assert not any(len(close_pairs(seen.at[k][seen.present[k]], 0.3)[0]) for k in came[0])


@pytest.mark.every_blender
def test_a_curve_is_a_stream_both_ways_that_stays_full(scene):
    ground(15)
    stream = curve([(-10, 0), (0, 0), (8, 8)])
    settings = stream.offbook
    settings.role, settings.count, settings.cast, settings.oncoming = "CROWD", 30, prism_cast(), 50
    settings.speed = 1.3
    seen = Watched(scene, 24)
    x, y = seen.at[seen.present].T
    assert np.abs(np.where(x + y * 0.414 < 0, y, (y - x) / 2**0.5)).max() < 2.6
    assert seen.present.sum(axis=1).min() >= 26 and len(changes(seen)[1][0]) > 25
    assert 0.25 < (np.cos(seen.take.heading[-1][seen.present[-1]]) > 0).mean() < 0.75
    assert bake(1) == []
    assert len(list(instances(10))) in range(27, 33)


@pytest.mark.every_blender
def test_nobody_appears_or_vanishes_in_view_and_the_street_stays_full(scene):
    ground(25)
    area, camera = people(50, (-12, 0, 12, 6), accompanied=50), camera_at(scene, 0, -10)
    ends = place("West", -12, 0, -10.5, 6), place("East", 10.5, 0, 12, 6)
    area.offbook.entrances = area.offbook.exits = collected(*ends, place("Shop", -1, 7, 1, 8))
    seen = Watched(scene, 30)
    spots = np.vstack([seen.take.position[each] for each in changes(seen)])
    across = np.array([world_to_camera_view(scene, camera, Vector(at)).x for at in spots])
    assert len(spots) > 60 and (np.abs(across - 0.5) > 0.52).all()
    assert abs(seen.present[-1].sum() - 50) <= 3
    assert 'The camera sees "Shop"' in seen.said


def test_a_door_behind_scenery_may_be_used_in_the_middle_of_the_picture(scene):
    ground(15)
    wall(-3, 4, 3, 4.3, 0, 4)
    camera_at(scene, 0, -10)
    people(10, (-4, 0, 4, 3)).offbook.exits = collected(place("Lift", -1, 5, 1, 7))
    seen = Watched(scene, 14)
    assert not seen.present[-1].any() and not seen.said


def test_members_keep_out_of_the_lens_and_pass_behind_a_hero(scene):
    ground(20)
    agent((0, 4), name="Star", role="HERO")
    camera_at(scene, 0, 0)
    goal(people(24, (-8, -1, 2, 5)), "GO_TO", place("End", 5, -3, 12, 7))
    nearest = []
    for scene.offbook.clear_heroes in (False, True):
        at = Watched(scene, 17).at[:, 1:]
        assert apart(at, (0, 0)).min() > 1.4
        assert at[-1, :, 0].min() > 1
        nearest.append(np.abs(at[(at[..., 1] > 0) & (at[..., 1] < 4)][:, 0]).min())
    assert nearest[0] < 0.1 and nearest[1] > 0.45


def test_the_street_preset_mixes_pastimes_and_an_alarm_ends_them(scene):
    ground(30)
    Layout(scene, "Seats", "OBSTACLE").put_each(square.bench(), *((x, 5) for x in range(-8, 9, 4)))
    bpy.context.view_layer.objects.active = crowd(100, patch(-25, -4, 25, 4))
    bpy.context.view_layer.update()
    assert bpy.ops.offbook.make_street() == {"FINISHED"}
    event(scene, ("GO_TO", {"target": mark("Away", 0, -28)}), frame=200)
    seen = Watched(scene, 14)
    doing = {name: seen.playing(name) for name in ("talk", "listen", "phone", "sit")}
    counts = {name: rows[190].sum() for name, rows in doing.items()}
    assert counts["talk"] + counts["listen"] == pytest.approx(15, abs=1)
    assert (counts["phone"], counts["sit"]) == (7, 8)
    assert (doing["talk"][0] != doing["talk"][190]).any()
    sitters = doing["sit"][190]
    assert np.abs(seen.at[:190, sitters, 1] - 4.5).max() < 0.15
    assert seen.playing("stand up")[:, sitters].any(axis=0).all()
    assert (seen.take.clip[-1] < 0).all() and seen.speed[-24:, sitters].mean() > 0.5


def test_a_standing_crowd_parts_for_a_keyed_camera(scene):
    ground(12)
    people(40, (-4, 0, 4, 6))
    key(camera_at(scene, 0, -4), "location", {1: (0, -4, 1.5), 240: (0, 6, 1.5)})
    seen = Watched(scene, 10)
    assert apart(seen.at, seen.stage.lens.position[:, None, :2]).min() > 1.2


def test_birds_come_and_go_by_doors_too(scene):
    ground(12)
    birds = people(0, locomotion={"FLY"}, entry_rate=120, speed=4, radius=0.15, height=0.3).offbook
    nest, sky = mark("Nest", -8, 0), mark("Sky", 8, 0)
    nest.location.z = sky.location.z = 6
    birds.entrances, birds.exits = collected(nest), collected(sky)
    seen = Watched(scene, 8)
    came, went = changes(seen)
    assert len(came[0]) > 10 and len(went[0]) > 2 and seen.at[went][:, 0].min() > 4


@pytest.mark.every_blender
def test_lists_are_edited_by_their_buttons(scene):
    bpy.context.view_layer.objects.active = area = people(12)
    for items in ("GROUP", "GROUP", "STOP", "EVENT", "REACTION", "REACTION"):
        bpy.ops.offbook.edit_direction(items=items, edit="ADD")
    reactions = scene.offbook.events[0].reactions
    reactions[1].kind = "LOOK"
    bpy.ops.offbook.edit_direction(items="REACTION", edit="UP")
    assert [each.kind for each in reactions] == ["LOOK", "GO_TO"]
    assert [len(group.stops) for group in area.offbook.groups] == [0, 1]
    bpy.ops.offbook.edit_direction(items="GROUP", edit="REMOVE")
    assert area.offbook.groups.keys() == ["Group 1"]


def test_nobody_starts_or_enters_on_forbidden_ground(scene):
    ground(12)
    place("Road", -12, -6, 12, 0).offbook.ground = "FORBIDDEN"
    area = people(12, (-8, 0, 8, 1.6), entry_rate=300)
    added(area.offbook.groups, name="Tour", size=12)
    area.offbook.entrances = collected(place("End", -11, -6, -9, 2))
    seen = Watched(scene, 3)
    assert len(changes(seen)[0][0]) > 3 and seen.at[seen.present][:, 1].min() > -0.13
