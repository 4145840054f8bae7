"""The animator's own work beside a bake: acting, versions put by, copies, and what Clear asks."""

import wave

import bpy
import numpy as np
import pytest
from mathutils import Vector
from owned_scene import build, record
from support.everything import text
from support.staging import agent, bake, empty, goal, ground, key, texts, wall

from offbook.addon import actions
from offbook.addon.preview.session import Session
from offbook.addon.sequences import add_text, frames_of, strips_of

NOD = (0.9, 0.4, 0, 0)


def person(name, at, to=None):
    bpy.ops.offbook.add_character(kind="HUMAN")
    rig = bpy.context.object
    rig.name, rig.location = name, (*at, 0)
    if to:
        goal(rig, "GO_TO", empty(to))
    return rig


def select(*objects):
    for obj in bpy.context.view_layer.objects:
        obj.select_set(obj in objects)
    bpy.context.view_layer.objects.active = objects[0]


def place(obj, frame):
    bpy.context.scene.frame_set(frame)
    return np.array(obj.matrix_world.translation)


def swing(rig, bone):
    turns = []
    for frame in range(20, 44, 3):
        bpy.context.scene.frame_set(frame)
        turns.append(rig.pose.bones[bone].rotation_quaternion[:])
    return np.ptp(turns, axis=0).max()


@pytest.fixture
def mia(scene):
    ground()
    scene.frame_end = 48
    return person("Mia", (0, 0), to=(0, -6))


@pytest.mark.every_blender
@pytest.mark.parametrize("where", ["active", "top track", "lowest track"])
def test_hand_keyed_acting_plays_over_the_walk_on_the_bones_that_it_keys(scene, mia, where):
    animation, head = mia.animation_data, mia.pose.bones["Head"]
    key(head, "rotation_quaternion", {1: (1, 0, 0, 0), 40: NOD})
    acting = animation.action
    if where == "lowest track":
        clips = [track.strips[0].action for track in animation.nla_tracks]
        for track in list(animation.nla_tracks):
            animation.nla_tracks.remove(track)
    if where != "active":
        actions.stash(animation, acting).mute, animation.action = False, None
    for clip in clips if where == "lowest track" else ():
        actions.stash(animation, clip)
    for _ in range(2):
        bake()
        assert place(mia, 40)[1] < -1
        assert head.rotation_quaternion[:] == pytest.approx(NOD, abs=0.03)
        assert swing(mia, "Thigh.L") > 0.1
    bpy.ops.offbook.clear()
    assert place(mia, 40)[1] == 0
    assert head.rotation_quaternion[:] == pytest.approx(NOD, abs=1e-4)


def test_acting_keyed_on_every_bone_is_no_clip(scene, mia):
    for bone in mia.pose.bones:
        key(bone, "rotation_quaternion", {1: (1, 0, 0, 0), 40: (1, 0.05, 0, 0)})
    acting = mia.animation_data.action
    bake()
    assert mia.animation_data.action == acting


@pytest.mark.parametrize(
    "file", ["Mage.glb", "Fox.glb", "RobotExpressive.glb", "AnimationLibrary_Godot_Standard.gltf"]
)
def test_an_importers_default_clip_is_stashed(scene, outside_data, file):
    ground(500)
    bpy.ops.import_scene.gltf(filepath=str(next((outside_data / "rigs").rglob(file))))
    rig = next(obj for obj in scene.objects if obj.type == "ARMATURE")
    clip, rig.offbook.role = rig.animation_data.action, "AGENT"
    bake(0.5)
    assert rig.animation_data.action != clip
    assert actions.stashes_of(rig.animation_data, clip)
    bpy.ops.offbook.clear()
    assert rig.animation_data.action == clip


@pytest.mark.every_blender
@pytest.mark.parametrize("track", ["Offbook Walk", "Person Wave"])
def test_a_soloed_track_does_not_freeze_the_next_bake(scene, mia, track):
    bake()
    actions.stash(mia.animation_data, bpy.data.actions["Person Wave"])
    mia.animation_data.nla_tracks[track].is_solo = True
    bake()
    assert place(mia, 48)[1] < -1 and swing(mia, "Thigh.L") > 0.1


@pytest.mark.parametrize("setting", [("blend_in", 5), ("use_reverse", True), ("repeat", 2)])
def test_any_setting_of_a_strip_is_an_edit(scene, mia, setting):
    bake()
    setattr(mia.animation_data.nla_tracks["Offbook Walk"].strips[0], *setting)
    assert any("edited by hand" in each for each in texts(bake()))
    name, value = setting
    assert getattr(mia.animation_data.nla_tracks["Offbook Walk"].strips[0], name) == value


