"""A prop in flight: parabolas that end where points of its surface, swept along, meet something."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...world.arrays import (
    FLAT,
    UP,
    Floats,
    Mask,
    direction_of,
    length,
    shifted,
    transform,
    turned,
    unit,
)
from ...world.clock import STEP, STEPS_PER_SECOND
from ...world.interactions import Manner, Use, as_point
from ...world.stacks import loads_of
from ...world.stage import GRAVITY, Target
from ...world.triangles import TriangleTree, edge_points, normals
from ..view import View
from .hands import move_prop

FINEST_PROBES = 0.02  # metres apart
PROBES_ACROSS = 6
SKIN = 0.002  # metres that a prop keeps from what it meets
SURROUNDINGS = 4.0  # metres round a flight in which props, doors and bodies are minded
STEPS_AT_ONCE, LONGEST_FALL = 8, 6 * STEPS_PER_SECOND
RESTITUTION, SLIP = 0.28, 0.2  # the shares of its speed that it keeps: off a surface, and along it
SETTLES_BELOW, ROLLS_OFF = 0.5, 0.6  # metres a second
GENTLE_SLOPE = 0.7  # the upward part of a normal on which a prop can rest
OVERHANG = 0.03  # metres of air under its middle, at which a prop topples
MOST_BOUNCES = 16
UNDERFOOT, FAR_AND_WIDE = 0.3, 300.0  # metres
TRUNK = 0.7  # of a body's radius
BODY_SIDES = direction_of(np.linspace(0, 2 * np.pi, 9))


class Arc(NamedTuple):
    end: Floats
    steps: int
    climb: float
    """Metres a second upwards, at its start."""


class Contact(NamedTuple):
    legs: float
    """How far along the line it came."""
    normal: Floats
    probe: Floats


@dataclass(frozen=True, eq=False)
class Collider:
    """One prop, and all that it could run into."""

    probes: Floats
    """Points of its surface, from its base."""
    trees: tuple[TriangleTree, ...]

    def sweep(self, line: Floats) -> Contact | None:
        """What it first meets as its base goes along a polyline."""
        probes = self.probes
        starts, ends = ((part[:, None] + probes).reshape(-1, 3) for part in (line[:-1], line[1:]))
        contacts = []
        for tree in self.trees:
            ray, triangle, fraction = tree.hits(starts, ends)
            if len(ray):
                leg, probe = np.divmod(ray, len(probes))
                first = int((leg + fraction).argmin())
                normal = normals(tree.triangles[triangle[[first]]])[0][0]
                normal *= -np.sign(normal @ (ends - starts)[ray[first]])
                contacts.append(Contact((leg + fraction)[first], normal, probes[probe[first]]))
        return min(contacts, key=lambda contact: contact.legs, default=None)

    def furthest(self, start: Floats, end: Floats) -> Floats:
        """How near to the end of a straight line it can come."""
        contact = self.sweep(np.array([start, end]))
        if contact is None:
            return end
        return start + unit(end - start) * np.maximum(contact.legs * length(end - start) - SKIN, 0)

    def is_supported(self, base: Floats) -> bool:
        """Whether there is something under its middle, or under both sides of that."""
        feet = np.vstack([np.zeros(3), self.probes[self.probes[:, 2] < OVERHANG]])
        starts, held = base + feet, np.zeros(len(feet), dtype=bool)
        for tree in self.trees:
            held |= tree.first_hits(starts, starts - UP * OVERHANG)[0] >= 0
        spread = feet[held, :2] @ BODY_SIDES.T
        return bool((spread.max(axis=0, initial=-np.inf) >= 0).all())


def probes_of(prop: Target, turn: float, across: int = PROBES_ACROSS) -> Floats:
    """The outermost point of its surface in each cell of a lattice, and its lowest."""
    if not len(prop.triangles):
        return np.zeros((1, 3))
    spacing = max(FINEST_PROBES, max(2 * prop.radius, prop.height) / across)
    points = edge_points(prop.triangles, spacing / 2) - prop.position
    points = points[np.argsort(-length(points - UP * prop.height / 2), kind="stable")]
    _, kept = np.unique(np.floor(points / spacing), axis=0, return_index=True)
    return turned(points[np.append(kept, points[:, 2].argmin())], turn)


def collider_for(view: View, index: int, probes: Floats, near: Floats, rows: list[int]) -> Collider:
    """For a prop that will pass near some points. It is not stopped by some rows' bodies."""
    stage, things, bodies = view.stage, view.things, view.bodies
    low, high = near.min(axis=0) - SURROUNDINGS, near.max(axis=0) + SURROUNDINGS

    def is_near(points: Floats) -> Mask:
        return np.asarray(((low < points) & (points < high)).all(axis=-1))

    loose = [transform(leaf.matrix, leaf.door.triangles) for leaf in view.sight.leaves]
    loose += [m.triangles_at(view.step) for m in stage.scenery.movers if m.present[view.step]]
    props = view.interactions.loose_props(things)
    own = {index, *(loads_of(index, props[index], props, stage.targets) if index in props else ())}
    for other, placing in props.items():
        if other not in own and is_near(placing.base):
            loose.append(things.placed(other, stage.targets[other].triangles))
    ground = view.interactions.whereabouts(bodies)
    for row in np.setdiff1d(np.flatnonzero(bodies.present & is_near(ground)), rows).tolist():
        loose.append(_cone(ground[row], bodies.radius[row], bodies.height[row]))
    loose.append(_last_floor(view, bodies.position[rows[0]]))
    return Collider(probes, (view.sight.still, TriangleTree(np.concatenate(loose))))


