"""Emitters, and the props that they scatter."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ...core.world.arrays import Floats, underside
from ...core.world.clock import Clock
from ...core.world.emitters import Drop, Emitter, scatter
from ...core.world.messages import Level, Message, OffbookError
from ...core.world.scenery import Scenery
from ...core.world.stage import Stage, Target
from ...core.world.triangles import TriangleTree
from ..spatial.geometry import own_triangles, world_matrix
from .characters import noun_for
from .roles import Roles
from .timeline import Timeline

MOST_SCATTERED = 5000


class Pattern(NamedTuple):
    """The object that is copied, in metres about the middle of its underside."""

    obj: Any
    triangles: Floats
    origin: Floats
    axes: Any
    """Its rotation and scale in the world."""

    @classmethod
    def of(cls, obj: Any, depsgraph: Any, scale: float) -> "Pattern":
        matrix = world_matrix(obj)
        origin = np.array(matrix.translation) * scale
        triangles = own_triangles(obj, depsgraph, scale)
        corners = triangles.reshape(-1, 3) if len(triangles) else origin[None]
        low, high = corners.min(axis=0), corners.max(axis=0)
        base = underside(low, high)
        return cls(obj, triangles - base, origin - base, matrix.to_3x3())


class Scattered(NamedTuple):
    """One copy of a prop, to be made when the Take is written."""

    pattern: Pattern
    drop: Drop
    emitter: Any = None
    identity: int = 0
    """The emitter's. What is dropped by hand in the live preview has none."""

    def target(self) -> Target:
        obj = self.pattern.obj
        target = self.drop.as_target(obj.name, noun_for(obj), self.pattern.triangles)
        return replace(target, identity=self.identity)


class EmitterReader:
    """Make it before the timeline plays, and ask it for what is scattered afterwards."""

    def __init__(self, roles: Roles, timeline: Timeline, depsgraph: Any, scale: float) -> None:
        self.messages: list[Message] = []
        self._scale = scale
        emitters = sorted((obj for obj in roles.objects if obj.offbook.emits), key=lambda o: o.name)
        total = sum(obj.offbook.emit_count for obj in emitters)
        if total > MOST_SCATTERED:
            raise OffbookError(
                f"The emitters would scatter {total:,} props, and the limit is "
                f"{MOST_SCATTERED:,}. Lower their Count.",
                emitters[0].name,
            )
        self._found = []
        for obj in emitters:
            if roles.role(obj) == "AGENT":
                text = (
                    f"{obj.name} is an agent, or part of one, so it scatters nothing. Scatter "
                    "from an empty, a place or a hero instead."
                )
                self.messages.append(Message(Level.WARNING, text, obj.name))
                continue
            is_place = roles.role(obj) == "PLACE"
            area = own_triangles(obj, depsgraph, scale) if is_place else np.zeros((0, 3, 3))
            pattern = Pattern.of(obj.offbook.emits, depsgraph, scale)
            self._found.append((obj, pattern, area if len(area) else None, timeline.follow(obj)))

    def add_to(
        self, stage: Stage, identities: dict[Any, int]
    ) -> tuple[Stage, dict[int, Scattered]]:
        """The Stage with a target for each thing scattered, and those things by their targets."""
        copies = self._scattered(stage.scenery, stage.clock, stage.seed, identities)
        targets = (*stage.targets, *(each.target() for each in copies))
        return replace(stage, targets=targets), dict(enumerate(copies, start=len(stage.targets)))

    def _scattered(
        self, scenery: Scenery, clock: Clock, seed: int, identities: dict[Any, int]
    ) -> list[Scattered]:
        copies = []
        for obj, pattern, area, matrices in self._found:
            settings = obj.offbook
            start = settings.emit_start or clock.first_frame
            emitter = Emitter(
                identities[obj],
                matrices[:, :3, 3] * self._scale,
                settings.emit_count,
                clock.seconds(start),
                clock.seconds(max(settings.emit_end or clock.last_frame, start)),
                settings.emit_spread * self._scale,
                settings.emit_falls,
                area,
            )
            is_other = np.array([part.name != obj.name for part in scenery.parts], dtype=bool)
            ground = TriangleTree(scenery.triangles[is_other[scenery.part_of]])
            drops = scatter(emitter, ground, seed)
            copies += [Scattered(pattern, drop, obj, emitter.identity) for drop in drops]
        return copies
