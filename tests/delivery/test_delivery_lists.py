"""Routes, the cut list, warnings, refusals and interruptions."""

import csv
import json
import subprocess
import sys

import bpy
import numpy as np
import pytest
from delivery_watching import bodies, census, export, gap, import_afresh
from support.shapes import floor
from support.staging import agent, bake, empty, goal, ground, key, mesh_object

from offbook.addon.bake.changes import changed_since_bake
from offbook.addon.deliver.caveats import caveats
from offbook.addon.deliver.formats import Choices, Format
from offbook.addon.deliver.job import export_scene

# In a process of its own: with this library loaded, bpy hangs at exit after a glTF export.
READ_CUTS = """
import json, sys, opentimelineio
timeline = opentimelineio.adapters.read_from_file(sys.argv[1])
clips = [
    (
        (timeline.global_start_time + clip.range_in_parent().start_time).value,
        clip.source_range.start_time.value,
        clip.metadata["offbook"]["camera"],
    )
    for clip in timeline.find_clips()
]
print(json.dumps([timeline.duration().to_seconds(), clips]))
"""


def crowd(count, name="Crowd", at=(0, 0, 0)):
    area = mesh_object(name, floor(1.5), "CROWD")
    area.location, area.offbook.count = at, count
    area.offbook.cast = bpy.data.collections.new("Cast")
    model = agent((50, 50), name="Extra")
    bpy.context.scene.collection.objects.unlink(model)
    area.offbook.cast.objects.link(model)
    goal(area, "GO_TO", empty((4, 4)))
    return area


def said(scene, kind, **choices):
    return " ".join(each.text for each in caveats(scene, Choices(Format[kind], **choices)))


def test_routes_are_what_plays_at_any_frame_rate(scene, tmp_path):
    scene.render.fps, scene.offbook.pre_roll = 30, 10
    ground(5)
    mia = agent((-4, -4), (4, -4), name='=Mía, "M"')
    crowd(3)
    bake(1)
    with export(tmp_path, "CSV").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 4 * 31
    everyone = [("'" + mia.name, ""), ("Crowd", "1"), ("Crowd", "2"), ("Crowd", "3")]
    for frame in (1, 14, 31):
        now = [row for row in rows if int(row["frame"]) == frame]
        assert [(row["name"], row["member"]) for row in now] == everyone
        places = [np.array([[float(row[axis]) for axis in "xyz"]]) for row in now]
        feet = [each[each[:, 2] < 1].mean(axis=0)[None] for each in bodies(frame, {"Floor"})]
        assert gap(places, feet) < 0.01
        assert float(now[0]["seconds"]) == pytest.approx((frame - 1) / 30, abs=1e-4)
        assert abs(float(now[0]["heading"])) < 5


def test_the_cut_list_is_read_by_opentimelineio_and_follows_a_dragged_marker(scene, tmp_path):
    ground(5)
    agent((-3, 0), (3, 0))
    agent((3, 1), (-3, 1), name="Tom")
    scene.offbook.use_director, scene.offbook.shot_length = True, 1.5
    bake(5)
    shots = scene.offbook.shots
    assert len(shots) > 1
    assert "no cuts" in said(scene, "FBX")
    next(each for each in scene.timeline_markers if each.frame == shots[1].first).frame += 2
    command = [sys.executable, "-c", READ_CUTS, str(export(tmp_path, "OTIO"))]
    seconds, clips = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert seconds == pytest.approx(121 / 24)
    markers = sorted(scene.timeline_markers, key=lambda marker: marker.frame)
    assert clips == [[each.frame, each.frame, each.camera.name] for each in markers]


def test_too_many_members_are_announced_and_each_crowd_gives_its_share(scene, tmp_path):
    ground(6)
    crowd(6), crowd(3, "Guards", (-4, 0, 0))
    bake(0.25)
    assert "Only" not in said(scene, "ALEMBIC")
    assert "Only 3 of the 9 crowd members" in said(scene, "ALEMBIC", members=3)
    import_afresh(export(tmp_path, "ALEMBIC", members=3))
    assert sorted(bpy.data.objects.keys()) == ["Crowd_1", "Crowd_2", "Guards_1"]


def test_what_a_format_cannot_carry_is_said_first(scene):
    ground(5)
    mia = agent((0, 0), (3, 0))
    bake(0.25)
    assert said(scene, "GLTF") == ""
    for data in (bpy.data.speakers.new("Voice"), bpy.data.cameras.new("Zoom")):
        scene.collection.objects.link(bpy.data.objects.new(data.name, data))
    key(data, "lens", {1: 20, 5: 50})
    mia.hide_set(True)
    assert all(word in said(scene, "GLTF") for word in ("Sound", '"Zoom"', '"Mia"'))
    assert "Zoom" not in said(scene, "USD")
    key(mia, "hide_render", {1: False, 4: True})
    assert "Visibility" in said(scene, "USD")


@pytest.mark.parametrize(
    ("kind", "words"), [("FBX", "Bake first"), ("CSV", "Bake first"), ("OTIO", "Press Film")]
)
def test_with_nothing_baked_it_says_what_to_press(scene, tmp_path, kind, words):
    with pytest.raises(RuntimeError, match=words):
        export(tmp_path, kind)
    assert not list(tmp_path.iterdir())


def test_stopped_anywhere_or_refused_it_leaves_both_files_as_they_were(scene, tmp_path):
    floor_object = ground(5)
    agent((-4, 0), (3, 0))
    crowd(1)
    bake(0.1)
    path = tmp_path / "shot.fbx"
    path.write_text("yesterday's")
    before = census()
    stages = list(export_scene(scene, str(tmp_path / "whole"), Choices(Format.FBX)))
    for stop in range(len(stages)):
        work = export_scene(scene, str(path), Choices(Format.FBX))
        for _ in range(stop + 1):
            next(work)
        work.close()
        assert census() == before
    assert not changed_since_bake(scene)

    key(floor_object.modifiers.new("Array", "ARRAY"), "count", {1: 1, 3: 3})
    before = census()
    with pytest.raises(RuntimeError, match='"Floor" has another number of vertices'):
        bpy.ops.offbook.export(filepath=str(path), format="FBX", with_set=True)
    assert census() == before
    scene.frame_end = 6000
    with pytest.raises(RuntimeError, match="holds 5,000"):
        bpy.ops.offbook.export(filepath=str(path), format="FBX")
    assert path.read_text() == "yesterday's"


@pytest.mark.parametrize(
    ("kind", "setting", "warned"),
    [
        (Format.USD, ("type", "ORTHO"), True),
        (Format.ALEMBIC, ("type", "ORTHO"), True),
        (Format.GLTF, ("type", "ORTHO"), False),
        (Format.FBX, ("type", "PANO"), True),
        (Format.GLTF, ("shift_y", 0.1), True),
        (Format.FBX, ("shift_y", 0.1), False),
    ],
)
def test_a_lens_that_a_format_cannot_carry_is_named_beforehand(scene, kind, setting, warned):
    camera = bpy.data.objects.new("Plan View", bpy.data.cameras.new("Lens"))
    scene.collection.objects.link(camera)
    setattr(camera.data, *setting)
    assert any("Plan View" in each.text for each in caveats(scene, Choices(kind))) == warned
