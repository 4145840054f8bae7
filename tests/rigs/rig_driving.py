"""Sends characters along exact paths, such as a side-step, which no goal would give."""

import bpy
import numpy as np
from mathutils import Matrix, Vector

from offbook.addon import actions
from offbook.addon.bake.performance import Schedule, finish_performances, write_performance
from offbook.addon.ownership import Transaction
from offbook.addon.rigs import RigCache, find_clips, measure
from offbook.core.perform import Cues, Individual, perform

STEP = 1 / 24
CARRIER = "Test Carrier"


def figure_of(root, cache=None):
    unit = bpy.context.scene.unit_settings.scale_length
    carrier = root.parent
    if carrier is None or not carrier.name.startswith(CARRIER):
        return measure(root, find_clips(root, cache), unit, cache)
    root.parent = None
    figure = figure_of(root, cache)
    root.parent = carrier
    return figure


def path(speed, seconds=4.0, turn=0.0, heading=0.3):
    """Positions and headings. Speed and turn are numbers, or functions of the time."""
    times = np.arange(round(seconds / STEP) + 1) * STEP
    speeds, turns = (each(times) if callable(each) else each + 0 * times for each in (speed, turn))
    headings = heading + np.cumsum(turns) * STEP
    moves = np.column_stack([np.cos(headings), np.sin(headings), 0 * times]) * speeds[:, None]
    return np.cumsum(moves * STEP, axis=0), headings


def drive(roots, paths, ground=None, attention=None, gesture=None):
    """Perform the paths. Each root rides on a keyed parent, so nothing of its own is touched."""
    cache = RigCache()
    figures = [figure_of(root, cache) for root in roots]
    performances = [
        perform(figure.clip_set, Cues(*route, attention, gesture), Individual(1, row), ground)
        for row, (figure, route) in enumerate(zip(figures, paths, strict=True))
    ]
    scene = bpy.context.scene
    frames = scene.frame_start + np.arange(len(paths[0][0])) * STEP * scene.render.fps
    scene.frame_end = int(frames[-1])
    with Transaction(scene) as undo:
        performers = [
            write_performance(root, figure, performance, Schedule(frames), undo)
            for root, figure, performance in zip(roots, figures, performances, strict=True)
        ]
        undo.keep()
        finish_performances(performers)
        undo.commit()
    for root, figure, performance, route in zip(roots, figures, performances, paths, strict=True):
        carry(root, figure, frames, *route, performance.pitch)
    return performances


def carry(root, figure, frames, positions, headings, pitch):
    scene = bpy.context.scene
    unit = scene.unit_settings.scale_length
    if root.parent is None:
        root.parent = bpy.data.objects.new(CARRIER, None)
        scene.collection.objects.link(root.parent)
    turn_back = Matrix.Rotation(-figure.facing, 4, "Z")
    root.matrix_parent_inverse = turn_back @ Matrix.Translation(-Vector(figure.ground / unit))
    animation = root.parent.animation_data_create()
    if animation.action:
        bpy.data.actions.remove(animation.action)
    action = actions.new_action(CARRIER)
    turns = np.column_stack([0 * pitch, -pitch, headings])
    for name, rows in (("location", positions / unit), ("rotation_euler", turns)):
        for index in range(3):
            curve = actions.new_fcurve(action, name, index, "Path")
            actions.set_keys(curve, frames, rows[:, index])
    actions.assign(animation, action)
