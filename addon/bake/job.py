"""Bake and Clear, from end to end."""

from contextlib import ExitStack
from typing import Any

from ...core.nav.router import Router
from ...core.sim.run import simulate
from ...core.world.messages import Message, OffbookError
from ...core.world.scenery import Scenery
from ...core.world.take import Take
from ...core.world.work import Progress, Work, share
from .. import baked
from ..scene.read import FORMAT, Reading, read_scene
from .channels import channels_of
from .motion import remove_motion, tidy, write_motion
from .store import store_messages, store_take

READ_UNTIL, SIMULATE_UNTIL = 0.1, 0.9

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
    take = yield from share(simulate(stage, router_for(stage.scenery)), READ_UNTIL, SIMULATE_UNTIL)
    yield from share(_write(scene, reading, take), SIMULATE_UNTIL, 1)
    return list(take.messages)


def clear_objects(scene: Any, objects: list[Any], discard_edits: bool = False) -> None:
    """Take away all that bakes have written to some objects."""
    if not discard_edits and (edited := edited_among(objects)):
        raise OffbookError(
            f"{edited[0].name}'s baked keys were edited by hand, and Clear would lose that work. "
            "Confirm in the panel, or pass discard_edits=True.",
            edited[0].name,
        )
    _unbake(objects)
    if not any(baked.motion_of(obj) for obj in scene.objects):
        store_take(scene, None)
        store_messages(scene, [])


def edited_among(objects: list[Any]) -> list[Any]:
    return [obj for obj in objects if baked.is_edited(obj)]


def _unbake(objects: list[Any]) -> None:
    bare = [obj for obj in objects if baked.motion_of(obj) and not baked.had_animation(obj)]
    with ExitStack() as undo:
        for obj in objects:
            remove_motion(obj, undo)
        undo.pop_all()
    for obj in bare:
        animation = obj.animation_data
        if animation and not (animation.action or animation.nla_tracks or animation.drivers):
            obj.animation_data_clear()
    tidy([])


def _write(scene: Any, reading: Reading, take: Take) -> Work[None]:
    simulated = {row: member for row, member in enumerate(reading.members) if member.is_simulated}
    with ExitStack() as undo:
        for done, (row, member) in enumerate(simulated.items()):
            yield Progress("Writing keys", done / len(simulated))
            poses = take.position[:, row], take.heading[:, row]
            write_motion(member.root, channels_of(member, *poses, take.clock, reading.scale), undo)
        store_take(scene, take)
        undo.pop_all()

    cast = {member.root for member in reading.members}
    retired = [obj for obj in scene.objects if obj not in cast and baked.motion_of(obj)]
    _unbake([obj for obj in retired if not (baked.is_edited(obj) or obj.offbook.lock_motion)])
    tidy([member.root for member in simulated.values()])
    for member in reading.members:
        if member.holder.library is None:
            member.holder.offbook.identity = member.identity
            member.holder.offbook.identity_name = member.holder.name
    scene.offbook.format = FORMAT
    store_messages(scene, list(take.messages))
    scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)
