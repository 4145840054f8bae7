"""Watches what Blender plays back, between the frames too. It shares no code with the engines."""

from dataclasses import dataclass, field, replace

import bpy
import numpy as np
from support.cleanness import UP, WALKER, Body, Motion, flying, tree_of, walking

from offbook.addon.baked.crowds import members_of, whole_take
from offbook.core.world.take import Take

SAMPLES_PER_FRAME = 2
STEPS_PER_SECOND = 24  # of a Take
GETTING_UP = 36  # steps
SEATED_CLIPS = {"sit down", "sit", "stand up"}
POWER = 5.5  # a flier's most acceleration, for the root of its speed
GULLS_ACCELERATION = 16.0  # for a flier whose speed is automatic
SLOWEST_CRUISE = 0.5  # metres a second: a small fish's
MEMBERS_FRONT, OBJECTS_FRONT = np.array([1.0, 0, 0]), np.array([0, -1.0, 0])


def is_set(obj):
    return obj.offbook.role in {"AUTO", "SCENERY", "OBSTACLE"} and not _is_in_a_character(obj)


def set_tree(unit):
    return tree_of(_triangles(is_set) * unit)


class Playback(Motion):
    """The motion of some objects, in order. A crowd stands for all its members who ever appear.

    `bodies` is one `walking()` or `flying()` for all, or one or None for each object. With None,
    one who is ever aloft is fitted to its mesh, and the rest are adults. Members' are scaled.
    `moving` is a piece of the set that moves. The props that the bake has anyone handle are no
    part of the set, and nor is whatever else is `exempt`.
    """

    def __init__(self, objects, bodies=None, moving=None, exempt=()):
        scene = bpy.context.scene
        unit, take = scene.unit_settings.scale_length, whole_take(scene)
        count = (scene.frame_end - scene.frame_start) * SAMPLES_PER_FRAME + 1
        self.frames = scene.frame_start + np.arange(count) / SAMPLES_PER_FRAME
        bodies = bodies if isinstance(bodies, list) else [bodies] * len(objects)
        watchers = [_Watcher(obj, body, take) for obj, body in zip(objects, bodies, strict=True)]
        movers = []
        for sample, frame in enumerate(self.frames):
            scene.frame_set(int(frame), subframe=frame % 1)
            for watcher in watchers:
                watcher.look(sample)
            if moving:
                movers.append(_triangles(lambda obj: obj == moving) * unit)
        left_out = {moving, *exempt, *_props_handled(scene, take)}
        still = _triangles(lambda obj: is_set(obj) and obj not in left_out) * unit
        scene.frame_set(scene.frame_start)

        tracks = [(each, spawn) for each in watchers for spawn in sorted(each.seen)]
        self.owners = [watcher.obj for watcher, _ in tracks]
        matrices, present = np.tile(np.eye(4), (count, len(tracks), 1, 1)), []
        for k, (watcher, spawn) in enumerate(tracks):
            seen = watcher.seen[spawn]
            matrices[list(seen), k] = list(seen.values())
            present.append(np.isin(np.arange(count), list(seen)))
        axes = matrices[..., :3, :3]
        axes = axes / np.linalg.norm(axes, axis=-2, keepdims=True)
        fronts = np.array([watcher.front for watcher, _ in tracks])
        rate = scene.render.fps * SAMPLES_PER_FRAME
        steps = np.arange(count) * STEPS_PER_SECOND / rate
        seated = [_seated(*track, steps) for track in tracks]
        super().__init__(
            bodies=[watcher.body_of(spawn, unit, rate) for watcher, spawn in tracks],
            position=matrices[..., :3, 3] * unit,
            forward=np.einsum("skij,kj->ski", axes, fronts),
            up=axes[..., 2],
            present=np.transpose(present),
            seated=np.transpose(seated),
            rate=rate,
            still=still,
            movers=movers,
        )
        self.end = self.position[-1]

    def columns(self, obj):
        """An object's place in the arrays, or those of a crowd's members."""
        return [k for k, owner in enumerate(self.owners) if owner == obj]

    def at(self, frame):
        return self.position[np.searchsorted(self.frames, frame)]

    def last_moving_frame(self, index=0):
        return self.frames[np.flatnonzero(self.speed[:, index] > 0.05)[-1]]

    def assert_ends_at(self, points, within=0.1):
        wanted = np.array([(*point, 0)[:3] for point in points])
        assert np.linalg.norm(self.end - wanted, axis=1).max() < within


