"""The part that a locked or polished character played when it was last baked."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .arrays import Floats, angle_of, direction_of, flat_distance, length, shifted, shortest_turn
from .take import Recorded
from .tracks import Locomotion, Track

TURNED = np.radians(25)


@dataclass(frozen=True, eq=False)
class Part:
    """The character is simulated, unseen, for as long as that gives this same part again."""

    track: Track
    """Where it really plays, with the animator's polish."""
    recorded: Recorded
    """Its records are numbered as the Stage's rows and targets are."""
    rows: tuple[int, ...]
    """For each of the record's columns: its own row, and then its partners', or -1."""
    leeway: float
    locomotion: Locomotion

    def step_in_record(self, step: int) -> int:
        """Past the end of its last bake, a character holds its pose."""
        return min(step, len(self.recorded.written.position) - 1)

    @cached_property
    def departs_at(self) -> float:
        """The first step at which the polish is large, or infinity."""
        written = self.recorded.written
        steps = np.minimum(np.arange(len(self.track.position)), len(written.position) - 1)
        departs = length(self.track.position - written.position[steps]) > self.leeway
        if self.locomotion == Locomotion.WALK:  # a flier's tilt blurs its heading
            departs |= np.abs(shortest_turn(self.track.heading - written.heading[steps])) > TURNED
        if (present := self.recorded.take.present) is not None:
            departs &= present[steps, 0]
        return float(departs.argmax()) if departs.any() else np.inf

    def as_played(self, point: Floats, step: int) -> Floats:
        """A point of the record, moved and turned as the character has been at that step."""
        take, then = self.recorded.take, self.step_in_record(step)
        step, was = min(step, len(self.track.position) - 1), take.position[then, 0]
        angle = angle_of(point - was) + self.track.heading[step] - take.heading[then, 0]
        moved = shifted(self.track.position[step], direction_of(angle) * flat_distance(point, was))
        moved[2] += point[2] - was[2]
        return moved
