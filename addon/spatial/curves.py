"""A curve as one line to walk along, however many splines and modifiers make it up."""

from itertools import pairwise
from typing import Any

import bpy
import numpy as np
from mathutils.geometry import interpolate_bezier

from ...core.world.arrays import Floats, is_loop, length

BEZIER_POINTS = 24
TOUCHING = 0.02  # of the whole length, between two ends


def local_line(obj: Any, depsgraph: Any) -> Floats:
    """Without its bevel. A closed one ends where it begins."""
    return _chained(local_lines(obj, depsgraph))


def local_lines(obj: Any, depsgraph: Any) -> list[Floats]:
    """The same for each of its splines."""
    if not (obj.modifiers or obj.data.shape_keys):
        return [_spline_line(spline) for spline in obj.data.splines]
    evaluated = obj.evaluated_get(depsgraph)
    lines = _wires(evaluated.to_mesh())
    evaluated.to_mesh_clear()
    if not lines:  # it has faces, so only what bends its splines can be told from its bevel
        curve = evaluated.to_curve(depsgraph, apply_modifiers=True)
        lines = [_spline_line(spline) for spline in curve.splines]
        evaluated.to_curve_clear()
    return lines


def _chained(lines: list[Floats]) -> Floats:
    """End to nearest end, going the way in which the first was drawn."""
    lines = [line for line in lines if len(line) > 1]
    if not lines:
        return np.zeros((0, 3))
    touching = TOUCHING * sum(length(np.diff(line, axis=0)).sum() for line in lines)
    whole = lines.pop(0)
    while lines:
        ends = np.array([line[[0, -1]] for line in lines])
        after, before = length(ends - whole[-1]), length(ends - whole[0])
        goes_before = before.min() < min(after.min(), touching) and not is_loop(whole)
        gaps = before if goes_before and after.min() > touching else after
        index, end = np.unravel_index(gaps.argmin(), gaps.shape)
        line = lines.pop(int(index))[:: -1 if end else 1][int(gaps.min() == 0) :]
        whole = np.vstack([whole, line] if gaps is after else [line[::-1], whole])
    return whole


def _wires(mesh: Any) -> list[Floats]:
    """The runs of edges in a mesh with no faces."""
    if mesh is None or mesh.polygons:
        return []
    points = np.array([vertex.co for vertex in mesh.vertices])
    neighbours: dict[int, list[int]] = {index: [] for index in range(len(points))}
    for a, b in (edge.vertices for edge in mesh.edges):
        neighbours[a].append(b)
        neighbours[b].append(a)
    lines = []
    for first in sorted(neighbours, key=lambda index: len(neighbours[index]) != 1):
        run = [first]
        while neighbours[run[-1]]:
            following = min(neighbours[run[-1]])
            neighbours[run[-1]].remove(following)
            neighbours[following].remove(run[-1])
            run.append(following)
        lines += [points[run]] * (len(run) > 1)
    return lines


def _spline_line(spline: Any) -> Floats:
    if spline.type == "BEZIER":
        knots = list(spline.bezier_points)
        knots += knots[:1] * spline.use_cyclic_u
        arcs = (
            interpolate_bezier(a.co, a.handle_right, b.handle_left, b.co, BEZIER_POINTS)[1:]
            for a, b in pairwise(knots)
        )
        line = np.array([knots[0].co, *(point for arc in arcs for point in arc)])
    else:
        line = _tessellated(spline)
    if spline.use_cyclic_u and len(line):
        line = np.vstack([line[: -1 if spline.type == "BEZIER" else None], line[0]])
    return line


def _tessellated(spline: Any) -> Floats:
    """Blender evaluates a NURBS only as part of an object, so a bare copy is made for a moment."""
    curve: Any = bpy.data.curves.new("Offbook", "CURVE")
    obj = bpy.data.objects.new("Offbook", curve)
    try:
        curve.dimensions = "3D"
        copy = curve.splines.new(spline.type)
        copy.points.add(len(spline.points) - 1)
        for point, original in zip(copy.points, spline.points, strict=True):
            point.co = original.co
        for name in ("order_u", "use_cyclic_u", "use_endpoint_u", "use_bezier_u"):
            setattr(copy, name, getattr(spline, name))
        mesh: Any = obj.to_mesh()
        return np.array([vertex.co for vertex in mesh.vertices]).reshape(-1, 3)
    finally:
        bpy.data.objects.remove(obj)
        bpy.data.curves.remove(curve)