def _cone(feet: Floats, radius: float, height: float) -> Floats:
    """A body: a prism with a pointed top, so that nothing comes to rest on a head."""
    foot = shifted(feet, BODY_SIDES * radius * TRUNK)
    shoulder = foot + UP * max(height - 2 * radius, 0)
    crown = np.broadcast_to(feet + UP * height, foot[1:].shape)
    faces = (
        (foot[:-1], foot[1:], shoulder[1:]),
        (foot[:-1], shoulder[1:], shoulder[:-1]),
        (shoulder[:-1], shoulder[1:], crown),
    )
    return np.concatenate([np.stack(face, axis=1) for face in faces])


def _last_floor(view: View, feet: Floats) -> Floats:
    """Under everything, for a scene with no floor and for what goes over the edge of one."""
    has_a_floor = not np.isnan(view.surface.floor_near(feet[None], UNDERFOOT, OVERHANG)[0])
    level = min(view.surface.solids.bounds[0][2], feet[2]) if has_a_floor else feet[2]
    corners = direction_of(np.arange(3) * 2 * np.pi / 3) * FAR_AND_WIDE
    return shifted(np.append(feet[:2], level), corners)[None]


def launch(start: Floats, end: Floats, steps: int) -> Floats:
    """The velocity that takes a prop from one point to another in so many steps."""
    seconds = steps * STEP
    return (end - start) / seconds + UP * GRAVITY * seconds / 2


def parabola(start: Floats, velocity: Floats, steps: Floats) -> Floats:
    seconds = steps[:, None] * STEP
    return start + velocity * seconds - UP * GRAVITY * seconds**2 / 2


def fly(collider: Collider, start: Floats, velocity: Floats) -> list[Arc]:
    """From bounce to bounce, until it is at rest."""
    arcs = []
    for _ in range(MOST_BOUNCES):
        if (impact := _impact(collider, start, velocity)) is None:
            break
        end, (legs, normal, probe) = impact
        # Each arc takes whole steps, so that a key falls on the very impact.
        steps = max(round(legs), 1)
        arcs.append(Arc(end, steps, float(velocity[2] * legs / steps)))
        start, velocity = end, velocity - UP * GRAVITY * legs * STEP
        into = min(float(velocity @ normal), 0)
        velocity, rebound = (velocity - normal * into) * SLIP, -into * RESTITUTION
        if normal[2] < GENTLE_SLOPE:
            velocity = velocity + normal * max(rebound, ROLLS_OFF / 2)
        elif rebound > SETTLES_BELOW:
            velocity = velocity + normal * rebound
        elif collider.is_supported(start):
            break
        else:
            velocity = (UP - unit(probe * FLAT)) * ROLLS_OFF
    return arcs


def _impact(collider: Collider, start: Floats, velocity: Floats) -> tuple[Floats, Contact] | None:
    for first in range(0, LONGEST_FALL, STEPS_AT_ONCE):
        line = parabola(start, velocity, np.arange(first, first + STEPS_AT_ONCE + 1.0))
        if contact := collider.sweep(line):
            leg = min(int(contact.legs), STEPS_AT_ONCE - 1)
            way = line[leg + 1] - line[leg]
            point = line[leg] + way * (contact.legs - leg) + contact.normal * SKIN
            return point, contact._replace(legs=first + contact.legs)
    return None


def record_flight(view: View, row: int, index: int, step: int, arcs: list[Arc]) -> int:
    """Of a prop that a row lets go at a step. Returns the step at which the flight ends."""
    for end, steps, climb in arcs:
        view.log.add(Use(row, Manner.FALL, step, step + steps, index, as_point(end), climb))
        step += steps
        move_prop(view, index, end, step)
    return step
