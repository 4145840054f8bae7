"""Another bake keeps every key before an edit, and writes only what the edit reaches."""

import bpy
import numpy as np
import pytest
from rigs.rig_baking import bake, reload, send
from rigs.rig_making import PERSON_FEET
from rigs.rig_watching import watch
from stories.story_staging import person, thing
from support.shapes import floor
from support.staging import mesh_object

from offbook.addon import actions
from offbook.addon.baked.store import stored_take
from offbook.addon.rigs import find_clips
from offbook.core.perform.memo import MEMO

OPENING = (
    'Mia picks up the mug.\nMia says "Hello there, is this yours?" to Tom.\nMia waits 3 seconds.\n'
)
GETTING_READY = 30  # frames
BONES = [*PERSON_FEET, "Hand.R", "Head"]


@pytest.fixture
def story(scene):
    mesh_object("Floor", floor(12))
    thing("Table", (2, 0), (0.6, 0.6, 0.8))
    thing("Mug", (1.8, 0, 0.8))
    thing("Crate", (-5, 3), (0.6, 0.6, 0.6))
    person("Mia", (0, 0))
    person("Tom", (0, 2), -90)
    send(person("Ana", (-9, -9)), (-6, -9, 0))
    scene.offbook.use_director, scene.frame_end = False, 380
    scene.offbook.story = bpy.data.texts.new("Story")
    return scene.offbook.story


def tell(story, text):
    story.from_string(text)
    bake()
    return stored_take(bpy.context.scene)


def keys_before(frame):
    """By action and channel, or by track. A clip's own keys are on no frame, so all count."""

    def keys(curve, last):
        own = (key for key in curve.keyframe_points if key.co.x < last)
        return [(*k.co, *(k.handle_left if k.interpolation == "BEZIER" else ())) for k in own]

    found = {}
    for block in (*bpy.data.objects, *bpy.data.shape_keys):
        if not (animation := block.animation_data):
            continue
        played = {animation.action: frame} if animation.action else {}
        for track in (each for each in animation.nla_tracks if not each.mute):
            for strip in (each for each in track.strips if each.frame_start < frame):
                played[strip.action] = np.inf if strip.use_animated_time else frame
                timing = [keys(curve, frame) for curve in strip.fcurves]
                found[block.name, track.name, strip.frame_start] = [timing]
        for action, last in played.items():
            for curve in actions.fcurves(action):
                found[action.name, curve.data_path, curve.array_index] = keys(curve, last)
    return {name: each for name, each in found.items() if each}


def mark_curves():
    """Writing an action makes its curves anew, and those are not hidden."""
    for action in bpy.data.actions:
        for curve in actions.fcurves(action):
            curve.hide = True


def written():
    return {a.name for a in bpy.data.actions if not all(c.hide for c in actions.fcurves(a))}


def test_keys_before_a_late_edit_are_identical_and_the_unreached_are_not_written(story):
    first = tell(story, OPENING + "Mia walks to the crate.")
    before = {frame: keys_before(frame) for frame in range(100, 380, 20)}
    mark_curves()
    second = tell(story, OPENING + "Mia runs to Tom.\nMia is angry.\nMia waves.")
    differs = (first.position != second.position).any(axis=2) | (first.heading != second.heading)
    frame = max(f for f in before if f <= differs.any(axis=1).argmax() - GETTING_READY)
    assert frame > second.speeches[0].end
    assert keys_before(frame) == before[frame]
    assert {"Mia Motion (Offbook)", "Mia Feet and Gaze (Offbook)"} <= written()
    assert not [name for name in written() if name.startswith(("Ana", "Mia Walk", "Mia Idle"))]


@pytest.mark.every_blender
def test_an_unchanged_scene_writes_nothing_and_what_was_deleted_comes_back(story, tmp_path):
    tell(story, OPENING)
    keys = keys_before(np.inf)
    mark_curves()
    reload(tmp_path)
    MEMO.forget()
    bake()
    assert not written()
    lost = {"Mia Feet and Gaze (Offbook)", "Ana Walk (Offbook)", "Mug Motion (Offbook)"}
    bpy.data.batch_remove([bpy.data.actions[name] for name in lost])
    bake()
    assert written() == lost
    assert keys_before(np.inf) == keys


def test_a_clip_that_is_edited_between_its_keys_is_played_anew(scene):
    send(mia := person("Mia", (0, 0)), (3, 0, 0))
    bake(30)
    before = watch(mia, BONES)
    for curve in actions.fcurves(bpy.data.actions["Person Walk"]):
        for key in curve.keyframe_points:
            key.interpolation = "CONSTANT"
    bake()
    assert np.abs(watch(mia, BONES) - before).max() > 0.005


def test_a_line_a_second_later_is_acted_the_same_way(story):
    def hands_during(text):
        speech = tell(story, text + 'Tom says "No, I never saw it. Is it yours?" to Mia.').speeches[
            0
        ]
        tom = bpy.data.objects["Tom"]
        return watch(tom, ["Hand.L", "Hand.R"], 1, speech.start + 1, speech.end + 1)

    bpy.context.scene.frame_end = 200
    early, late = (hands_during(f"Tom waits {seconds} seconds.\n") for seconds in (2, 3))
    assert np.ptp(early, axis=0).max() > 0.2
    assert np.abs(early - late).max() < 0.06  # the idle sways on beneath


@pytest.mark.every_blender
def test_strips_span_what_they_play_and_unused_clips_leave_the_nla(story, tmp_path):
    mia = bpy.data.objects["Mia"]
    stashed = mia.animation_data.nla_tracks.keys()
    clips = [(each.purpose, each.action.name) for each in find_clips(mia)]
    take = tell(story, "Mia walks to the table.\nMia waits 2 seconds.\nMia walks to the crate.")
    mia = reload(tmp_path).objects["Mia"]
    tracks = mia.animation_data.nla_tracks
    assert tracks.keys() == ["Offbook Idle", "Offbook Walk", "Offbook Feet and Gaze"]
    walks = [beat for beat in take.beats if "walks" in beat.label]
    assert tracks["Offbook Walk"].strips.keys() == [beat.label for beat in walks]
    for strip, beat in zip(tracks["Offbook Walk"].strips, walks, strict=True):
        assert (strip.frame_start, strip.frame_end) == pytest.approx((beat.start, beat.end), abs=36)
    assert [(each.purpose, each.action.name) for each in find_clips(mia)] == clips
    bpy.ops.offbook.clear()
    assert mia.animation_data.nla_tracks.keys() == stashed
