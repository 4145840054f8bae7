"""An export from start to end. Whether it ends well or not, the Blender file is as it was."""

from contextlib import ExitStack
from typing import Any

import bpy
import numpy as np

from ...core.world.messages import Message, OffbookError
from ...core.world.saving import Drafts, saving
from ...core.world.work import Progress, Work, share
from ..bake.changes import find_change
from ..bake.filming.booth import output_path
from ..baked.store import take_fingerprint
from .caveats import caveats
from .cuts import write_cuts
from .doubles import Doubles
from .formats import MOST_EXPORTED_MEMBERS, Choices, Format, exporter_of, write_scene
from .gltf import animate
from .members import rig_members, untint
from .recording import Recording
from .routes import write_routes
from .textures import Textures

READ, BUILT = 0.4, 0.7  # of the whole job
ASIDE = "Offbook Aside"


def export_scene(scene: Any, filepath: str, choices: Choices) -> Work[list[Message]]:
    """It returns what the file leaves out."""
    path = output_path(filepath, choices.format.ending)
    messages = caveats(scene, choices, (yield from share(find_change(scene), 0, 0)))
    with saving(path) as drafts:
        if choices.format == Format.CSV:
            yield from write_routes(scene, drafts.main)
        elif choices.format == Format.OTIO:
            write_cuts(scene, drafts.main)
        else:
            yield from _write_geometry(scene, choices, drafts)
    return messages


def _write_geometry(scene: Any, choices: Choices, drafts: Drafts) -> Work[None]:
    if not take_fingerprint(scene):
        raise OffbookError("There is nothing to export yet. Press Bake first.")
    if not 0 <= choices.members <= MOST_EXPORTED_MEMBERS:
        raise OffbookError(
            f"An export holds from 0 to {MOST_EXPORTED_MEMBERS} members. Change Members."
        )
    exporter_of(choices.format)  # refuses now, and not after the long part
    made: list[Any] = []
    with ExitStack() as undo:
        names = undo.enter_context(ExitStack())  # given back once the doubles have gone
        undo.callback(bpy.data.batch_remove, made)
        recording = Recording(scene, choices, made)
        yield from share(recording.play(), 0, READ)
        surfaces = list(recording.surfaces.values())
        yield from rig_members(scene, surfaces)
        untint(surfaces, made)
        textures = Textures(drafts, made)
        if choices.format == Format.USD:
            textures.carry(surfaces)
        doubles = Doubles(scene, recording, made, is_still=choices.format == Format.GLTF)
        yield from share(doubles.build(), READ, BUILT)
        yield Progress(f"Writing {choices.format.label}", BUILT)
        objects = doubles.names
        # Some readers name an object after its data.
        data = {obj.data: name for obj, name in objects.items() if obj.type != "ARMATURE"}
        _borrow_names(objects | data | textures.names, names)
        played, twins = doubles.unkeyed()
        with doubles.as_context():
            write_scene(
                doubles.scene, choices.format, drafts.main, textures.are_relative, bool(twins)
            )
        if choices.format == Format.GLTF:
            seconds = np.arange(len(recording.frames)) * scene.render.fps_base / scene.render.fps
            animate(drafts.main, played, twins, seconds)


def _borrow_names(names: dict[Any, str], undo: ExitStack) -> None:
    """So that the file says "Mia", and not "Mia.001". An override cannot lend its name."""
    data: Any = bpy.data
    kinds = (data.objects, data.meshes, data.cameras, data.materials)
    owners = {(b.id_type, b.name): b for kind in kinds for b in kind if not b.library}
    for double, name in names.items():
        owner = owners.pop((double.id_type, name), None)
        if owner and owner not in names and not owner.override_library:
            undo.callback(setattr, owner, "name", name)
            owner.name, owner = ASIDE, None
        if owner is None:
            double.name = name