@pytest.mark.every_blender
def test_a_bake_that_was_stashed_keeps_its_keys_and_can_be_played_again(scene):
    ground()
    mia = agent((0, 0), (3, 0))
    bake(4)
    animation, good = mia.animation_data, mia.animation_data.action
    good.name = "Good One"
    actions.stash(animation, good)
    scene.objects["Goal"].location.y = 3
    assert not bake(5)
    assert place(mia, 120)[1] == pytest.approx(3, abs=0.1)
    actions.assign(animation, good)
    assert "edited by hand" in texts(bake())[0]
    assert place(mia, 120)[1] == pytest.approx(0, abs=0.1)


@pytest.mark.parametrize("role", ["HERO", "IGNORE"])
def test_a_copy_of_a_character_that_is_set_apart_keeps_its_motion(scene, mia, role):
    bake()
    select(mia, *mia.children)
    bpy.ops.object.duplicate()
    ghost = bpy.context.object
    ghost.offbook.role, before = role, place(ghost, 48)
    bake()
    bpy.ops.offbook.clear()
    assert place(ghost, 48) == pytest.approx(before) and swing(ghost, "Thigh.L") > 0.1


def test_a_copy_of_a_crowds_members_plays_on_after_clear(scene, tmp_path):
    build(scene, tmp_path)
    bake()
    select(scene.objects["Extras Members"])
    bpy.ops.object.duplicate()
    background = bpy.context.object
    bake()
    bpy.ops.offbook.clear()
    drawn = bpy.context.evaluated_depsgraph_get().object_instances
    shown = [
        e for e in drawn if e.parent and e.parent.original == background and e.object.type == "MESH"
    ]
    assert len(shown) == 2
    tree = background.modifiers[0].node_group
    bake()
    assert background.modifiers[0].node_group == tree and "Extras Members" in scene.objects


def test_clear_selected_puts_back_what_was_carried(scene):
    ground()
    mia, tom = agent((0, 0)), agent((4, 4), (4, 0), name="Tom")
    cup = wall(-0.05, -0.65, 0.05, -0.55, 0, 0.1, name="Cup", role="PROP")
    goal(mia, "PICK_UP", cup)
    bake(4)
    assert place(cup, 96)[2] > 0.3
    select(mia)
    bpy.ops.offbook.clear(only_selected=True)
    assert place(cup, 96) == pytest.approx(0) and place(tom, 96)[1] < 1


@pytest.mark.parametrize("why", ["is locked", "approved", "Shot 01 is locked", "also in the scene"])
def test_clear_asks_about_what_is_locked_approved_or_shared(scene, why):
    ground()
    mia = agent((0, 0), (3, 0))
    scene.offbook.use_director = True
    bake(2)
    mia.offbook.lock_motion, scene.offbook.approved = why == "is locked", why == "approved"
    scene.offbook.shots[0].locked = "Shot" in why
    if "scene" in why:
        scene.copy()
    with pytest.raises(RuntimeError, match=why):
        bpy.ops.offbook.clear()
    assert place(mia, 48)[0] > 1
    bpy.ops.offbook.clear(discard_edits=True)
    assert place(mia, 48)[0] == 0


def test_a_stand_in_that_was_worked_on_stays_when_the_story_drops_it(scene):
    ground()
    agent((3, 3))
    story = scene.offbook.story = text("Table desk\nBook novel\nChair stool\nMia waits.")
    bake(1)
    scene.objects["desk"].data.vertices[0].co.z += 0.1
    lamp = wall(0, 0, 0.1, 0.1, name="Lamp")
    lamp.parent = scene.objects["stool"]
    story.from_string("Mia waits.")
    bake()
    assert {"desk", "stool", "novel"} & set(scene.objects.keys()) == {"desk", "stool"}
    assert sum("now yours" in message.text for message in scene.offbook.messages) == 2
    bpy.ops.offbook.clear()
    assert "desk" in scene.objects and lamp.parent


def test_a_camera_made_active_after_filming_is_the_scenes_after_clear(scene):
    ground()
    agent((0, 0), (3, 0))
    scene.offbook.use_director = True
    bake(2)
    bpy.ops.object.camera_add()
    mine = scene.camera = bpy.context.object
    bake()
    bpy.ops.offbook.clear()
    assert scene.camera == mine


def test_a_marker_that_was_named_keeps_its_name_and_its_shot(scene):
    ground()
    agent((0, 0), (3, 0))
    scene.offbook.use_director = True
    bake(2)
    scene.timeline_markers[0].name = "SH010 approved"
    bake(), bake()
    assert [marker.name for marker in scene.timeline_markers][:1] == ["SH010 approved"]
    assert scene.offbook.shots[0].locked


