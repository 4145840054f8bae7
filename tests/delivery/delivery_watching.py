"""Compares what Blender shows before an export with what it shows after a fresh import."""

import bpy
import numpy as np
import pytest
from mathutils.kdtree import KDTree

from offbook.addon import actions

ENDINGS = {"GLTF": ".glb", "FBX": ".fbx", "ALEMBIC": ".abc", "USD": ".usdc"}
SPECK = 0.002


def skip_gltf_on_the_oldest():
    if bpy.app.version < (4, 3):
        pytest.skip("after a glTF export, the 4.2 wheel crashes at exit")


def export(folder, kind, **options):
    assert bpy.ops.offbook.export(filepath=str(folder / kind), format=kind, **options) == {
        "FINISHED"
    }
    [path] = folder.glob(f"{kind}.*")
    return path


def import_afresh(path, fps=24, first_frame=1):
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.context.scene.render.fps = fps
    if path.suffix == ".glb":
        bpy.ops.import_scene.gltf(filepath=str(path), disable_bone_shape=True)
        for curve in (each for action in bpy.data.actions for each in actions.fcurves(action)):
            for point in curve.keyframe_points:
                point.co.x += first_frame  # a glTF starts at 0 s
    elif path.suffix == ".fbx":
        bpy.ops.import_scene.fbx(filepath=str(path), anim_offset=0)
    elif path.suffix == ".abc":
        bpy.ops.wm.alembic_import(filepath=str(path), as_background_job=False)
    else:
        bpy.ops.wm.usd_import(filepath=str(path))


def bodies(frame, leave_out=()):
    """The deformed vertices of each mesh that shows, in metres."""
    scene = bpy.context.scene
    scene.frame_set(frame)
    found = []
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        obj = each.object
        if obj.type == "MESH" and not obj.hide_render and obj.name not in leave_out:
            points = np.empty((len(obj.data.vertices), 3), dtype=np.float32)
            obj.data.vertices.foreach_get("co", points.ravel())
            matrix = np.array(each.matrix_world) * scene.unit_settings.scale_length
            points = points @ matrix[:3, :3].T + matrix[:3, 3]
            if len(points) and np.ptp(points, axis=0).max() > SPECK:
                found.append(points)
    return found


def views(frame):
    """For each camera: where it is, and two opposite corners of its picture at 1 m."""
    scene = bpy.context.scene
    scene.frame_set(frame)
    found = []
    for obj in (each for each in scene.objects if each.type == "CAMERA"):
        obj = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
        place = obj.matrix_world.translation * scene.unit_settings.scale_length
        turn, corners = obj.matrix_world.to_quaternion(), obj.data.view_frame(scene=scene)
        found.append(np.array([place, *(place + turn @ c.normalized() for c in corners[::2])]))
    return found


def gap(before, after):
    """The furthest that a point of either is from the other. Formats reorder and split vertices."""
    assert len(before) == len(after)
    if not before:
        return 0.0
    before, after = (np.unique(np.concatenate(each), axis=0).tolist() for each in (before, after))
    return max(_furthest(before, after), _furthest(after, before))


def _furthest(points, others):
    tree = KDTree(len(others))
    for index, point in enumerate(others):
        tree.insert(point, index)
    tree.balance()
    return max(tree.find(point)[2] for point in points)


def census():
    """All the data in the file, and where the animator is in it."""
    kinds = "objects meshes materials actions armatures cameras shape_keys collections scenes"
    context = bpy.context
    return (
        {kind: {b.name: b.users for b in getattr(bpy.data, kind)} for kind in kinds.split()},
        (context.scene.name, context.scene.frame_current, context.mode),
        (context.view_layer.objects.active, context.selected_objects),
    )
