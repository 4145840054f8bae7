"""The built-in people's faces, fingers and variety, as Blender shows them."""

import math

import bpy
import numpy as np
import pytest
from crowds.crowd_staging import bake_given, crowd, instances
from mathutils import Quaternion
from mathutils.bvhtree import BVHTree

from offbook.addon import actions
from offbook.addon.cast import build_character
from offbook.addon.cast.bodies.appearance import FIRST_EXTRA, adult
from offbook.addon.rigs import measure
from offbook.addon.scene.crowds.promoting import promoted
from offbook.core.perform.skeleton.face import face_shapes
from offbook.core.perform.skeleton.slots import DIGITS, SIDES, finger

FINGER_SLOTS = [slot for side in SIDES for digit in DIGITS for slot in finger(digit, side)]
WHITE, MOUTH = "Cast Chalk", "Cast Maroon"
# The merman has a beard.
FACES = [("HUMAN", 0), ("HUMAN", 1), ("CHILD", 0), ("MERMAN", 0)]


class Portrait:
    """Looks at a face from the front, in the adult's measures."""

    def __init__(self, scene, kind, variant):
        self.rig = build_character(kind, scene.collection, variant, clips=False)
        (self.skin,) = self.rig.children
        head = self.rig.data.bones["Head"]
        self._base, self._size = head.head_local.z, head.length / 0.2

    def show(self, **shapes):
        for key in self.skin.data.shape_keys.key_blocks:
            both = key.name.removesuffix("Left").removesuffix("Right")
            key.value = shapes.get(key.name, shapes.get(both, 0))
        self._tree = BVHTree.FromObject(self.skin, bpy.context.evaluated_depsgraph_get())
        return self

    def eye(self, material, side=1):
        return self._seen(
            material, side * np.linspace(0.015, 0.068, 40), np.arange(0.06, 0.1, 1e-3)
        )

    def mouth(self, material):
        return self._seen(material, np.linspace(-0.05, 0.05, 41), np.arange(-0.04, 0.035, 1e-3))

    def _seen(self, material, across, up):
        mesh, seen = self.skin.data, []
        for x in across:
            for z in up:
                start = (x * self._size, -1, self._base + z * self._size)
                face = self._tree.ray_cast(start, (0, 1, 0))[2]
                if (
                    face is not None
                    and mesh.materials[mesh.polygons[face].material_index].name == material
                ):
                    seen.append((x, z))
        return np.array(seen).reshape(-1, 2)


def triangles(mesh):
    return len(mesh.loops) - 2 * len(mesh.polygons)


def worn(mesh):
    """How many faces each colour has, as solid shading shows it."""
    slots = np.zeros(len(mesh.polygons), dtype=np.int32)
    mesh.polygons.foreach_get("material_index", slots)
    colours = (tuple(material.diffuse_color) for material in mesh.materials)
    return frozenset(zip(colours, np.bincount(slots).tolist(), strict=True))


@pytest.mark.every_blender
@pytest.mark.parametrize(("kind", "variant"), FACES)
def test_a_face_has_forty_shapes_that_the_map_knows_and_all_start_at_zero(scene, kind, variant):
    mesh = Portrait(scene, kind, variant).skin.data
    keys = mesh.shape_keys.key_blocks[1:]
    assert len(face_shapes(key.name for key in keys)) == len(keys) == 40
    assert not any(key.value for key in keys)
    assert triangles(mesh) < 3700


