"""Setting off, whatever point of its cycle a character happens to be at."""

import bpy
from support.staging import bake, empty, goal, ground


def test_no_copy_of_a_slow_walker_lunges_as_it_sets_off(scene, outside_data):
    bpy.ops.import_scene.gltf(
        filepath=str(outside_data / "rigs" / "AnimationLibrary_Godot_Standard.gltf")
    )
    [rig] = [obj for obj in scene.objects if obj.type == "ARMATURE"]
    rig.offbook.role, bpy.context.view_layer.objects.active = "AGENT", rig
    ground(20)
    bpy.ops.offbook.make_copies(count=7)
    rigs = [obj for obj in scene.objects if obj.type == "ARMATURE"]
    for k, each in enumerate(rigs):
        each.location = (2.7 * k - 10, 0, 0)
        x, y = [(0, -1), (0, -4), (0, 1), (0.8, 0.5)][k % 4]
        goal(each, "GO_TO", empty((each.location.x + x, y)), start_frame=1 if k < 4 else 20 + 3 * k)
    bake(5.5)
    for frame in range(1, scene.frame_end):
        scene.frame_set(frame)
        for each in rigs:
            assert (each.matrix_world @ each.pose.bones["DEF-hips"].head).z > 0.75
