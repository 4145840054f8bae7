"""The samples build, bake cleanly, and play in a Blender that has never heard of Offbook."""

import subprocess
import sys

import bpy
import numpy as np
import pytest
from conftest import ROOT

from offbook.sample_scenes import SAMPLES, lobby

every_sample = pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.identifier)

# Run in a Blender with no add-on.
PLAY = """
import sys
import bpy
import numpy as np

blend, result = sys.argv[1:]
bpy.ops.wm.open_mainfile(filepath=blend, use_scripts=False)
assert not hasattr(bpy.types.Object, "offbook")
scene, poses = bpy.context.scene, []
rigs = sorted((thing for thing in scene.objects if thing.pose), key=lambda rig: rig.name)
for frame in range(scene.frame_start, scene.frame_end, 20):
    scene.frame_set(frame, subframe=0.5)
    poses.append([rig.matrix_world @ bone.tail for rig in rigs for bone in rig.pose.bones])
np.save(result, np.array(poses))
"""


def agents_of(scene):
    agents = (thing for thing in scene.objects if thing.offbook.role == "AGENT")
    return sorted(agents, key=lambda agent: agent.name)


def play(scene, measure, every, subframe=0.0):
    samples = []
    for frame in range(scene.frame_start, scene.frame_end, every):
        scene.frame_set(frame, subframe=subframe)
        samples.append(np.array(measure()))
    return np.array(samples)


def test_the_samples_keep_their_names_and_numbers():
    names = "LOBBY DOVE AQUARIUM STREET STATION OFFICE CAFE TERRITORY UNDERSEA GREAT_ESCAPE RESCUE"
    released = [*names.split(), "AMBUSH", "CINEMASAURUS", "MARKET", "QUARREL"]
    released += ["STADIUM", "MARCH", "BATTLE", "FERRY", "RIDERS", "TRAFFIC"]
    assert sorted((each.number, each.identifier) for each in SAMPLES) == list(enumerate(released))


@every_sample
def test_a_sample_leaves_the_rest_of_the_file_alone(scene, sample):
    scene.render.fps = 60
    mine = bpy.data.objects.new("Camera", bpy.data.meshes.new("Floor"))
    scene.collection.objects.link(mine)
    paint = bpy.data.materials.new("Set Walnut")
    other = bpy.data.scenes.new("Sample")

    sample.build(other)

    assert bpy.context.scene == scene
    assert list(scene.objects) == [mine]
    assert (mine.name, mine.data.name, paint.users) == ("Camera", "Floor", 0)
    assert (scene.render.fps, scene.camera, scene.world) == (60, None, None)
    assert other.camera and other.world
    assert any(thing.offbook.role in {"AGENT", "CROWD"} for thing in other.objects)
    made = [*bpy.data.objects, *bpy.data.meshes, *bpy.data.curves, *bpy.data.lights]
    assert [thing.name for thing in made if not thing.users] == []


def test_a_samples_clips_are_timed_for_its_own_scene(scene):
    def clip_lengths(context_rate):
        bpy.ops.wm.read_homefile(use_empty=True)
        bpy.context.scene.render.fps = context_rate
        lobby.build(bpy.data.scenes.new("Sample"))
        return {action.name: action.frame_range[1] for action in bpy.data.actions}

    assert clip_lengths(60) == clip_lengths(24)


def test_the_lobby_bakes_cleanly_and_plays_the_same_with_no_addon(scene, tmp_path):
    """benchmarks/samples.py does the like for every sample."""
    lobby.build(scene)
    assert bpy.ops.offbook.bake() == {"FINISHED"}
    assert [message.text for message in scene.offbook.messages if message.level != "INFO"] == []

    rigs = agents_of(scene)
    blend, result = tmp_path / "baked.blend", tmp_path / "poses.npy"
    bpy.ops.wm.save_as_mainfile(filepath=str(blend), copy=True)
    subprocess.run([sys.executable, "-c", PLAY, blend, result], check=True, timeout=300)

    def bones():
        return [rig.matrix_world @ bone.tail for rig in rigs for bone in rig.pose.bones]

    here = play(scene, bones, every=20, subframe=0.5)
    assert np.ptp(here, axis=0).max() > 5
    np.testing.assert_allclose(np.load(result), here, atol=1e-5)
    assert_it_opens_in_motion_and_uses_its_stairs_both_ways(scene)


def assert_it_opens_in_motion_and_uses_its_stairs_both_ways(scene):
    agents = agents_of(scene)
    places = play(scene, lambda: [agent.matrix_world.translation for agent in agents], every=6)

    assert len(agents) == 12
    opening_speed = np.linalg.norm(places[1] - places[0], axis=1) * scene.render.fps / 6
    assert (opening_speed > 0.5).sum() >= 7
    climbed = places[-1, :, 2] - places[0, :, 2]
    assert climbed.max() == pytest.approx(lobby.UPSTAIRS, abs=0.05)
    assert climbed.min() == pytest.approx(-lobby.UPSTAIRS, abs=0.05)


def test_the_demo_leaves_a_baked_scene_and_a_video(scene, tmp_path):
    as_script = "import conftest, runpy, sys; runpy.run_path(sys.argv.pop(1), run_name='__main__')"
    demo = [ROOT / "tools" / "demo.py", "--out", tmp_path, "--frames", "3"]
    command = [sys.executable, "-c", as_script, *demo]
    subprocess.run(command, cwd=ROOT / "tests", check=True, timeout=300)

    video = bpy.data.movieclips.load(str(tmp_path / "lobby.mp4"))
    assert (video.frame_duration, tuple(video.size)) == (3, (960, 540))
    assert b"avc1" in (tmp_path / "lobby.mp4").read_bytes()
    bpy.ops.wm.open_mainfile(filepath=str(tmp_path / "lobby.blend"))
    assert len(agents_of(bpy.context.scene)) == 12
