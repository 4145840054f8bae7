"""Bake, from end to end."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from typing import Any

from threadpoolctl import threadpool_limits

from ...core.nav.router import Router
from ...core.perform.memo import MEMO
from ...core.sim.performing import perform_take
from ...core.takes.noting import without_notes
from ...core.takes.rebaking import History, Keep, take_for
from ...core.takes.reporting import unmet_pins, what_changed
from ...core.takes.revising import revise
from ...core.world.clock import STEPS_PER_SECOND
from ...core.world.messages import Level, Message, OffbookError
from ...core.world.scenery import Scenery
from ...core.world.stage import Stage
from ...core.world.take import Take
from ...core.world.work import Work, share
from ..baked.crowds import check_whole, whole_take
from ..baked.store import show_first, store_beats, take_fingerprint, tell
from ..ownership import Transaction
from ..rigs.library import index_library
from ..scene.read import Reading, check_format, read_scene
from ..scene.timeline import clock_of, rendered_frame
from ..scene.undeformed import undeformed
from .changes import announced, replaying
from .playback import overridden
from .readying import ready
from .stories import staged
from .write import write_take

READ_UNTIL, SIMULATE_UNTIL = 0.15, 0.65
PERFORMING_SHARE = 0.3  # of what follows
APPROVED = "This take is approved, so it is kept. Switch Approved off first, under Direct > Notes."

_routers: list[Router] = []
_histories: dict[int, History] = {}
"""Of the scene that was last baked, by its id in this session."""


def router_for(scenery: Scenery) -> Router:
    """The last one used, with all that it has built, while the set is unchanged."""
    if not (_routers and _routers[0].serves(scenery)):
        _routers[:] = [Router(scenery)]
    return _routers[0]


def history_of(scene: Any) -> History:
    history = _histories.get(scene.session_uid) or History()
    _histories.clear()
    return _histories.setdefault(scene.session_uid, history)


def forget_bakes() -> None:
    """Drop all that is kept in memory from one bake to the next."""
    MEMO.forget()
    _routers.clear()
    _histories.clear()


def bake_scene(
    scene: Any, from_frame: int | None = None, afresh: bool = False
) -> Work[list[Message]]:
    """Read, simulate and write. Stopped or failed at any point, it leaves the file as it was.

    All that no edit has reached is kept, unless it is to be baked `afresh`. With a frame, all that
    the last bake has before it is kept, whatever has changed.
    """
    check_format(scene)
    ready(scene)
    notices = []
    try:
        yield from share(index_library(), 0, 0)
    except OffbookError as error:  # a drive that is unplugged must not stop every bake
        notices.append(Message(Level.WARNING, f"{error} Its clips were used as last indexed."))
    keep = _what_to_keep(scene, from_frame, afresh)
    with _one_thread(), announced(scene), staged(scene):
        messages = yield from _bake(scene, keep, math.inf if from_frame is None else from_frame)
        tell(scene, notices)
    return [*messages, *notices]


def write_again(scene: Any, take: Take, cut_held_until: float = math.inf) -> Work[list[Message]]:
    """Write a Take that has been simulated already, with the notes as they now stand."""
    ready(scene)
    with _one_thread():
        return (yield from _bake(scene, Keep(take, everything=True), cut_held_until))


def _one_thread() -> Any:
    """The arrays are too small for NumPy's other threads to help, and they spin between calls."""
    return threadpool_limits(limits=1, user_api="blas")


def _what_to_keep(scene: Any, from_frame: int | None, afresh: bool) -> Keep:
    is_approved = bool(scene.offbook.approved and take_fingerprint(scene))
    if from_frame is not None:
        last = baked_take(scene)
        if is_approved and from_frame < last.clock.last_frame:
            raise OffbookError(APPROVED)
        return Keep(last, max(math.ceil(clock_of(scene).seconds(from_frame) * STEPS_PER_SECOND), 0))
    if is_approved and afresh:
        raise OffbookError(APPROVED)
    if is_approved:
        return Keep(baked_take(scene), everything=True)
    try:
        return Keep() if afresh else Keep(baked_take(scene))
    except OffbookError:  # there is none, or it is not all there
        return Keep()


def _bake(scene: Any, keep: Keep, cut_held_until: float) -> Work[list[Message]]:
    written = whole_take(scene) if keep.last and cut_held_until > -math.inf else None
    with undeformed(scene, []):  # or the last bake's crowds would be played on every frame
        reading = yield from share(read_scene(scene), 0, READ_UNTIL)
    stage, router = reading.stage, router_for(reading.stage.scenery)
    simulating = take_for(_open_ended(scene, stage), router, keep, history_of(scene))
    take, is_new = yield from share(simulating, READ_UNTIL, SIMULATE_UNTIL)
    with Transaction(scene) as undo:
        if take.clock.last_frame != stage.clock.last_frame and _follows_its_story(scene):
            undo.change(scene, "frame_end", rendered_frame(scene, take.clock.last_frame))
            reading = yield from share(read_scene(scene), SIMULATE_UNTIL, SIMULATE_UNTIL)
            # There is more to simulate only if something is keyed to move in the frames gained.
            stage, router = reading.stage, router_for(reading.stage.scenery)
            simulating = take_for(
                stage, router, replace(keep, last=take, until=None), history_of(scene)
            )
            take, _ = yield from share(simulating, SIMULATE_UNTIL, SIMULATE_UNTIL)
        held_until, last = (-math.inf, None) if is_new else (cut_held_until, written)
        finishing = finish_take(scene, reading, take, router, held_until, last)
        with replaying(scene) if keep.everything else nullcontext():
            messages = yield from share(finishing, SIMULATE_UNTIL, 1)
        undo.keep()
    return messages


def _follows_its_story(scene: Any) -> bool:
    return bool(scene.offbook.use_story_length and scene.offbook.story)


def _open_ended(scene: Any, stage: Stage) -> Stage:
    return replace(stage, ends_with_its_story=True) if _follows_its_story(scene) else stage


@contextmanager
def new_seed(scene: Any, seed: int) -> Iterator[None]:
    """The scene keeps it, unless the work is stopped or fails."""
    own, scene.offbook.seed = scene.offbook.seed, seed
    try:
        yield
    except BaseException:
        scene.offbook.seed = own
        raise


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
    cut_held_until: float = -math.inf,
    last: Take | None = None,
) -> Work[list[Message]]:
    """All that follows the simulation. The director keeps what shots it can before a frame.

    With the `last` Take that was written, the messages say what differs from it.
    """
    reading = replace(reading, stage=replace(reading.stage, seed=take.seed))
    take = yield from share(revise(take, reading.stage, router), 0, 0)
    performing = perform_take(reading.stage, take, router.surface.solids)
    performances = yield from share(performing, 0, PERFORMING_SHARE)
    writing = write_take(scene, reading, take, performances, cut_held_until, router.surface.solids)
    messages = yield from share(writing, PERFORMING_SHARE, 1)
    holders = [*(each.holder for each in reading.members), *(each.obj for each in reading.crowds)]
    store_beats(scene, take, [holders[place] for place in reading.stage.casting.tolist()])
    more = [*overridden(scene, reading, take), *unmet_pins(take, reading.stage)]
    changes = what_changed(last, take, reading.stage) if last else []
    tell(scene, [*more, *changes])
    show_first(scene, changes)
    return [*messages, *more, *changes]
