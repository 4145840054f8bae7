"""Bakes the samples on one system, and compares the takes of two. Needs `bpy` and `offbook`.

Systems round differently, and a crowd soon magnifies that. So two takes must agree pose by pose
at first, and afterwards in how the characters move as a whole.
"""

import argparse
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

import bpy
import numpy as np

import offbook
from offbook import api
from offbook.addon.bake.job import baked_take
from offbook.core.world.clock import STEPS_PER_SECOND
from offbook.core.world.take import Take
from offbook.sample_scenes import SAMPLES

OPENING = STEPS_PER_SECOND  # steps
SAME_PLACE = 0.01  # metres
LEAST_AGREEING = 0.98  # of the characters, throughout the opening
SAME_TOTAL = 0.1  # as a share
LEAST_TOTAL = 1.0  # smaller totals are too small to compare as shares


def bake_samples(folder: Path, identifiers: list[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    offbook.register()
    warnings.simplefilter("error")  # which is how NumPy tells of a number that overflows
    for sample in SAMPLES:
        if sample.identifier in identifiers or not identifiers:
            print(f"Baking {sample.label} on {sys.platform}", flush=True)
            bpy.ops.wm.read_homefile(use_empty=True)
            sample.build(bpy.context.scene)
            api.bake(bpy.context.scene)
            take = baked_take(bpy.context.scene)
            (folder / f"{sample.identifier}.take").write_bytes(take.to_bytes(with_crowds=True))


def totals(take: Take) -> dict[str, float]:
    """For the mean character."""
    present = np.ones(take.heading.shape, dtype=bool) if take.present is None else take.present
    moves = np.diff(take.position, axis=0)[present[1:] & present[:-1]]
    count = take.heading.shape[1]
    return {
        "metres travelled": float(np.linalg.norm(moves, axis=1).sum()) / count,
        "metres up and down": float(np.abs(moves[:, 2]).sum()) / count,
        "seconds in the shot": float(present.sum()) / count / STEPS_PER_SECOND,
    }


def agreeing(one: Take, other: Take, steps: int) -> float:
    """The share of the characters who are in the same place at each of the first steps."""
    gaps = np.linalg.norm(one.position[:steps] - other.position[:steps], axis=2)
    return float(np.mean(gaps.max(axis=0) <= SAME_PLACE))


def differences(one: Take, other: Take) -> Iterator[str]:
    if one.position.shape != other.position.shape:
        yield f"steps and characters: {one.heading.shape} and {other.heading.shape}"
        return
    if (share := agreeing(one, other, OPENING)) < LEAST_AGREEING:
        yield f"only {share:.0%} of the characters begin alike"
    for (name, here), there in zip(totals(one).items(), totals(other).values(), strict=True):
        if abs(here - there) > SAME_TOTAL * max(here, there, LEAST_TOTAL):
            yield f"{name}: {here:.2f} and {there:.2f}"


def compare(first: Path, second: Path) -> bool:
    """Prints how each sample compares, and returns whether there are some and all agree."""
    outcomes = []
    for file in sorted(first.glob("*.take")):
        one, other = (Take.from_bytes((each / file.name).read_bytes()) for each in (first, second))
        if found := list(differences(one, other)):
            print(f"{file.stem} DIFFERS: {'; '.join(found)}")
        else:
            share = agreeing(one, other, one.clock.steps)
            print(f"{file.stem} agrees, and {share:.0%} of its characters do so to the end")
        outcomes.append(not found)
    return bool(outcomes) and all(outcomes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    baking = commands.add_parser("bake", help="bake the samples, and save their takes")
    baking.add_argument("folder", type=Path)
    known = [sample.identifier for sample in SAMPLES]
    baking.add_argument("--samples", nargs="+", choices=known, default=[], help="default: all")
    commands.add_parser("compare").add_argument("folders", nargs=2, type=Path)
    options = parser.parse_args()
    if options.command == "bake":
        bake_samples(options.folder, options.samples)
    elif not compare(*options.folders):
        sys.exit("The two systems do not bake alike.")


if __name__ == "__main__":
    main()
