"""Bake, from end to end."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from ...core.nav.router import Router
from ...core.sim.joining import Opening
from ...core.sim.performing import perform_take
from ...core.sim.run import simulate
from ...core.takes.fitting import fitted, for_replay
from ...core.takes.noting import without_notes
from ...core.takes.revising import revise
from ...core.world.clock import STEPS_PER_SECOND
from ...core.world.messages import Level, Message, OffbookError
from ...core.world.scenery import Scenery
from ...core.world.take import Take
from ...core.world.work import Work, share
from ..baked.crowds import check_whole, whole_take
from ..baked.store import take_fingerprint, tell
from ..rigs.library import index_library
from ..scene.read import Reading, read_scene
from .changes import announced, replaying
from .playback import overridden
from .readying import ready
from .stories import staged
from .write import write_take

READ_UNTIL, SIMULATE_UNTIL = 0.15, 0.65
PERFORMING_SHARE = 0.3  # of what follows
APPROVED = "This take is approved, so it is kept. Switch Approved off first, under Notes."

_routers: list[Router] = []


def router_for(scenery: Scenery) -> Router:
    """The last one used, with all that it has built, while the set is unchanged."""
    if not (_routers and _routers[0].serves(scenery)):
        _routers[:] = [Router(scenery)]
    return _routers[0]


def forget_router() -> None:
    _routers.clear()


def bake_scene(scene: Any, from_frame: int | None = None) -> Work[list[Message]]:
    """Read, simulate and write. Stopped or failed at any point, it leaves the file as it was.

    With a frame, all that the last bake has before it is kept.
    """
    ready(scene)
    notices = []
    try:
        yield from share(index_library(), 0, 0)
    except OffbookError as error:  # a drive that is unplugged must not stop every bake
        notices.append(Message(Level.WARNING, f"{error} Its clips were used as last indexed."))
    with announced(scene), staged(scene):
        messages = yield from _bake(scene, from_frame)
        tell(scene, notices)
    return [*messages, *notices]


def _bake(scene: Any, from_frame: int | None) -> Work[list[Message]]:
    is_approved = bool(scene.offbook.approved and take_fingerprint(scene))
    if is_approved and from_frame is None:
        return (yield from write_again(scene, baked_take(scene)))
    if is_approved and from_frame is not None and from_frame < baked_take(scene).clock.last_frame:
        raise OffbookError(APPROVED)
    reading = yield from share(read_scene(scene), 0, READ_UNTIL)
    stage = reading.stage
    router = router_for(stage.scenery)
    opening = None
    if from_frame is not None:
        last_step = math.ceil(stage.clock.seconds(from_frame) * STEPS_PER_SECOND)
        opening = Opening(*fitted(baked_take(scene), stage), max(last_step, 0))
    take = yield from share(simulate(stage, router, opening), READ_UNTIL, SIMULATE_UNTIL)
    kept_until = math.inf if from_frame is None else from_frame
    finishing = finish_take(scene, reading, take, router, is_approved, kept_until)
    return (yield from share(finishing, SIMULATE_UNTIL, 1))


@contextmanager
def new_seed(scene: Any, seed: int) -> Iterator[None]:
    """The scene keeps it, unless the work is stopped or fails."""
    own, scene.offbook.seed = scene.offbook.seed, seed
    try:
        yield
    except BaseException:
        scene.offbook.seed = own
        raise


def write_again(scene: Any, take: Take, cut_held_until: float = math.inf) -> Work[list[Message]]:
    """Write a Take that has been simulated already, with the notes as they now stand."""
    ready(scene)
    reading = yield from share(read_scene(scene), 0, READ_UNTIL)
    stage = reading.stage
    take = for_replay(take, stage)
    take = replace(take, messages=tuple(dict.fromkeys((*take.messages, *stage.messages))))
    router, is_approved = router_for(stage.scenery), scene.offbook.approved
    finishing = finish_take(scene, reading, take, router, is_approved, cut_held_until)
    with replaying(scene):
        return (yield from share(finishing, READ_UNTIL, 1))


def baked_take(scene: Any) -> Take:
    """The last bake as it was simulated, before any notes."""
    take = whole_take(scene)
    if take is None:
        raise OffbookError("Nothing is baked in this scene yet. Press Bake first.")
    check_whole(take)
    return without_notes(take)


def finish_take(
    scene: Any,
    reading: Reading,
    take: Take,
    router: Router,
    is_approved: bool = False,
    cut_held_until: float = -math.inf,
) -> Work[list[Message]]:
    """All that follows the simulation. The director keeps what shots it can before a frame."""
    reading = replace(reading, stage=replace(reading.stage, seed=take.seed))
    take = yield from share(revise(take, reading.stage, router.surface.solids, is_approved), 0, 0)
    performing = perform_take(reading.stage, take, router.surface.solids)
    performances = yield from share(performing, 0, PERFORMING_SHARE)
    writing = write_take(scene, reading, take, performances, cut_held_until)
    messages = yield from share(writing, PERFORMING_SHARE, 1)
    faults = overridden(scene, reading, take)
    tell(scene, faults)
    return [*messages, *faults]
