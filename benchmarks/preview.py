"""200 pigeons in the live preview, beside Blender playing the same rigs' own walk."""

import time

import bpy
import numpy as np

import offbook
from offbook.addon.presets import table_from_preset
from offbook.addon.preview.session import Session
from offbook.addon.rigs import make_copies

COUNT, STEPS, WARM_UP = 200, 480, 48


def square() -> None:
    """Pigeons on crumbs, with a child who runs through them."""
    bpy.ops.wm.read_homefile(use_empty=True)
    bpy.ops.mesh.primitive_plane_add(size=30)
    bpy.ops.offbook.add_character(kind="CHILD")
    child = bpy.context.object
    child.location.x, child.offbook.table = -9, table_from_preset("child")
    bpy.ops.offbook.add_character(kind="BIRD")
    pigeon = bpy.context.object
    pigeon.offbook.noun, pigeon.offbook.table = "pigeon", table_from_preset("pigeon")
    spots = np.random.default_rng(0).permutation(np.mgrid[-8:8, -8:8].reshape(2, -1).T) * 0.8
    for bird, spot in zip([pigeon, *make_copies(pigeon, COUNT - 1)], spots, strict=False):
        bird.location = (*spot, 0)


def main() -> None:
    offbook.register()
    square()
    began = time.process_time()
    session = Session(bpy.context.scene)
    print(f"Starting: {time.process_time() - began:.1f} s")
    crumbs, costs = np.random.default_rng(1).uniform(-6, 6, (STEPS, 3)) * (1, 1, 0), []
    for step in range(STEPS):
        began = time.process_time()
        if step % 24 == 0:
            session.drop(crumbs[step])
        if step % 5 == 0:
            session.take_up_changes()
        session.advance()
        session.show()
        costs.append(time.process_time() - began)
    session.stop()
    print(f"{COUNT} creatures, previewed: {1 / np.mean(costs[WARM_UP:]):.0f} steps a second")

    scene = bpy.context.scene
    for rig in (obj for obj in scene.objects if obj.type == "ARMATURE"):
        next(t for t in rig.animation_data.nla_tracks if "Walk" in t.name).mute = False
    began = time.process_time()
    for frame in range(WARM_UP):
        scene.frame_set(frame)
    rate = WARM_UP / (time.process_time() - began)
    print(f"The same rigs, walking on the spot in Blender: {rate:.0f} frames a second")


if __name__ == "__main__":
    main()
