"""Acts stage directions from somebody else's play, and writes down what the characters then do.

    python benchmarks/real_directions.py [LABELS.json] [--check] [--only NUMBER...]

Each is typed as its writer wrote it, after a line that sets it up, in a room that has the things
it names. The record is for a judge to compare with the label. `--check` gives only the readings.
"""

import argparse
import json
import sys
from pathlib import Path

import bpy
import numpy as np

import offbook
from offbook.core.world.arrays import shortest_turn
from offbook.core.world.clock import STEP

HERE = Path(__file__).parent
sys.path[:0] = [str(HERE.parent / "tests"), str(HERE.parent / "tests" / "stories")]

import _rehearsal_room  # noqa: E402
from story_staging import Acted, act, check  # noqa: E402

NEAR = 1.6  # metres between two middles
FACED = np.radians(20)
SCENERY = ("Floor", "Wall", "Room")


def record(acted: Acted) -> list[str]:
    """From the take alone, from when the direction is reached."""
    take, names = acted.take, [each.name for each in acted.view.stage.characters]
    begins = max((span.end for span in take.spans if span.line == 1), default=0)
    deeds = [(e.seconds / STEP, e.character, f"{e.kind} {e.target}") for e in take.events]
    for each in take.acts:
        partner = "" if each.partner is None else f"with {names[each.partner]}"
        deeds.append((each.start, each.character, f"plays '{each.action}' {partner} {each.part}"))
    for span in (span for span in take.spans if span.line > 1 and span.character >= 0):
        outcome = f"for {(span.end - span.start) * STEP:.1f} s" if span.done else "and FAILS"
        deeds.append((span.start, span.character, f"begins '{span.verb}' {span.target} {outcome}"))
    deeds += [(each.start, each.character, f"feels {each.name}") for each in take.feelings]
    lines = [
        f"{(step - begins) * STEP:.1f} s: {names[who]} {' '.join(deed.split())}"
        for step, who, deed in sorted(deeds, key=lambda deed: deed[0])
        if step >= begins - 0.5
    ]
    return lines + [_ending(acted, name, begins) for name in names]


def _ending(acted: Acted, name: str, begins: int) -> str:
    way = acted.take.position[begins : acted.view.step + 1, acted.row(name), :2]
    walked = np.linalg.norm(np.diff(way, axis=0), axis=1).sum()
    room = np.array([_rehearsal_room.WIDTH, _rehearsal_room.DEPTH])
    were = ["in" if ((at > 0) & (at < room)).all() else "outside" for at in way[[0, -1]]]
    others = [obj for obj in bpy.context.scene.objects if not obj.parent and obj.name != name]
    places = {obj.name: obj.location[:2] for obj in others if not obj.name.startswith(SCENERY)}
    places |= {each.name: acted.at(each.name) for each in acted.view.stage.characters}
    near = [each for each, at in places.items() if each != name and acted.gap(name, at) < NEAR]
    faced = [each for each in places if each != name and _is_faced(acted, name, places[each])]
    return (
        f"End: {name} began {were[0]} the room, walked {walked:.1f} m, is {were[1]} it, "
        f"near {near}, facing {faced}, "
        f"seated on {acted.seat_of(name)}, holding {acted.held_by(name)}"
    )


def _is_faced(acted: Acted, name: str, place: tuple[float, float]) -> bool:
    x, y = np.array(place[:2]) - acted.at(name)[:2]
    return abs(shortest_turn(np.arctan2(y, x) - acted.view.bodies.heading[acted.row(name)])) < FACED


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("labels", nargs="?", type=Path, default=HERE / "real_directions.json")
    parser.add_argument("--check", action="store_true")
    parser.add_argument("--only", type=int, nargs="+")
    options = parser.parse_args()
    offbook.register()
    labels = json.loads(options.labels.read_text("utf-8"))["directions"]
    for number in options.only or range(len(labels)):
        label = labels[number]
        bpy.ops.wm.read_homefile(use_empty=True)
        _rehearsal_room.build(label["cast"], label["things"])
        story = f"{label['setup']}\n{label['text']}"
        print(f"#{number} [{label['setup']}] {label['text']}\n  Meant: {label['meaning']}")
        if options.check:
            check(story)
            lines = [f"{each.level} {each.text}" for each in bpy.context.scene.offbook.messages]
        else:
            acted = act(story)
            lines = [f"Essential: {label.get('essential', 'all')}", *record(acted)]
            lines += [f"WARNING {text}" for text in acted.warnings]
        print(*(f"  {line}" for line in lines), sep="\n", flush=True)


if __name__ == "__main__":
    main()
