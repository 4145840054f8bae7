"""The `offbook` command, which is also `blender --command offbook`."""

import argparse
import io
import os
import sys
from collections.abc import Sequence

from ..core.world.messages import OffbookError
from .bake import add_bake
from .learn import add_learn
from .plan import add_plan
from .script import add_script
from .search import add_search
from .shared import DONE, FAILED, INTERRUPTED, report, version


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe's encoding may lack a name's letters
        sys.stdout.reconfigure(errors="backslashreplace")
    options = _parser().parse_args(arguments)
    try:
        return options.run(options)
    except OffbookError as refusal:
        report(refusal.message)
        return FAILED
    except KeyboardInterrupt:
        print("Stopped. Nothing was written.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return DONE


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="offbook", description="Direct characters in Blender.")
    parser.add_argument("--version", action="version", version=f"offbook {version()}")
    commands = parser.add_subparsers(dest="command", required=True)
    add_bake(commands)
    add_learn(commands)
    add_plan(commands)
    add_script(commands)
    add_search(commands)
    return parser