@pytest.mark.every_blender
def test_a_corrected_subtitle_follows_its_line_and_a_title_stays(scene):
    ground()
    agent((0, 0))
    story = scene.offbook.story = text('Mia says "Helo there."')
    scene.offbook.use_subtitles = True
    bake(6)
    edit = bpy.data.scenes["Scene Subtitled"]
    [line] = [strip for strip in strips_of(edit) if strip.type == "TEXT"]
    line.text, edit.render.filepath, was = "Hello there.", "//final/", frames_of(line)
    add_text(edit, "Title", 9, range(1, 40), 30)
    story.from_string('Mia says "First."\nMia says "Helo there."')
    scene.render.resolution_x = 640
    bake()
    shown = {strip.text: frames_of(strip) for strip in strips_of(edit) if strip.type == "TEXT"}
    assert shown.keys() == {"Title", "First.", "Hello there."}
    assert shown["Hello there."].start > was.start + 10
    assert len(shown["Hello there."]) == len(was)
    assert (edit.render.filepath, edit.render.resolution_x) == ("//final/", 640)


@pytest.mark.every_blender
@pytest.mark.skipif(not bpy.app.build_options.audaspace, reason="this build has no audio")
@pytest.mark.parametrize("style", ["CLASSICAL", "HANDHELD"])
def test_dialogue_keeps_its_pitch_and_its_loudness_through_cuts(scene, tmp_path, style):
    ground(20)
    scene.offbook.film_style = style
    agent((0, 0)), agent((2, 0), name="Tom")
    for number in range(2):
        record(tmp_path / f"{number}.wav", seconds=4)
    scene.offbook.story = text('Mia says to Tom "One."\nTom says to Mia "Two."')
    scene.offbook.recordings, scene.offbook.use_director = str(tmp_path), True
    scene.offbook.shot_length = 1.5
    bake(10)
    assert len(scene.offbook.shots) > 2
    mix = str(tmp_path / "mix.wave")
    bpy.ops.sound.mixdown(filepath=mix, container="WAV", codec="PCM", format="S16", accuracy=256)
    with wave.open(next(str(each) for each in tmp_path.glob("mix*"))) as file:
        rate, samples = file.getframerate(), np.frombuffer(file.readframes(10**9), "<i2")
    size = rate // 24
    frames = samples[: len(samples) // (2 * size) * 2 * size].reshape(-1, size, 2).astype(float)
    sounding = frames.std(axis=(1, 2)) > 100
    within = frames[np.convolve(sounding, np.ones(3), "same") == 3]
    assert len(within) > 150
    assert within.std(axis=1) == pytest.approx(within.std(), rel=0.03)
    spectra = np.abs(np.fft.rfft(within[..., 0] * np.hanning(size), 16384))
    assert spectra.argmax(axis=1) * rate / 16384 == pytest.approx(440, abs=5)
    bpy.ops.offbook.clear()
    assert scene.audio_doppler_factor == 1


@pytest.fixture
def whole(scene, tmp_path):
    build(scene, tmp_path)
    bake()
    return scene


def test_agreeing_to_one_loss_loses_nothing_else(whole):
    bpy.data.materials["Coat (Crowd)"].roughness, whole.offbook.approved = 0.125, True
    bpy.ops.offbook.clear(discard_edits=True)
    assert bpy.data.materials["Coat (Crowd)"].use_fake_user


def test_animation_that_was_cleared_from_a_speaker_or_a_lamp_stays_off(whole):
    stripped = [
        next(obj for obj in whole.objects if obj.type == "SPEAKER"),
        whole.objects["Shot 01 Key"],
    ]
    for obj in stripped:
        obj.animation_data_clear()
    bake()
    assert [obj.animation_data for obj in stripped] == [None, None]


def test_giving_a_characters_name_to_another_is_no_edit(whole):
    whole.objects["Mia"].name = "Anna"
    person("Mia", (2, 2))
    for _ in range(2):
        assert not [each for each in texts(bake()) if "by hand" in each]
    bpy.ops.offbook.clear()


@pytest.mark.parametrize("work", ["own material", "in a preview", "another scene's camera"])
def test_clear_asks_or_keeps_however_the_work_was_done(whole, work):
    desk, camera = whole.objects["desk"], whole.objects["Shot 01"]
    if work == "own material":
        desk.data.materials[0] = desk.data.materials[0].copy()
        desk.data.materials[0].roughness = 0.125
    elif work == "in a preview":
        session = Session(whole)
        session.advance(10)
        desk.modifiers.new("Bevel", "BEVEL")
        session.keep()
    else:
        other = bpy.data.scenes.new("Other")
        other.camera = camera
        bpy.ops.offbook.clear()
        assert other.camera.name == "Kept Shot 01"
        return
    with pytest.raises(RuntimeError, match='"desk" was changed'):
        bpy.ops.offbook.clear()


def test_looking_at_a_stand_in_in_edit_mode_is_no_change(whole):
    select(whole.objects["desk"])
    for mode in ("EDIT", "OBJECT"):
        bpy.ops.object.mode_set(mode=mode)
    bpy.ops.offbook.clear()
    assert "desk" not in whole.objects


@pytest.mark.every_blender
def test_a_line_that_was_worked_on_is_not_doubled_when_it_moves_down(whole):
    [speaker] = [obj for obj in whole.objects if obj.type == "SPEAKER"]
    strips, story = strips_of(bpy.data.scenes["Scene Subtitled"]), whole.offbook.story
    speaker.data.volume, strips["Hello 1"].name = 0.5, "Greeting"
    story.from_string("\n" + story.as_string())
    bake()
    assert [obj for obj in whole.objects if obj.type == "SPEAKER"] == [speaker]
    assert [strip.name for strip in strips if strip.type == "TEXT"] == ["Greeting"]


def test_clear_heeds_a_role_that_is_on_the_body_and_not_the_rig(scene):
    ground()
    mia, cup = (
        person("Mia", (0, 0)),
        wall(-0.05, -0.65, 0.05, -0.55, 0, 0.1, name="Cup", role="PROP"),
    )
    body = mia.children[0]
    mia.offbook.role, body.offbook.role = "AUTO", "AGENT"
    goal(body, "PICK_UP", cup)
    agent((4, 4), (4, 0), name="Tom")
    bake(4)
    body.offbook.lock_motion = True
    select(body)
    with pytest.raises(RuntimeError, match="is locked"):
        bpy.ops.offbook.clear(only_selected=True)
    bpy.ops.offbook.clear(only_selected=True, discard_edits=True)
    assert place(cup, 96) == pytest.approx(0)


def test_clear_waits_until_a_strip_is_closed(scene, mia):
    bake()
    animation = mia.animation_data
    track = animation.nla_tracks.active = animation.nla_tracks["Offbook Walk"]
    track.strips[0].select = animation.use_tweak_mode = True
    with pytest.raises(RuntimeError, match="Press Tab"):
        bpy.ops.offbook.clear()


def test_blocking_with_straight_keys_and_a_placed_clip_are_acting(scene, mia):
    upper = [mia.pose.bones["Spine"], *mia.pose.bones["Spine"].children_recursive]
    for bone in upper:
        key(bone, "rotation_quaternion", {1: (1, 0, 0, 0), 40: (1, 0.05, 0, 0)})
    blocking = mia.animation_data.action
    for curve in actions.fcurves(blocking):
        for point in curve.keyframe_points:
            point.interpolation = "LINEAR"
    tracks = mia.animation_data.nla_tracks
    track = tracks.new()
    track.strips.new("Wave", 20, bpy.data.actions["Person Wave"]).blend_type = "COMBINE"
    bake()
    assert mia.animation_data.action == blocking
    assert not track.mute and tracks.find(track.name) > tracks.find("Offbook Walk")


def test_a_prop_stays_in_a_hand_whose_arm_was_keyed(scene):
    ground()
    mia, cup = (
        person("Mia", (0, 0)),
        wall(-0.05, -0.65, 0.05, -0.55, 0, 0.1, name="Cup", role="PROP"),
    )
    goal(mia, "PICK_UP", cup)
    key(mia.pose.bones["UpperArm.R"], "rotation_quaternion", {1: (0.8, 0.6, 0, 0)})
    bake(5)
    scene.frame_set(120)
    held = np.array(cup.matrix_world @ Vector((0, -0.6, 0.05)))
    assert np.linalg.norm(held - mia.matrix_world @ mia.pose.bones["Hand.R"].head) < 0.16


def test_bones_that_were_switched_to_euler_angles_still_walk(scene, mia):
    def foot():
        bake()
        scene.frame_set(30)
        return np.array([mia.matrix_world @ mia.pose.bones[n].head for n in ("Foot.L", "Hand.R")])

    expected = foot()
    bpy.ops.offbook.clear()
    for bone in mia.pose.bones:
        bone.rotation_mode = "XYZ"
    assert foot() == pytest.approx(expected, abs=0.03)


@pytest.mark.every_blender
def test_renaming_a_bone_is_no_edit(scene, mia):
    bake()
    mia.data.bones["Head"].name = "Skull"
    assert not [each for each in texts(bake()) if "by hand" in each]
