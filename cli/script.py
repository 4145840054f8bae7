"""`offbook script`."""

import argparse
import re
import signal
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..core.scripts.formats.plays.outline import heading_in
from ..core.vocabulary.nouns import squashed
from ..core.world.files import AUTOMATIC, ENCODINGS, read_text
from ..core.world.messages import Level, Message, OffbookError
from ..core.world.work import finish
from .shared import (
    DONE,
    INTERRUPTED,
    blend_path,
    blender,
    check_paths,
    open_file,
    report,
    save,
    with_a_bar,
)

QUALITIES = ("stills", "animatic", "full")
EXAMPLES = """examples:
  offbook script play.txt --list
  offbook script play.txt --scenes "Act I" -o act1.mp4
  offbook script film.fdx --scenes 3-7 12 --set sets.blend --blend film.blend"""
_RANGE = re.compile(r"(\d{1,6})(?:-(\d{1,6}))?")


def add_script(commands: Any) -> None:
    script = commands.add_parser(
        "script",
        help="turn a screenplay or a play into a voiced, cut video",
        description="Import a script, and then voice, bake, film and join its scenes. A cut list "
        "in OpenTimelineIO and a storyboard are saved beside the video.",
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = script.add_argument
    add("input", type=Path, metavar="SCRIPT", help="Fountain, Final Draft's FDX or plain text")
    add("--list", action="store_true", help="print the breakdown, and make nothing")
    add(
        "--scenes", nargs="+", metavar="WHICH", help="numbers, ranges, acts or plays (default: all)"
    )
    add("-o", "--output", "--out", type=_video_path, metavar="OUT.mp4", help="save the video")
    add("--blend", type=blend_path, metavar="OUT.blend", help="save the baked scenes")
    add("--set", type=Path, metavar="IN.blend", help="take characters, sets and props from this")
    add("--quality", choices=QUALITIES, default="animatic", help="of the video (default: animatic)")
    add("--no-voices", action="store_true", help="record no scratch voices")
    add("--encoding", choices=ENCODINGS, default=AUTOMATIC, metavar="NAME", help="such as cp1250")
    script.set_defaults(run=_run, refuse=script.error)


def _video_path(text: str) -> Path:
    if Path(text).suffix.lower() != ".mp4":
        raise argparse.ArgumentTypeError(f'"{text}" must end in .mp4')
    return Path(text)


def _run(options: argparse.Namespace) -> int:
    outputs = [path for path in (options.output, options.blend) if path]
    if not (outputs or options.list):
        options.refuse("give -o, --blend or --list")
    for path in outputs:
        check_paths(options.input, path)
    with blender() as bpy:
        # They import bpy, which --help and the remedy for a missing bpy must do without.
        from ..addon.scripts import LARGEST_FILE, WANTED, home_of, store_breakdown

        text = read_text(options.input, LARGEST_FILE, WANTED, options.encoding)
        if doubt := text.doubt(options.input.name, "--encoding"):
            report(Message(Level.WARNING, doubt))
        for message in open_file(bpy, options.set) if options.set else _start_empty(bpy):
            report(message)
        home = home_of(bpy.context.scene)
        finish(store_breakdown(home, text.body, options.input.stem))
        _pick(home.offbook.script.scenes, options.scenes)
        if options.list:
            print("\n".join(_listed(home.offbook.script)))
            return DONE
        return _produce(bpy, home, options)


def _start_empty(bpy: Any) -> list[Message]:
    bpy.ops.wm.read_homefile(use_empty=True)
    return []


def _produce(bpy: Any, home: Any, options: argparse.Namespace) -> int:
    from ..addon.bake.voices import HOW_TO_GET_ONE, installed_voices, record_voices
    from ..addon.scripts import bake_script, made_scenes, make_scenes

    if not (options.no_voices or installed_voices()):
        raise OffbookError(f"{HOW_TO_GET_ONE} Or pass --no-voices.")
    messages = finish(make_scenes(home))
    scenes = made_scenes(home)
    if not options.no_voices:
        messages += with_a_bar(record_voices(scenes))
    messages += with_a_bar(bake_script(home))
    for message in messages:
        if message.level != Level.INFO:
            report(message)
    if options.blend:  # first, so that a video that fails does not lose the bake
        for window in bpy.context.window_manager.windows:
            window.scene = scenes[0]
        on_interrupt = signal.getsignal(signal.SIGINT)
        save(bpy, options.blend)
        signal.signal(signal.SIGINT, on_interrupt)
        print(f"Wrote {options.blend}")
    return _film(scenes, options) if options.output else DONE


def _film(scenes: list[Any], options: argparse.Namespace) -> int:
    from ..addon.bake.filming.video import Quality
    from ..addon.deliver.sequence import deliver_scenes

    quality = Quality[options.quality.upper()]
    try:
        video = with_a_bar(deliver_scenes(scenes, str(options.output.absolute()), quality))
    except KeyboardInterrupt:
        print("Stopped. The video was not written.", file=sys.stderr)
        return INTERRUPTED
    print(f"Wrote {video}")
    return DONE


def _pick(rows: Sequence[Any], wanted: list[str] | None) -> None:
    picked = {k for which in wanted for k in _meant(rows, which)} if wanted else range(len(rows))
    for number, row in enumerate(rows):
        row.is_picked = number in picked


def _meant(rows: Sequence[Any], which: str) -> Sequence[int]:
    """By number, or by how a scene's name begins, with or without its play's title."""
    if numbers := _RANGE.fullmatch(which):
        found: Sequence[int] = range(int(numbers[1]) - 1, int(numbers[2] or numbers[1]))
        found = found if found and found[0] >= 0 and found[-1] < len(rows) else ()
    else:
        words = _words(which)
        names = ((_words(row.name), _words(f"{row.play} {row.name}")) for row in rows)
        found = [k for k, own in enumerate(names) if any(n[: len(words)] == words for n in own)]
    if not found:
        raise OffbookError(f'The script has no scene "{which}". See its {len(rows)} with --list.')
    return found


def _words(name: str) -> list[str]:
    """`Act I` is `act 1`."""
    numbered = re.sub(r"(?i)\b(?:act|scene) \w+\b", _in_figures, name)
    return [word for word in map(squashed, re.split(r"[\s.,/-]+", numbered)) if word]


def _in_figures(found: re.Match[str]) -> str:
    heading = heading_in(found[0])
    return f"{heading.act}{heading.scene}" if heading else found[0]


def _listed(script: Any) -> list[str]:
    picked = {str(number) for number, row in enumerate(script.scenes) if row.is_picked}
    lines = ["Scenes"]
    for number, row in enumerate(script.scenes):
        about = f"{row.place}, about {row.seconds / 60:.1f} min. {row.people or 'Nobody'}."
        lines += [f"{number + 1:5}  {row.play}: {row.name}. {about}"] * row.is_picked
    for title, rows in (("Cast", script.cast), ("Places", script.places), ("Props", script.props)):
        lines.append(title)
        for row in (each for each in rows if not picked.isdisjoint(each.scenes.split())):
            kind = f" ({row.kind.lower()})" if rows == script.cast else ""
            lines.append(
                f"       {row.name}{kind}" + (f": {row.object.name}" if row.object else "")
            )
    return lines
