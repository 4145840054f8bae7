"""Faces and gaze, as Blender plays them back on the built-in people."""

from dataclasses import replace

import bpy
import numpy as np
import pytest
from story_staging import person, tell, thing
from support.staging import bake, ground, texts

from offbook.addon import actions
from offbook.addon.bake.job import write_again
from offbook.addon.baked.store import stored_take
from offbook.core.perform.gaze import EYE_RANGE
from offbook.core.world.feelings import FEELINGS, Feeling
from offbook.core.world.interactions import Act
from offbook.core.world.stretches import runs
from offbook.core.world.work import finish

EYES_ABOVE_HEAD_JOINT = 0.045  # of the height


def shapes(rig):
    return rig.children[0].data.shape_keys


def played(read, frames=None):
    scene, values = bpy.context.scene, []
    for frame in frames or range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        values.append(read())
    return np.array(values)


def weights(rig, *names):
    blocks = shapes(rig).key_blocks
    return played(lambda: [blocks[name].value for name in names]).T


def rewrite(**records):
    scene = bpy.context.scene
    finish(write_again(scene, replace(stored_take(scene), **records)))


def row_of(rig):
    return stored_take(bpy.context.scene).identities.index(rig.offbook.identity)


def eyes_at(rig):
    joint = rig.matrix_world @ rig.pose.bones["Head"].head
    return np.add(joint, (0, 0, EYES_ABOVE_HEAD_JOINT * rig.dimensions.z))


def misses(rig, other):
    """Degrees by which its head, and then its eyes, point away from another's eyes."""
    bone, blocks = rig.pose.bones["Head"], shapes(rig).key_blocks
    head = np.array((rig.matrix_world @ bone.matrix @ bone.bone.matrix_local.inverted()).to_3x3())
    left, up = (
        EYE_RANGE * (blocks[f"eyeLook{to}Left"].value - blocks[f"eyeLook{fro}Left"].value)
        for to, fro in (("Out", "In"), ("Up", "Down"))
    )
    ways = np.array([(0, -1, 0), (np.sin(left), -np.cos(left), np.tan(up))]) @ head.T
    line = eyes_at(other) - eyes_at(rig)
    cosines = ways @ line / np.linalg.norm(ways, axis=1) / np.linalg.norm(line)
    return np.degrees(np.arccos(np.clip(cosines, -1, 1)))


def lip_gap(rig):
    """A function that measures how much further apart the lips are than at rest, in metres."""
    body, blocks = rig.children[0], shapes(rig).key_blocks

    def rise(name):
        pairs = zip(blocks[name].data, blocks[0].data, strict=True)
        return np.array([moved.co.z - rest.co.z for moved, rest in pairs])

    upper, lower = int(rise("mouthUpperUpLeft").argmax()), int(rise("mouthLowerDownLeft").argmin())
    at_rest = blocks[0].data[upper].co - blocks[0].data[lower].co

    def gap():
        points = body.evaluated_get(bpy.context.evaluated_depsgraph_get()).data.vertices
        bone = rig.pose.bones["Head"]
        unposed = (bone.bone.matrix_local @ bone.matrix.inverted()).to_3x3()
        return (unposed @ (points[upper].co - points[lower].co) - at_rest).z

    return gap


@pytest.mark.parametrize("fps", [12, 30])
def test_blinks_shut_on_a_frame_and_a_longer_shot_keeps_them(scene, fps):
    scene.render.fps = fps
    mia, tom = person("Mia", (0, 0)), person("Tom", (2, 0))
    bake(8)
    short = weights(mia, "eyeBlinkLeft")[0]
    bake(12)
    lids = weights(mia, "eyeBlinkLeft", "eyeBlinkRight")
    assert lids[0, : len(short)] == pytest.approx(short, abs=1e-4)
    blinks = [each for each in runs(lids[0] > 0) if each.stop < lids.shape[1]]
    assert 2 <= len(blinks) <= 5
    assert all(lids[:, each].min(axis=0).max() > 0.999 for each in blinks)
    assert not np.allclose(weights(tom, "eyeBlinkLeft"), lids[0]), "each has its own"
    [strip] = shapes(mia).animation_data.nla_tracks["Offbook Face"].strips
    assert sum(len(each.keyframe_points) for each in actions.fcurves(strip.action)) < 90


