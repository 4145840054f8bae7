"""Small sets, and the real Bake button."""

import bpy
import numpy as np
from rigs.rig_driving import figure_of
from rigs.rig_watching import drift, own_drift, watch
from support.shapes import block, floor
from support.staging import empty, mesh_object

from offbook.addon.rigs import find_clips, make_copies
from offbook.addon.rigs.parts import parts_of

RISER, TREAD, STEPS = 0.17, 0.28, 8
FIRST_RISER = -1.5  # along Y, which characters face down
ROUND_THE_CORNER = (3.0, -3.5, 0)
SETS_APART = 30
ROUTE_LENGTH = 6.0  # round that corner, with some to spare
ADULT_HEIGHT, ROOMY_RADIUS = 1.75, 0.3  # of the body that the corner is built for
UPSTAIRS = (0, FIRST_RISER - STEPS * TREAD - 1.2, STEPS * RISER)


def add_object(name, triangles, location=(0, 0, 0)):
    obj = mesh_object(name, triangles)
    obj.location = location
    return obj


def add_corner(size=1.0, origin=(0, 0, 0)):
    """A floor, and a wall between the origin and `ROUND_THE_CORNER`."""
    add_object("Floor", floor(12) * size, origin)
    add_object("Wall", block(0.7, -2.5, 11, 11) * size, origin)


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
    goal.target = target if is_object else empty(target)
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
    walk, run = figure.clip_set.walk_speed, figure.clip_set.run_speed
    # A foot is down when it is within 1 cm of the floor, or less on a body smaller than ours.
    margin = 0.01 * min(1, figure.height / ADULT_HEIGHT)
    clips = {choice.purpose: choice.action for choice in find_clips(root)}
    own = [
        own_drift(armature, clips[gait], feet, margin) for gait in ("walk", "run") if gait in clips
    ]
    cases = [(walk / 2, own[0]), (walk, own[0])]
    cases += [((walk + run) / 2, max(own)), (run, own[-1])] if run else []

    size = max(figure.height / ADULT_HEIGHT, figure.radius / ROOMY_RADIUS)
    # A copy for each speed, each with a corner to itself, so that one bake serves them all.
    walkers = [root, *make_copies(root, len(cases) - 1)]
    for number, (walker, (speed, _)) in enumerate(zip(walkers, cases, strict=True)):
        origin = np.array([number * SETS_APART * size, 0, 0])
        add_corner(size, origin)
        walker.location, walker.offbook.speed = origin, speed
        walker.offbook.goals.clear()
        send(walker, origin + np.array(ROUND_THE_CORNER) * size)
    lasts = [round(24 * (ROUTE_LENGTH * size / speed + 1.5)) for speed, _ in cases]
    assert not bake(max(lasts))
    for walker, (speed, clip_drift), last in zip(walkers, cases, lasts, strict=True):
        twin = dict(zip(parts_of(root), parts_of(walker), strict=True))
        names = feet if armature else [twin[bpy.data.objects[foot]].name for foot in feet]
        yield speed, clip_drift, drift(watch(twin.get(armature), names, last=last), margin)
