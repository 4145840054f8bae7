"""Plays a filmed scene and notes what each frame shows. It uses none of the director's code.

Eyes are the cast's own pupils, bodies are their deformed meshes, and the projection is Blender's.
"""

from dataclasses import dataclass, field

import bpy
import numpy as np
from bpy_extras.object_utils import world_to_camera_view
from mathutils import Vector

from offbook.addon.baked.crowds import baked_crowds, crowd_of, member_sizes, whole_take

STEPS_A_SECOND = 24
PLAIN_EYE_LEVEL = 0.93  # of the height of something with no head
FEW = 8  # characters, beyond which those in no shot are looked at only near the camera
LEAST_BODY = 0.2  # metres, since a fish or a bird is longer than its radius says
PUPILS = "Cast Ink"
NEAR_ENOUGH_TO_MEASURE = 1.0  # metres from a body's box


@dataclass
class Sighting:
    """One character on one frame. Screen places run from 0 to 1, with the depth third."""

    head: Vector
    eyes: Vector
    gaze: Vector
    feet: Vector
    height: float
    span: float
    """Its height or its length, whichever is more."""
    head_on_screen: Vector = None
    eyes_on_screen: Vector = None
    hidden: bool = False

    @property
    def in_frame(self):
        x, y, depth = self.head_on_screen
        return depth > 0 and 0 <= x <= 1 and 0 <= y <= 1

    @property
    def seen(self):
        return self.in_frame and not self.hidden


@dataclass
class Frame:
    camera: object
    position: Vector
    right: Vector
    forward: Vector
    across: float
    """The angle of view from side to side."""
    number: int
    slope: float
    """The frame's height at a distance of one."""
    people: dict = field(default_factory=dict)
    gaps: dict = field(default_factory=dict)
    """From the camera to each body that is near it."""
    through_scenery: bool = False
    outside: bool = False


class Puppet:
    """A single character."""

    def __init__(self, root):
        self.root = root
        self.skins = [obj for obj in (root, *root.children_recursive) if obj.type == "MESH"]
        self._has_head = root.type == "ARMATURE" and "Head" in root.pose.bones
        if self._has_head:
            self._head, self._eyes = _head_and_eyes(self.skins[0])

    def look(self, depsgraph, frame):
        if all(skin.hide_render or skin.hide_viewport for skin in self.skins):
            return None
        points = self.points = _points_of(self.skins[0], depsgraph)
        low, high = points.min(axis=0), points.max(axis=0)
        if not (high > low).any():
            return None
        turn = self.root.matrix_world.to_3x3()
        if self._has_head:
            bone = self.root.pose.bones["Head"]
            turn = turn @ bone.matrix.to_3x3() @ bone.bone.matrix_local.to_3x3().inverted()
            skull = points[self._head]
            head, eyes = (
                (skull.min(axis=0) + skull.max(axis=0)) / 2,
                points[self._eyes].mean(axis=0),
            )
        else:
            head = eyes = np.append(
                (low + high)[:2] / 2, np.interp(PLAIN_EYE_LEVEL, (0, 1), (low[2], high[2]))
            )
        left = turn @ Vector((1, 0, 0))
        gaze, feet = Vector((left.y, -left.x, 0)).normalized(), self.root.matrix_world.translation
        return Sighting(
            Vector(head), Vector(eyes), gaze, feet.copy(), high[2] - low[2], max(high - low)
        )

    def is_own(self, obj, point, sighting):
        return obj in self.skins

    def is_far_from(self, position):
        reach = self.skins[0].dimensions.length + NEAR_ENOUGH_TO_MEASURE
        return (self.root.matrix_world.translation - position).length > reach

    def gap(self, depsgraph, position):
        low, high = self.points.min(axis=0), self.points.max(axis=0)
        if np.linalg.norm(np.clip(position, low, high) - position) > NEAR_ENOUGH_TO_MEASURE:
            return np.inf
        skin = self.skins[0].evaluated_get(depsgraph)
        _, nearest, _, _ = skin.closest_point_on_mesh(skin.matrix_world.inverted() @ position)
        return (skin.matrix_world @ nearest - position).length


