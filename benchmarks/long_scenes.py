"""Voices, bakes and films a talk among five people, at one length and at ten times that.

python benchmarks/long_scenes.py [--minutes 1 10] [--video]
"""

import argparse
import random
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import bpy
from _whole_bakes import peak_gigabytes

import offbook
from offbook.addon.bake.job import bake_scene
from offbook.addon.bake.voices import installed_voices, record_voices
from offbook.addon.deliver.sequence import deliver_scenes
from offbook.core.world.work import Progress, Work, finish

CAST = ("Mia", "Tom", "Ana", "Ben", "Rose")
HEADER = ("Room Kitchen", *(f"Person {name}" for name in CAST))
PROPS = ("Table Table", "Chair Chair", "Cup Cup", "Cup on Table")
WORDS = "the of and to in that it was she you not with window nobody remember perhaps cold bread"
SPEECH_LENGTHS = (3, 5, 8, 12, 20, 40)  # words
BUSINESS = (
    "{who} goes to the table.",
    "{who} goes to {other}.",
    "{who} looks at the chair.",
    "{who} shrugs.",
    "{who} picks up the cup, then puts it on the table.",
    "{who} sits on the chair, then stands up.",
    "{who} goes to the far corner of the kitchen.",
)
BUSINESS_SHARE = 0.25  # of the speeches are followed by some
WORDS_A_SECOND, BREATH, A_DEED = 3.3, 0.5, 4.0  # the last two in seconds


def story_of(minutes: float) -> str:
    chance, lines = random.Random(1), [*HEADER, *PROPS]
    who, seconds = CAST[0], 0.0
    while seconds < 60 * minutes:
        other, who = who, chance.choice([name for name in CAST if name != who])
        words = chance.choices(WORDS.split(), k=chance.choice(SPEECH_LENGTHS))
        lines.append(f'{who} says to {other} "{" ".join(words).capitalize()}."')
        seconds += len(words) / WORDS_A_SECOND + BREATH
        if chance.random() < BUSINESS_SHARE:
            lines.append(chance.choice(BUSINESS).format(who=who, other=other))
            seconds += A_DEED
    return "\n".join(lines)


def timed(name: str, work: Work[Any]) -> None:
    """In CPU seconds, with those of each phase that reports its progress."""
    phases, doing, since = Counter[str](), "Starting", time.process_time()

    def note(progress: Progress) -> None:
        nonlocal doing, since
        phases[doing] += time.process_time() - since
        doing, since = progress.doing.partition(",")[0], time.process_time()

    finish(work, note)
    note(Progress("", 1))
    longest = ", ".join(f"{phase} {spent:.0f}" for phase, spent in phases.most_common(5))
    print(f"  {name}: {phases.total():.0f} s, {peak_gigabytes():.1f} GB so far ({longest})")


def measure(minutes: float, with_video: bool) -> None:
    offbook.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    scene: Any = bpy.context.scene
    settings = scene.offbook
    settings.story = bpy.data.texts.new("Story")
    settings.story.from_string(story_of(minutes))
    settings.use_story_length = settings.use_director = settings.use_lights = True
    print(f"{len(settings.story.lines)} lines")
    if installed_voices():
        timed("Record Voices, without the speech program's own time", record_voices([scene]))
    timed("Bake", bake_scene(scene))
    print(
        f"  It plays for {scene.frame_end / scene.render.fps:.0f} s, in {len(settings.shots)} shots"
    )
    if with_video:
        with TemporaryDirectory() as folder:
            timed("Animatic", deliver_scenes([scene], str(Path(folder, "film.mp4"))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, nargs="+", default=[1, 10])
    parser.add_argument("--video", action="store_true", help="also export an animatic")
    options = parser.parse_args()
    if len(options.minutes) == 1:
        measure(options.minutes[0], options.video)
        return
    for minutes in options.minutes:  # each in a process of its own, for the sake of its memory
        command = [sys.executable, __file__, "--minutes", str(minutes)]
        subprocess.run(command + ["--video"] * options.video, check=True)


if __name__ == "__main__":
    main()
