"""A small scene with a story, a prop and some extras, and ways to look at its bake."""

import bpy
import numpy as np
from support.staging import agent, bake, empty, goal, ground, wall

from offbook.addon import actions
from offbook.addon.baked import motion_of
from offbook.addon.baked.crowds import whole_take

STORY = """Mia walks to the mark. Meanwhile, Tom picks up the mug.
Tom gives the mug to Mia.
Tom says to Mia "It is poisoned."
Mia says to Tom "What?"
Mia walks to the street."""


def tell(text):
    settings = bpy.context.scene.offbook
    settings.story = settings.story or bpy.data.texts.new("Story")
    settings.story.from_string(text)


def tavern(extras=0, seconds=20, person=agent):
    """Extras cross from side to side, between the table and the street."""
    ground()
    wall(-0.8, -0.45, 0.8, 0.45, 0, 0.75, name="Table")
    wall(2, 3.6, 4, 4.4, 0, 0.9, name="Bar")
    mug = wall(-0.04, -0.04, 0.04, 0.04, 0, 0.12, name="Mug")
    mug.location = 3, 3.7, 0.9
    empty((0, -6), "Street")
    empty((-1, -2), "Mark")
    mia, tom = person((-5, -5), name="Mia"), person((3, 2.8), name="Tom")
    for k in range(extras):
        side, y = (-1) ** k, -3 - 0.7 * k
        walker = agent((8 * side, y), (-8 * side, y), name=f"Extra {k}")
        walker.offbook.goals[0].start_frame = 1 + 60 * k
        goal(walker, "WAIT", duration=12)
    tell(STORY)
    assert not bake(seconds)
    return mia, tom, mug


def beat(words, who=None):
    """Its index, and a copy of it."""
    listed = enumerate(bpy.context.scene.offbook.beats)
    index, found = next(p for p in listed if words in p[1].label and who in (None, p[1].character))
    return index, range(found.first, found.last)


def retime(words, later=0, longer=0, who=None):
    index, frames = beat(words, who)
    first, last = frames.start + later, frames.stop + later + longer
    assert bpy.ops.offbook.retime_beat(index=index, first=first, last=last) == {"FINISHED"}
    return range(first, last)


def tracks():
    """By name, or by a member's row: where it is at each step of the Take as it is written."""
    scene = bpy.context.scene
    take, names = whole_take(scene), {obj.offbook.identity: obj.name for obj in scene.objects}
    rows = [names[identity] for identity in take.identities]
    rows += range(len(rows), take.heading.shape[1])
    return {name: take.position[:, row].astype(float) for row, name in enumerate(rows)}


def moved(before, after, by=0.01):
    """By name: the first step at which each is elsewhere."""
    gaps = {name: np.linalg.norm(after[name] - before[name], axis=1) > by for name in before}
    return {name: int(is_off.argmax()) for name, is_off in gaps.items() if is_off.any()}


def keys(obj, before=np.inf):
    curves = actions.fcurves(motion_of(obj))
    points = ((c.data_path, c.array_index, *p.co) for c in curves for p in c.keyframe_points)
    return [point for point in points if point[2] < before]


def said():
    return [message.text for message in bpy.context.scene.offbook.messages]


def warnings():
    return [each.text for each in bpy.context.scene.offbook.messages if each.level != "INFO"]
