"""Judges motion in air and water. It shares no code with the engines."""

from dataclasses import dataclass

import bpy
import numpy as np
import pytest
from mathutils.bvhtree import BVHTree
from support.playback import is_set, set_tree

SAMPLES_PER_FRAME = 2
MOST_ASTRAY, JOSTLED = 0.002, 0.02  # what is wanted, and what a crush must not get worse than
BEADS = np.linspace(-1, 1, 5)


def is_scenery(obj):
    return is_set(obj) and (obj.parent is None or is_scenery(obj.parent))


def tree_of(triangles):
    corners = np.arange(3 * len(triangles)).reshape(-1, 3)
    return BVHTree.FromPolygons(np.reshape(triangles, (-1, 3)).tolist(), corners.tolist())


@dataclass
class Flight:
    """By sample and body. Each body is a capsule: a radius, and half the length of its axis."""

    middle: np.ndarray
    forward: np.ndarray
    left: np.ndarray
    radius: np.ndarray
    spine: np.ndarray
    rate: float
    trees: list
    """The set at each sample."""

    @classmethod
    def played(cls, objects, radius, length=0.0, lift=0.0, moving=False):
        """What Blender plays back. `lift` is from each origin up to the body's middle."""
        scene, matrices, trees = bpy.context.scene, [], []
        count = (scene.frame_end - scene.frame_start) * SAMPLES_PER_FRAME + 1
        for frame in scene.frame_start + np.arange(count) / SAMPLES_PER_FRAME:
            scene.frame_set(int(frame), subframe=frame % 1)
            matrices.append([np.array(obj.matrix_world) for obj in objects])
            trees.append(set_tree(1, is_scenery) if moving or not trees else trees[0])
        scene.frame_set(scene.frame_start)
        matrices = np.array(matrices)
        axes = matrices[..., :3, :3] / np.linalg.norm(matrices[..., :3, :3], axis=-2, keepdims=True)
        middle = matrices[..., :3, 3] + axes[..., 2] * np.reshape(lift, (-1, 1))
        radius = np.broadcast_to(radius, len(objects))
        spine, rate = np.maximum(length / 2 - radius, 0), scene.render.fps * SAMPLES_PER_FRAME
        return cls(middle, -axes[..., 1], axes[..., 0], radius, spine, rate, trees)

    @classmethod
    def taken(cls, take, triangles, height, length):
        """A Take, for scenes too large to play. Bodies are as wide as they are high."""
        heading, (pitch, bank) = take.heading, np.moveaxis(take.tilt, -1, 0)
        level = np.stack([np.cos(heading), np.sin(heading), 0 * heading], axis=-1)
        side = np.stack([-np.sin(heading), np.cos(heading), 0 * heading], axis=-1)
        cos, sin, z = np.cos(pitch)[..., None], np.sin(pitch)[..., None], np.array([0, 0, 1])
        left = side * np.cos(bank)[..., None] - (z * cos - level * sin) * np.sin(bank)[..., None]
        radius = np.broadcast_to(height, heading.shape[1]) / 2
        middle, spine = take.position + radius[:, None] * z, np.maximum(length / 2 - radius, 0)
        trees = [tree_of(triangles)] * len(middle)
        return cls(middle, level * cos + z * sin, left, radius, spine, 24, trees)

    @property
    def velocity(self):
        return np.diff(self.middle, axis=0) * self.rate

    @property
    def speed(self):
        return np.linalg.norm(self.velocity, axis=-1)

    @property
    def pitch(self):
        return np.degrees(np.arcsin(self.forward[..., 2]))

    @property
    def bank(self):
        """Degrees, left wing down."""
        return -np.degrees(np.arcsin(self.left[..., 2]))

    @property
    def turning(self):
        heading = np.unwrap(np.arctan2(self.forward[..., 1], self.forward[..., 0]), axis=0)
        return np.diff(heading, axis=0) * self.rate

    @property
    def end(self):
        return self.middle[-1]

    def assert_clean(self, cruise, acceleration, at_rest=False, in_a_crush=False):
        """`cruise` is the speed of the slowest kind, and `acceleration` the most of any."""
        assert self.deepest_in_the_set() < 0.02
        overlaps = self.overlaps()
        assert (overlaps > 0.25).mean() < 1e-3
        assert overlaps.max() < 0.5
        assert np.abs(self.pitch).max() < 41
        assert np.abs(self.bank).max() < 56
        assert np.abs(self.turning).max() < 4.6
        assert np.abs(np.diff(self.pitch, axis=0)).max() * self.rate < 240

        velocity, speed = self.velocity, self.speed
        assert self.astray(cruise) <= (JOSTLED if in_a_crush else MOST_ASTRAY)
        quarter = int(self.rate // 4)
        change = 4 * np.linalg.norm(velocity[quarter:] - velocity[:-quarter], axis=-1)
        assert (change > acceleration).mean() < 1e-3
        if at_rest:
            assert speed[-int(self.rate) :].max() < 0.01
            assert np.abs(self.turning[-int(self.rate) :]).max() < np.radians(2)

    def astray(self, cruise):
        """The share of the time under way for which bodies go over 35 degrees from their facing."""
        ahead, speed = np.sum(self.velocity * self.forward[1:], axis=-1), self.speed
        going = speed > cruise / 2
        return (ahead[going] < np.cos(np.radians(35)) * speed[going]).sum() / max(going.sum(), 1)

    def expect_to_be_jostled(self, cruise):
        """Call last, after `in_a_crush`, so that the shortfall shows in every run."""
        if (astray := self.astray(cruise)) > MOST_ASTRAY:
            pytest.xfail(f"bodies in a crush go sideways for {astray:.1%} of the time")

    def deepest_in_the_set(self):
        deepest, free = 0.0, np.zeros(len(self.radius))
        reach = self.radius + self.spine
        for sample, tree in enumerate(self.trees):
            here, before = self.middle[sample], self.middle[max(sample - 1, 0)]
            moved = np.linalg.norm(here - before, axis=-1)
            free = (free - moved) * (tree is self.trees[sample - 1])
            for k in np.flatnonzero(free < reach):
                free[k] = tree.find_nearest(here[k])[3] or 1e9
                if moved[k] > 1e-6:
                    through = tree.ray_cast(before[k], here[k] - before[k], moved[k])[0]
                    assert through is None, f"body {k} goes through the set at {through}"
                for bead in BEADS if free[k] < reach[k] else ():
                    point = here[k] + self.forward[sample, k] * self.spine[k] * bead
                    deepest = max(deepest, self.radius[k] - tree.find_nearest(point)[3])
        return deepest

    def overlaps(self):
        """For each sample and body, its deepest overlap, as a share of the two radii."""
        worst, reach = np.zeros(self.middle.shape[:2]), self.radius + self.spine
        for sample, (middle, forward) in enumerate(zip(self.middle, self.forward, strict=True)):
            middle = middle.astype(float)
            squares = (middle**2).sum(axis=1)
            apart = squares[:, None] + squares - 2 * middle @ middle.T
            one, other = np.nonzero(apart < (reach[:, None] + reach) ** 2)
            one, other = one[one != other], other[one != other]
            beads = middle[:, None] + (forward * self.spine[:, None])[:, None] * BEADS[:, None]
            gaps = np.linalg.norm(beads[one, :, None] - beads[other, None], axis=-1)
            share = 1 - gaps.min(axis=(1, 2), initial=1e9) / (self.radius[one] + self.radius[other])
            np.maximum.at(worst[sample], one, share)
        return worst
