"""Named takes, which are kept in the file, and the review of the one that is baked."""

from contextlib import ExitStack
from itertools import count
from math import inf
from typing import Any

from ...core.takes.fitting import for_replay
from ...core.takes.review import review
from ...core.world.messages import Level, Message, OffbookError
from ...core.world.take import Take
from ...core.world.work import Work, share
from ..baked.crowds import whole_take
from ..baked.store import store_messages
from ..scene.read import read_scene
from .changes import source_of, store_source
from .job import READ_UNTIL, baked_take, history_of, new_seed, write_again

MOST_POSES = 10_000_000


def save_take(scene: Any, name: str) -> None:
    """Keep the last bake as it was simulated. Notes apply to whichever take is in use."""
    take = baked_take(scene)
    if take.heading.size > MOST_POSES:
        raise OffbookError(
            f"This take has {take.heading.size:,} poses, and one that is kept may have "
            f"{MOST_POSES:,}. Note its Seed instead, which gives the same take again."
        )
    data = take.to_text(with_crowds=True)
    takes = scene.offbook.takes
    free = (f"Take {n}" for n in count(len(takes) + 1) if f"Take {n}" not in takes)
    name, item = name or next(free), takes.add()
    item.name, item.data = name, data
    store_source(item, source_of(scene))
    scene.offbook.active_take = len(takes) - 1


def switch_take(scene: Any, item: Any) -> Work[list[Message]]:
    take = Take.from_text(item.data)
    with ExitStack() as undo, new_seed(scene, take.seed):
        undo.callback(store_source, scene, source_of(scene))
        store_source(scene, source_of(item))
        history_of(scene).forget()
        messages = yield from write_again(scene, take, cut_held_until=-inf)
        undo.pop_all()
    return messages


def review_bake(scene: Any) -> Work[list[Message]]:
    baked_take(scene)  # refuses, if there is none
    stage = (yield from share(read_scene(scene), 0, READ_UNTIL)).stage
    take = for_replay(whole_take(scene), stage)  # type: ignore[arg-type]
    blemishes = yield from share(review(take, stage), READ_UNTIL, 1)
    store_messages(
        scene, blemishes or [Message(Level.INFO, "No blemishes.")], scene.offbook.blemishes
    )
    return blemishes