@dataclass
class _Watcher:
    """Follows one object, or one crowd. A single character has the spawn number 0."""

    obj: bpy.types.Object
    body: Body | None
    take: Take | None
    seen: dict = field(default_factory=dict)
    """By spawn number, and then by the samples at which it is shown: its matrix."""
    shapes: dict = field(default_factory=dict)
    """By spawn number: a flier's points, about its origin, as (forward, left, up)."""

    def __post_init__(self):
        is_crowd = self.obj.offbook.role == "CROWD"
        self.members = members_of(bpy.context.scene, self.obj) if is_crowd else None
        assert self.members or not is_crowd, f"{self.obj.name} has not been baked"
        self.front = MEMBERS_FRONT if is_crowd else OBJECTS_FRONT
        self.rows = _rows_of(self.take, self.obj) if self.take else range(0)
        aloft = np.zeros(0, dtype=bool)
        if self.rows and self.take.aloft is not None:
            aloft = self.take.aloft[:, self.rows]
        self.needs_fitting, self.lands = self.body is None and aloft.any(), not aloft.all()

    def look(self, sample):
        if self.members is None:
            matrix = self.obj.matrix_world
            is_shown = matrix.median_scale and not self.obj.hide_render
            if is_shown and self._note(0, sample, matrix):
                parts = {self.obj, *self.obj.children_recursive}
                self._fit(0, _triangles(parts.__contains__), matrix)
            return
        for each in bpy.context.evaluated_depsgraph_get().object_instances:
            if each.is_instance and each.parent.original == self.members and _has_faces(each):
                spawn = each.persistent_id[1]
                if self._note(spawn, sample, each.matrix_world):
                    self._fit(spawn, _triangles_of(each), each.matrix_world)

    def body_of(self, spawn, unit, rate):
        if self.needs_fitting:
            return self._fitted(spawn, unit, rate)
        body = self.body or walking()
        if self.members is None:
            return body
        if body.kind == WALKER:
            body = walking(body.radius, body.length, member=True)
        size = np.linalg.norm(next(iter(self.seen[spawn].values())), axis=0)[2] * unit
        measures = {name: getattr(body, name) * size for name in ("radius", "length", "lift")}
        return replace(body, **measures)

    def _note(self, spawn, sample, matrix):
        """Returns whether its shape is still to be measured."""
        self.seen.setdefault(spawn, {})[sample] = [row[:] for row in matrix]
        return self.needs_fitting and spawn not in self.shapes

    def _fit(self, spawn, triangles, matrix):
        axes = np.array(matrix.to_3x3().normalized())
        local = (triangles.reshape(-1, 3) - matrix.translation) @ axes
        self.shapes[spawn] = local @ np.transpose([self.front, np.cross(UP, self.front), UP])

    def _fitted(self, spawn, unit, rate):
        """One that walks too stands up to do so, and is taken for a ball."""
        points, settings = self.shapes[spawn] * unit, self.obj.offbook
        length, width, height = np.ptp(points, axis=0)
        length = 0.0 if self.lands else length
        if cruise := settings.speed * unit:
            acceleration = POWER * np.sqrt(cruise)
        else:
            path = np.array(list(self.seen[spawn].values()))[:, :3, 3] * unit
            fastest = np.linalg.norm(np.diff(path, axis=0), axis=1).max(initial=0) * rate
            cruise, acceleration = max(fastest, SLOWEST_CRUISE), GULLS_ACCELERATION
        lift = points[:, 2].min() + height / 2
        return flying(
            min(width, height) / 2, length, lift, cruise=cruise, acceleration=acceleration
        )


def _seated(watcher, spawn, steps):
    """At each of some steps, which need not be whole."""
    seated = np.zeros(len(steps), dtype=bool)
    if not watcher.rows:
        return seated
    take, row = watcher.take, watcher.rows[spawn]
    for sitting in take.sittings:
        if sitting.character == row:
            risen = np.inf if sitting.rises is None else sitting.rises + GETTING_UP
            seated |= (steps >= sitting.sits) & (steps <= risen)
    if watcher.members:
        clips = [k for k, purpose in enumerate(take.purposes) if is_down(purpose)]
        sits = np.isin(take.clip[:, row], clips)
        seated |= np.interp(steps, np.arange(len(sits)), sits) > 0
    return seated


def is_down(purpose):
    return purpose in {*SEATED_CLIPS, "fall"} or purpose.endswith(" seated")


def _rows_of(take, obj):
    """A single character's or a crowd's. Anything else has none."""
    first = 0
    for identity, count in [*((each, 1) for each in take.identities), *take.crowds]:
        if identity == obj.offbook.identity and first < take.heading.shape[1]:
            return range(first, first + count)
        first += count
    return range(0)


def _props_handled(scene, take):
    records = (*take.handovers, *take.uses) if take else ()
    names = {take.targets[each.prop] for each in records if each.prop >= 0}
    props = [obj for obj in scene.objects if obj.name in names]
    return [part for prop in props for part in (prop, *prop.children_recursive)]


def _is_in_a_character(obj):
    parent = obj.parent
    return bool(parent) and (parent.offbook.role in {"AGENT", "HERO"} or _is_in_a_character(parent))


def _has_faces(instance):
    return instance.object.type == "MESH" and len(instance.object.data.polygons) > 0


def _triangles(wanted):
    """Of the wanted objects as they now are, with whatever they instance."""
    found = [np.zeros((0, 3, 3))]
    for each in bpy.context.evaluated_depsgraph_get().object_instances:
        owner = each.parent if each.is_instance else each.object
        if wanted(owner.original) and _has_faces(each):
            found.append(_triangles_of(each))
    return np.concatenate(found)


def _triangles_of(instance):
    mesh, matrix = instance.object.data, np.array(instance.matrix_world)
    points = np.empty((len(mesh.vertices), 3), dtype=np.float32)
    corners = np.empty((len(mesh.loop_triangles), 3), dtype=np.int32)
    mesh.vertices.foreach_get("co", points.ravel())
    mesh.loop_triangles.foreach_get("vertices", corners.ravel())
    return (points @ matrix[:3, :3].T + matrix[:3, 3])[corners]
