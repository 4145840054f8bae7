"""Objects whose role is Crowd, as the Stage's crowds."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ....core.sim.populating.shells import is_closed
from ....core.world.arrays import Floats, transform
from ....core.world.clock import Clock
from ....core.world.memory import check_memory
from ....core.world.messages import Level, Message, OffbookError
from ....core.world.stage import Character, Crowd, Goal
from ....core.world.tracks import Locomotion
from ....core.world.work import Progress, Work
from ...baked.crowds import is_edited, is_intact, kept_motion, members_of
from ...rigs import RigCache
from ...spatial.geometry import in_metres, own_triangles, world_matrix
from ..characters import noun_for, text_of
from ..goals import GoalReader
from ..groups.flow import BYTES_PER_POSE, ribbon
from ..identities import identify
from ..roles import Roles
from ..volumes import VolumeReader
from .actors import Actor, read_cast
from .built_in import built_in_cast

BYTES_PER_MEMBER = 6144  # its state, and a square metre of walkable surface


@dataclass(frozen=True, eq=False)
class CrowdSource:
    """One crowd of the scene, with all that writing it will need."""

    obj: Any
    crowd: Crowd
    actors: list[Actor]


def check_crowd_size(crowds: list[Any], steps: int) -> None:
    """Refuse, before any work is done, crowds that would not fit in memory."""
    members = sum(obj.offbook.count for obj in crowds)
    needed = members * (steps * BYTES_PER_POSE + BYTES_PER_MEMBER)
    largest = max(crowds, key=lambda obj: obj.offbook.count).name if crowds else ""
    remedy = f'Lower the Count of "{largest}", or shorten the frame range.'
    check_memory(needed, f"Baking {members:,} crowd members", remedy, largest)


def _brings_its_own(settings: Any) -> bool:
    """Whether it has members whatever its Count."""
    return bool(settings.entry_rate) or settings.audience != "NONE" or settings.formation == "MESH"


class CrowdReader:
    def __init__(
        self, scene: Any, depsgraph: Any, clock: Clock, scale: float, cache: RigCache
    ) -> None:
        self.messages: list[Message] = []
        self._scene, self._depsgraph = scene, depsgraph
        self._clock, self._scale, self._cache = clock, scale, cache
        self._volumes = VolumeReader(scene, depsgraph, scale)

    def read(self, roles: Roles, goals: GoalReader) -> Work[list[CrowdSource]]:
        """In order of identity, so that renaming changes nothing."""
        identities = identify(roles.crowds)
        sources = []
        for obj in sorted(roles.crowds, key=identities.__getitem__):
            yield Progress("Measuring the cast", 0)
            is_locked = self._is_settled(obj)
            source = self._source(obj, identities[obj], () if is_locked else goals.goals_of(obj))
            sources.append(self._locked(source) if is_locked else source)
        peopled = (each.crowd.rows or _brings_its_own(each.obj.offbook) for each in sources)
        if sources and not roles.characters and not any(peopled):
            name = sources[0].obj.name
            raise OffbookError(f'There is nobody to bake. Raise the Count of "{name}".', name)
        return sources

    def _source(self, obj: Any, identity: int, goals: tuple[Goal, ...]) -> CrowdSource:
        settings, scale = obj.offbook, self._scale
        triangles, density = self._shape(obj)
        if settings.cast:
            actors = read_cast(obj, self._scene, scale, self._cache, self.messages)
        else:
            actors = built_in_cast(obj, scale)
        usual = max(actors, key=lambda actor: actor.weight)
        body = usual.body
        volume = self._volumes.volume_of(obj, body.locomotion)
        if volume is None and body.locomotion != Locomotion.WALK and is_closed(triangles):
            volume = triangles
        character = Character(
            identity,
            obj.name,
            triangles.mean(axis=(0, 1)),
            radius=settings.radius * scale or body.radius,
            height=settings.height * scale or body.height,
            speed=body.speed,
            top_speed=body.top_speed,
            step_height=settings.step_height * scale,
            max_slope=settings.max_slope,
            goals=goals,
            clip_set=usual.clip_set,
            noun=noun_for(obj),
            locomotion=body.locomotion,
            length=body.length,
            chassis=body.chassis,
            air_speed=body.air_speed,
            air_top_speed=body.air_top_speed,
            volume=volume,
            table=text_of(settings.table),
            story=text_of(settings.story),
        )
        crowd = Crowd(
            character,
            settings.count,
            triangles,
            density=density,
            cast=tuple(actor.model for actor in actors),
            size_variation=settings.size_variation,
            pace_variation=settings.pace_variation,
            radius=settings.radius * scale,
            height=settings.height * scale,
        )
        return CrowdSource(obj, crowd, actors)

    def _is_settled(self, obj: Any) -> bool:
        members, name = members_of(self._scene, obj), obj.name
        if members is None or not is_intact(members):
            return False
        if obj.offbook.lock_motion:
            text = f'"{name}" is locked, so it keeps its last bake whatever has changed since.'
            self.messages.append(Message(Level.INFO, text, name))
            return True
        if not is_edited(members):
            return False
        text = (
            f'The nodes or points of "{members.name}" were edited by hand, so it was kept as if '
            "locked. Clear it to let Offbook move it again."
        )
        self.messages.append(Message(Level.WARNING, text, name))
        return True

    def _locked(self, source: CrowdSource) -> CrowdSource:
        crowd = source.crowd
        kept = kept_motion(members_of(self._scene, source.obj), self._clock)
        character = replace(crowd.character, table=None, story=None)
        crowd = replace(crowd, character=character, rows=kept.position.shape[1], kept=kept)
        return replace(source, crowd=crowd)

    def _shape(self, obj: Any) -> tuple[Floats, Floats | None]:
        if obj.type == "CURVE":
            return ribbon(obj, self._scale), None
        triangles = own_triangles(obj, self._depsgraph, self._scale)
        is_placed = obj.offbook.audience != "NONE" or obj.offbook.formation != "NONE"
        if is_placed and not len(triangles):  # its area is of no account
            return np.full((1, 3, 3), world_matrix(obj).translation) * self._scale, None
        if not len(triangles):
            raise OffbookError(
                f'The crowd "{obj.name}" has no faces to fill. Give the role to a plane, for an '
                "area, or to a closed mesh, for a volume.",
                obj.name,
            )
        return self._painted(obj) if obj.offbook.density_group else (triangles, None)

    def _painted(self, obj: Any) -> tuple[Floats, Floats]:
        name = obj.offbook.density_group
        group = obj.vertex_groups.find(name) if obj.type == "MESH" else -1
        mesh = obj.evaluated_get(self._depsgraph).data
        weights = np.array(
            [
                sum(each.weight for each in vertex.groups if each.group == group)
                for vertex in (mesh.vertices if group >= 0 else ())
            ]
        )
        if not weights.any():
            raise OffbookError(
                f'The crowd "{obj.name}" has no weight painted in a vertex group called "{name}". '
                "Paint where its members should start, or clear its Density.",
                obj.name,
            )
        corners = np.array([triangle.vertices for triangle in mesh.loop_triangles])
        points = np.array([vertex.co for vertex in mesh.vertices])
        triangles = transform(in_metres(world_matrix(obj), self._scale), points)[corners]
        kept = weights[corners].any(axis=1) | is_closed(triangles)
        return triangles[kept], weights[corners[kept]] / weights.max()