@pytest.mark.every_blender
def test_bystanders_watch_the_speaker_eyes_first_and_each_in_their_own_time(scene):
    mia, tom = person("Mia", (0, 0)), person("Tom", (1.3, 0), 180)
    near = [person("Ana", (0, 2), -40), person("Ben", (0.5, -2), 50), person("Eva", (-2, 1), 20)]
    near.append(person("Kid", (1.2, 1.2), -90, kind="CHILD"))
    far = person("Joe", (0, 12), -40)
    tell('Mia waits 1 second.\nMia says to Tom "I went all the way down there and found nobody."')
    assert not bake(5)
    [speech] = stored_take(scene).speeches
    pairs = [*((each, mia) for each in (*near, tom, far)), (mia, tom)]
    head, eyes = played(lambda: [misses(*pair) for pair in pairs]).T
    settled = slice(speech.start + 26, speech.end)
    assert eyes[: len(near) + 1, settled].mean(axis=1).max() < 8
    assert head[-2, settled].min() > 30, "Joe is too far off"
    onsets = []
    for k, rig in enumerate(near):
        assert eyes[k, : speech.start + 3].min() > 25, "not before the line"
        halfway = head[k, speech.start] / 2
        onsets.append(np.argmax(eyes[k] < halfway))
        assert onsets[-1] + 2 <= np.argmax(head[k] < halfway), "the eyes lead"
        assert weights(rig, "eyeBlinkLeft")[0, onsets[-1] - 17 : onsets[-1] + 6].max() == 1
    assert len(set(onsets)) > 1
    speaking = eyes[-1, speech.start : speech.end]
    assert speaking.max() > 12, "she glances away"
    assert speaking[-4:].max() < 8, "and comes back"


def test_looks_go_to_a_sitters_face_and_a_blow_but_orders_come_first(scene):
    ground()
    mia, tom = person("Mia", (0, -0.7), -90), person("Tom", (0.5, -1.4), 60)
    ana, ben = person("Ana", (-1, -1.5), 20), person("Ben", (2, -1.5), 170)
    thing("Chair", (0, 0), (0.45, 0.45, 0.45))
    tell('Mia sits on the chair.\nMia says "I am down here, as you can all plainly see."')
    tell("Ben looks at Ana for 8 seconds.", ben)
    assert not texts(bake(10))
    [speech] = stored_take(scene).speeches
    scene.frame_set(speech.end)
    assert eyes_at(tom)[2] - eyes_at(mia)[2] > 0.3
    assert misses(tom, mia)[1] < 8
    assert misses(ben, ana)[1] < 8
    one, other = row_of(tom), row_of(ben)
    rewrite(acts=(Act(one, "slap", 160, 196, other), Act(other, "slap", 160, 196, one)))
    scene.frame_set(190)
    assert max(misses(tom, ben)[1], misses(ben, tom)[1]) < 8
    assert min(misses(ana, tom)[1], misses(ana, ben)[1]) < 8


def test_the_one_spoken_to_takes_a_moment_too(scene):
    ground()
    mia, tom = person("Mia", (0, -0.7), -90), person("Tom", (1.5, -1.5), 130)
    thing("Chair", (0, 0), (0.45, 0.45, 0.45))
    tell('Mia sits on the chair.\nTom says to Mia "Are you awake?"')
    assert not texts(bake(7))
    [speech] = stored_take(scene).speeches
    eyes = played(lambda: misses(mia, tom)[1], range(speech.start + 1, speech.end))
    assert eyes[:4].min() > 25
    assert np.median(eyes[14:]) < 8


def test_lips_close_on_m_b_and_p_whatever_is_felt(scene):
    mia = person("Mia", (0, 0))
    tell('Mia says "A map, a barber."')
    bake(2.5)
    [speech] = stored_take(scene).speeches
    gap = lip_gap(mia)
    for feeling in ("calm", *FEELINGS):
        rewrite(feelings=(Feeling(0, feeling, -24, 60, 1.0),))
        gaps = played(gap, range(speech.start + 1, speech.end + 1))
        is_pressed = weights(mia, "mouthPressLeft")[0, speech.start : speech.end] > 0.45
        assert len(runs(is_pressed)) == 4
        assert gaps[is_pressed].max() < 0.001, feeling
        between = zip(runs(is_pressed)[::2], runs(is_pressed)[1::2], strict=True)
        assert all(gaps[one.stop : other.start].max() > 0.008 for one, other in between)


