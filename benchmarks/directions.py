"""Acts 100 stage directions in the café, and counts those that come out as they were meant.

    python benchmarks/directions.py [NUMBER...]

The directions are model-written, from a picture of the set and the phrase book alone. Their checks
are model-labelled. Each is a subject, a word, and perhaps some names, of which any will do.
"""

import json
import re
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import bpy
import numpy as np

import offbook

HERE = Path(__file__).parent
sys.path[:0] = [str(HERE.parent / "tests"), str(HERE.parent / "tests" / "stories")]

from story_staging import act, cafe_set  # noqa: E402

NEAR, UNMOVED, FACING, ON_THE_FLOOR = 1.1, 0.15, 20, 0.05  # metres, but for degrees of facing
CHECK = re.compile(r"(?P<subject>.+?) (?P<word>[a-z_]+)(?: (?P<names>.+))?")


def holds(acted: Any, subject: str, word: str, name: str) -> bool:
    things, take = acted.situation.stage.dressing.named, acted.take
    if word in {"near", "in", "on"}:
        thing, point = things[name], acted.at(subject)
        cos, sin = np.cos(thing.front), np.sin(thing.front)
        offset = np.array([[cos, sin], [-sin, cos]]) @ (point - acted.at(name))[:2]
        gap = np.linalg.norm(np.maximum(np.abs(offset) - thing.half[:2], 0))
        is_raised = (point[2] > ON_THE_FLOOR or name == "Bin") != (name == "Floor")
        is_placed = word != "on" or (is_raised and subject not in acted.ledger.holders)
        return bool(is_placed and gap <= (NEAR if word == "near" else 0.05))
    if word == "stays":
        return bool(acted.gap(subject, things[subject].centre) < UNMOVED)
    if word == "holds":
        return name in acted.held_by(subject)
    if word == "sits":
        return bool(acted.seat_of(subject) == name)
    if word == "faces":
        return bool(acted.off_facing(subject, name) < FACING)
    spans = [span for span in take.spans if span.character == acted.row(subject) and span.done]
    if word == "starts":
        return bool(spans) and spans[0].start == int(name)
    events = [event for event in take.events if event.character == acted.row(subject)]
    done = [(span.verb, span.target) for span in spans] + [event[2:] for event in events]
    return any(kind == word.replace("_", " ") and name in {"", target} for kind, target in done)


def passes(acted: Any, check: str) -> bool:
    parts = CHECK.fullmatch(check)
    assert parts, check
    names = (parts["names"] or "").split("|")
    return any(holds(acted, parts["subject"], parts["word"], name) for name in names)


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
