"""Offbook's own clips last as long whatever the frame rate has become since they were added."""

from pathlib import Path

import bpy
import numpy as np
import pytest
from support.staging import bake, empty, goal, ground, wall

from offbook.addon.scene.read import read_scene
from offbook.core.world.work import finish


def add(kind):
    bpy.ops.offbook.add_character(kind=kind)
    bpy.context.object.offbook.role = "AGENT"
    return bpy.context.object


def timings(scene):
    """Of every clip of every character, and of every crowd's models."""
    stage = finish(read_scene(scene, plays=False)).stage
    models = [*stage.characters, *(model for crowd in stage.crowds for model in crowd.cast)]
    clips = [clip for each in models if each.clip_set for clip in each.clip_set.clips]
    assert clips
    return np.array([(clip.duration, clip.speed) for clip in clips])


@pytest.mark.parametrize("kind", ["DOG", "BIRD", "SHARK"])
def test_clips_keep_their_seconds_and_speeds(scene, kind):
    ground()
    add(kind)
    before = timings(scene)
    scene.render.fps, scene.render.fps_base = 60, 1.001
    assert timings(scene) == pytest.approx(before, rel=1e-4)


def test_a_crowd_of_built_in_characters_keeps_its_pace(scene):
    ground()
    cast, dog = bpy.data.collections.new("Cast"), add("DOG")
    for part in (dog, *dog.children):
        cast.objects.link(part)
        scene.collection.objects.unlink(part)
    wall(-5, 2, -2, 5, 0, 0, name="Pack", role="CROWD").offbook.cast = cast
    before = timings(scene)
    scene.render.fps = 12
    assert timings(scene) == pytest.approx(before, rel=1e-4)


def test_a_person_in_an_older_file_keeps_her_pace(scene):
    file = Path(__file__).parent / "files" / "baked_in_4.2.blend"
    bpy.ops.wm.open_mainfile(filepath=str(file), use_scripts=False)
    before = timings(bpy.context.scene)
    bpy.context.scene.render.fps = 50
    assert timings(bpy.context.scene) == pytest.approx(before, rel=1e-4)


def test_a_persons_limbs_are_in_the_same_places_at_the_same_seconds(scene):
    ground()
    mia = add("HUMAN")
    goal(mia, "GO_TO", empty((0, -8)))

    def limbs(fps):
        scene.render.fps = fps
        bake(2)
        places = []
        for seconds in (0.5, 1, 1.25, 1.75):
            scene.frame_set(1 + round(seconds * fps))
            places += [(mia.matrix_world @ bone.tail)[:] for bone in mia.pose.bones]
        return np.array(places)

    assert limbs(24) == pytest.approx(limbs(60), abs=0.005)
