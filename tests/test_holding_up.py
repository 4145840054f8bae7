"""A scene that uses everything at once survives being stopped, cleared, renamed and reloaded."""

import bpy
import numpy as np
import pytest
from support.staging import agent, bake, empty, goal, ground, wall

from offbook.addon.bake.job import bake_scene

KINDS = ("objects", "meshes", "actions", "collections", "scenes", "materials", "node_groups")
KINDS += ("cameras", "lights", "speakers", "curves", "armatures", "texts")


def text(body):
    block = bpy.data.texts.new("Text")
    block.from_string(body)
    return block


@pytest.fixture
def everything(scene):
    ground(7)
    agent((0, 0))
    wall(-0.05, -0.65, 0.05, -0.55, 0, 0.1, name="Cup", role="PROP")
    scene.offbook.story = text('Mia says "Hello". Meanwhile, Mia picks up the cup.')
    agent((3, 0), name="Hen").offbook.table = text(",Eat\nalways,1\nConsumes,feed\nStyle,still")
    spill = empty((3, -0.3, 0.1), "Spill").offbook
    spill.emits, spill.emit_count = wall(5, 5, 5.04, 5.04, 0, 0.04, name="Feed", role="PROP"), 3
    agent((-3, 0), name="Guard").offbook.program = text("proc main() { wander(1); }")
    cast = bpy.data.collections.new("Cast")
    cast.objects.link(agent((6, 6), name="Model", role="AUTO"))
    extras = wall(-5, 2, -2, 5, 0, 0, name="Extras", role="CROWD")
    extras.offbook.count, extras.offbook.cast = 4, cast
    goal(extras, "GO_TO", empty((5, 3)))
    scene.frame_end, scene.offbook.use_director, scene.offbook.use_lights = 30, True, True
    scene.frame_set(9)


def contents():
    scene = bpy.context.scene
    scene.frame_set(scene.frame_current)
    return (
        {kind: sorted(getattr(bpy.data, kind).keys()) for kind in KINDS},
        {o.name: (np.round(o.matrix_world, 4).tolist(), o.hide_render) for o in scene.objects},
        [(marker.frame, marker.camera) for marker in scene.timeline_markers],
        (scene.frame_current, scene.camera, len(scene.offbook.shots)),
        sorted(key for key in scene.keys() if key != "offbook"),  # noqa: SIM118
    )


def moments_to_stop_at():
    """The first and the last pause of each stage of a bake."""
    labels, label = [], ""
    for progress in bake_scene(bpy.context.scene):
        label = progress.doing if progress else label
        labels.append(label)
    firsts = {labels.index(each) for each in labels}
    return sorted({*firsts, len(labels) - 1})


def test_a_bake_stopped_at_any_stage_leaves_the_file_as_it_was(scene, everything):
    unbaked = contents()
    assert len(moments_to_stop_at()) > 6
    stops, baked = moments_to_stop_at(), contents()
    for number, stop in enumerate(stops):
        work = bake_scene(scene)
        for _ in range(stop + 1):
            next(work)
        if number % 2:
            work.close()
        else:
            with pytest.raises(MemoryError):
                work.throw(MemoryError())
        assert contents() == baked
    bpy.ops.offbook.clear()
    assert contents() == unbaked


def test_two_scenes_in_one_file_keep_apart(scene, everything):
    bake()
    before = contents()[1:]
    other = bpy.data.scenes.new("Other")
    other.frame_end, other.offbook.use_director = 30, True
    with bpy.context.temp_override(scene=other, view_layer=other.view_layers[0]):
        ground()
        agent((0, 0), (2, 0))
        bake()
        bpy.ops.offbook.clear()
    assert contents()[1:] == before
