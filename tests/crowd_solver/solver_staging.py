"""Stages with crowds, made without Blender, and measures of how clean their motion is."""

from dataclasses import dataclass

import numpy as np
from support.shapes import block, scenery

from offbook.core.minds.goals.kinds import GOAL_KINDS
from offbook.core.nav.router import Router
from offbook.core.orders.order import Status
from offbook.core.sim.state import begin
from offbook.core.sim.step import step
from offbook.core.world.clock import STEP, Clock
from offbook.core.world.pairs import close_pairs
from offbook.core.world.stage import Character, Crowd, Goal, Shape, Stage, Target
from offbook.core.world.work import finish

VARIATION = {"size_variation": 0.06, "pace_variation": 0.15}


def patch(x0, y0, x1, y1, z=0.0):
    a, b, c, d = (x0, y0, z), (x1, y0, z), (x1, y1, z), (x0, y1, z)
    return np.array([(a, b, c), (a, c, d)], dtype=float)


def slab(x0, y0, x1, y1, z=0.0):
    return block(x0, y0, x1, y1, z - 0.2, z)


def place(*patches, name="Place"):
    triangles = np.concatenate([patch(*each) for each in patches])
    return Target(name, Shape.PLACE, triangles.mean(axis=(0, 1)), triangles)


def point(*at, name="Point"):
    return Target(name, Shape.POINT, np.array((*at, 0)[:3], dtype=float))


def go_to(target=0, **settings):
    return Goal(GOAL_KINDS["GO_TO"].item.number, (target,), **settings)


def crowd(count, area, *goals, identity=1, variation=VARIATION, **settings):
    triangles = patch(*area)
    middle = triangles.mean(axis=(0, 1))
    character = Character(identity, f"Crowd {identity}", middle, goals=goals, **settings)
    return Crowd(character, count, triangles, **variation)


def stage_of(pieces, crowds, targets, seconds, fps=24, characters=(), **settings):
    clock = Clock(1, 1 + round(seconds * fps), fps)
    solids = scenery(*pieces) if isinstance(pieces, list) else pieces
    return Stage(solids, characters, tuple(targets), clock, crowds=tuple(crowds), **settings)


@dataclass
class Run:
    """Arrays by step and row."""

    position: np.ndarray
    heading: np.ndarray
    present: np.ndarray
    view: object
    scenery: object

    @property
    def seconds(self):
        return (len(self.position) - 1) * STEP

    @property
    def velocity(self):
        return np.diff(self.position[..., :2], axis=0) / STEP

    @property
    def radius(self):
        return self.view.bodies.radius

    @property
    def done(self):
        return self.view.orders.status == Status.DONE

    @property
    def messages(self):
        return [message.text for message in self.view.log.messages.values()]

    def overlap_share(self, every=2):
        """The share of agent-steps with an overlap of more than a quarter of the two radii."""
        overlapping = 0
        for points, present in zip(self.position[::every], self.present[::every], strict=True):
            overlapping += overlaps(points[present], self.radius[present])
        return overlapping / self.present[::every].sum()

    def depth_in(self, boxes, every=1):
        """How far, at the worst, a body is in any of some upright boxes."""
        present = self.present[::every]
        flat = self.position[::every, :, :2][present]
        radius = np.broadcast_to(self.radius, present.shape)[present]
        return max(float((radius - distance_to(box, flat)).max()) for box in boxes)

    def cleanness(self, boxes):
        every = 1 + self.present.size * len(boxes) // 20_000_000
        depth = max(self.depth_in(boxes, every), 0)
        return (
            f"Overlap in {self.overlap_share(every=5):.5f} of agent-frames, {100 * depth:.1f} cm "
            f"into a wall at most, {self.askew_share():.4f} of walking askew."
        )

    def askew_share(self):
        """The share of walking done more than 30 degrees off the way that the body faces."""
        velocity = self.velocity
        walking = self.present[1:] & (np.linalg.norm(velocity, axis=2) > 0.5)
        off = np.arctan2(velocity[..., 1], velocity[..., 0]) - self.heading[1:]
        return (np.cos(off[walking]) < np.cos(np.radians(30))).mean()


def overlaps(points, radius):
    """How many bodies overlap another by more than a quarter of the two radii."""
    one, other = close_pairs(points, 2 * radius.max(initial=1e-3))
    deep = np.linalg.norm(points[one] - points[other], axis=1) < 0.75 * (
        radius[one] + radius[other]
    )
    return len(np.union1d(one[deep], other[deep]))


def distance_to(box, flat):
    low, high = box.min(axis=(0, 1))[:2], box.max(axis=(0, 1))[:2]
    return np.linalg.norm(np.maximum(np.maximum(low - flat, flat - high), 0), axis=-1)


def play(stage, leave=False, each_step=None, until=None):
    """Run a stage. With `leave`, whoever arrives is gone, and it ends when all are.

    It also ends once `until` holds of the first and the latest positions.
    """
    state = finish(begin(stage, Router(stage.scenery)))
    view, frames = state.view, []
    bodies = view.bodies
    while True:
        poses = bodies.position.astype(np.float32), bodies.heading.astype(np.float32)
        frames.append((*poses, bodies.present.copy()))
        is_over = until and until(frames[0][0], bodies.position)
        if is_over or len(frames) == stage.clock.steps or not bodies.present.any():
            return Run(*map(np.array, zip(*frames, strict=True)), view, stage.scenery)
        if each_step:
            each_step(view)
        finish(step(state))
        if leave:
            bodies.present &= view.orders.status != Status.DONE
