"""Small sets, and the real Bake button."""

import bpy
import numpy as np
from rigs.rig_driving import figure_of
from rigs.rig_watching import drift, own_drift, watch
from support.shapes import block, floor

from offbook.addon.rigs import find_clips

RISER, TREAD, STEPS = 0.17, 0.28, 8
FIRST_RISER = -1.5  # along Y, which characters face down
ROUND_THE_CORNER = (3.0, -3.5, 0)
ROUTE_LENGTH = 6.0  # round that corner, with some to spare
ADULT_HEIGHT, ROOMY_RADIUS = 1.75, 0.3  # of the body that the corner is built for
UPSTAIRS = (0, FIRST_RISER - STEPS * TREAD - 1.2, STEPS * RISER)


def add_object(name, triangles=None, location=(0, 0, 0)):
    mesh = None
    if triangles is not None:
        mesh = bpy.data.meshes.new(name)
        corners = np.arange(3 * len(triangles)).reshape(-1, 3)
        mesh.from_pydata(triangles.reshape(-1, 3).tolist(), [], corners.tolist())
    obj = bpy.data.objects.new(name, mesh)
    obj.location = location
    bpy.context.scene.collection.objects.link(obj)
    return obj


def add_corner(size=1.0):
    """A floor, and a wall between the origin and `ROUND_THE_CORNER`."""
    add_object("Floor", floor(12) * size)
    add_object("Wall", block(0.7, -2.5, 11, 11) * size)


def add_stairs(ground=True, slabs=True):
    """A flight between the origin and `UPSTAIRS`: slabs on one another, or boxes side by side."""
    edges = FIRST_RISER - TREAD * np.arange(STEPS)
    backs = np.full(STEPS, -7) if slabs else np.append(edges[1:], -7)
    treads = [
        block(-1, backs[k], 1, edges[k], k * RISER * slabs, (k + 1) * RISER) for k in range(STEPS)
    ]
    add_object("Stairs", np.concatenate(treads))
    if ground:
        add_object("Floor", floor(12))


def stair_height(points):
    return np.clip(np.ceil((FIRST_RISER - points[..., 1]) / TREAD), 0, STEPS) * RISER


def send(agent, target, kind="GO_TO"):
    """Make an object an agent, with one more goal: an object, or a place to put an empty."""
    agent.offbook.role = "AGENT"
    goal = agent.offbook.goals.add()
    goal.kind = kind
    is_object = isinstance(target, bpy.types.Object)
    goal.target = target if is_object else add_object("Goal", location=target)
    return goal


def bake(frames=None):
    """Returns the messages, as one text."""
    scene = bpy.context.scene
    scene.frame_end = frames or scene.frame_end
    assert bpy.ops.offbook.bake() == {"FINISHED"}
    return "\n".join(message.text for message in scene.offbook.messages)


def activate(obj):
    bpy.context.view_layer.update()
    bpy.ops.object.select_all(action="DESELECT")
    obj.select_set(True)
    bpy.context.view_layer.objects.active = obj


def reload(folder):
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "shot.blend"))
    bpy.ops.wm.open_mainfile(filepath=str(folder / "shot.blend"))
    return bpy.context.scene


def drift_round_a_corner(root, armature, feet):
    """Rows of a speed, the drift of the clips that it plays, and the drift of the bake."""
    figure = figure_of(root)
    walk, run = figure.repertoire.walk_speed, figure.repertoire.run_speed
    # A foot is down when it is within 1 cm of the floor, or less on a body smaller than ours.
    margin = 0.01 * min(1, figure.height / ADULT_HEIGHT)
    clips = {choice.purpose: choice.action for choice in find_clips(root)}
    own = [
        own_drift(armature, clips[gait], feet, margin) for gait in ("walk", "run") if gait in clips
    ]
    cases = [(walk / 2, own[0]), (walk, own[0])]
    cases += [((walk + run) / 2, max(own)), (run, own[-1])] if run else []

    size = max(figure.height / ADULT_HEIGHT, figure.radius / ROOMY_RADIUS)
    add_corner(size)
    send(root, np.array(ROUND_THE_CORNER) * size)
    for speed, clip_drift in cases:
        root.offbook.speed = speed
        assert not bake(round(24 * (ROUTE_LENGTH * size / speed + 2)))
        yield speed, clip_drift, drift(watch(armature, feet), margin)
