"""What is made from a film to be looked at: stills, a storyboard, a video and an edit."""

import wave

import bpy
import numpy as np
import pytest
from film_sets import two_talking
from support.strips import content_start, frames_of

from offbook.addon.sequences import strips_of


def pixels(path):
    image = bpy.data.images.load(str(path))
    return np.array(image.pixels[:]).reshape(image.size[1], image.size[0], 4)[..., :3]


@pytest.fixture
def talk(scene):
    scene.render.fps = 6
    two_talking(scene, turns=(2.5, 2))
    scene.timeline_markers[1].name += ": Hello, Mia."
    for name, colour in {"Mia": (1, 0, 0, 1), "Tom": (0, 0, 1, 1)}.items():
        scene.objects[name].data.materials.append(bpy.data.materials.new(name))
        scene.objects[name].data.materials[0].diffuse_color = colour
    bpy.ops.offbook.film()
    return scene


def test_a_cut_does_not_smear_under_motion_blur(talk, tmp_path):
    talk.world = bpy.data.worlds.new("Sky")
    render, cut = talk.render, talk.offbook.shots[1].first
    render.engine, talk.cycles.samples, talk.cycles.use_denoising = "CYCLES", 8, False
    render.resolution_percentage, render.film_transparent, render.motion_blur_shutter = 3, True, 1
    for frame in (cut - 1, cut):
        stills = []
        for render.use_motion_blur in (False, True):
            talk.frame_set(frame)
            render.filepath = str(tmp_path / f"{frame} {render.use_motion_blur}.png")
            bpy.ops.render.render(write_still=True)
            stills.append(np.array(bpy.data.images.load(render.filepath).pixels[:])[3::4])
        assert 0.1 < stills[0].mean() < 0.99
        assert np.abs(stills[0] - stills[1]).mean() < 0.01


@pytest.mark.every_blender
def test_the_storyboard_shows_each_shot_and_changes_nothing(talk, tmp_path):
    settings = talk.render.engine, talk.render.filepath, talk.frame_current, talk.camera
    bpy.ops.offbook.storyboard(filepath=str(tmp_path / "board"))
    assert (talk.render.engine, talk.render.filepath, talk.frame_current, talk.camera) == settings
    assert len(bpy.data.scenes) == 1
    sheet = pixels(tmp_path / "board.png")
    first, second = np.array_split(sheet, 2, axis=1)
    blue = [((half[..., 2] - half[..., 0]) > 0.2).mean() for half in (first, second)]
    assert 0 < 3 * blue[0] < blue[1]
    assert sheet[14:88].min() < 0.3, "there are captions"


@pytest.mark.every_blender
def test_the_preview_video_has_every_frame(talk, tmp_path):
    bpy.ops.offbook.preview_video(filepath=str(tmp_path / "cut.mp4"), size=96)
    assert bpy.data.movieclips.load(str(tmp_path / "cut.mp4")).frame_duration == 27
    assert (len(bpy.data.scenes), talk.sequence_editor and len(strips_of(talk))) in {
        (1, None),
        (1, 0),
    }


def test_the_preview_video_has_the_scenes_sound(talk, tmp_path):
    if not bpy.app.build_options.audaspace:
        pytest.skip("this Blender has no audio")
    import aud

    with wave.open(str(tmp_path / "beep.wav"), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes((20000 * np.sin(np.arange(8000) / 3)).astype(np.int16).tobytes())
    strips_of(talk).new_sound("Beep", str(tmp_path / "beep.wav"), 1, 13)
    bpy.ops.offbook.preview_video(filepath=str(tmp_path / "cut.mp4"), size=64)
    sound = aud.Sound(str(tmp_path / "cut.mp4"))
    loudness = np.abs(sound.data()).max(axis=1) > 0.1
    assert loudness.argmax() / sound.specs[0] == pytest.approx(2, abs=0.1)


def test_a_folder_that_is_not_there_is_refused(talk, tmp_path):
    with pytest.raises(RuntimeError, match="There is no folder"):
        bpy.ops.offbook.storyboard(filepath=str(tmp_path / "missing" / "board.png"))


@pytest.mark.every_blender
def test_the_edit_has_a_strip_for_each_shot_and_each_line(talk):
    bpy.ops.offbook.lay_out_edit()
    strips = list(strips_of(bpy.data.scenes["Scene Edit"]))
    shots = [s for s in strips if s.type == "SCENE"]
    assert [(frames_of(s)[0], frames_of(s)[-1], s.scene_camera, s.channel) for s in shots] == [
        (shot.first, shot.last, shot.camera, 1) for shot in talk.offbook.shots
    ]
    assert all(content_start(strip) == talk.frame_start for strip in shots)
    assert ("Hello, Mia.", 16) in [(s.text, frames_of(s).start) for s in strips if s.type == "TEXT"]
