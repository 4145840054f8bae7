"""Several scenes, joined in one edit and exported as one film."""

import json
import subprocess
import sys

import bpy
import numpy as np
import pytest
from support.staging import agent, bake, ground
from support.strips import frames_of

from offbook.addon.bake.filming import storyboard
from offbook.addon.bake.filming.clips import clips_of
from offbook.addon.bake.filming.video import Quality, seconds_to_write
from offbook.addon.deliver.sequence import deliver_scenes
from offbook.addon.sequences import scene_strips, strips_of, trim
from offbook.core.voices.audio import Audio, to_wav
from offbook.core.world.captions import LONGEST, captions_of

FPS, FRAMES = 6, 25
READ_CUTS = """
import json, sys, opentimelineio
timeline = opentimelineio.adapters.read_from_file(sys.argv[1])
[picture], [sound] = timeline.video_tracks(), timeline.audio_tracks()
clips = [
    (clip.range_in_parent().start_time.value, clip.source_range.start_time.value,
     clip.metadata["offbook"]["scene"], clip.media_reference.target_url)
    for clip in picture.find_clips()
]
words = [(each.marked_range.start_time.value, each.name) for each in picture.markers]
print(json.dumps([picture.duration().value, sound.duration().value, clips, words]))
"""


def filmed(name, colour, story, beep):
    """A scene whose only character has a colour, and whose second line is a beep."""
    scene = bpy.data.scenes.new(name)
    scene.render.fps = FPS
    with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
        ground(4)
        hero = agent((0, 0), name=story.split()[0])
        hero.data.materials.append(bpy.data.materials.new(name))
        hero.data.materials[0].diffuse_color = colour
        scene.offbook.story = bpy.data.texts.new(name)
        scene.offbook.story.from_string(story)
        scene.offbook.use_director, scene.offbook.shot_length = True, 1.5
        bpy.ops.offbook.attach_recording(filepath=str(beep), line=2)
        bake((FRAMES - 1) / FPS)
    return scene


@pytest.fixture
def scenes(scene, tmp_path):
    beep = tmp_path / "beep.wav"
    beep.write_bytes(to_wav(Audio(20000 * np.sin(np.arange(8000) / 3), 8000)))
    return [
        filmed("2 Hall", (1, 0, 0, 1), 'Mia turns left.\nMia says "Hello."', beep),
        filmed("10 Yard", (0, 0, 1, 1), 'Tom waits for 2 seconds.\nTom says "Goodbye."', beep),
    ]


