"""Stand-ins for the characters: bare triangles, since a rig is too slow to play by the hundred."""

from collections.abc import Hashable
from typing import Any

import bpy
import numpy as np

from ...core.orders.view import View
from ...core.perform.crowd.pose_cache import Snapshot
from ...core.perform.rotations import level_axes
from ...core.sim.live.showing import Understudies, poses_of_clip
from ...core.sim.populating import crowd_rows
from ...core.world.arrays import Floats
from ...core.world.triangles import normals
from ...core.world.work import finish
from ..bake.crowds.meshes import set_points
from ..bake.crowds.snapshots import mesh_of, take_snapshots
from ..baked.crowd_data import Store
from ..ownership import Transaction
from ..rigs.parts import parts_of
from ..scene.characters import Member
from ..scene.crowds.actors import Actor, actor_of
from ..scene.read import Reading
from ..scene.stories.looks import UNPAINTED
from ..spatial.stance import turn_of

SHADOW = 0.55  # how bright an upright face is, beside a level one
DECIMALS = 3


class Look:
    """One model, and the rows that wear it."""

    def __init__(self, actor: Actor, understudies: Understudies) -> None:
        self.understudies = understudies
        self._actor = actor
        self._surfaces: dict[Snapshot, tuple[Floats, Floats]] = {}

    def prepare(self, wanted: set[Snapshot]) -> None:
        """Take the poses that are new. It makes data for a moment, so not while drawing."""
        if not (missing := [each for each in wanted if each not in self._surfaces]):
            return
        missing = list({pose for each in missing for pose in poses_of_clip(each)})
        with Transaction(bpy.context.scene) as undo:
            store = Store("Preview", undo)
            skin, posed = finish(take_snapshots(store, self._actor, missing))
            mesh, poses = mesh_of(store, self._actor), skin.surfaces(posed)
            set_points(mesh, poses[0])
            corners = np.array([triangle.vertices for triangle in mesh.loop_triangles])
            paints = [
                each.diffuse_color[:] if each else (*UNPAINTED, 1.0) for each in mesh.materials
            ]
            colours = np.array(paints)[[each.material_index for each in mesh.loop_triangles]]
        for snapshot, points in zip(missing, poses, strict=True):
            triangles, lit = points[corners], colours.copy()
            lit[:, :3] *= SHADOW + (1 - SHADOW) * np.abs(normals(triangles)[0][:, 2:])
            self._surfaces[snapshot] = triangles.reshape(-1, 3), lit.repeat(3, axis=0)

    def surface(self, snapshot: Snapshot) -> tuple[Floats, Floats]:
        """The corners of its triangles, and their colours."""
        return self._surfaces[snapshot]


def looks_of(reading: Reading, view: View) -> list[Look]:
    alike: dict[Hashable, list[int]] = {}
    for row, member in enumerate(reading.members):
        if member.is_simulated:
            alike.setdefault(_model_key(member), []).append(row)
    looks = []
    for rows in alike.values():
        first, sizes = reading.members[rows[0]], [_size(reading.members[row]) for row in rows]
        parts = parts_of(first.root)
        if any(part.type == "MESH" and not part.hide_render for part in parts):
            actor = actor_of(parts, first.holder, first.figure, reading.scale)
            relative = np.array(sizes) / sizes[0]
            looks.append(Look(actor, Understudies(view, np.array(rows), actor.clip_set, relative)))
    for source, (crowd, span) in zip(reading.crowds, crowd_rows(reading.stage), strict=True):
        for model, actor in enumerate(source.actors if crowd.kept is None else ()):
            spawns = np.flatnonzero(view.bodies.model[span] == model)
            if len(spawns):
                own = crowd.sizes(reading.stage.seed)[spawns]
                looks.append(
                    Look(actor, Understudies(view, span.start + spawns, actor.clip_set, own))
                )
    return looks


def _size(member: Member) -> float:
    return float(max(member.stance.matrix.to_scale()))


def _model_key(member: Member) -> Hashable:
    """The same for copies, wherever they stand, whichever way they face and whatever their size."""
    matrix = member.stance.matrix
    axes = level_axes(turn_of(matrix))
    upright = axes.T @ np.array(matrix.to_3x3()) / _size(member)
    parts: list[Any] = [part for part in parts_of(member.root) if part.type == "MESH"]
    paints = tuple(slot.material for part in parts for slot in part.material_slots)
    shapes = member.figure.study if member.figure else tuple(part.data for part in parts)
    return shapes, paints, (upright.round(DECIMALS) + 0.0).tobytes()
