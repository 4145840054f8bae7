"""`offbook learn`."""

import argparse
from pathlib import Path
from typing import Any

from ..core.takes.learning import FEWEST_TRIALS, MOST_TRIALS, observe
from ..core.world.messages import OffbookError
from ..core.world.work import finish
from .shared import (
    DONE,
    blend_path,
    blender,
    check_paths,
    open_scene,
    report,
    save,
    skipped_drivers,
)
from .workers import CUT_SHORT, add_worker_options, chosen_workers, gather, outcomes

EXIT_CODES = """exit codes:
  0    a table was learned
  1    refused or failed; nothing was written
  2    bad usage
  4    the workers failed part-way; the table was learned from the finished trials
  130  stopped with Ctrl-C; nothing was written"""


def add_learn(commands: Any) -> None:
    learn = commands.add_parser(
        "learn",
        help="learn a behavior table from an agent's program",
        description="Watch a program in varied trials, and print a table that does likewise. "
        "Scripts in the file are not run.",
        epilog=EXIT_CODES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    learn.add_argument("input", type=Path, metavar="IN.blend", help="the file to learn from")
    learn.add_argument("agent", metavar="AGENT", help="the object that has the program")
    learn.add_argument(
        "-o", "--output", type=blend_path, metavar="OUT.blend", help="save a copy with the table"
    )
    learn.add_argument("--scene", metavar="NAME", help="the scene (default: the active one)")
    learn.add_argument(
        "--trials", type=_trials, metavar="N", help="how many (default: the panel's)"
    )
    add_worker_options(learn)
    learn.set_defaults(run=_learn_file)


def _trials(text: str) -> int:
    if not text.isdecimal() or not FEWEST_TRIALS <= int(text) <= MOST_TRIALS:
        raise argparse.ArgumentTypeError(
            f"must be a whole number from {FEWEST_TRIALS} to {MOST_TRIALS}"
        )
    return int(text)


def _learn_file(options: argparse.Namespace) -> int:
    check_paths(options.input, options.output or Path("unsaved.blend"))
    workers, at_once = chosen_workers(options)
    with blender() as bpy:
        from ..addon.bake.learning import syllabus_of, write_table
        from ..addon.bake.searching import seeded_stages

        scene = open_scene(bpy, options.input, options.scene)
        agent = _agent(scene, options.agent)
        count = options.trials or agent.offbook.learn_trials
        syllabus = finish(syllabus_of(scene, agent))
        for message in skipped_drivers(scene):
            report(message)
        coming = outcomes(observe, seeded_stages(scene, count), syllabus, workers, at_once)
        trials = gather(coming, count, "Watching")
        lesson = finish(write_table(agent, trials))
        print(lesson.text, end="")
        for message in lesson.warnings:
            report(message)
        if options.output:
            save(bpy, options.output)
    return CUT_SHORT if len(trials) < count else DONE


def _agent(scene: Any, name: str) -> Any:
    able = [obj for obj in scene.objects if obj.offbook.role == "AGENT" and obj.offbook.program]
    if agent := next((obj for obj in able if obj.name == name), None):
        return agent
    names = ", ".join(f'"{obj.name}"' for obj in able)
    remedy = f"Choose from {names}." if able else "Give one a program first."
    raise OffbookError(f'The scene has no agent "{name}" with a program. {remedy}')
