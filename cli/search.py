"""`offbook search`."""

import argparse
from pathlib import Path
from typing import Any

from ..core.takes.search import ranked, try_seed
from .shared import (
    DONE,
    blend_path,
    blender,
    check_paths,
    open_scene,
    report,
    save,
    seed_number,
    skipped_drivers,
    with_a_bar,
)
from .workers import CUT_SHORT, add_worker_options, chosen_workers, gather, how_many, outcomes

NOT_FOUND = 3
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
    search.add_argument(
        "--seeds", type=how_many, metavar="N", help="how many (default: the panel's)"
    )
    add_worker_options(search)
    search.set_defaults(run=_search_file)


def _search_file(options: argparse.Namespace) -> int:
    check_paths(options.input, options.output or Path("unsaved.blend"))
    workers, at_once = chosen_workers(options)
    with blender() as bpy:
        from ..addon.bake.searching import bake_best, describe, judge_of, seeded_stages

        scene = open_scene(bpy, options.input, options.scene)
        settings = scene.offbook
        settings.seed = settings.seed if options.seed is None else options.seed
        settings.search_for = "; ".join(options.demands) or settings.search_for
        count, judge = options.seeds or settings.search_count, judge_of(scene, settings.search_for)
        for message in skipped_drivers(scene):
            report(message)
        coming = outcomes(try_seed, seeded_stages(scene, count), judge, workers, at_once)
        found = ranked(gather(coming, count, "Searching"))
        print(*map(describe, found), sep="\n")
        if options.output:
            for message in with_a_bar(bake_best(scene, found)):
                report(message)
            save(bpy, options.output)
    if len(found) < count:
        return CUT_SHORT
    return NOT_FOUND if found[0].missed else DONE
