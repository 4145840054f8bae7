"""Gives the close-ups to those whom a new cut shows large, with no new bake."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

from ....core.camera import Shot
from ....core.perform.memo import digest_of
from ....core.world.messages import OffbookError
from ....core.world.take import Take
from ....core.world.work import Work, share
from ...baked.crowds import RECORD, check_whole, crowds_in
from ...ownership import Transaction
from ...scene.read import read_scene
from ...scene.undeformed import undeformed
from ..changes import has_the_baked_crowds, source_of
from .cut import Cut
from .writing import Crowds


def follow_the_cut(
    scene: Any, take: Take, shots: Sequence[tuple[Shot, Any]], undo: Transaction
) -> Work[None]:
    """The Take is the last bake's, whole. A scene that has changed since waits for the next."""
    baked = source_of(scene)
    if baked is None:
        return
    try:
        check_whole(take)
        if not _shows_others(scene, take, shots):
            return
        with undeformed(scene, []):
            reading = yield from share(read_scene(scene), 1, 1)
    except OffbookError:
        return
    if has_the_baked_crowds(scene, reading, baked):
        reading = replace(reading, stage=replace(reading.stage, seed=take.seed))
        crowds = Crowds(scene, reading, take, undo, is_as_baked=True)
        yield from share(crowds.write(shots), 1, 1)


def _shows_others(scene: Any, take: Take, shots: Sequence[tuple[Shot, Any]]) -> bool:
    """It needs no reading of the set, which may take far longer than filming."""
    cut, first = cache(partial(Cut, scene, take, shots)), len(take.identities)
    for members in crowds_in(scene, take):
        large = members[RECORD].get("large")
        if large and large != digest_of(cut().large_among(members, first)):
            return True
        first += members[RECORD]["rows"]
    return False
