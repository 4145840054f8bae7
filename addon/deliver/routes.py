"""Where everyone is on each frame, as CSV."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ...core.minds.behavior.sheet import guarded
from ...core.world.clock import STEPS_PER_SECOND
from ...core.world.messages import OffbookError
from ...core.world.take import Take
from ...core.world.work import Progress, Work
from ..baked.crowds import check_whole, whole_take
from ..scene.timeline import rendered_frames, stretch_of

HEADINGS = ("name", "member", "frame", "seconds", "x", "y", "z", "heading")
DECIMALS = 4


def write_routes(scene: Any, path: Path) -> Work[None]:
    take = whole_take(scene)
    if take is None:
        raise OffbookError("There are no routes yet. Press Bake first.")
    check_whole(take)
    clock, rows = take.clock, take.heading.shape[1]
    frames = np.array(rendered_frames(scene, range(clock.first_frame, clock.last_frame + 1)))
    steps = np.arange(clock.steps)
    moments = (frames / stretch_of(scene) - clock.first_frame) / clock.fps * STEPS_PER_SECOND
    seconds = (frames - scene.frame_start) / clock.fps
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(HEADINGS)
        for row, who in zip(range(rows), _everyone(scene, take), strict=False):
            yield Progress("Writing the routes", row / rows)
            there = steps if take.present is None else steps[take.present[:, row]]
            if not len(there):
                continue
            channels = (*take.position[there, row].T, np.degrees(take.heading[there, row]))
            columns = [seconds, *(np.interp(moments, there, each) for each in channels)]
            shown = np.isin(np.rint(moments), there)
            values = np.column_stack(columns)[shown].round(DECIMALS).tolist()
            lines = zip(frames[shown].tolist(), values, strict=True)
            writer.writerows((*who, frame, *line) for frame, line in lines)


def _everyone(scene: Any, take: Take) -> Iterator[tuple[str, int | None]]:
    """By row: a name, and a member's number. A duplicate gives way to its original."""
    objects = sorted(scene.objects, key=lambda obj: obj.offbook.identity_name == obj.name)
    names = {obj.offbook.identity: guarded(obj.name) for obj in objects}
    for identity in take.identities:
        yield names.get(identity, "(deleted)"), None
    for identity, count in take.crowds:
        for member in range(count):
            yield names.get(identity, "(deleted)"), member + 1
