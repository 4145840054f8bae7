"""One small scene that uses every part of Offbook, and a summary of all that a file holds."""

import bpy
import numpy as np

from offbook.tests.support.staging import agent, empty, goal, ground, wall

KINDS = ("objects", "meshes", "actions", "collections", "scenes", "materials", "node_groups")
KINDS += ("cameras", "lights", "speakers", "curves", "armatures", "texts")


def text(body):
    block = bpy.data.texts.new("Text")
    block.from_string(body)
    return block


def build(scene, rigged=False):
    """A story with a prop, a table with an emitter, a program, a crowd and the director."""
    ground(7)
    if rigged:
        bpy.ops.offbook.add_character(kind="HUMAN")
        bpy.context.object.name, bpy.context.object.offbook.role = "Mia", "AGENT"
    else:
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


def names():
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in KINDS}


def contents():
    scene = bpy.context.scene
    scene.frame_set(scene.frame_current)
    return (
        names(),
        {o.name: (np.round(o.matrix_world, 4).tolist(), o.hide_render) for o in scene.objects},
        [(marker.frame, marker.camera) for marker in scene.timeline_markers],
        (scene.frame_current, scene.camera, len(scene.offbook.shots)),
        sorted(key for key in scene.keys() if key != "offbook"),  # noqa: SIM118
    )


def picture(scene, frame):
    """The camera's place, and the middle of every mesh that is drawn, in no particular order."""
    scene.frame_set(frame)
    with bpy.context.temp_override(scene=scene, view_layer=scene.view_layers[0]):
        depsgraph = bpy.context.evaluated_depsgraph_get()
    places = [scene.camera.evaluated_get(depsgraph).matrix_world.translation[:]]
    for each in depsgraph.object_instances:
        if each.object.type == "MESH" and (vertices := each.object.data.vertices):
            points = np.empty((len(vertices), 3), dtype=np.float32)
            vertices.foreach_get("co", points.ravel())
            places.append((np.array(each.matrix_world) @ (*points.mean(axis=0), 1))[:3])
    return np.sort(places, axis=0)
