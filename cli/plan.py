"""`offbook plan`, which needs no Blender."""

import argparse
import sys
from pathlib import Path
from typing import Any

from ..core.minds.cml.language import BUDGET, LARGEST_BUDGET, LONGEST_TEXT, Reasoner, parse
from ..core.world.files import AUTOMATIC, ENCODINGS, read_text
from ..core.world.messages import Level, Message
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
    plan.set_defaults(run=_plan_file)


def _budget(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) <= LARGEST_BUDGET:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1 to {LARGEST_BUDGET}")
    return int(text)


def _plan_file(options: argparse.Namespace) -> int:
    program = _read_program(options.input, options.encoding)
    reasoner = Reasoner(parse(program, str(options.input)))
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


def _read_program(path: Path, encoding: str) -> str:
    text = read_text(path, LONGEST_FILE, "plain text", encoding)
    if doubt := text.doubt(path.name, "--encoding"):
        report(Message(Level.WARNING, doubt))
    return text.body