class Members:
    """All the crowds' members, as upright cylinders where their stored points put them."""

    def __init__(self, scene, take):
        self.take, self.objects = take, baked_crowds(scene)
        sizes = [member_sizes(members) for members in self.objects]
        self.radius, self.height = np.concatenate(sizes).T
        self.names = [
            f"{crowd_of(members).name} #{number + 1}"
            for members, own in zip(self.objects, sizes, strict=True)
            for number in range(len(own))
        ]

    def at(self, frame):
        step = min(
            round(self.take.clock.seconds(frame) * STEPS_A_SECOND), len(self.take.heading) - 1
        )
        rows = slice(len(self.take.identities), None)
        return (
            self.take.position[step, rows],
            self.take.heading[step, rows],
            self.take.present[step, rows],
        )

    def gap(self, frame, position):
        feet, _, present = self.at(frame)
        offset = np.array(position) - feet
        flat = np.maximum(np.linalg.norm(offset[:, :2], axis=1) - self.radius, 0)
        above = np.maximum(np.maximum(offset[:, 2] - self.height, -offset[:, 2]), 0)
        return np.hypot(flat, above)[present].min(initial=np.inf)


class Member:
    def __init__(self, members, name):
        self._members, self._row = members, members.names.index(name)

    def look(self, depsgraph, frame):
        feet, heading, present = (each[self._row] for each in self._members.at(frame))
        height = self._members.height[self._row]
        head = Vector(feet) + Vector((0, 0, PLAIN_EYE_LEVEL * height))
        gaze = Vector((np.cos(heading), np.sin(heading), 0))
        return Sighting(head, head, gaze, Vector(feet), height, height) if present else None

    def is_own(self, obj, point, sighting):
        reach = max(2 * self._members.radius[self._row], LEAST_BODY)
        return obj in self._members.objects and (point - sighting.head).length < reach


def watch(scene, every=1):
    """A Frame for every so many of the scene's, and for those about each cut, by its number."""
    take, shots = whole_take(scene), scene.offbook.shots
    roots = [obj for obj in scene.objects if obj.offbook.role in {"AGENT", "HERO"}]
    puppets = {obj.name: Puppet(obj) for obj in roots}
    members = Members(scene, take) if baked_crowds(scene) else None
    named = {name for shot in shots for name in (shot.subject, shot.other)}
    cast = puppets | {
        name: Member(members, name) for name in named if members and name in members.names
    }
    bodies, frames = bodies_in(scene), {}
    for shot in shots:
        own = puppets.get(shot.other) if shot.placement == "POINT_OF_VIEW" else None
        numbers, before = range(shot.first, shot.last + 1), None
        for number in sorted({*numbers[::every], *numbers[3:4], *numbers[-3::2]}):
            scene.frame_set(number)
            rays, frame = Rays(scene, bodies), _camera_of(scene)
            for name, each in cast.items():
                is_extra = len(puppets) > FEW and name not in named
                if is_extra and each.is_far_from(frame.position):
                    continue
                if sighting := each.look(rays.depsgraph, number):
                    frame.people[name] = _framed(scene, rays, frame, each, sighting, own)
                    if name in puppets and each is not own:
                        frame.gaps[name] = each.gap(rays.depsgraph, frame.position)
            if members:
                frame.gaps["a crowd's member"] = members.gap(number, frame.position)
            if before:
                frame.through_scenery = rays.meets_set(before.position, frame.position)
            if subject := frame.people.get(shot.subject):
                frame.outside = rays.is_indoors(subject.head) and not rays.is_roofed(frame.position)
            frames[number] = before = frame
    return frames


def bodies_in(scene):
    roots = [obj for obj in scene.objects if obj.offbook.role in {"AGENT", "HERO"}]
    return {*roots, *(o for root in roots for o in root.children_recursive), *baked_crowds(scene)}