@pytest.mark.parametrize(("kind", "variant"), FACES)
def test_lids_close_whatever_the_expression_and_eyes_look_about(scene, kind, variant):
    face = Portrait(scene, kind, variant)
    at_rest = face.show().eye(WHITE)
    assert len(face.show(eyeWide=1).eye(WHITE)) > 1.5 * len(at_rest) > 100
    assert len(face.show(eyeBlinkLeft=1).eye(WHITE, side=-1)) > 0.9 * len(at_rest)
    for others in ({}, {"browInnerUp": 1, "eyeLookUp": 1}, {"browDown": 1, "cheekSquint": 1}):
        assert not len(face.show(eyeBlink=1, **others).eye(WHITE)), others
    # The white shows on the side that the eye has left.
    assert face.show(eyeLookOut=1).eye(WHITE)[:, 0].mean() < at_rest[:, 0].mean() - 0.005
    assert face.show(eyeLookIn=1).eye(WHITE)[:, 0].mean() > at_rest[:, 0].mean() + 0.005


@pytest.mark.parametrize(("kind", "variant"), FACES)
def test_lips_hide_the_teeth_until_the_jaw_opens(scene, kind, variant):
    face = Portrait(scene, kind, variant)
    for closed in ({}, {"mouthSmile": 1}, {"mouthFrown": 1}, {"jawOpen": 0.6, "mouthClose": 0.6}):
        assert not len(face.show(**closed).mouth(WHITE)), closed
    line = face.show().mouth(MOUTH)
    assert np.ptp(face.show(mouthPucker=1).mouth(MOUTH)[:, 0]) < 0.7 * np.ptp(line[:, 0])
    assert np.ptp(face.show(jawOpen=1).mouth(MOUTH)[:, 1]) > 0.02
    assert len(face.mouth(WHITE)) > 20
    face.rig.pose.bones["Jaw"].rotation_quaternion = Quaternion((1, 0, 0), math.radians(14))
    assert np.ptp(face.show().mouth(MOUTH)[:, 1]) > 0.02


@pytest.mark.parametrize("kind", ["HUMAN", "CHILD"])
def test_the_map_finds_every_finger_and_each_curls_towards_the_palm(scene, kind):
    rig = build_character(kind, scene.collection, clips=False)
    bpy.context.view_layer.update()
    found = measure(rig, []).study.humanoid.bones
    assert [found.get(slot) for slot in FINGER_SLOTS] == FINGER_SLOTS
    for slot in FINGER_SLOTS:
        rig.pose.bones[slot].rotation_quaternion = Quaternion((1, 0, 0), 0.5)
    bpy.context.view_layer.update()
    for tip in (rig.pose.bones[slot] for slot in FINGER_SLOTS if "3" in slot):
        assert abs(tip.tail.x) < abs(tip.bone.tail_local.x) - tip.length / 2


def test_clips_leave_the_fingers_alone_so_they_fit_people_who_have_none(scene):
    build_character("HUMAN", scene.collection)
    paths = {curve.data_path for each in bpy.data.actions for curve in actions.fcurves(each)}
    assert {path.split('"')[1] for path in paths}.isdisjoint(FINGER_SLOTS)


def test_no_extra_wears_a_leads_top():
    leads = {adult(variant).colours["top"] for variant in range(100)}
    assert leads.isdisjoint(adult(FIRST_EXTRA + extra).colours["top"] for extra in range(360))


@pytest.mark.every_blender
def test_fifty_extras_are_light_and_have_no_twins_and_one_promoted_keeps_its_clothes(scene):
    scene.frame_end = 2
    area = crowd(50)
    take = bake_given(scene, lambda *_: None)
    looks, colours = {}, {}
    for spawn, each in instances(1):
        mesh = each.object.data
        assert triangles(mesh) < 2300
        heights = [vertex.co.z for vertex in mesh.vertices]
        assert (min(heights), max(heights)) == pytest.approx((0, 1.77), abs=0.05)
        looks[spawn], colours[spawn] = worn(mesh), {colour for colour, _ in worn(mesh)}
    assert len(set(looks.values())) == 50

    (skin,) = promoted(scene, area, 40, int(take.model[39]), take.seed).children
    own = {colour for colour, _ in worn(skin.data)}
    assert colours[39] <= own
    assert sum(each <= own for each in colours.values()) < 3
    assert skin.data.shape_keys
