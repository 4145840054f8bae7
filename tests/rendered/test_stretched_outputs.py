"""Sound and the sequencer take no notice of Time Stretching, so a bake must."""

import wave

import bpy
import pytest
from rendered_staging import walker
from support.staging import bake, texts

from offbook.addon.sequences import frames_of, strips_of


def starts(scene):
    """Of the spoken line's sound, and of its subtitle."""
    [speaker] = [obj for obj in scene.objects if obj.type == "SPEAKER"]
    [subtitled] = [each for each in bpy.data.scenes if each != scene]
    [words] = [strip for strip in strips_of(subtitled) if strip.type == "TEXT"]
    return speaker.animation_data.nla_tracks[0].strips[0].frame_start, frames_of(words).start


def test_a_line_is_heard_and_subtitled_when_it_is_seen_to_be_said(scene, tmp_path):
    with wave.open(str(tmp_path / "1.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(range(250)) * 32)
    walker().offbook.goals.clear()
    scene.offbook.recordings, scene.offbook.use_subtitles = str(tmp_path), True
    scene.offbook.story = bpy.data.texts.new("Story")
    scene.offbook.story.write('At frame 30, Mia says "Hello."')
    assert texts(bake(6)) == []
    usual = starts(scene)
    scene.render.frame_map_new = 200
    assert texts(bake(12)) == []
    assert starts(scene) == pytest.approx([2 * frame for frame in usual], abs=1)