class Rays:
    def __init__(self, scene, bodies):
        self._scene, self._bodies = scene, bodies
        self.depsgraph = bpy.context.evaluated_depsgraph_get()

    def hits(self, start, end):
        """Each rendered surface on a line, in order."""
        way = (end - start).normalized()
        while (left := (end - start).dot(way)) > 1e-4:
            found, point, _, _, obj, _ = self._scene.ray_cast(
                self.depsgraph, start, way, distance=left
            )
            if not found:
                return
            if not obj.original.hide_render:
                yield obj.original, point
            start = point + way * 1e-3

    def meets_set(self, start, end):
        return any(obj not in self._bodies for obj, _ in self.hits(start, end))

    def is_roofed(self, point):
        return self.meets_set(point, point + Vector((0, 0, 30)))

    def is_indoors(self, point):
        slants = [Vector((x, y, 30)) for x in (-12, 12) for y in (-12, 12)]
        return self.is_roofed(point) and all(self.meets_set(point, point + s) for s in slants)


def _camera_of(scene):
    camera = scene.camera
    matrix, (corner, *_) = camera.matrix_world, camera.data.view_frame(scene=scene)
    return Frame(
        camera,
        matrix.translation.copy(),
        matrix.col[0].xyz.normalized(),
        -matrix.col[2].xyz.normalized(),
        2 * np.arctan(abs(corner.x / corner.z)),
        scene.frame_current,
        2 * abs(corner.y / corner.z),
    )


def _framed(scene, rays, frame, character, sighting, seer):
    sighting.head_on_screen = world_to_camera_view(scene, frame.camera, sighting.head)
    sighting.eyes_on_screen = world_to_camera_view(scene, frame.camera, sighting.eyes)
    if sighting.in_frame:
        sighting.hidden = any(
            not (
                character.is_own(obj, point, sighting)
                or _is_glass(obj)
                or obj in (seer.skins if seer else ())
            )
            for obj, point in rays.hits(frame.position, sighting.head)
        )
    return sighting


def _is_glass(obj):
    materials = [slot.material for slot in obj.material_slots if slot.material]
    return bool(materials) and all(each.diffuse_color[3] < 0.5 for each in materials)


def _points_of(skin, depsgraph):
    vertices = skin.evaluated_get(depsgraph).data.vertices
    points = np.empty(3 * len(vertices), dtype=np.float32)
    vertices.foreach_get("co", points)
    matrix = np.array(skin.matrix_world)
    return points.reshape(-1, 3) @ matrix[:3, :3].T + matrix[:3, 3]


def _head_and_eyes(skin):
    """A pupil is a small dark island of the head. So is a nostril, but it has no iris."""
    mesh, names = skin.data, [name for name in ("Head", "Jaw") if name in skin.vertex_groups]
    groups = {skin.vertex_groups[name].index for name in names}
    head = {v.index for v in mesh.vertices if v.groups and {g.group for g in v.groups} <= groups}
    points, islands = np.array([vertex.co for vertex in mesh.vertices]), {True: [], False: []}
    for face in mesh.polygons:
        if (corners := set(face.vertices)) <= head:
            own = islands[mesh.materials[face.material_index].name.startswith(PUPILS)]
            touching = [each for each in own if each & corners]
            own[:] = [each for each in own if not each & corners] + [corners.union(*touching)]

    def size(island):
        return np.ptp(points[list(island)], axis=0).max()

    def lacks_iris(pupil):
        centre = points[list(pupil)].mean(axis=0)
        around = (points[list(each)] for each in islands[False] if size(each) < 3 * size(pupil))
        return not any(
            ((e.min(axis=0) <= centre) & (centre <= e.max(axis=0))).all() for e in around
        )

    pupils = sorted(islands[True], key=lambda each: (lacks_iris(each), size(each)))[:2]
    return sorted(head), sorted(set().union(*pupils) or head)
