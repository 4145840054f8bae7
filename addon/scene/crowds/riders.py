"""Those who ride a crowd's members."""

from typing import Any

from ....core.world.messages import Message, OffbookError
from ...rigs import RigCache
from .actors import Actor, Sizing, read_cast
from .built_in import built_in


def read_riders(
    scene: Any, crowd: Any, mounts: list[Actor], scale: float, messages: list[Message]
) -> list[Actor]:
    settings = crowd.offbook
    if not settings.use_riders:
        return []
    for mount in (each for each in mounts if not each.body.seats):
        raise OffbookError(
            f'"{crowd.name}" has Riders, but "{mount.name}" has no back or seat to ride on. Take '
            "it out of the Cast, or switch Riders off.",
            crowd.name,
        )
    if settings.riders is None:
        return built_in("HUMAN", crowd, Sizing({"WALK"}))
    return read_cast(crowd, scene, scale, RigCache(), messages, "riders")
