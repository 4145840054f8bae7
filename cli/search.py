"""`offbook search`."""

import argparse
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from ..core.takes.search import Verdict, ranked
from ..core.world.messages import Level, Message, OffbookError
from .cluster import dask_cluster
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
from .workers import InThisProcess, Workers, processes, verdicts

NOT_FOUND, CUT_SHORT = 3, 4
MOST = 10_000
ON_A_CLUSTER = 64  # seeds in hand at once, unless --jobs says otherwise
EXIT_CODES = """exit codes:
  0    a take meets every demand
  1    refused or failed; nothing was written
  2    bad usage
  3    no take meets them all; with -o, the nearest was baked and saved
  4    the workers failed part-way; the finished seeds are listed, and with -o the best was saved
  130  stopped with Ctrl-C; nothing was written"""


def add_search(commands: Any) -> None:
    search = commands.add_parser(
        "search",
        help="try seeds for a take in which something happens",
        description="Try seeds, and print them best first. Scripts in the file are not run.",
        epilog=EXIT_CODES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    search.add_argument("input", type=Path, metavar="IN.blend", help="the file to search")
    search.add_argument(
        "demands", nargs="*", metavar="SENTENCE", help="what must happen (default: the panel's)"
    )
    search.add_argument(
        "-o", "--output", type=blend_path, metavar="OUT.blend", help="bake the best, and save it"
    )
    search.add_argument("--scene", metavar="NAME", help="the scene (default: the active one)")
    search.add_argument(
        "--seed", type=seed_number, metavar="N", help="the first (default: the scene's)"
    )
    search.add_argument("--seeds", type=_count, metavar="N", help="how many (default: the panel's)")
    search.add_argument(
        "--jobs", type=_count, metavar="N", help="how many at once (default: all cores)"
    )
    search.add_argument("--cluster", metavar="ADDRESS", help="a Dask scheduler to send them to")
    search.set_defaults(run=_search_file)


def _count(text: str) -> int:
    if not text.isdecimal() or not 0 < int(text) <= MOST:
        raise argparse.ArgumentTypeError(f"must be a whole number from 1 to {MOST}")
    return int(text)


def _search_file(options: argparse.Namespace) -> int:
    check_paths(options.input, options.output or Path("unsaved.blend"))
    workers, at_once = _workers(options)
    with blender() as bpy:
        from ..addon.bake.searching import SeededScene, bake_best, describe

        for message in open_file(bpy, options.input):
            report(message)
        scene = choose_scene(bpy, options.scene)
        settings = scene.offbook
        settings.seed = settings.seed if options.seed is None else options.seed
        settings.search_for = "; ".join(options.demands) or settings.search_for
        count, seeded = (
            options.seeds or settings.search_count,
            SeededScene(scene, settings.search_for),
        )
        for message in skipped_drivers(scene):
            report(message)
        coming = verdicts(seeded.stages(count), seeded.judge, workers, at_once)
        found = ranked(_gather(coming, count))
        print(*map(describe, found), sep="\n")
        if options.output:
            for message in with_a_bar(bake_best(scene, found)):
                report(message)
            save(bpy, options.output)
    if len(found) < count:
        return CUT_SHORT
    return NOT_FOUND if found[0].missed else DONE


def _gather(coming: Iterator[Verdict], count: int) -> list[Verdict]:
    """Seeds that have finished are kept, whatever becomes of the rest."""
    found = []
    try:
        for verdict in tqdm(coming, total=count, desc="Searching", unit="take"):
            found.append(verdict)
    except OffbookError as failure:
        if not found:
            raise
        report(failure.message)
        report(Message(Level.WARNING, f"Only {len(found)} of the {count} seeds were tried."))
    return found


def _workers(options: argparse.Namespace) -> tuple[Workers, int]:
    # Another process could not import an installed extension by the name that it has here.
    is_extension = __name__.startswith("bl_ext.")
    if is_extension and (options.cluster or (options.jobs or 1) > 1):
        raise OffbookError(
            "Inside Blender, seeds are tried one at a time. For --jobs or --cluster, install the "
            'offbook command, as in: pip install ".[bpy,dask]".'
        )
    if options.cluster:
        return partial(dask_cluster, options.cluster), options.jobs or ON_A_CLUSTER
    jobs = 1 if is_extension else options.jobs or os.cpu_count() or 1
    return (InThisProcess, 1) if jobs == 1 else (partial(processes, jobs), 2 * jobs)