def cut_list(path):
    command = [sys.executable, "-c", READ_CUTS, str(path)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def redness(video, frame):
    """Of one frame, counted from 1: its share of red pixels, less that of blue ones."""
    viewer = bpy.data.scenes.new("Viewer")
    viewer.render.resolution_x, viewer.render.resolution_y, viewer.render.fps = 96, 54, FPS
    strips_of(viewer).new_movie("Film", str(video), 1, 1)
    viewer.frame_current, viewer.render.filepath = frame, str(video.with_name(f"{frame}.png"))
    with bpy.context.temp_override(scene=viewer, view_layer=viewer.view_layers[0]):
        bpy.ops.render.render(write_still=True)
    red, _, blue, _ = np.reshape(bpy.data.images.load(viewer.render.filepath).pixels, (-1, 4)).T
    return (red > blue + 0.15).mean() - (blue > red + 0.15).mean()


@pytest.mark.every_blender
def test_scenes_become_one_video_and_one_cut_list(scenes, tmp_path):
    video = tmp_path / "my film.mp4"
    bpy.ops.offbook.export_sequence(filepath=str(video), size=96, with_storyboard=False)
    assert len(bpy.data.scenes) == 3
    assert bpy.data.movieclips.load(str(video)).frame_duration == 2 * FRAMES
    assert redness(video, FRAMES) > 0 > redness(video, FRAMES + 1)
    picture, sound, clips, words = cut_list(tmp_path / "my film.otio")
    assert picture == sound == 2 * FRAMES
    starts = [
        (shot.first - 1 + place * FRAMES, scene.name)
        for place, scene in enumerate(scenes)
        for shot in scene.offbook.shots
    ]
    assert clips == [[start, start, name, "my%20film.mp4"] for start, name in starts]
    assert [text for _, text in words] == ["Hello.", "Goodbye."]
    if bpy.app.build_options.audaspace:
        import aud

        track = aud.Sound(str(video))
        rate = track.specs[0]
        loud = np.flatnonzero(np.abs(track.data()).max(axis=1) > 0.1) / rate
        onsets = loud[np.diff(loud, prepend=-1) > 0.2]
        assert onsets == pytest.approx([frame / FPS for frame, _ in words], abs=1 / FPS)


def test_an_edit_is_exported_as_the_animator_has_left_it(scenes, tmp_path):
    bpy.ops.offbook.join_scenes(scenes=[{"name": each.name, "use": True} for each in scenes[::-1]])
    edit = bpy.data.scenes["Sequence"]
    first = min(scene_strips(edit), key=lambda strip: frames_of(strip).start)
    trim(first, frames_of(first)[3:])
    seconds = seconds_to_write(edit)
    assert seconds[Quality.FULL] > seconds[Quality.ANIMATIC] > seconds[Quality.STILLS] > 0
    with bpy.context.temp_override(scene=edit):
        bpy.ops.offbook.export_sequence(filepath=str(tmp_path / "a"), quality="STILLS", size=96)
    assert cut_list(tmp_path / "a.otio")[2][0] == [3, 3, "10 Yard", "a.mp4"]
    assert redness(tmp_path / "a.mp4", 3) == 0 > redness(tmp_path / "a.mp4", 4)


def test_the_storyboard_has_pages_and_says_what_happens(scenes, tmp_path, monkeypatch):
    bpy.ops.offbook.join_scenes()
    clips = clips_of(edit := bpy.data.scenes["Sequence"])
    captions = {
        c.frames.start: own for c, own in zip(clips, storyboard.happenings_in(clips), strict=True)
    }
    assert captions[1][0] == "Mia turns left."
    assert captions[FRAMES + 1][0] == "Tom waits for 2 seconds."
    assert any('Tom says "Goodbye."' in own for own in captions.values())
    monkeypatch.setattr(storyboard, "PER_PAGE", len(clips) - 1)
    with bpy.context.temp_override(scene=edit):
        bpy.ops.offbook.export_sequence(filepath=str(tmp_path / "a"), quality="STILLS", size=64)
    pages = {path.name for path in tmp_path.glob("*.png")}
    assert pages == {"a storyboard.png", "a storyboard 2.png"}


def test_a_stopped_or_refused_export_leaves_nothing(scenes, tmp_path):
    before = bpy.data.scenes.keys(), bpy.data.sounds.keys(), list(tmp_path.iterdir())
    job = deliver_scenes(scenes, str(tmp_path / "a.mp4"), with_storyboard=False)
    next(job), next(job)
    job.close()
    scenes[1].render.fps = 30
    with pytest.raises(RuntimeError, match='"10 Yard" has 30 frames a second'):
        bpy.ops.offbook.export_sequence(filepath=str(tmp_path / "a.mp4"))
    assert (bpy.data.scenes.keys(), bpy.data.sounds.keys(), list(tmp_path.iterdir())) == before


@pytest.mark.parametrize("seed", range(20))
def test_subtitles_are_short_and_keep_every_word_and_frame(seed):
    chance = np.random.default_rng(seed)
    pieces = ["so", "nevertheless", "well,", "Yes.", "then--", "why?", "\u597d" * 150]
    speech = " ".join(chance.choice(pieces, chance.integers(1, 80)))
    captions = captions_of(speech, range(10, 9000))
    assert max(len(words) for words, _ in captions) <= LONGEST
    assert "".join(words for words, _ in captions).replace(" ", "") == speech.replace(" ", "")
    assert [frame for _, frames in captions for frame in frames] == list(range(10, 9000))
