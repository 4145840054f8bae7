"""Acts 100 stage directions in the café, with its own cast, and counts those that end as meant.

    python benchmarks/directions.py [NUMBER...]

The directions are model-written, from a picture of the set and the phrase book alone. Their checks
are model-labelled.
"""

import json
import sys
from collections import Counter
from pathlib import Path

import bpy

import offbook

HERE = Path(__file__).parent
sys.path[:0] = [str(HERE.parent / "tests"), str(HERE.parent / "tests" / "stories")]

from story_outcomes import passes  # noqa: E402
from story_staging import act, cafe_set  # noqa: E402


def main() -> None:
    offbook.register()
    bpy.ops.wm.read_homefile(use_empty=True)
    cafe_set(bpy.context.scene)
    directions = json.loads((HERE / "directions.json").read_text(encoding="utf-8"))
    score: Counter[str] = Counter()
    for number in map(int, sys.argv[1:]) if sys.argv[1:] else range(len(directions)):
        acted = act(directions[number]["text"])
        failed = [check for check in directions[number]["checks"] if not passes(acted, check)]
        verdict = "as meant" if not failed else "refused" if acted.warnings else "silently wrong"
        score[verdict] += 1
        print(number, verdict, *failed, *acted.warnings, sep=" | ", flush=True)
    print(dict(score))


if __name__ == "__main__":
    main()
