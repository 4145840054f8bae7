"""Scratch voices, recordings that are tied to lines, and speakers with no body."""

import json
import os
import shutil
import sys

import bpy
import numpy as np
import pytest
from story_staging import person, tell
from support.staging import bake, texts

from offbook.addon.bake.changes import changed_since_bake
from offbook.addon.bake.voices import record_voices
from offbook.addon.baked.store import stored_take
from offbook.addon.sequences import strips_of
from offbook.core.voices import running
from offbook.core.voices.audio import Audio, from_wav, pitch_of, to_wav
from offbook.core.voices.espeak import espeak_voices
from offbook.core.world.work import finish

needs_espeak = pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
needs_a_shebang = pytest.mark.skipif(os.name == "nt", reason="the program is a script")
TALK = 'Mia says "Where were you all night?"\nTom says "Down by the old mill."\n'
# It hums for a tenth of a second to each letter, at the pitch that its model holds.
HUMMER = """
import argparse, math, pathlib, struct, sys, time, wave
parser = argparse.ArgumentParser()
for name in ("model", "output_dir", "length_scale", "sentence_silence"):
    parser.add_argument("--" + name)
options = parser.parse_args()
pitch = float(pathlib.Path(options.model).read_text())
for line in sys.stdin:
    with wave.open(f"{options.output_dir}/{time.monotonic_ns()}.wav", "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        count = round(800 * len(line.strip()) * float(options.length_scale))
        hum = (round(9000 * math.sin(k * pitch * math.tau / 8000)) for k in range(count))
        file.writeframes(struct.pack(f"<{count}h", *hum))
"""


@pytest.fixture(autouse=True)
def no_piper_voices(monkeypatch, tmp_path):
    monkeypatch.setenv("OFFBOOK_PIPER_VOICES", str(tmp_path / "voices"))


