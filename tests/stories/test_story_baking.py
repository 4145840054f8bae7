"""What a story's bake leaves in the file, and what Clear takes away."""

import wave

import bpy
import numpy as np
import pytest
from story_staging import person, tell, thing
from support.staging import bake, ground, texts, wall
from support.strips import frames_of

from offbook.addon.bake.job import bake_scene
from offbook.addon.baked.store import stored_take
from offbook.addon.sequences import strips_of

KINDS = (
    "objects",
    "meshes",
    "armatures",
    "actions",
    "materials",
    "collections",
    "sounds",
    "scenes",
)
HEADER = (
    "Book novel\nTable desk\nPerson jack\njack at Study 2 3\ndesk at Study 3.2 3\nnovel on desk\n"
)


def census():
    return {kind: sorted(each.name for each in getattr(bpy.data, kind)) for kind in KINDS}


def at(obj, frame):
    bpy.context.scene.frame_set(frame)
    return np.array(obj.matrix_world.translation)


def record(file, loudness):
    """A tone, with one loudness for each half second."""
    tone = np.sin(np.arange(4000 * len(loudness)) * 0.3) * np.repeat(loudness, 4000) * 20000
    with wave.open(str(file), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(tone.astype("<i2").tobytes())


def test_a_story_alone_in_an_empty_file_gives_a_blocking(scene):
    tell(HEADER + "jack: pickup novel")
    before = census()
    assert not texts(bake(6))
    jack, novel = scene.objects["jack"], scene.objects["novel"]
    assert jack.type == "ARMATURE"
    assert at(jack, 1)[:2] == pytest.approx((2, 3), abs=0.05)
    assert at(novel, 1) == pytest.approx((3.2, 3, 0.74), abs=0.03)
    assert np.linalg.norm(at(novel, 144) - at(jack, 144) - (0, 0, 1.0)) < 0.5
    line = scene.offbook.story_lines[6]
    bpy.ops.offbook.show_line(index=6)
    assert (line.line, scene.frame_current) == (7, line.first_frame)
    assert 48 < line.last_frame < 144
    bpy.ops.offbook.clear()
    assert census() == before


def test_a_stopped_bake_takes_its_stand_ins_and_placings_back(scene):
    mia = person("Mia", (9, 9))
    tell("Cup cup\nMia at Study 1 1\nMia takes the cup.")
    before, job = census(), bake_scene(scene)
    next(job)
    assert "Study" in scene.objects
    job.close()
    assert census() == before
    assert mia.location[:] == (9, 9, 0)


def test_stand_ins_last_while_they_are_declared_and_clear_undoes_a_placing(scene):
    mia = person("Mia", (9, 9))
    text = tell("Cup cup\nBook novel\nMia at Study 1 1\nMia nods.")
    assert not bake(1.5)
    text.from_string("Cup cup\nMia at Study 2 1\nMia nods.")
    assert not bake(1.5)
    assert {obj.name for obj in scene.objects} == {"Mia", "Mia Body", "cup", "Study"}
    assert at(mia, 1)[:2] == pytest.approx((2, 1), abs=0.01)
    bpy.ops.offbook.clear()
    assert at(mia, 1) == pytest.approx((9, 9, 0))


@pytest.mark.every_blender
def test_recordings_time_the_lines_open_the_mouth_and_are_subtitled(scene, tmp_path):
    [body] = person("Mia", (0, 0)).children
    mouth = body.data.shape_keys.key_blocks["jawOpen"]
    record(tmp_path / "line 2.wav", [1, 0, 1])
    record(tmp_path / "line 10.wav", [1])
    scene.offbook.recordings, scene.offbook.use_subtitles = str(tmp_path), True
    tell('Mia: "One."\nMia: "Two, which would take a good deal longer to say."')
    before = census()
    for _ in range(2):
        assert not bake(4)
    first, second = stored_take(scene).speeches
    assert (first.sound, first.end - first.start) == ("line 2.wav", 36)
    assert (second.sound, second.end - second.start) == ("line 10.wav", 12)
    opening = []
    for step in (7, 19, 31):
        scene.frame_set(first.start + step)
        opening.append(mouth.value)
    assert min(opening[::2]) > 0.25
    assert opening[1] == 0
    assert sum(obj.type == "SPEAKER" for obj in scene.objects) == 2
    edit = bpy.data.scenes["Scene Subtitled"]
    assert [s.scene for s in strips_of(edit) if s.type == "SCENE"] == [scene]
    shown = sorted((frames_of(s).start, s.text[:4]) for s in strips_of(edit) if s.type == "TEXT")
    assert shown == [(first.start + 1, "One."), (second.start + 1, "Two,")]
    bpy.ops.offbook.clear()
    assert census() == before
    assert (mouth.value, body.data.shape_keys.animation_data) == (0, None)


def test_recordings_that_do_not_match_are_reported(scene, tmp_path):
    person("Mia", (0, 0))
    tell('Mia: "One."')
    scene.offbook.recordings = str(tmp_path)
    assert texts(bake(2))[0].startswith("There are 0 recordings for 1 spoken lines")
    (tmp_path / "1.wav").write_text("not a sound")
    with pytest.raises(RuntimeError, match=r'"1\.wav" cannot be read'):
        bake()


@pytest.mark.every_blender
def test_a_person_talks_while_walking_with_a_cup_and_then_drinks(scene):
    ground()
    mia = person("Mia", (0, 0), facing=-90)
    mia.offbook.individuality = 0
    mia.children[0].shape_key_clear()  # as in earlier releases, whose people have only a jaw
    thing("Stool", (0, -0.55), (0.3, 0.3, 0.8))
    cup = thing("Cup", (0, -0.47, 0.8))
    thing("Post", (3.2, 0), (0.2, 0.2, 2))
    tell('Mia takes the cup.\nShe walks to the post while saying "Ah, at last."\nShe drinks.')
    assert not bake(11)
    take, bones = stored_take(scene), mia.pose.bones
    [speech], [sip] = take.speeches, [use for use in take.uses if use.manner == "drink"]

    def joint(name, frame):
        scene.frame_set(frame)
        return np.array(mia.matrix_world @ bones[name].head)

    def jaw(frame):
        scene.frame_set(frame)
        return np.degrees(bones["Jaw"].matrix_basis.to_euler().x)

    spoken = range(speech.start, speech.end)
    assert max(map(abs, map(jaw, spoken))) > 9
    assert abs(jaw(speech.end + 12)) < 0.5
    late = speech.end - 2
    assert np.linalg.norm(at(mia, late + 1) - at(mia, late)) > 0.02, "she is walking"
    raised = max(joint("Hand.L", frame)[2] for frame in spoken)
    assert raised > joint("Hand.L", 1)[2] + 0.1, "her free hand gestures"
    assert np.linalg.norm(joint("Hand.R", late) - at(cup, late)) < 0.16
    middle = (sip.start + sip.end) // 2
    assert np.linalg.norm(joint("Head", middle) - at(cup, middle)) < 0.25
    assert cup.matrix_world.col[2].z < 0.8, "it is tipped"
    assert not bake(), "none of that is taken for the animator's own edits"
    bpy.ops.offbook.clear()
    assert not any(track.name.startswith("Offbook") for track in mia.animation_data.nla_tracks)


def test_a_room_that_the_set_lacks_covers_its_floor_and_does_not_render(scene):
    wall(10, 20, 19, 26, -0.2, 0, name="Floor")
    scene.offbook.story = bpy.data.texts.new("Story")
    scene.offbook.story.from_string("Room Cafe\nPerson Nora\nNora in Cafe\nNora waves.")
    bake(1)
    room = scene.objects["Cafe"]
    corners = np.array([room.matrix_world @ vertex.co for vertex in room.data.vertices])
    assert corners.min(axis=0) == pytest.approx((10, 20, 0), abs=0.01)
    assert corners.max(axis=0) == pytest.approx((19, 26, 0), abs=0.01)
    assert room.hide_render
    assert scene.objects["Nora"].location[:] == pytest.approx((14.5, 23, 0), abs=1)
