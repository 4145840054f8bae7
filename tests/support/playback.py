"""Watches what Blender plays back, between the frames too. It shares no code with the engines."""

import bpy
import numpy as np
from mathutils import Vector
from mathutils.bvhtree import BVHTree

from offbook.tests.support.staging import HEIGHT, RADIUS

SAMPLES_PER_FRAME = 2
KNEES = 0.3


def is_set(obj):
    return obj.offbook.role in {"AUTO", "SCENERY", "OBSTACLE"}


def set_tree(unit, wanted=is_set):
    points, faces = [], []
    for instance in bpy.context.evaluated_depsgraph_get().object_instances:
        if instance.object.type == "MESH" and wanted(instance.object.original):
            mesh, first = instance.object.data, len(points)
            points += [instance.matrix_world @ vertex.co * unit for vertex in mesh.vertices]
            faces += [[first + index for index in face.vertices] for face in mesh.loop_triangles]
    return BVHTree.FromPolygons(points, faces)


class Playback:
    """Positions in metres, by sample and object."""

    def __init__(self, objects, radius=RADIUS, height=HEIGHT, moving=None):
        scene = bpy.context.scene
        self.unit = scene.unit_settings.scale_length
        self.rate = scene.render.fps * SAMPLES_PER_FRAME
        self.radius, self.height = np.broadcast_to(radius, len(objects)), height
        count = (scene.frame_end - scene.frame_start) * SAMPLES_PER_FRAME + 1
        self.frames = scene.frame_start + np.arange(count) / SAMPLES_PER_FRAME
        matrices, self.mover_trees = [], []
        for frame in self.frames:
            scene.frame_set(int(frame), subframe=frame % 1)
            matrices.append([[row[:] for row in obj.matrix_world] for obj in objects])
            if moving:
                self.mover_trees.append(set_tree(self.unit, lambda obj: obj == moving))
        matrices = np.array(matrices)
        self.set = set_tree(self.unit, lambda obj: is_set(obj) and obj != moving)
        scene.frame_set(scene.frame_start)
        self.position = matrices[..., :3, 3] * self.unit
        self.up = matrices[..., :3, 2] / np.linalg.norm(matrices[..., :3, 2], axis=-1)[..., None]
        self.heading = np.unwrap(np.arctan2(-matrices[..., 1, 1], -matrices[..., 0, 1]), axis=0)
        self.velocity = np.diff(self.position[..., :2], axis=0) * self.rate
        self.speed = np.linalg.norm(self.velocity, axis=-1)
        self.end = self.position[-1]

    def at(self, frame):
        return self.position[np.searchsorted(self.frames, frame)]

    def last_moving_frame(self, index=0):
        return self.frames[np.flatnonzero(self.speed[:, index] > 0.05)[-1]]

    def assert_ends_at(self, points, within=0.1):
        wanted = np.array([(*point, 0)[:3] for point in points])
        assert np.linalg.norm(self.end - wanted, axis=1).max() < within

    def assert_clean(self, off_ground=0.03, at_rest=True, given=()):
        own = [k for k in range(len(self.radius)) if k not in given]
        self._assert_out_of_the_set(own, off_ground)
        self._assert_apart()
        assert self.up[:, own, 2].min() > np.cos(np.radians(0.5))
        way = np.arctan2(self.velocity[..., 1], self.velocity[..., 0])
        astray = np.abs(np.angle(np.exp(1j * (way - self.heading[1:]))))[:, own]
        assert astray[self.speed[:, own] > 0.6].max(initial=0) < np.radians(35)
        turning = np.abs(np.diff(self.heading[:, own], axis=0)) * self.rate
        assert turning.max() < 4.6
        quarter_second = self.rate // 4
        change = self.velocity[quarter_second:, own] - self.velocity[:-quarter_second, own]
        assert np.linalg.norm(change, axis=-1).max() * 4 < 5
        if at_rest:
            assert self.speed[-self.rate :, own].max() < 0.01
            assert turning[-self.rate :].max() < np.radians(2)

    def _assert_out_of_the_set(self, own, off_ground):
        up = Vector((0, 0, 1))
        levels = np.linspace(KNEES + self.radius, self.height - self.radius, 4).T.tolist()
        for sample, row in enumerate(self.position):
            trees = [self.set, *self.mover_trees[sample : sample + 1]]
            for k in own:
                feet, radius = Vector(row[k]), self.radius[k]
                where = f"body {k} on frame {self.frames[sample]} at {feet[:]}"
                for level in levels[k]:
                    for tree in trees:
                        assert tree.find_nearest(feet + up * level, radius - 0.02)[0] is None, where
                if off_ground:
                    _, _, _, drop = self.set.ray_cast(feet + up * KNEES, -up)
                    assert drop is not None, where
                    gap = abs(drop - KNEES)
                    assert gap <= off_ground or gap <= self._riser_near(feet), where

    def _riser_near(self, feet):
        """The highest step within a stride, found as a jump in the ground."""
        across = np.arange(-0.4, 0.4, 0.02)
        lines = [
            [feet + Vector((x * d, y * d, 0.6)) for d in across]
            for x, y in ((1, 0), (0, 1), (1, 1), (1, -1))
        ]
        drops = [[self.set.ray_cast(p, (0, 0, -1))[3] or np.nan for p in line] for line in lines]
        return min(np.nanmax(np.abs(np.diff(drops))), 0.28)

    def _assert_apart(self):
        offsets = self.position[:, :, None] - self.position[:, None]
        apart = np.linalg.norm(offsets[..., :2], axis=-1) / (self.radius[:, None] + self.radius)
        apart[(np.abs(offsets[..., 2]) > self.height) | np.eye(len(self.radius), dtype=bool)] = (
            np.inf
        )
        assert (apart.min(axis=2) < 0.75).mean() < 1e-3
        assert apart.min() > 0.5
