"""What the commands have in common: exit codes, progress, and opening and saving a .blend."""

import argparse
import importlib
import signal
import sys
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ..core.world.messages import Level, Message, OffbookError
from ..core.world.saving import saving
from ..core.world.work import Progress, Result, Work, finish

DONE, FAILED, INTERRUPTED = 0, 1, 130
BAR_FORMAT = "{desc:<28.28} {percentage:3.0f}%|{bar}| {elapsed}"
LARGEST_SEED = 2**31 - 1
MANIFEST = Path(__file__).parents[1] / "blender_manifest.toml"


def version() -> str:
    return str(tomllib.loads(MANIFEST.read_text("utf-8"))["version"])


def blend_path(text: str) -> Path:
    if Path(text).suffix.lower() != ".blend":
        raise argparse.ArgumentTypeError(f'"{text}" must end in .blend')
    return Path(text)


def seed_number(text: str) -> int:
    if not text.isdecimal() or int(text) > LARGEST_SEED:
        raise argparse.ArgumentTypeError(f"must be a whole number from 0 to {LARGEST_SEED}")
    return int(text)


def check_paths(source: Path, output: Path) -> None:
    """Slips in either path are caught before the bake, not after it."""
    if not source.is_file():
        raise OffbookError(f'There is no file "{source}". Check its name and folder.')
    if output.is_dir():
        raise OffbookError(f'"{output}" is a folder. Give -o the name of a file.')
    if not output.parent.is_dir():
        raise OffbookError(f'There is no folder "{output.parent}" to save in. Create it first.')


def import_blender() -> Any:
    try:
        return importlib.import_module("bpy")
    except ImportError as error:
        if isinstance(error, ModuleNotFoundError) and error.name == "bpy":
            raise OffbookError(
                "Baking needs Blender's Python module, bpy. Install Offbook with its extra, "
                'as in: pip install ".[bpy]" in a clone of Offbook. It needs Python 3.11 or 3.13; '
                f"this is {sys.version_info.major}.{sys.version_info.minor}."
            ) from error
        raise OffbookError(
            f"Blender's Python module, bpy, is installed but does not load: {error}. "
            "Install the library that this names, or install bpy again."
        ) from error


def open_file(bpy: Any, path: Path) -> list[Message]:
    try:
        # Not resolved: paths inside the file are relative to it as it was named, link or not.
        bpy.ops.wm.open_mainfile(filepath=str(path.absolute()), use_scripts=False)
    except RuntimeError as error:
        raise OffbookError(f'Blender cannot open "{path}": {_reason(error)}') from error
    if bpy.data.version[:2] <= bpy.app.version[:2]:
        return []
    saved_by = ".".join(str(part) for part in bpy.data.version[:2])
    text = (
        f'"{path}" was saved by Blender {saved_by}, and this is {bpy.app.version_string}, '
        "so the baked copy may lack some of its data. Install a newer bpy."
    )
    return [Message(Level.WARNING, text)]


def skipped_drivers(scene: Any) -> list[Message]:
    """Once the scene has been read, Blender has marked those that it would not run."""
    names = [obj.name for obj in scene.objects if any(map(_is_skipped, _drivers_of(obj)))]
    if not names:
        return []
    others = f" and {len(names) - 1} more" if len(names) > 1 else ""
    text = (
        f'A Python driver on "{names[0]}"{others} was not run, so the bake did not see what it '
        "does. If that matters, bake in Blender, or turn the driver into keys."
    )
    return [Message(Level.WARNING, text, names[0])]


def _drivers_of(obj: Any) -> list[Any]:
    blocks = obj, obj.data, getattr(obj.data, "shape_keys", None)
    animations = (getattr(block, "animation_data", None) for block in blocks)
    return [curve.driver for each in animations if each for curve in each.drivers]


def _is_skipped(driver: Any) -> bool:
    return driver.type == "SCRIPTED" and not (driver.is_simple_expression or driver.is_valid)


def open_scene(bpy: Any, path: Path, name: str | None) -> Any:
    for message in open_file(bpy, path):
        report(message)
    return choose_scene(bpy, name)


def choose_scene(bpy: Any, name: str | None) -> Any:
    if name is None:
        return bpy.context.scene
    if name not in bpy.data.scenes:
        names = ", ".join(f'"{scene.name}"' for scene in bpy.data.scenes)
        raise OffbookError(f'The file has no scene "{name}". Choose from {names}.')
    return bpy.data.scenes[name]


def save(bpy: Any, path: Path) -> None:
    linked = {Path(bpy.path.abspath(each.filepath)).resolve() for each in bpy.data.libraries}
    if path.resolve() in linked:
        raise OffbookError(
            f'The file links to "{path}", which would be lost. Give -o another name.'
        )
    # Saving cannot be stopped, so a Ctrl-C from here on would misreport what was written.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    keeps_backup = bpy.context.preferences.filepaths.save_version > 0
    with saving(path, Path(f"{path}1") if keeps_backup else None) as drafts:
        # Relative paths are counted from where Blender saves, so that is the target's own folder.
        draft = drafts.main.parent.absolute().with_suffix(".blend")
        # The check of the draft decides. Blender's own reason is often that of an earlier error.
        with suppress(RuntimeError):
            bpy.ops.wm.save_as_mainfile(filepath=str(draft), copy=True, relative_remap=True)
        if draft.exists():
            draft.replace(drafts.main)


def _reason(error: RuntimeError) -> str:
    return str(error).removeprefix("Error: ").strip()


def report(message: Message) -> None:
    print(f"{message.level.name}: {message.text}", file=sys.stderr)


@contextmanager
def blender() -> Iterator[Any]:
    """With the add-on on. Under `blender --command` it is on already."""
    bpy = import_blender()
    if hasattr(bpy.types.Object, "offbook"):
        yield bpy
        return
    from .. import addon

    addon.register()
    try:
        yield bpy
    finally:
        addon.unregister()
        # A Python driver leaves `bpy` in here. It is then never freed, and the process never ends.
        bpy.app.driver_namespace.clear()


def with_a_bar(work: Work[Result]) -> Result:
    with tqdm(total=100, desc="Baking", bar_format=BAR_FORMAT, miniters=0) as bar:

        def watch(progress: Progress) -> None:
            bar.set_description_str(progress.doing, refresh=False)
            bar.update(int(100 * progress.fraction) - bar.n)

        result = finish(work, watch)
        watch(Progress("Done", 1.0))
    return result
