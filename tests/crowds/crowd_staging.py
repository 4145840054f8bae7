"""Builds crowds as an animator would, and watches what Blender plays."""

import bpy
import numpy as np
from support.staging import agent, mesh_object

from offbook.addon.bake.write import write_take
from offbook.addon.scene.read import read_scene
from offbook.core.nav.router import Router
from offbook.core.sim.state import begin
from offbook.core.world.take import Take
from offbook.core.world.work import finish


def prism_cast(**weights):
    """A collection of plain bodies, which need no measuring."""
    cast = bpy.data.collections.new("Cast")
    bpy.context.scene.collection.children.link(cast)
    for name, weight in (weights or {"Extra": 1}).items():
        model = agent((50, 50), name=name)
        model.offbook.cast_weight = weight
        move_to(cast, [model])
    return cast


def move_to(collection, objects):
    for obj in objects:
        for home in obj.users_collection:
            home.objects.unlink(obj)
        collection.objects.link(obj)


def square(half, centre=(0, 0, 0)):
    corners = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * half + np.array(centre)
    return corners[np.array([(0, 1, 2), (0, 2, 3)])]


def crowd(count, triangles=None, cast=None, name="Crowd", **settings):
    area = mesh_object(name, square(5) if triangles is None else triangles, "CROWD")
    area.offbook.count, area.offbook.cast = count, cast
    for setting, value in settings.items():
        setattr(area.offbook, setting, value)
    return area


def starting(scene):
    """The bodies before the first step, and the messages so far."""
    stage = finish(read_scene(scene)).stage
    view = finish(begin(stage, Router(stage.scenery))).view
    return view.bodies, [message.text for message in view.log.messages.values()]


def instances(frame):
    """Each member that Blender shows at a frame, with its spawn number."""
    bpy.context.scene.frame_set(int(frame // 1), subframe=frame % 1)
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        if each.is_instance and each.object.type == "MESH" and len(each.object.data.polygons):
            yield each.persistent_id[1], each


def matrices(frame):
    return {spawn: np.array(each.matrix_world) for spawn, each in instances(frame)}


def surfaces(frames):
    """By spawn number: a member's vertices in the world at each frame."""
    found = {}
    for frame in frames:
        for spawn, each in instances(frame):
            points = np.empty((len(each.object.data.vertices), 3), dtype=np.float32)
            each.object.data.vertices.foreach_get("co", points.ravel())
            matrix = np.array(each.matrix_world)
            found.setdefault(spawn, []).append(points @ matrix[:3, :3].T + matrix[:3, 3])
    return {spawn: np.array(points) for spawn, points in found.items()}


def census():
    """The names of everything in the file."""
    kinds = "objects meshes materials node_groups actions armatures collections scenes"
    return {kind: sorted(getattr(bpy.data, kind).keys()) for kind in kinds.split()}


def bake_given(scene, act, purposes=()):
    """Write a motion of the test's own. `act` fills in arrays that start with everyone still."""
    reading = finish(read_scene(scene))
    stage = reading.stage
    bodies = finish(begin(stage, Router(stage.scenery))).view.bodies
    shape = stage.clock.steps, len(bodies)
    take = Take(
        stage.clock,
        (),
        np.tile(bodies.position.astype(np.float32), (shape[0], 1, 1)),
        np.zeros(shape, dtype=np.float32),
        tilt=np.zeros((*shape, 2), dtype=np.float32),
        aloft=np.tile(bodies.aloft, (shape[0], 1)),
        present=np.ones(shape, dtype=bool),
        clip=np.full(shape, -1, dtype=np.int16),
        purposes=purposes,
        model=bodies.model,
        crowds=tuple((crowd.character.identity, crowd.rows) for crowd in stage.crowds),
    )
    act(take, np.arange(shape[0])[:, None] / 24)
    finish(write_take(scene, reading, take, {}))
    return take


def worst_slip(points):
    """The furthest that any part of a sole moves in the time that it is on the floor.

    That is within 3 mm of it. By 6 mm, the built-in person's own toe is 3 cm into its swing.
    """
    down = points[..., 2] < np.median(points[..., 2].min(axis=1)) + 0.003
    slips = []
    for vertex in np.flatnonzero(down.any(axis=0)):
        frames = np.flatnonzero(down[:, vertex])
        for stance in np.split(frames, np.flatnonzero(np.diff(frames) > 1) + 1):
            places = points[stance, vertex, :2]
            slips.append(np.linalg.norm(places[:, None] - places, axis=-1).max())
    return max(slips)


def jumps(points):
    """From each frame to the next, the furthest that any vertex moves."""
    return np.linalg.norm(np.diff(points, axis=0), axis=-1).max(axis=1)
