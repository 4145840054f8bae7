"""Filming plays only what has changed, and never takes a stale pose for a fresh one."""

import bpy
import numpy as np
import pytest
from film_sets import person
from support.staging import bake, empty, goal, ground, key

from offbook.addon import actions
from offbook.addon.baked.crowds import whole_take
from offbook.addon.scene.filming.reading import read_for_filming
from offbook.core.world.work import finish


def read(scene):
    """The eyes of each character, and how many frames were played to find them."""
    work, played = read_for_filming(scene, whole_take(scene), [], None, []), 0
    try:
        while True:
            played += getattr(next(work), "doing", "") == "Watching the action"
    except StopIteration as stop:
        return np.array([figure.eyes for figure in stop.value.brief.figures.values()]), played


def as_played(scene):
    """With a handler that might move anything, nothing can be remembered."""
    handlers = bpy.app.handlers.frame_change_post
    handlers.append(handler := lambda *_: None)
    try:
        subject = finish(read_for_filming(scene, whole_take(scene), [], None, []))
    finally:
        handlers.remove(handler)
    return np.array([figure.eyes for figure in subject.brief.figures.values()])


def strip_that_plays(rig, part_of_name):
    strips = (s for track in rig.animation_data.nla_tracks if not track.mute for s in track.strips)
    return next(strip for strip in strips if part_of_name in strip.action.name)


def polish_a_key(mia):
    action = strip_that_plays(mia, "Gaze").action
    curve = next(c for c in actions.fcurves(action) if "Head" in c.data_path and c.array_index == 1)
    for frame, nod in ((28, 0), (32, 0), (36, 0), (32, 0.4)):
        curve.keyframe_points.insert(frame, curve.evaluate(frame) + nod)


def edit_a_clip(mia):
    action = strip_that_plays(mia, "Walk").action
    curve = next(c for c in actions.fcurves(action) if c.data_path.endswith("location"))
    curve.keyframe_points[len(curve.keyframe_points) // 2].co.y += 0.5


def mute_a_strip(mia):
    strip_that_plays(mia, "Walk").mute = True


def scale_a_bone(mia):
    mia.pose.bones["Head"].scale = (2, 2, 2)


def carry(mia):
    mia.parent = empty((0, 0), "Lift")
    key(mia.parent, "location", {1: (0, 0, 0), 20: (0, 0, 0), 40: (0, 0, 1)})


def constrain(mia):
    mia.pose.bones["Head"].constraints.new("DAMPED_TRACK").target = empty((0, 5), "Mark")


def move_the_constraints_target(_):
    key(bpy.data.objects["Mark"], "location", {1: (0, 5, 0), 40: (0, -5, 0)})


EDITS = (polish_a_key, edit_a_clip, mute_a_strip, scale_a_bone, carry, constrain)


@pytest.mark.every_blender
def test_every_edit_is_seen_and_only_the_frames_that_it_reaches_are_played(scene):
    ground(6)
    mia = person("Mia", (-3, 0), (0, 0), "HUMAN", role="AGENT")
    goal(mia, "GO_TO", empty((3, 0)))
    key(person("Tom", (0, 3), (0, 0)), "location", {1: (0, 3, 0), 72: (2, 3, 0)})
    bake(3)
    scene.objects["Tom"].select_set(True)
    before, whole = read(scene)
    assert read(scene)[1] == 0
    for edit in (*EDITS, move_the_constraints_target):
        read(scene)
        edit(mia)
        now, played = read(scene)
        assert np.abs(now - before).max() > 0.005, edit.__name__
        assert now == pytest.approx(as_played(scene), abs=1e-5), edit.__name__
        assert edit is not polish_a_key or 0 < played < whole
        before = now
    assert scene.objects["Tom"].select_get()
    assert not any(obj.hide_viewport for obj in scene.objects)
