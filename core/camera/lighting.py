"""A key, a fill and a rim for each shot's subject."""

from typing import NamedTuple

import numpy as np

from ..world.arrays import Floats, angle_of, length
from .footage import Footage
from .fragments import offsets
from .review import Screened
from .shots import Lamp
from .sight import Sight


class Job(NamedTuple):
    name: str
    turns: tuple[float, ...]
    """Degrees round the subject from the camera, towards the key's side, the best first."""
    rise: float
    brightness: float
    width: float
    """Of its distance."""


JOBS = (
    Job("Key", (42, 60, 25), 30, 1.0, 0.45),
    Job("Fill", (-45, -65, -22), 8, 0.3, 0.7),
    Job("Rim", (-145, -125, -165), 38, 0.9, 0.2),
)
STANDS_OFF = 1.4  # heights or lengths of the subject
SHORT_OF_THE_WALL = 0.75  # of the free way
ROOM_ENOUGH = 0.6
NEAREST_LAMP = 0.15  # of the distance that is wanted


def key_side(footage: Footage, shots: list[Screened]) -> float:
    """1 for the right of the frame and -1 for the left: the side that most subjects look to."""
    looks = 0.0
    for shot in shots:
        facing = footage.figure(shot.candidate.setup.subject).facing[
            shot.frames.start : shot.frames.stop
        ]
        looks += float(np.sin(shot.views.yaw - facing).sum())
    return 1.0 if looks > 0 else -1.0


def light(footage: Footage, sight: Sight, shot: Screened, side: float) -> tuple[Lamp, ...]:
    """The lamps keep their bearings, and go along with a subject who moves."""
    row, frames = shot.candidate.setup.subject, np.array(shot.frames)
    build, target = footage.figure(row).build, footage.bearing(row).path[frames]
    if not footage.bearing(row).moving[frames].any():
        target = np.tile(target.mean(axis=0), (len(frames), 1))
    half_way = len(frames) // 2
    to_camera = float(angle_of(shot.views.position[half_way] - target[half_way]))
    distance = STANDS_OFF * max(build.height, build.length / 2)
    probes = np.linspace(0, len(frames) - 1, 5).astype(int)
    lamps = []
    for job in JOBS:
        turns = to_camera + side * np.radians(job.turns)
        ways = offsets(turns, np.full(len(turns), np.radians(job.rise)), np.full(1, distance))
        ends = target[probes] + ways[:, None] / SHORT_OF_THE_WALL
        free: Floats = sight.reach(target[probes], ends, frames[probes]).min(axis=1)
        best = int(np.minimum(free, ROOM_ENOUGH).argmax())
        way = ways[best] * max(float(free[best]), NEAREST_LAMP)
        lamps.append(
            Lamp(job.name, target + way, target, job.brightness, job.width * float(length(way)))
        )
    return tuple(lamps)