def test_feelings_differ_and_a_sleeper_does_not_blink(scene):
    mia = person("Mia", (0, 0))
    bake(12)
    felt = tuple(Feeling(0, name, 20 * k, 20 * k + 20) for k, name in enumerate(FEELINGS))
    rewrite(feelings=felt, acts=(Act(0, "close eyes", 145, 400),))
    names = [name for name in shapes(mia).key_blocks.keys()[1:] if not name.startswith("eye")]
    faces = weights(mia, *names, "eyeBlinkLeft").T
    looks = faces[18:140:20, :-1]
    apart = np.abs(looks[:, None] - looks).max(axis=2) + np.eye(len(FEELINGS))
    assert apart.min() > 0.5
    assert faces[155:, -1].min() > 0.999


@pytest.mark.every_blender
def test_the_animators_own_keys_drivers_and_edits_are_left_alone(scene):
    mia = person("Mia", (0, 0))
    keys = shapes(mia)
    blocks = keys.key_blocks
    blocks["mouthPucker"].keyframe_insert("value", frame=1)
    blocks["mouthFunnel"].driver_add("value").driver.type = "SUM"
    blocks["eyeBlinkLeft"].value = 0.25
    before = [each.value for each in blocks]
    tell('Mia says "Who would go?"')
    bake(6)
    [strip] = keys.animation_data.nla_tracks["Offbook Face"].strips
    curves = {each.data_path.split('"')[1]: each for each in actions.fcurves(strip.action)}
    assert {"mouthPucker", "mouthFunnel"}.isdisjoint(curves)
    assert "Offbook Face" not in mia.animation_data.nla_tracks, "the jaw would open twice over"
    bake()
    lids = weights(mia, "eyeBlinkLeft")
    assert (lids.min(), lids.max()) == pytest.approx((0.25, 1))
    actions.fcurves(strip.action)[0].keyframe_points[1].co.y += 0.2
    edited = weights(mia, *curves)
    tell('Mia says "Something else, and longer."')
    bake()
    assert (weights(mia, *curves) == edited).all()
    bpy.ops.offbook.clear(discard_edits=True)
    assert [each.value for each in blocks] == before
    assert not keys.animation_data.nla_tracks


def test_a_locked_character_keeps_its_face(scene):
    mia = person("Mia", (0, 0))
    tell('Mia says "Hello."')
    bake(2)
    before, mia.offbook.lock_motion = weights(mia, "jawOpen"), True
    tell('Mia says "Another line."')
    bake()
    assert before.max() > 0.3
    assert (weights(mia, "jawOpen") == before).all()


def test_linked_duplicates_do_not_mouth_each_others_lines(scene):
    mia, tom, ana = (person(name, (2 * k, 0)) for k, name in enumerate(("Mia", "Tom", "Ana")))
    bake(3)
    shared = tom.children[0].data = ana.children[0].data = mia.children[0].data
    tell('Mia says "Hello."')
    bake()
    assert weights(mia, "jawOpen").max() > 0.3
    assert tom.children[0].data == ana.children[0].data == shared
    assert shared.shape_keys.animation_data is None


@pytest.mark.parametrize(
    ("prefix", "blink", "wide", "round_", "joy"),
    [
        ("", "blink", "aa", "ou", "happy"),
        ("", "Blink", "A", "U", "Joy"),
        ("Face.M_F00_000_00_Fcl_", "EYE_Close", "MTH_A", "MTH_U", "ALL_Joy"),
        ("blendShape1.", "eyeBlink_L", "jawOpen", "mouthPucker", "mouthSmile_R"),
    ],
)
def test_other_sets_of_shapes_play_over_several_meshes(scene, prefix, blink, wide, round_, joy):
    mia, blocks = person("Mia", (0, 0)), {}
    mia.children[0].shape_key_clear()
    for names in ((blink, joy), (wide, round_, "Belly")):
        part = thing("Part", (0, 0, 1.6), (0.01, 0.01, 0.01))
        part.parent = mia
        for name in ("Basis", *names):
            blocks[name] = part.shape_key_add(name=prefix + name)
            blocks[name].value = 0
    tell('Mia says "Ah, you."')
    bake(6)
    rewrite(feelings=(Feeling(0, "happy", 60, 150),))
    names = (blink, wide, round_, joy, "Belly")
    values = dict(zip(names, played(lambda: [blocks[n].value for n in names]).T, strict=True))
    assert values[blink].max() == pytest.approx(1)
    assert min(values[wide].max(), values[round_].max(), values[joy][-1]) > 0.5
    assert values[wide].argmax() < values[round_].argmax()
    assert not values[joy][:60].any()
    assert not values["Belly"].any()
