"""Bake and Clear, from end to end."""

from typing import Any

from ...core.nav.router import Router
from ...core.sim.performing import perform_take
from ...core.sim.run import simulate
from ...core.world.messages import Message, OffbookError
from ...core.world.scenery import Scenery
from ...core.world.work import Work, share
from .. import baked
from ..scene.read import read_scene
from .crowds.records import baked_crowds, clear_crowds
from .scattering import remove_scattered, scattered_in
from .store import store_messages, store_take
from .write import is_edited, unbake, write_take

READ_UNTIL, SIMULATE_UNTIL, PERFORM_UNTIL = 0.15, 0.65, 0.75

_routers: list[Router] = []


def router_for(scenery: Scenery) -> Router:
    """The last one used, with all that it has built, while the set is unchanged."""
    if not (_routers and _routers[0].serves(scenery)):
        _routers[:] = [Router(scenery)]
    return _routers[0]


def forget_router() -> None:
    _routers.clear()


def bake_scene(scene: Any) -> Work[list[Message]]:
    """Read, simulate and write. Stopped or failed at any point, it leaves the file as it was."""
    reading = yield from share(read_scene(scene), 0, READ_UNTIL)
    stage = reading.stage
    router = router_for(stage.scenery)
    take = yield from share(simulate(stage, router), READ_UNTIL, SIMULATE_UNTIL)
    performing = perform_take(stage, take, router.surface.solids)
    performances = yield from share(performing, SIMULATE_UNTIL, PERFORM_UNTIL)
    yield from share(write_take(scene, reading, take, performances), PERFORM_UNTIL, 1)
    return list(take.messages)


def clear_objects(scene: Any, objects: list[Any], discard_edits: bool = False) -> None:
    """Take away all that bakes have written to some objects."""
    if not discard_edits and (edited := edited_among(objects)):
        raise OffbookError(
            f"{edited[0].name}'s baked keys were edited by hand, and Clear would lose that work. "
            "Confirm in the panel, or pass discard_edits=True.",
            edited[0].name,
        )
    unbake(objects)
    clear_crowds(scene, objects)
    if not baked_crowds(scene) and not any(baked.motion_of(obj) for obj in scene.objects):
        remove_scattered(scattered_in(scene))
        store_take(scene, None)
        store_messages(scene, [])


def edited_among(objects: list[Any]) -> list[Any]:
    return [obj for obj in objects if is_edited(obj)]
