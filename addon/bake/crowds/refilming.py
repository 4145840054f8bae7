"""Gives the close-ups to those whom a new cut shows large, with no new bake."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ....core.camera import Shot
from ....core.world.fingerprints import differing, fingerprints_of
from ....core.world.messages import OffbookError
from ....core.world.take import Take
from ....core.world.work import Work, share
from ...baked.crowds import RECORD, check_whole, crowds_in
from ...ownership import Transaction
from ...scene.read import read_scene
from ..changes import source_of
from .writing import Crowds


def follow_the_cut(
    scene: Any, take: Take, shots: Sequence[tuple[Shot, Any]], undo: Transaction
) -> Work[None]:
    """The Take is the last bake's, whole. A scene that has changed since waits for the next."""
    baked = source_of(scene)
    if baked is None or not any(each[RECORD].get("follows_cut") for each in crowds_in(scene, take)):
        return
    try:
        check_whole(take)
        reading = yield from share(read_scene(scene), 1, 1)
    except OffbookError:
        return
    if next(differing(baked.stage, fingerprints_of(reading.stage)), None) is None:
        reading = replace(reading, stage=replace(reading.stage, seed=take.seed))
        crowds = Crowds(scene, reading, take, undo, is_as_baked=True)
        yield from share(crowds.write(shots), 1, 1)
