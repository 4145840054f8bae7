"""Draws a preview's characters and crumbs in the viewport."""

from dataclasses import replace
from typing import Any

import gpu
import numpy as np
from gpu_extras.batch import batch_for_shader
from mathutils import Matrix

from ...core.motion.aboard import Aboard
from ...core.motion.bodies import Bodies
from ...core.orders.view import View
from ...core.perform.crowd.pose_cache import Snapshot
from ...core.perform.rotations import body_axes
from ...core.world.arrays import Floats, Ints
from .figures import Look

MOST_FIGURES = 1500  # beyond this, each is a stroke
STROKE_COLOUR = (1.0, 0.6, 0.15, 1.0)
CRUMB_COLOUR = (1.0, 0.9, 0.45, 1.0)
CRUMB_SIZE = 5.0  # pixels
CRUMB_LIFT = 0.02  # metres, so that they are not lost in the floor


class Picture:
    """What to draw, worked out once for each redraw and outside it."""

    def __init__(self, looks: list[Look], scale: float) -> None:
        self._looks, self._scale = looks, scale
        self._batches: dict[tuple[Look, Snapshot], Any] = {}
        self.figures: list[tuple[Look, Snapshot, Any]] = []
        self._strokes, self._crumbs = np.zeros((2, 0, 3))

    def update(self, view: View, aboard: Aboard) -> None:
        bodies, things = view.bodies, view.things
        drawn = bodies.present & ~np.isin(np.arange(len(bodies)), [*view.stage.tracks])
        self.figures = []
        position, heading = aboard.in_the_world(bodies, view.step)
        bodies = replace(bodies, position=position, heading=heading)
        for look in self._looks if len(bodies) <= MOST_FIGURES else ():
            rows, poses = look.understudies.rows, look.understudies.shown()
            look.prepare(set(poses))
            matrices = self._matrices(bodies, rows, look.understudies.sizes).tolist()
            self.figures += [
                (look, pose, Matrix(matrix))
                for pose, matrix, present in zip(poses, matrices, drawn[rows], strict=True)
                if present
            ]
            drawn[rows] = False
        feet = bodies.position[drawn]
        heads = feet + np.outer(bodies.height[drawn], (0, 0, 1))
        self._strokes = np.stack([feet, heads], axis=1).reshape(-1, 3)
        scattered = things.of_targets(
            np.flatnonzero([t.is_scattered for t in things.stage.targets])
        )
        self._crumbs = things.position[scattered[things.present[scattered]]]

    def draw(self) -> None:
        shader: Any = gpu.shader.from_builtin("SMOOTH_COLOR")
        gpu.state.depth_test_set("LESS_EQUAL")
        gpu.state.depth_mask_set(True)
        for look, pose, matrix in self.figures:
            if (look, pose) not in self._batches:
                corners, colours = (each.astype(np.float32) for each in look.surface(pose))
                content = {"pos": corners, "color": colours}
                self._batches[look, pose] = batch_for_shader(shader, "TRIS", content)
            gpu.matrix.push()
            gpu.matrix.multiply_matrix(matrix)
            self._batches[look, pose].draw(shader)
            gpu.matrix.pop()
        gpu.state.depth_mask_set(False)
        self._draw_plain("LINES", self._strokes, STROKE_COLOUR)
        gpu.state.point_size_set(CRUMB_SIZE)
        self._draw_plain("POINTS", self._crumbs + np.array([0, 0, CRUMB_LIFT]), CRUMB_COLOUR)
        gpu.state.point_size_set(1)
        gpu.state.depth_test_set("NONE")

    def _draw_plain(self, kind: Any, points: Floats, colour: tuple[float, ...]) -> None:
        if len(points):
            shader: Any = gpu.shader.from_builtin("UNIFORM_COLOR")
            shader.uniform_float("color", colour)
            content: Any = {"pos": (points / self._scale).astype(np.float32)}
            batch_for_shader(shader, kind, content).draw(shader)

    def _matrices(self, bodies: Bodies, rows: Ints, sizes: Floats) -> Floats:
        matrices = np.tile(np.eye(4), (len(rows), 1, 1))
        axes = body_axes(bodies.heading[rows], bodies.pitch[rows])
        cos, sin = np.cos(bodies.bank[rows, None]), np.sin(bodies.bank[rows, None])
        left, up = axes[:, :, 1].copy(), axes[:, :, 2].copy()
        axes[:, :, 1], axes[:, :, 2] = left * cos - up * sin, up * cos + left * sin
        matrices[:, :3, :3] = axes * (sizes / self._scale)[:, None, None]
        matrices[:, :3, 3] = bodies.position[rows] / self._scale
        return matrices
