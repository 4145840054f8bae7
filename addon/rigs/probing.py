"""Nudges a stand-in's bones one at a time, to see what each really moves.

A bone that deforms the mesh may obey constraints, and then it is some other bone that has to be
keyed. Trying each is the one test that works for any rig.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from ...core.perform.rotations import compose, from_axes, from_vector, to_vector
from ...core.world.arrays import Floats, length
from .anatomy import rotations
from .keying import quaternion_of, rotation_rows
from .parts import Channel, read_property
from .stand_in import StandIn

ANGLE = 0.2  # radians
DISTANCE = 0.005  # of the body's height
TOLERANCE = 0.25  # of a nudge
ASKEW = np.array([0.5, 0.62, 0.6]) / np.linalg.norm([0.5, 0.62, 0.6])


class Response(NamedTuple):
    """Of every node, in the world, and as shares of the nudge."""

    turn: Floats
    """A rotation vector."""
    shift: Floats
    """After a turn, this is as long as the lever."""


class Prober:
    def __init__(self, rig: StandIn, height: float) -> None:
        self.rig, self.height, self.rest = rig, height, rig.matrices()
        self.places, self._axes = self.rest[:, :3, 3], rotations(self.rest)
        self.turned, self.moved = cache(self._turned), cache(self._moved)

    def own_turn(self, node: int) -> Floats:
        mode, channel = self.rig.nodes[node].rotation_mode, self.rig.nodes[node].rotation
        return quaternion_of(mode, self._value(channel))

    def turns(self, control: int, node: int) -> bool:
        """Whether a node turns just as a control does."""
        turn = self.turned(control).turn
        obeys = length(turn[control]) > 1 - TOLERANCE
        return bool(obeys and length(turn[node] - turn[control]) < TOLERANCE)

    def carries(self, control: int, node: int) -> bool:
        """Whether a node goes round a control's joint, more or less, as that turns."""
        turn, shift = self.turned(control)
        lever = self.places[node] - self.places[control]
        miss = length(shift[node] - np.cross(turn[control], lever))
        return bool(miss < 2 * TOLERANCE * length(np.cross(turn[control], lever)) + self._near)

    def is_at(self, control: int, node: int) -> bool:
        return bool(length(self.places[control] - self.places[node]) < self._near)

    def moves(self, control: int, node: int) -> bool:
        shift = self.moved(control).shift
        obeys = length(shift[control]) > 1 - TOLERANCE
        return bool(obeys and length(shift[node] - shift[control]) < 2 * TOLERANCE)

    def to_location(self, control: int, carrier: int) -> Floats:
        """The matrix that turns a shift, in a carrier's own space, into a control's location."""
        amount = self._step(control)
        shifts = [self._shifted(control, axis * amount)[control, :3, 3] for axis in np.eye(3)]
        columns = (np.array(shifts) - self.places[control]).T / amount
        return np.asarray(np.linalg.pinv(columns) @ self.rest[carrier, :3, :3])

    @property
    def _near(self) -> float:
        return DISTANCE * self.height

    def _step(self, control: int) -> float:
        return self._near / float(length(self.rest[control, :3, 0]))

    def _turned(self, control: int) -> Response:
        node = self.rig.nodes[control]
        nudged = compose(self.own_turn(control), from_vector(ASKEW * ANGLE))
        (value,) = rotation_rows(node.rotation_mode, [nudged])[1]
        return self._response(self._with(node.rotation, value), ANGLE, ANGLE)

    def _moved(self, control: int) -> Response:
        matrices = self._shifted(control, ASKEW * self._step(control))
        return self._response(matrices, DISTANCE, self._near)

    def _shifted(self, control: int, shift: Floats) -> Floats:
        channel = self.rig.nodes[control].channel("location")
        return self._with(channel, self._value(channel) + shift)

    def _response(self, matrices: Floats, angle: float, distance: float) -> Response:
        turns = to_vector(from_axes(rotations(matrices) @ self._axes.swapaxes(1, 2)))
        return Response(turns / angle, (matrices[:, :3, 3] - self.places) / distance)

    def _value(self, channel: Channel) -> Floats:
        return np.asarray(read_property(self.rig.parts[channel.part], channel.path))

    def _with(self, channel: Channel, value: Floats) -> Floats:
        original = self._value(channel)
        self.rig.pose({channel: value})
        matrices = self.rig.matrices()
        self.rig.pose({channel: original})
        return matrices
