"""Clips' sounds: where their speakers are, and what a rendered video holds."""

import wave

import bpy
import numpy as np
import pytest
from props_staging import agent, bake, chair, empty, floor, frames_of, goal, place_of

pytestmark = pytest.mark.every_blender

RATE, PITCH, BEEP = 48_000, 440, 0.25


@pytest.fixture
def tone(scene, tmp_path):
    samples = np.sin(2 * np.pi * PITCH * np.arange(BEEP * RATE) / RATE) * 20_000
    with wave.open(str(tmp_path / "tone.wav"), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())
    return bpy.data.sounds.load(str(tmp_path / "tone.wav"))


def person_with_sound(purpose, sound, at):
    floor()
    mia = bpy.context.view_layer.objects.active = agent("HUMAN", "Mia", at)
    bpy.ops.offbook.guess_clips()
    next(clip for clip in mia.offbook.clips if clip.purpose == purpose).sound = sound
    return mia


def speakers(scene):
    return [obj for obj in scene.objects if obj.type == "SPEAKER"]


def start_of(speaker):
    return speaker.animation_data.nla_tracks[0].strips[0].frame_start


def test_a_walk_sounds_once_a_stride_from_the_walker_until_cleared(scene, tone):
    mia = person_with_sound("walk", tone, (0, 2))
    goal(mia, "GO_TO", empty("Door", (0, -2)))
    assert bake(125) == bake(125) == []
    assert bpy.context.view_layer.objects.active == mia
    starts = sorted(start_of(speaker) for speaker in speakers(scene))
    cycle = np.ptp(bpy.data.actions["Person Walk"].frame_range)
    assert len(starts) >= 3
    assert np.diff(starts) == pytest.approx(cycle, rel=0.2)
    for speaker in speakers(scene):
        frame = start_of(speaker)
        assert np.allclose(place_of(speaker, frame), place_of(mia, frame), atol=1e-4)
    bpy.ops.offbook.clear()
    assert not (speakers(scene) or bpy.data.speakers or bpy.data.collections)
    assert len(bpy.data.scenes) == 1


def film_to(scene, path):
    render = scene.render
    if hasattr(render.image_settings, "media_type"):
        render.image_settings.media_type = "VIDEO"
    render.image_settings.file_format, render.ffmpeg.format = "FFMPEG", "MKV"
    render.engine, scene.cycles.samples, scene.cycles.use_denoising = "CYCLES", 1, False
    render.resolution_x = render.resolution_y = 16
    render.filepath = str(path)


@pytest.mark.skipif(not bpy.app.build_options.audaspace, reason="this build has no audio")
def test_a_sound_is_heard_in_the_video_on_time_and_from_the_right_side(scene, tone, tmp_path):
    import aud

    mia = person_with_sound("sit down", tone, (3, 1))
    goal(mia, "SIT", chair((3, 0), np.pi))
    bpy.ops.object.camera_add(location=(0, -2, 1), rotation=(np.pi / 2, 0, 0))
    scene.camera = bpy.context.object
    film_to(scene, tmp_path / "shot.mkv")
    scene.render.ffmpeg.audio_codec = "NONE"
    assert any("Audio Codec" in text for text in bake(96))
    scene.render.ffmpeg.audio_codec = "PCM"
    [sat] = frames_of("sat down")
    scene.frame_start, scene.frame_end = sat - 6, sat + 12
    bpy.ops.render.render(animation=True)

    heard = aud.Sound(scene.render.filepath).data()
    loud = np.flatnonzero(np.abs(heard[:, 1]) > 0.02)
    assert loud[0] / RATE * 24 == pytest.approx(6, abs=1.1)
    assert np.ptp(loud) / RATE == pytest.approx(BEEP, abs=0.03)
    peak = np.abs(np.fft.rfft(heard[:, 1])).argmax() * RATE / len(heard)
    assert peak == pytest.approx(PITCH, abs=5)
    assert heard[:, 1].std() > 2 * heard[:, 0].std()


def test_a_missing_file_is_reported(scene, tone, tmp_path):
    person_with_sound("idle", tone, (0, 0))
    (tmp_path / "tone.wav").unlink()
    [text] = bake(10)
    assert "tone.wav" in text and "Find Missing Files" in text
