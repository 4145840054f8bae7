"""The `offbook` command, which bakes a .blend without opening Blender, and runs CML programs."""

import argparse
import codecs
import importlib
import os
import signal
import sys
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tqdm import tqdm

from . import register, unregister
from .core.minds.cml.language import BUDGET, LARGEST_BUDGET, LONGEST_TEXT, Reasoner, parse
from .core.world.messages import Level, Message, OffbookError
from .core.world.work import Progress, finish

DONE, FAILED, INTERRUPTED = 0, 1, 130
EXIT_CODES = """exit codes:
  0    baked and saved, perhaps with warnings
  1    refused or failed; nothing was written
  2    bad usage
  130  stopped with Ctrl-C; nothing was written"""
PLAN_EXIT_CODES = """exit codes:
  0    there is a plan
  1    there is no plan, or the program has an error
  2    bad usage
  130  stopped with Ctrl-C"""
LONGEST_FILE = 4 * LONGEST_TEXT + 4  # bytes
BAR_FORMAT = "{desc:<28.28} {percentage:3.0f}%|{bar}| {elapsed}"
LARGEST_SEED = 2**31 - 1


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        return options.run(options)
    except OffbookError as refusal:
        _report(refusal.message)
        return FAILED
    except KeyboardInterrupt:
        print("Stopped. Nothing was written.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return DONE


def _parser() -> argparse.ArgumentParser:
    manifest = tomllib.loads(Path(__file__).with_name("blender_manifest.toml").read_text("utf-8"))
    parser = argparse.ArgumentParser(prog="offbook", description="Direct characters in Blender.")
    parser.add_argument("--version", action="version", version=f"offbook {manifest['version']}")
    commands = parser.add_subparsers(dest="command", required=True)
    _add_bake(commands)
    _add_plan(commands)
    return parser


def _add_bake(commands: Any) -> None:
    bake = commands.add_parser(
        "bake",
        help="bake a .blend and save the result",
        description="Bake a scene, as the Bake button does. Scripts in the file are not run.",
        epilog=EXIT_CODES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    bake.add_argument("input", type=Path, metavar="IN.blend", help="the file to bake")
    bake.add_argument(
        "-o", "--output", type=_blend_path, required=True, metavar="OUT.blend", help="where to save"
    )
    bake.add_argument("--scene", metavar="NAME", help="the scene to bake (default: the active one)")
    bake.add_argument("--seed", type=_seed, metavar="N", help="replace the scene's seed")
    bake.add_argument("--strict", action="store_true", help="fail if there is any warning")
    bake.set_defaults(run=_bake_file)


def _add_plan(commands: Any) -> None:
    plan = commands.add_parser(
        "plan",
        help="run a CML program and print its plan",
        description="Run a CML program's main, and print its primitive actions, one to a line.",
        epilog=PLAN_EXIT_CODES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    plan.add_argument("input", type=Path, metavar="FILE.cml", help="the program")
    plan.add_argument("--breadth", action="store_true", help="find a shortest plan")
    plan.add_argument(
        "--all", action="store_true", help="print every plan, with blank lines between"
    )
    plan.add_argument(
        "--budget",
        type=_budget,
        default=BUDGET,
        metavar="N",
        help=f"how many situations to consider (default: {BUDGET})",
    )
    plan.set_defaults(run=_plan_file)


def _budget(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) <= LARGEST_BUDGET:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1 to {LARGEST_BUDGET}")
    return int(text)


def _plan_file(options: argparse.Namespace) -> int:
    reasoner = Reasoner(parse(_read_program(options.input), str(options.input)))
    if options.all and _print_every_plan(reasoner, options):
        return DONE
    outcome = reasoner.plan(budget=options.budget, breadth=options.breadth)
    if outcome.plan is None:
        print(outcome.why, file=sys.stderr)
        return FAILED
    for action in outcome.plan:
        print(action)
    return DONE


def _print_every_plan(reasoner: Reasoner, options: argparse.Namespace) -> bool:
    graph, found = reasoner.every_plan(options.budget), False
    for plan in graph.plans(options.breadth):
        print("\n" * found + "".join(f"{action}\n" for action in plan), end="")
        found = True
    if graph.has_loops:
        print("Plans that only go round a loop again are left out.", file=sys.stderr)
    if not graph.is_whole:
        print("The budget ran out, so there may be more plans. Raise --budget.", file=sys.stderr)
    return found


def _read_program(path: Path) -> str:
    """In whichever encoding an editor on any platform saved it."""
    try:
        with path.open("rb") as file:
            data = file.read(LONGEST_FILE)
    except OSError as error:
        raise OffbookError(
            f'Cannot read "{path}": {error.strerror}. Check its name and folder.'
        ) from error
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def _blend_path(text: str) -> Path:
    if Path(text).suffix.lower() != ".blend":
        raise argparse.ArgumentTypeError(f'"{text}" must end in .blend')
    return Path(text)


def _seed(text: str) -> int:
    if not text.isdecimal() or int(text) > LARGEST_SEED:
        raise argparse.ArgumentTypeError(f"must be a whole number from 0 to {LARGEST_SEED}")
    return int(text)


def _bake_file(options: argparse.Namespace) -> int:
    _check_paths(options.input, options.output)
    bpy = _import_blender()
    register()
    try:
        messages = _open(bpy, options.input)
        scene = _choose_scene(bpy, options.scene)
        if options.seed is not None:
            scene.offbook.seed = options.seed
        messages += _bake(scene)
        for message in messages:
            _report(message)
        _check_outcome(messages, options.strict)
        _save(bpy, options.output)
    finally:
        unregister()
    print(f"Baked {options.output}")
    return DONE


def _check_paths(source: Path, output: Path) -> None:
    """Slips in either path are caught before the bake, not after it."""
    if not source.is_file():
        raise OffbookError(f'There is no file "{source}". Check its name and folder.')
    if output.is_dir():
        raise OffbookError(f'"{output}" is a folder. Give -o the name of a file.')
    if not output.parent.is_dir():
        raise OffbookError(f'There is no folder "{output.parent}" to save in. Create it first.')


def _import_blender() -> Any:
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


def _open(bpy: Any, path: Path) -> list[Message]:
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


def _choose_scene(bpy: Any, name: str | None) -> Any:
    if name is None:
        return bpy.context.scene
    if name not in bpy.data.scenes:
        names = ", ".join(f'"{scene.name}"' for scene in bpy.data.scenes)
        raise OffbookError(f'The file has no scene "{name}". Choose from {names}.')
    return bpy.data.scenes[name]


def _bake(scene: Any) -> list[Message]:
    # It imports bpy, which --help and the remedy for a missing bpy must do without.
    from .addon.bake.job import bake_scene

    with tqdm(total=100, desc="Baking", bar_format=BAR_FORMAT, miniters=0) as bar:

        def watch(progress: Progress) -> None:
            bar.set_description_str(progress.doing, refresh=False)
            bar.update(int(100 * progress.fraction) - bar.n)

        messages = finish(bake_scene(scene), watch)
        watch(Progress("Done", 1.0))
    return list(messages)


def _check_outcome(messages: Sequence[Message], strict: bool) -> None:
    levels = {message.level for message in messages}
    if Level.ERROR in levels:
        raise OffbookError("Nothing was written, because of the errors above.")
    if strict and Level.WARNING in levels:
        raise OffbookError("Nothing was written, because --strict allows no warnings.")


def _save(bpy: Any, path: Path) -> None:
    """Blender writes beside the target and then renames, so a failure leaves no half a file."""
    # Saving cannot be stopped, so a Ctrl-C from here on would misreport what was written.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        bpy.ops.wm.save_as_mainfile(filepath=str(path.absolute()), copy=True, relative_remap=True)
    except RuntimeError as error:
        raise OffbookError(f'Blender cannot save "{path}": {_reason(error)}') from error


def _reason(error: RuntimeError) -> str:
    return str(error).removeprefix("Error: ").strip()


def _report(message: Message) -> None:
    print(f"{message.level.name}: {message.text}", file=sys.stderr)


if __name__ == "__main__":
    sys.exit(main())