@pytest.fixture
def no_programs(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(running, "USUAL_FOLDERS", ())


@pytest.fixture
def hummer(no_programs, tmp_path):
    """A program that is called as Piper is, with a man's voice and a woman's."""
    (tmp_path / "piper").write_text(f"#!{sys.executable}{HUMMER}")
    (tmp_path / "piper").chmod(0o755)
    (tmp_path / "voices").mkdir()
    for name, pitch in {"en_a": 110, "en_b": 210}.items():
        (tmp_path / "voices" / f"{name}.onnx").write_text(str(pitch))
        (tmp_path / "voices" / f"{name}.onnx.json").write_text(json.dumps({"num_speakers": 1}))


@pytest.fixture
def pair(scene):
    person("Mia", (0, 0))
    person("Tom", (1.5, 0), facing=180)
    return scene


def tone(file, seconds):
    file.write_bytes(to_wav(Audio(20000 * np.sin(np.arange(8000 * seconds) / 3), 8000)))
    return str(file)


def scratch(scene):
    return {row.words: row.sound for row in scene.offbook.scratch_recordings}


def heard(sound):
    return from_wav(sound.packed_file.data)


def seconds_of(sound):
    return len(heard(sound).samples) / heard(sound).rate


def on_the_track(scene, speech):
    """What the scene's speaker plays during a speech."""
    [speaker] = (obj for obj in scene.objects if obj.type == "SPEAKER")
    start = speaker.animation_data.nla_tracks[0].strips[0].frame_start - 1
    samples, rate = heard(speaker.data.sound)
    first, last = (round((step - start) / 24 * rate) for step in (speech.start, speech.end))
    return Audio(samples[first:last], rate)


@needs_espeak
@pytest.mark.every_blender
def test_one_button_voices_the_lines_and_the_timing_and_lips_follow(pair, tmp_path):
    tell(TALK)
    assert not bake(5)
    bpy.ops.offbook.record_voices()
    speeches, sounds = stored_take(pair).speeches, list(scratch(pair).values())
    for speech, sound in zip(speeches, sounds, strict=True):
        assert (speech.end - speech.start) / 24 == pytest.approx(seconds_of(sound), abs=0.05)
    hers, his = (pitch_of(on_the_track(pair, speech)) for speech in speeches)
    assert hers > 165 > his > 70
    jaw, openings = pair.objects["Tom Body"].data.shape_keys.key_blocks["jawOpen"], []
    for step in range(speeches[1].end):
        pair.frame_set(step + 1)
        openings.append(jaw.value)
    assert max(openings[: speeches[0].end]) < 0.05 < 0.2 < max(openings)

    bpy.ops.wm.save_as_mainfile(filepath=str(tmp_path / "a.blend"))
    (tmp_path / "elsewhere").mkdir()
    bpy.ops.wm.open_mainfile(filepath=shutil.move(tmp_path / "a.blend", tmp_path / "elsewhere"))
    assert not changed_since_bake(bpy.context.scene)
    assert pitch_of(on_the_track(bpy.context.scene, speeches[1])) == his


@needs_espeak
def test_only_new_and_changed_lines_are_recorded_again(pair):
    text = tell(TALK)
    bpy.ops.offbook.record_voices()
    before = scratch(pair)
    text.from_string('Tom says "Hello."\n' + TALK.replace("old", "new"))
    bake(1)
    assert any("Press Record Voices" in each.text for each in pair.offbook.messages)
    assert finish(record_voices([pair]))[0].text == "Lines recorded: 2. Kept as they were: 1."
    assert scratch(pair)["Where were you all night?"] == before["Where were you all night?"]
    assert len(bpy.data.sounds) == 3


@needs_espeak
def test_each_part_has_its_own_voice_in_every_scene_until_it_is_changed(pair):
    for place, name in enumerate(("Ana", "Ben")):
        person(name, (place, 2))
    tell(TALK + 'Ana says "Yes."\nBen says "Yes."')
    second = bpy.data.scenes.new("Second")
    with bpy.context.temp_override(scene=second, view_layer=second.view_layers[0]):
        assert person("Tom", (0, 0)).name == "Tom.001"
        tell('Voice Tom VO\nTom.001 says "Later."\nTom VO says "Much later."')
    bpy.ops.offbook.record_voices(all_scenes=True)
    cast = {row.name: row.voice for row in pair.offbook.voices}
    assert len(set(cast.values())) == 4
    assert [row.voice for row in second.offbook.scratch_recordings] == [cast["Tom"]] * 2
    bpy.ops.offbook.choose_voice(part="Tom", voice="eSpeak woman 4")
    bpy.ops.offbook.record_voices(all_scenes=True)
    assert pitch_of(heard(scratch(second)["Much later."])) > 165
    with pytest.raises(RuntimeError, match='Did you mean "eSpeak man 1"'):
        bpy.ops.offbook.choose_voice(part="Tom", voice="eSpek man 1")


@needs_espeak
@pytest.mark.parametrize(
    ("words", "plain"),
    [
        ("Say [[h@l'oU]] now", "Say h@l'oU now"),
        ('Wait <break time="9s"/> here', 'Wait break time="9s"/ here'),
        ("Go \x0110S on\nhome", "Go 10S on home"),
        ("--help", "help"),
    ],
)
def test_words_are_never_markup_or_options(words, plain):
    marked, unmarked = finish(espeak_voices()[0].say([words, plain]))
    assert np.array_equal(marked.samples, unmarked.samples)


@needs_espeak
def test_any_words_can_be_recorded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = ["...", "$(touch a); `touch b` > c", "-w d", "Привет", "你好", "\U0001f600"]
    assert all(len(each.samples) for each in finish(espeak_voices()[0].say(lines)))
    assert not list(tmp_path.iterdir())


@needs_espeak
def test_a_stopped_recording_changes_nothing(pair):
    tell(TALK)
    job = record_voices([pair])
    while not bpy.data.sounds:
        next(job)
    job.close()
    assert not (bpy.data.sounds or pair.offbook.voices or pair.offbook.scratch_recordings)


def test_with_no_program_the_button_says_how_to_get_one(pair, no_programs):
    tell(TALK)
    with pytest.raises(RuntimeError, match=r"(?s)Install eSpeak NG.*install Piper"):
        bpy.ops.offbook.record_voices()


@needs_a_shebang
def test_pipers_models_are_cast_by_their_pitch_and_shared_out(pair, hummer):
    person("Ben", (0, 2))
    tell(TALK + 'Ben says "Up by the new one too."\nTom says "No."')
    bpy.ops.offbook.record_voices()
    sounds = scratch(pair)
    assert [pitch_of(heard(each)) for each in sounds.values()] == pytest.approx(
        [210, 110, 97, 110], rel=0.03
    )
    for words, sound in sounds.items():
        assert seconds_of(sound) == pytest.approx(len(words) / 10, abs=0.02)


@needs_a_shebang
def test_a_program_that_fails_is_quoted(pair, hummer, tmp_path):
    (tmp_path / "voices" / "en_a.onnx").write_text("damaged")
    tell(TALK)
    with pytest.raises(RuntimeError, match=r"piper failed: ValueError.*damaged"):
        bpy.ops.offbook.record_voices()


@needs_espeak
def test_own_recordings_win_and_stay_with_their_lines(pair, tmp_path):
    text = tell(TALK + 'Mia says "Liar."')
    bpy.ops.offbook.record_voices()
    (tmp_path / "folder").mkdir()
    tone(tmp_path / "folder" / "1.wav", 0.5), tone(tmp_path / "folder" / "2.wav", 0.25)
    pair.offbook.recordings = str(tmp_path / "folder")
    bpy.ops.offbook.attach_recording(filepath=tone(tmp_path / "mine.wav", 1), line=2)
    (tmp_path / "mine.wav").unlink()
    bake(5)
    lengths = [each.end - each.start for each in stored_take(pair).speeches]
    assert lengths == [12, 24, pytest.approx(24 * seconds_of(scratch(pair)["Liar."]), abs=1)]

    bpy.ops.offbook.attach_folder()
    text.from_string('Tom says "Well?"\n' + text.as_string().replace("mill", "MILL"))
    assert not bake(6)
    assert [each.end - each.start for each in stored_take(pair).speeches[1:3]] == [12, 24]
    levels = [on_the_track(pair, each).samples.std() for each in stored_take(pair).speeches[1:]]
    assert levels[:2] == pytest.approx([14142] * 2, rel=0.05)

    text.from_string(text.as_string().replace("old", "new"))
    assert "Tom no longer says" in texts(bake(6))[0]
    bpy.ops.offbook.clear()
    rows = *pair.offbook.own_recordings, *pair.offbook.scratch_recordings
    assert set(bpy.data.sounds) == {row.sound for row in rows}


def test_what_cannot_be_attached_is_refused(pair, tmp_path):
    tell('Mia nods.\nMia says "Yes."')
    with pytest.raises(RuntimeError, match=r"line 1 .* has none"):
        bpy.ops.offbook.attach_recording(filepath=tone(tmp_path / "a.wav", 1), line=1)
    (tmp_path / "b.wav").write_text("not a sound")
    for name in ("b.wav", "missing.wav"):
        with pytest.raises(RuntimeError, match=f'{name}" cannot be read'):
            bpy.ops.offbook.attach_recording(filepath=str(tmp_path / name), line=2)
    assert not (pair.offbook.own_recordings or bpy.data.sounds)


def test_a_repeated_line_does_not_take_away_the_other_ones_recording(pair, tmp_path):
    tell('Mia says "Yes."\nMia says "Yes."')
    bpy.ops.offbook.attach_recording(filepath=tone(tmp_path / "a.wav", 1), line=1)
    with pytest.raises(RuntimeError, match="says these very words elsewhere"):
        bpy.ops.offbook.attach_recording(filepath=tone(tmp_path / "b.wav", 1), line=2)
    assert [row.sound.name for row in pair.offbook.own_recordings] == ["a.wav"]


def test_a_voice_is_heard_and_subtitled_and_has_no_body(pair, tmp_path):
    tell('Voice Radio\nRadio says to Mia "Rain is on its way."\nMia says to Radio "Hush."')
    bpy.ops.offbook.attach_recording(filepath=tone(tmp_path / "rain.wav", 1), line=2)
    pair.offbook.use_subtitles = pair.offbook.use_director = True
    assert not bake(3)
    take = stored_take(pair)
    [over], [answer] = take.voice_overs, take.speeches
    assert (over.speaker, over.end - over.start) == ("Radio", 24)
    assert answer.start > over.end
    assert on_the_track(pair, over).samples.std() == pytest.approx(14142, rel=0.05)
    assert "Radio" not in pair.objects
    assert not any("Radio" in (shot.subject, shot.other) for shot in pair.offbook.shots)
    strips = strips_of(bpy.data.scenes["Scene Subtitled"])
    assert {s.text for s in strips if s.type == "TEXT"} == {"Rain is on its way.", "Hush."}


def test_a_voice_over_an_empty_place_gets_one_shot_whose_camera_can_be_moved(scene):
    text = tell('Room Hall\nVoice Narrator\nNarrator says "Nobody came here any more."')
    scene.offbook.use_story_length = scene.offbook.use_director = True
    assert not bake()
    [shot], [over] = scene.offbook.shots, stored_take(scene).voice_overs
    assert (shot.first, shot.last, shot.subject) == (1, scene.frame_end, "Hall")
    assert over.end < scene.frame_end < over.end + 72
    camera = shot.camera
    camera.location.z = 2.5
    text.from_string(text.as_string() + '\nNarrator says "Not one."')
    bake()
    [shot] = scene.offbook.shots
    assert (shot.camera, shot.last, camera.location.z) == (camera, scene.frame_end, 2.5)
