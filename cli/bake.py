"""`offbook bake`."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..core.world.messages import Level, Message, OffbookError
from .shared import (
    DONE,
    blend_path,
    blender,
    check_paths,
    choose_scene,
    open_file,
    report,
    save,
    seed_number,
    skipped_drivers,
    with_a_bar,
)

EXIT_CODES = """exit codes:
  0    baked and saved, perhaps with warnings
  1    refused or failed; nothing was written
  2    bad usage
  130  stopped with Ctrl-C; nothing was written"""


def add_bake(commands: Any) -> None:
    bake = commands.add_parser(
        "bake",
        help="bake a .blend and save the result",
        description="Bake a scene, as the Bake button does. Scripts in the file are not run.",
        epilog=EXIT_CODES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    bake.add_argument("input", type=Path, metavar="IN.blend", help="the file to bake")
    bake.add_argument(
        "-o", "--output", type=blend_path, required=True, metavar="OUT.blend", help="where to save"
    )
    bake.add_argument("--scene", metavar="NAME", help="the scene to bake (default: the active one)")
    bake.add_argument("--seed", type=seed_number, metavar="N", help="replace the scene's seed")
    bake.add_argument("--afresh", action="store_true", help="keep nothing of an earlier bake")
    bake.add_argument("--strict", action="store_true", help="fail if there is any warning")
    bake.set_defaults(run=_bake_file)


def _bake_file(options: argparse.Namespace) -> int:
    check_paths(options.input, options.output)
    with blender() as bpy:
        # It imports bpy, which --help and the remedy for a missing bpy must do without.
        from ..addon.bake.job import bake_scene

        messages = open_file(bpy, options.input)
        scene = choose_scene(bpy, options.scene)
        if options.seed is not None:
            scene.offbook.seed = options.seed
        messages += with_a_bar(bake_scene(scene, afresh=options.afresh))
        messages += skipped_drivers(scene)
        for message in messages:
            report(message)
        _check_outcome(messages, options.strict)
        save(bpy, options.output)
    print(f"Baked {options.output}")
    return DONE


def _check_outcome(messages: Sequence[Message], strict: bool) -> None:
    levels = {message.level for message in messages}
    if Level.ERROR in levels:
        raise OffbookError("Nothing was written, because of the errors above.")
    if strict and Level.WARNING in levels:
        raise OffbookError("Nothing was written, because --strict allows no warnings.")
