"""`offbook plan`, which needs no Blender."""

import argparse
import math
import sys
from pathlib import Path
from typing import Any

from ..core.minds.cml.language import (
    BUDGET,
    LARGEST_BUDGET,
    LONGEST_TEXT,
    CmlError,
    Reasoner,
    parse,
)
from ..core.minds.cml.language.memory import State
from ..core.sim.bare_stage import FURTHEST, Spot, bare_stage, describe, first_thought, needs_a_scene
from ..core.world.files import AUTOMATIC, ENCODINGS, read_text
from ..core.world.messages import Level, Message
from ..core.world.presets import with_shared_parts
from ..core.world.stage import Text
from .shared import DONE, FAILED, report

PLAN_EXIT_CODES = """exit codes:
  0    there is a plan
  1    there is no plan, or the program has an error
  2    bad usage
  130  stopped with Ctrl-C"""
LONGEST_FILE = 4 * LONGEST_TEXT + 4


def add_plan(commands: Any) -> None:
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
    plan.add_argument(
        "--encoding",
        choices=ENCODINGS,
        default=AUTOMATIC,
        metavar="NAME",
        help=f"how the file was saved, one of: {', '.join(ENCODINGS)} (default: found from it)",
    )
    plan.add_argument(
        "--thing",
        dest="things",
        type=_thing,
        action="append",
        default=[],
        metavar="NAME=X,Y",
        help="put something in the scene of a character's program, in metres from the character",
    )
    plan.add_argument(
        "--set",
        dest="settings",
        type=_setting,
        action="append",
        default=[],
        metavar="PARAMETER=VALUE",
        help="fill in a parameter, as the Program panel does",
    )
    plan.set_defaults(run=_plan_file)


def _budget(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) <= LARGEST_BUDGET:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1 to {LARGEST_BUDGET}")
    return int(text)


def _setting(text: str) -> tuple[str, str]:
    name, _, value = text.partition("=")
    if not (name.strip() and value.strip()):
        raise argparse.ArgumentTypeError("must be a name and a value, as in Threat=shark")
    return name.strip(), value.strip()


def _thing(text: str) -> Spot:
    name, _, point = text.partition("=")
    try:
        x, y = map(float, point.split(","))
    except ValueError:
        x = y = math.inf
    if not (name.strip() and abs(x) <= FURTHEST and abs(y) <= FURTHEST):
        problem = f"must be a name and a point within {FURTHEST:g} m, as in Shark=8,0"
        raise argparse.ArgumentTypeError(problem)
    return Spot(name.strip(), x, y)


def _plan_file(options: argparse.Namespace) -> int:
    body = with_shared_parts(_read_program(options.input, options.encoding), "programs")
    reasoner, state = _reasoner(Text(str(options.input), body), options)
    if options.all and _print_every_plan(reasoner, state, options):
        return DONE
    outcome = reasoner.plan(state, budget=options.budget, breadth=options.breadth)
    if outcome.plan is None:
        print(outcome.why, file=sys.stderr)
        return FAILED
    for action in outcome.plan:
        print(action)
    return DONE


def _reasoner(text: Text, options: argparse.Namespace) -> tuple[Reasoner, State]:
    """A character's program needs a scene, so it is given a bare one."""
    program = parse(text.body, text.name)
    if not (options.things or options.settings):
        try:
            reasoner = Reasoner(program)
            return reasoner, reasoner.start
        except CmlError:
            if not needs_a_scene(program):
                raise
    stage = bare_stage(text, options.things, dict(options.settings))
    print(describe(stage), file=sys.stderr)
    return first_thought(stage)


def _print_every_plan(reasoner: Reasoner, state: State, options: argparse.Namespace) -> bool:
    graph, found = reasoner.every_plan(options.budget, state), False
    for plan in graph.plans(options.breadth):
        print("\n" * found + "".join(f"{action}\n" for action in plan), end="")
        found = True
    if graph.has_loops:
        print("Plans that only go round a loop again are left out.", file=sys.stderr)
    if not graph.is_whole:
        print("The budget ran out, so there may be more plans. Raise --budget.", file=sys.stderr)
    return found


def _read_program(path: Path, encoding: str) -> str:
    text = read_text(path, LONGEST_FILE, "plain text", encoding)
    if doubt := text.doubt(path.name, "--encoding"):
        report(Message(Level.WARNING, doubt))
    return text.body
