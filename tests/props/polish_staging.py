"""Short scenes in which characters depend on each other, and ways to polish and watch them."""

import bpy
import numpy as np
from props_staging import agent, bake, chair, cup, empty, floor, go_to_frame, table

from offbook.addon import actions, baked
from offbook.addon.baked.store import stored_take

ERRAND = """Tom picks up the mug. Meanwhile, Mia walks to the spot.
Tom gives the mug to Mia.
Mia says to Tom "Thanks."
Mia sits on the chair. Meanwhile, Tom walks to the street."""
LAST_FRAME = 410


def tell(story):
    settings = bpy.context.scene.offbook
    settings.story = settings.story or bpy.data.texts.new("Story")
    settings.story.from_string(story)


def kitchen(kind="BOX"):
    floor(), table((0, 0)), chair((-2, 0)), empty("Street", (2.5, -3)), empty("Spot", (-1, -1.6))
    mug = cup((0.25, -0.25, 0.75), "Mug")
    return agent(kind, "Mia", (-2, -2.5)), agent(kind, "Tom", (1.2, -1)), mug


def errand(kind="BOX"):
    mia, tom, mug = kitchen(kind)
    tell(ERRAND)
    warnings = bake(LAST_FRAME)
    assert not warnings, warnings
    return mia, tom, mug


def paths(*objects, every=4):
    """By frame and object."""
    scene, places = bpy.context.scene, []
    for frame in range(scene.frame_start, scene.frame_end + 1, every):
        go_to_frame(frame)
        places.append([obj.matrix_world.translation[:] for obj in objects])
    return np.array(places)


def furthest(one, other):
    return np.linalg.norm(one - other, axis=-1).max()


def shift_keys(obj, metres, keys=slice(None), axis=0):
    curves = actions.fcurves(baked.motion_of(obj))
    [curve] = [c for c in curves if (c.data_path, c.array_index) == ("delta_location", axis)]
    for point in list(curve.keyframe_points)[keys]:
        for part in (point.co, point.handle_left, point.handle_right):
            part.y += metres
    curve.update()


def nudge(obj):
    shift_keys(obj, 0.03, slice(1, 2))


def happenings():
    """What changed hands, who sat and who spoke, and when."""
    take = stored_take(bpy.context.scene)
    return (
        [(each.giver, each.taker, each.step) for each in take.handovers],
        [(each.character, each.sits, each.rises) for each in take.sittings],
        [(each.speaker, each.start, each.words) for each in take.speeches],
    )


def rebake():
    """The warnings, but for the one that says that edited keys were kept."""
    return [text for text in bake(bpy.context.scene.frame_end) if "kept as if locked" not in text]
