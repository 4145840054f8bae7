"""Has riders go with their mounts' backs, by watching those as they have just been written."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ...core.perform.rotations import (
    about,
    compose,
    from_axes,
    from_vector,
    inverse,
    rotate,
    to_vector,
)
from ...core.world.arrays import UP, Floats, length, smoothstep, transform, turned, unit
from ...core.world.riding import Ride, seat_height, seatedness
from ...core.world.take import Take
from ...core.world.triangles import TriangleTree
from ...core.world.work import Work
from ..rigs.parts import parts_of
from ..scene.characters import Member
from ..scene.read import Reading, depsgraph_of
from ..scene.seats import marked_seats
from ..scene.timeline import playing
from ..scene.undeformed import undeformed
from ..spatial.geometry import as_array, evaluated_mesh, in_metres
from ..spatial.stance import parent_space
from .performance import Performer
from .watching import unvanished

GIVES = 0.5  # the share of a back's rocking that a rider astride takes up in its hips
SETTLES_WITHIN = 0.25  # of a mount's height: a back this near to its seat is sat on


@dataclass(eq=False)
class _Saddle:
    """A seat, as a point of the bone or the object that carries it."""

    holder: Any
    bone: str
    point: Floats
    seen: list[Floats] = field(default_factory=list)

    def matrix(self, depsgraph: Any, scale: float) -> Floats:
        holder = self.holder.evaluated_get(depsgraph)
        matrix = holder.matrix_world
        return in_metres(
            matrix @ holder.pose.bones[self.bone].matrix if self.bone else matrix, scale
        )


class Saddles:
    def __init__(self, scene: Any, reading: Reading, take: Take) -> None:
        self._scene, self._reading, self._take = scene, reading, take
        singles = len(reading.members)
        self.riders: dict[int, list[Ride]] = {}
        """By row, of single characters on single mounts."""
        for ride in take.rides:
            if ride.mount is not None and max(ride.character, ride.mount) < singles:
                self.riders.setdefault(ride.character, []).append(ride)
        self._saddles: dict[tuple[int, int], _Saddle] = {}
        self._spaces: dict[int, list[Floats]] = {}

    def mounts_first(self, rows: Iterable[int]) -> list[int]:
        return sorted(rows, key=self.riders.__contains__)

    def watch(self, performers: list[Performer]) -> Work[None]:
        """Call once the mounts are written. It plays the timeline, the first time."""
        if self._saddles:
            return
        scene, members, scale = self._scene, self._reading.members, self._reading.scale
        rides = [ride for own in self.riders.values() for ride in own]
        seats = {(ride.mount, ride.seat) for ride in rides if ride.mount is not None}
        frames = self._take.clock.step_frames.round(5).tolist()
        self._spaces = {row: [] for row in self.riders if members[row].root.parent}
        roots = [members[mount].root for mount, _ in seats]
        for performer in performers:
            performer.hush()
        with playing(scene), unvanished(roots):
            scene.frame_set(math.floor(frames[0]), subframe=frames[0] % 1)
            depsgraph = depsgraph_of(scene)
            self._saddles = {seat: self._find(*seat, depsgraph) for seat in sorted(seats)}
            with undeformed(scene, [part for each in members for part in parts_of(each.root)]):
                for frame in frames:
                    scene.frame_set(math.floor(frame), subframe=frame % 1)
                    for saddle in self._saddles.values():
                        saddle.seen.append(saddle.matrix(depsgraph, scale))
                    for row, spaces in self._spaces.items():
                        spaces.append(as_array(parent_space(members[row].root)))
                    yield None

    def carried(self, row: int, lean: Floats | None) -> tuple[Member, Floats, Floats | None]:
        """A character as it is to be written, with its position and its lean at each step."""
        member, position = self._reading.members[row], self._take.position[:, row]
        if row not in self.riders:
            return member, position, lean
        steps, clip_set = np.arange(len(position)), self._reading.stage.characters[row].clip_set
        shift, tilt = np.zeros((2, len(steps), 3))
        for ride in self.riders[row]:
            share = (smoothstep(seatedness(ride, steps)) * (steps <= ride.end))[:, None]
            moves, turns = self._motion_of(ride)
            shift, tilt = shift + moves * share, tilt + turns * share
        turn, seat = from_vector(tilt), UP * seat_height(clip_set)
        if row in self._spaces:
            member = replace(member, parent_spaces=np.array(self._spaces[row]))
        return member, position + shift + seat - rotate(turn, seat), turn

    def _motion_of(self, ride: Ride) -> tuple[Floats, Floats]:
        """By step: how far a seat is from where the Take has it, and its tilt as a vector."""
        assert ride.mount is not None
        saddle, heading = self._saddles[ride.mount, ride.seat], self._take.heading[:, ride.mount]
        matrices = np.array(saddle.seen)
        moves = matrices[:, :3] @ np.append(saddle.point, 1) - self._seat_track(
            ride.mount, ride.seat
        )
        axes = unit(matrices[:, :3, :3].swapaxes(1, 2)).swapaxes(1, 2)
        axes = axes * np.sign(np.linalg.det(axes))[:, None, None]
        own = compose(about(UP, -heading), from_axes(axes))
        rocking = to_vector(compose(own, inverse(own[0])))
        rocking -= np.median(rocking, axis=0)
        is_astride = self._reading.stage.characters[ride.mount].seats[ride.seat].is_astride
        return moves, turned(rocking * (GIVES if is_astride else 1), heading)

    def _seat_track(self, mount: int, seat: int) -> Floats:
        point = np.array(self._reading.stage.characters[mount].seats[seat].point)
        return self._take.position[:, mount] + turned(point, self._take.heading[:, mount])

    def _find(self, mount: int, seat: int, depsgraph: Any) -> _Saddle:
        """On the first frame. What moves the nearest skin is taken to move the seat."""
        member, scale = self._reading.members[mount], self._reading.scale
        point, nearest = self._seat_track(mount, seat)[0], np.inf
        saddle, skins = _Saddle(member.root, "", point), []
        for part in (each for each in parts_of(member.root) if each.type == "MESH"):
            evaluated = part.evaluated_get(depsgraph)
            mesh, matrix = evaluated_mesh(evaluated), in_metres(evaluated.matrix_world, scale)
            gaps = length(transform(matrix, mesh.points) - point)
            if not part.hide_render and len(gaps):
                skins.append(transform(matrix, mesh.triangles))
                if gaps.min() < nearest:
                    saddle = _Saddle(*_mover_of(part, evaluated, int(gaps.argmin())), point)
                    nearest = gaps.min()
        if skins and not marked_seats(member.root) and member.body.seats[seat].is_astride:
            reach = UP * SETTLES_WITHIN * member.body.height
            ends = np.array([point + reach, point - reach])
            [hit], [share] = TriangleTree(np.concatenate(skins)).first_hits(ends[:1], ends[1:])
            point = point if hit < 0 else ends[0] - 2 * reach * share
        saddle.point = transform(np.linalg.pinv(saddle.matrix(depsgraph, scale)), point)
        return saddle


def _mover_of(skin: Any, evaluated: Any, vertex: int) -> tuple[Any, str]:
    """The armature and the bone that weigh most on a vertex, or else its own object."""
    armature = skin.find_armature()
    if armature is None or vertex >= len(evaluated.data.vertices):
        return skin, ""
    groups = sorted(evaluated.data.vertices[vertex].groups, key=lambda each: -each.weight)
    names = (skin.vertex_groups[each.group].name for each in groups)
    bone = next((name for name in names if name in armature.pose.bones), "")
    return (armature, bone) if bone else (skin, "")
