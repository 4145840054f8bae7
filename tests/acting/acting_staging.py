"""Stages many short scenes in one bake, and measures the skins that Blender plays back."""

import math
import re

import bpy
import numpy as np
from mathutils import Matrix
from mathutils.bvhtree import BVHTree

from offbook.addon.baked.store import stored_take
from offbook.addon.cast import build_character
from offbook.addon.rigs.parts import parts_of
from offbook.tests.rigs import rig_making
from offbook.tests.rigs.rig_driving import figure_of
from offbook.tests.support.shapes import block
from offbook.tests.support.staging import ground, mesh_object

OUTSIDE = {"Mage": "rigs/Mage.glb", "Rocketbox": "motion/rocketbox/Male_Adult_01.fbx"}
THINGS = {
    "Table": [(0.9, -0.5, 1.6, 0.5, 0, 0.75)],
    "Wall": [(1.2, -0.8, 1.3, 0.8, 0, 2.1)],
    "Bed": [(-1, 0.9, 1, 1.8, 0, 0.5), (-1.05, 0.9, -1, 1.8, 0, 0.9)],
    "Stool": [(-0.1, 0.3, 0.3, 0.7, 0, 0.45), (-0.15, 0.3, -0.1, 0.7, 0, 0.9)],
    "Sofa": [(-1, 0.9, 0.6, 1.5, 0, 0.45), (-1, 1.5, 0.6, 1.6, 0, 0.9)],
    "Chair": [(-1, -0.23, -0.55, 0.23, 0, 0.45), (-1.05, -0.23, -1, 0.23, 0, 0.9)],
}
APART = 8.0  # metres between two scenes


def cast(kind, name, at, facing=0.0, data=None):
    if kind in OUTSIDE:
        root = rig_making.imported(data / OUTSIDE[kind])
        if kind == "Rocketbox":  # its importer keys it to the origin
            root.animation_data_clear()
    elif kind == "Rigify":
        root = rig_making.rigify()
    else:
        root = build_character(kind, bpy.context.scene.collection)
    root.name, root.offbook.role = name, "AGENT"
    bpy.context.view_layer.update()
    turn = Matrix.Rotation(facing + math.pi / 2, 4, "Z")
    root.matrix_world = Matrix.Translation((*at, 0)) @ turn @ root.matrix_world
    return root


class Scene:
    """One line's: X does it, to Y or to one of THINGS."""

    def __init__(self, number, line, kinds, data):
        tag, y = chr(97 + number // 26) + chr(97 + number % 26), APART * number
        self.line, self.x, self.y, self.thing = (
            line,
            cast(kinds[0], f"Xx{tag}", (0, y), 0, data),
            None,
            None,
        )
        if re.search(r"\bY\b", line):
            self.y = cast(kinds[1], f"Yy{tag}", (1.9, y), math.pi, data)
        line = re.sub(r"\b([XY])\b", lambda found: found[1] + found[1].lower() + tag, line)
        for name in (name for name in THINGS if name in line):
            blocks = np.concatenate([block(*bounds) for bounds in THINGS[name]])
            self.thing = mesh_object(f"{name} {tag}", blocks, "OBSTACLE")
            self.thing.location.y = y
            line = line.replace(name, f"{{{self.thing.name}}}")
        self.x.offbook.story = bpy.data.texts.new(tag)
        self.x.offbook.story.from_string(line)

    def acts(self, who=None):
        take = stored_take(bpy.context.scene)
        row = take.identities.index((who or self.x).offbook.identity)
        return [act for act in take.acts if act.character == row]


def staged(lines, seconds, kinds=("HUMAN", "HUMAN"), data=None):
    """By line. It must bake with no warning."""
    ground(APART * len(lines) + 10)
    scenes = {line: Scene(number, line, kinds, data) for number, line in enumerate(lines)}
    scene = bpy.context.scene
    scene.render.fps = 24  # an import may have changed it
    scene.frame_end = round(24 * seconds)
    assert bpy.ops.offbook.bake() == {"FINISHED"}
    warnings = [each.text for each in scene.offbook.messages if each.level != "INFO"]
    assert not warnings, warnings
    return scenes


def go_to(step):
    bpy.context.scene.frame_set(bpy.context.scene.frame_start + round(step))


def bones_of(root):
    """The armature, and its bones' names by slot."""
    if "slots" not in root:
        humanoid = figure_of(root).study.humanoid
        root["slots"], root["part"] = humanoid.bones, humanoid.part
    return parts_of(root)[root["part"]], root["slots"]


def joint(root, slot):
    armature, names = bones_of(root)
    return np.array(armature.matrix_world @ armature.pose.bones[names[slot]].head)


def skin(root, under=None):
    """Its points and its faces as they now play. With a slot, only those of that part."""
    depsgraph, points, faces = bpy.context.evaluated_depsgraph_get(), [], []
    for part in (each for each in parts_of(root) if each.type == "MESH" and not each.hide_render):
        mesh = part.evaluated_get(depsgraph).data
        own = np.empty((len(mesh.vertices), 3), dtype=np.float32)
        mesh.vertices.foreach_get("co", own.ravel())
        matrix = np.array(part.matrix_world)
        kept = _moved_by(root, part, under) if under else np.ones(len(own), dtype=bool)
        numbers = np.where(kept, sum(map(len, points)) + np.cumsum(kept) - 1, -1).tolist()
        own_faces = ([numbers[k] for k in face.vertices] for face in mesh.polygons)
        faces += [face for face in own_faces if min(face) >= 0]
        points.append(own[kept] @ matrix[:3, :3].T + matrix[:3, 3])
    return np.concatenate(points), faces


def _moved_by(root, part, slot):
    armature, names = bones_of(root)
    bone = armature.data.bones[names[slot]]
    own = {each.name for each in (bone, *bone.children_recursive)}
    groups = {group.index for group in part.vertex_groups if group.name in own}
    shares = [sum(g.weight for g in v.groups if g.group in groups) for v in part.data.vertices]
    return (np.array(shares) >= 0.5) | (part.parent_bone in own and slot == "Head")


def gap(root, slot, other, other_slot=None):
    """The least distance from the skin of one part to another's skin, or to one part of that."""
    points = skin(root, slot)[0]
    corners, faces = skin(other, other_slot)
    tree = BVHTree.FromPolygons(corners.tolist(), faces)
    return min(tree.find_nearest(point)[3] for point in points.tolist())


def tracks(roots, slots):
    """Of some joints: (characters, frames, joints, 4, 4)."""
    scene, rigs, seen = bpy.context.scene, [bones_of(root) for root in roots], []
    for frame in range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        seen.append(
            [
                [rig.matrix_world @ rig.pose.bones[names[s]].matrix for s in slots]
                for rig, names in rigs
            ]
        )
    return np.array([[[[r[:] for r in m] for m in one] for one in at] for at in seen]).swapaxes(
        0, 1
    )
