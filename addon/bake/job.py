"""Bake and Clear, from end to end."""

from typing import Any

from ...core.nav.router import Router
from ...core.sim.performing import perform_take
from ...core.sim.run import simulate
from ...core.world.messages import Message, OffbookError
from ...core.world.scenery import Scenery
from ...core.world.take import Take
from ...core.world.work import Work, share
from .. import baked
from ..scene.read import Reading, read_scene
from .crowds.records import baked_crowds, clear_crowds
from .filming.job import clear_shots, edited_equipment
from .scattering import remove_scattered, scattered_in
from .store import store_messages, store_take
from .write import is_edited, unbake, write_take

READ_UNTIL, SIMULATE_UNTIL = 0.15, 0.65
PERFORMING_SHARE = 0.3  # of what follows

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
    return (yield from share(finish_take(scene, reading, take, router), SIMULATE_UNTIL, 1))


def finish_take(scene: Any, reading: Reading, take: Take, router: Router) -> Work[list[Message]]:
    """All that follows the simulation."""
    performing = perform_take(reading.stage, take, router.surface.solids)
    performances = yield from share(performing, 0, PERFORMING_SHARE)
    return (yield from share(write_take(scene, reading, take, performances), PERFORMING_SHARE, 1))


def clear_objects(scene: Any, objects: list[Any], discard_edits: bool = False) -> None:
    """Take away all that bakes have written to some objects."""
    if not discard_edits and (edited := edited_among(objects)):
        raise OffbookError(
            f"{edited[0].name}'s baked keys were edited by hand, and Clear would lose that work. "
            "Confirm in the panel, or pass discard_edits=True.",
            edited[0].name,
        )
    is_whole_scene = set(objects) >= set(scene.objects)
    unbake(objects)
    clear_crowds(scene, objects)
    if is_whole_scene:
        clear_shots(scene)
    if not baked_crowds(scene) and not any(baked.motion_of(obj) for obj in scene.objects):
        remove_scattered(scattered_in(scene))
        store_take(scene, None)
        store_messages(scene, [])


def edited_among(objects: list[Any]) -> list[Any]:
    return [obj for obj in objects if is_edited(obj)] + edited_equipment(objects)
