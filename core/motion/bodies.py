"""Every character's body, as rows of shared arrays, and what each would like to do this step."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from enum import IntFlag
from typing import Any

import numpy as np

from ..world.arrays import Floats, Ints, Mask, left_of, spread, transform
from ..world.berths import ASHORE
from ..world.crowds import SPAWN_BITS
from ..world.stage import Stage
from ..world.tracks import Locomotion

ACCELERATION_PER_ROOT_SPEED = 2.2  # gives a walking adult 2.5 m/s² and a sprinter 6
TURN_RATE = 4.0  # radians a second
NIMBLE_RADIUS = 0.5  # anything wider turns more slowly
EYE_LEVEL = 0.9  # of the height
LONG = 3.0  # radii from nose to tail, from which a body is no disc
NOBODY = -1
STILL_SPEED = 0.05  # metres a second, below which a body looks to be standing
EASING, EASING_ALOFT = 0.6, 0.5  # the share of its acceleration with which a body means to stop


class Control(IntFlag):
    """What moves a body, when the kernels do not."""

    TRACK = 1
    """Its own keys, to the end of the shot: a hero's, or those of a bake that is kept."""
    HAND_RANGE = 2
    """The animator's keys, for a while."""
    INTERACTION = 4
    """It is held on its spot, reaching or sitting."""
    RECORD = 8
    """Its last bake, for as long as no edit reaches it."""
    CARRIED = 16
    """A mount, a ladder or an escalator."""


@dataclass(eq=False)
class Bodies:
    identity: Ints
    position: Floats
    velocity: Floats
    """Flat."""
    heading: Floats
    turning: Floats
    """Radians a second."""
    radius: Floats
    height: Floats
    speed: Floats
    top_speed: Floats
    acceleration: Floats
    turn_rate: Floats
    control: Ints
    """Flags of `Control`."""
    profile: Ints
    route_radius: Floats
    choice: Floats
    """The velocity that it has lately been choosing."""
    pick: Floats
    """What it last took from the fan instead of its preferred velocity, or NaN."""
    veer: Floats
    """How much it is bearing right for a crowd ahead."""
    in_lane: Mask
    """It is keeping to a lane in counterflow, where there is room for two to pass."""
    in_stripe: Mask
    """That lane is one of many side by side, and not one that walls dictate."""
    headway: Floats
    """Of late, the share of its preferred speed that it has made good."""
    stalled: Floats
    """For how many seconds it has been getting nowhere."""
    crowd: Ints
    """Its place among the Stage's crowds, or NOBODY for a single character."""
    model: Ints
    """Its place in its crowd's cast."""
    locomotion: Ints
    present: Mask
    """Not so before it enters, after it leaves, or once it is eaten."""
    aloft: Mask
    """In the air or the water."""
    climb: Floats
    """Metres a second upwards, while aloft."""
    pitch: Floats
    bank: Floats
    space: Floats
    """What its personal space is multiplied by."""
    hurry: Floats
    """What its speed is multiplied by."""
    rank: Ints
    """Who gives way to whom: 1 for a lead, and 0 for an extra."""
    is_person: Mask
    """It has a humanoid's body, and so a person's ways of starting, stopping and turning."""
    deck: Ints
    """The one that it stands on, or ASHORE."""
    is_vehicle: Mask
    spine: Floats
    """How much further than its radius it reaches, ahead and behind, while on the ground."""
    whole_spine: Floats
    """The same, for one who has no dealings at close quarters."""

    @classmethod
    def of(cls, stage: Stage) -> "Bodies":
        """Crowds' members are absent until they are given places."""
        characters, casting = stage.directed, stage.casting

        def column(name: str, kind: type = float) -> Any:
            return np.array([getattr(each, name) for each in characters], dtype=kind)[casting]

        count, radius, speed = len(casting), column("radius"), column("speed")
        crowd = np.maximum(casting - len(stage.characters), NOBODY)
        identity, locomotion = column("identity", np.int64), column("locomotion", np.int8)
        _, spawn = spread(np.bincount(casting))
        fastest = [max(c.speed, 0.0, *(goal.speed for goal in c.goals)) for c in characters]
        people = [bool(each.clip_set and each.clip_set.is_person) for each in stage.characters]
        people += [all(m.clip_set and m.clip_set.is_person for m in c.models) for c in stage.crowds]
        return cls(
            identity=np.where(crowd == NOBODY, identity, (identity << SPAWN_BITS) + spawn),
            position=column("position").reshape(-1, 3),
            velocity=np.zeros((count, 2)),
            heading=column("heading"),
            turning=np.zeros(count),
            radius=radius,
            height=column("height"),
            speed=speed,
            top_speed=np.maximum(column("top_speed"), speed),
            acceleration=ACCELERATION_PER_ROOT_SPEED * np.sqrt(fastest)[casting],
            turn_rate=TURN_RATE * np.sqrt(np.minimum(1, NIMBLE_RADIUS / radius)),
            control=np.array([Control.TRACK * bool(c.track) for c in characters], np.int8)[casting],
            profile=np.zeros(count, dtype=int),
            route_radius=radius.copy(),
            choice=np.zeros((count, 2)),
            pick=np.full((count, 2), np.nan),
            veer=np.zeros(count),
            in_lane=np.zeros(count, dtype=bool),
            in_stripe=np.zeros(count, dtype=bool),
            headway=np.ones(count),
            stalled=np.zeros(count),
            crowd=crowd,
            model=np.zeros(count, dtype=int),
            locomotion=locomotion,
            present=(crowd == NOBODY) & ~column("stands_in", bool) & ~stage.starts_offstage,
            aloft=locomotion & Locomotion.WALK == 0,
            climb=np.zeros(count),
            pitch=np.zeros(count),
            bank=np.zeros(count),
            space=np.ones(count),
            hurry=np.ones(count),
            is_person=np.array(people, dtype=bool)[casting],
            rank=np.zeros(count, dtype=np.int8),
            deck=np.full(count, ASHORE, dtype=np.int16),
            is_vehicle=np.array([bool(each.chassis) for each in characters], dtype=bool)[casting],
            spine=np.zeros(count),
            whole_spine=np.zeros(count),
        )

    @property
    def kinematic(self) -> Mask:
        """Who is not moved by the kernels. The others make way for these."""
        return self.control != 0

    @property
    def is_held(self) -> Mask:
        """The same as minds see it. One who follows its last bake thinks as it did then."""
        return self.control & ~Control.RECORD.value != 0

    @property
    def tracked(self) -> Mask:
        return self.control & Control.TRACK.value != 0

    @property
    def is_carried(self) -> Mask:
        return self.control & Control.CARRIED.value != 0

    @property
    def walking(self) -> Mask:
        """Who is simulated, and on the ground."""
        return self.present & ~self.kinematic & ~self.aloft

    def __len__(self) -> int:
        return len(self.identity)

    def take_control(self, rows: Ints | int, control: Control) -> None:
        self.control[rows] |= control.value
        if control == Control.INTERACTION:
            self.velocity[rows], self.turning[rows] = 0, 0

    def release_control(self, rows: Ints | int, control: Control) -> None:
        self.control[rows] &= ~control.value

    def impose(self, rows: Ints | int, **columns: Floats | Ints | Mask | float) -> None:
        """Put bodies as keys or an entrance have them, and not as the kernels would."""
        for name, values in columns.items():
            getattr(self, name)[rows] = values

    @contextmanager
    def set_aside(self, rows: Ints) -> Iterator[None]:
        """Those on foot go meanwhile as if some were not there."""
        rows = rows[self.present[rows]]
        self.present[rows] = False
        yield
        self.present[rows] = True

    def carry(self, rows: Ints, matrix: Floats, turn: float) -> None:
        """Put some elsewhere by a matrix that turns them so far, going on as they were."""
        self.position[rows] = transform(matrix, self.position[rows])
        self.heading[rows] += turn
        for flat in (self.velocity, self.choice, self.pick):
            flat[rows] = flat[rows] * np.cos(turn) + left_of(flat[rows]) * np.sin(turn)

    def measure_spines(self, stage: Stage) -> None:
        """Call once members have their sizes. A flier's length counts only aloft."""
        lengths = np.array([each.length for each in stage.directed])[stage.casting]
        for number, crowd in enumerate(stage.crowds):
            own, ratios = self.crowd == number, [each.length / each.height for each in crowd.models]
            lengths[own] = np.take(ratios, self.model[own]) * self.height[own]
        is_long = (lengths > LONG * self.radius) & ~self.is_person
        is_long &= self.locomotion == Locomotion.WALK
        self.whole_spine[:] = self.spine[:] = (lengths / 2 - self.radius) * is_long

    def draw_in(self, is_close: Mask) -> None:
        """Spots beside things and partners are found for discs, so some are those for now."""
        self.spine[:] = self.whole_spine * ~is_close

    def scale_speed_and_space(self, hurry: Floats, space: Floats) -> None:
        self.hurry[:], self.space[:] = hurry, space

    def set_ranks(self, is_lead: Mask) -> None:
        self.rank[:] = is_lead

    def forget_stalling(self, rows: Ints) -> None:
        self.stalled[rows] = 0


