"""The Clips panel, copies, heroes, and what characters look at."""

import bpy
import numpy as np
import pytest
from rigs.rig_baking import activate, add_object, bake, send
from rigs.rig_making import mixamo, mixamo_walk, person
from rigs.rig_watching import head_yaw, watch
from support.shapes import block

from offbook.addon.baked.store import stored_take

FAR_AHEAD = (0, -200, 0)


def walker():
    rig = person()
    send(rig, FAR_AHEAD)
    activate(rig)
    return rig


def speeds(scene):
    return np.linalg.norm(np.diff(stored_take(scene).position[-25::24], axis=0)[0], axis=1)


def played(rig):
    return [track.name for track in rig.animation_data.nla_tracks if not track.mute]


def test_listing_the_guesses_changes_nothing_and_shows_the_speeds(scene):
    rig = walker()
    bake(24)
    guessed = watch(rig, ["Toe.L"])
    for _ in range(2):
        bpy.ops.offbook.guess_clips()
    clips = {clip.purpose: clip for clip in rig.offbook.clips}
    assert len(clips) == len(rig.offbook.clips)
    assert clips["walk"].action.name == "Person Walk"
    assert clips["walk"].measured_speed == pytest.approx(1.24, abs=0.05)
    bake()
    assert watch(rig, ["Toe.L"]) == pytest.approx(guessed, abs=1e-5)


def test_the_list_overrules_the_guesses(scene):
    rig = walker()
    bpy.ops.offbook.add_clip()
    rig.offbook.active_clip = [clip.purpose for clip in rig.offbook.clips].index("walk")
    bpy.ops.offbook.remove_clip()
    clip = rig.offbook.clips[-1]
    clip.purpose, clip.action, clip.speed = " Walk", bpy.data.actions["Person Run"], 2.5
    bake(72)
    assert speeds(scene) == pytest.approx(2.5, rel=0.07)


def test_copies_are_unbaked_agents_with_goals_and_paces_of_their_own(scene):
    rig = walker()
    bake(72)
    alone = speeds(scene)[0]
    rig.offbook.lock_motion = True
    activate(rig.children[0])
    bpy.ops.offbook.make_copies(count=2)
    rigs = [each for each in scene.objects if each.type == "ARMATURE"]
    for number, copy in enumerate(rigs[1:], 1):
        assert not played(copy) and not copy.animation_data.action
        assert not copy.offbook.lock_motion
        assert copy.offbook.goals[0].target == rig.offbook.goals[0].target
        copy.location.x = 10 * number
    assert played(rig)
    rig.offbook.lock_motion = False
    bake()
    paces = speeds(scene)
    assert len({each.offbook.identity for each in rigs}) == 3
    assert 0.01 < np.ptp(paces) / paces.mean() < 0.13
    assert np.abs(paces - alone).min() < 1e-4
    for each in rigs:
        each.offbook.speed = 1.2
    bake()
    assert speeds(scene) == pytest.approx(1.2, abs=1e-3)
    lifts = [watch(each, ["Foot.L"], per_frame=1)[:, 0, 2] for each in rigs]
    assert all(np.abs(lift - lifts[0]).max() > 0.05 for lift in lifts[1:])


def striding_hero(x, y):
    """Its object stays put, and its hips go 4.8 m towards -Y in 96 frames."""
    hero = mixamo()
    mixamo_walk(hero, cycles=4)
    hero.location, hero.offbook.role = (x, y, 0), "HERO"
    return hero


def test_a_hero_is_followed_by_its_hips_and_never_written_to(scene):
    hero, rig = striding_hero(0, -2), person()
    send(rig, hero, "FOLLOW")
    action = hero.animation_data.action
    bake(170)
    hips = watch(hero, ["mixamorig1:Hips"], per_frame=1)[:, 0]
    take = stored_take(scene)
    followed = take.position[:, take.identities.index(hero.offbook.identity)]
    assert followed[:, :2] == pytest.approx(hips[:, :2], abs=0.01)
    assert np.abs(followed[:, 2]).max() < 0.05
    assert 0.45 < np.linalg.norm((hips[-1] - rig.matrix_world.translation)[:2]) < 2
    assert hero.animation_data.action == action and not hero.animation_data.nla_tracks


def neck_turns(rig, frames):
    """Degrees to the left of the body."""
    turns = []
    for frame in frames:
        yaw = head_yaw(rig, frame)
        turns.append(yaw + 90 - np.degrees(rig.matrix_world.to_euler().z))
    return (np.array(turns) + 180) % 360 - 180


def test_a_bystander_watches_a_hero_go_by(scene):
    rig = person()
    rig.offbook.role = "AGENT"
    bake(130)
    frames = [20, 40, 130]
    alone = neck_turns(rig, frames)
    striding_hero(1.2, 0.5)
    bake()
    beside, ahead, gone = neck_turns(rig, frames) - alone
    assert beside > 55
    assert 30 < ahead < beside
    assert abs(gone) < 1


def test_the_head_leads_a_turn_to_face_something(scene):
    rig = person()
    send(rig, (5, 0, 0), "FACE")
    bake(72)
    early, late = neck_turns(rig, [6, 72])
    assert early > 20
    assert abs(late) < 12


def test_one_who_flees_glances_back(scene):
    rig = person()
    send(rig, (0, 1, 0), "FLEE").distance = 50
    bake(96)
    turns = np.abs(neck_turns(rig, range(1, 97)))
    assert turns.max() > 50
    assert np.median(turns) < 25


def test_a_solid_is_looked_at_only_from_nearby(scene):
    rig = person()
    send(rig, add_object("Crate", block(-0.3, -8.3, 0.3, -7.7, 0, 0.6)))
    bake(150)
    attention = stored_take(scene).attention[:, 0]
    assert np.isnan(attention[:48]).all()
    assert attention[120] == pytest.approx((0, -8, 0.6), abs=0.01)


def test_a_cast_member_added_at_another_frame_rate_gets_clips_that_say_so(scene):
    person()
    scene.render.fps = 30
    rig = person()
    assert not [action.name for action in bpy.data.actions if ".0" in action.name]
    rig.offbook.role = "AGENT"
    activate(rig)
    bpy.ops.offbook.guess_clips()
    clips = {clip.purpose: clip for clip in rig.offbook.clips}
    assert clips["walk"].measured_speed == pytest.approx(1.24, abs=0.05)
    assert len(clips) == len(rig.animation_data.nla_tracks)