@dataclass(eq=False)
class Preferred:
    velocity: Floats
    heading: Floats
    """Which way to face while not going anywhere. NaN for no preference."""
    remaining: Floats
    """How far it means to go. It need not avoid anything beyond that."""
    quarry: Ints
    """Someone whom it is not to avoid, or NOBODY."""
    lane_inward: Floats
    """Across the nearest edge of its lane, or zero."""
    lane_leeway: Floats
    """How fast it may close on that edge."""
    climb: Floats
    """Metres a second upwards. One who can fly takes off for this."""
    pitch: Floats
    """How far up to point its nose while aloft. NaN follows its velocity."""
    lands: Mask
    """Whether it means to touch down, instead of keeping clear of the ground."""
    is_calm: Mask
    """It takes its time over turning."""
    steps_aside: Mask
    """It goes backwards or sideways, and keeps its heading."""

    @classmethod
    def none(cls, count: int) -> "Preferred":
        return cls(
            velocity=np.zeros((count, 2)),
            heading=np.full(count, np.nan),
            remaining=np.zeros(count),
            quarry=np.full(count, NOBODY),
            lane_inward=np.zeros((count, 2)),
            lane_leeway=np.zeros(count),
            climb=np.zeros(count),
            pitch=np.full(count, np.nan),
            lands=np.zeros(count, dtype=bool),
            is_calm=np.zeros(count, dtype=bool),
            steps_aside=np.zeros(count, dtype=bool),
        )

    def take_from(self, other: "Preferred", rows: Ints | slice) -> None:
        for each in fields(self):
            getattr(self, each.name)[rows] = getattr(other, each.name)[rows]
