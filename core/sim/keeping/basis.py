"""What a Take was simulated from, in enough detail to tell whom an edit reaches."""

from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ...motion.styles.registry import scripted_styles
from ...vocabulary.percepts.registry import scripted_percepts
from ...world.arrays import Floats
from ...world.fingerprints import Fingerprint, differing, fingerprints_by_key, triangles_by_name
from ...world.groups import NO_TARGET, Plan
from ...world.scenery import Mover
from ...world.stage import Character, Crowd, Shape, Stage

WORLD, DIRECTION, PINS, LENGTH, CUES = "world", "direction", "pins", "length", "cues"
BODY, WAY, TARGET, SCENERY = "body ", "way ", "target ", "scenery "
CUBE = np.array(list(product((-1, 1), repeat=3)), dtype=float)
Basis = dict[str, Any]


class Differences(NamedTuple):
    keys: set[str]
    boxes: Floats
    """Round the parts of the set that differ, as they were and as they are."""
    new_boxes: Floats
    """Only as they are."""

    def has(self, kind: str, identity: int) -> bool:
        return f"{kind}{identity}" in self.keys

    @property
    def can_be_noticed(self) -> bool:
        """By a mind that reacts, before anybody is told anything new."""
        return not self.keys <= {DIRECTION, PINS, LENGTH}

    @property
    def of_notes(self) -> set[str]:
        return {key for key in self.keys if key == PINS or key.startswith(WAY)}


def basis_of(stage: Stage) -> Basis:
    """`WORLD` is what reaches everybody. What `DIRECTION` and `PINS` reach, the journal tells."""
    clock, solids = stage.clock, _solids_of(stage)
    # What a script's function does cannot be compared, so any other function counts as a change.
    scripts = [id(each) for each in (*scripted_styles(), *scripted_percepts())]
    values: dict[str, Any] = {
        WORLD: (clock.first_frame, clock.fps, stage.seed, stage.ground, stage.modules, scripts),
        LENGTH: clock.last_frame,
        CUES: stage.cues,
        DIRECTION: _direction_of(stage),
        PINS: (stage.pins, [(c.identity, c.delay) for c in stage.characters if c.delay]),
    }
    values |= {f"{BODY}{each.identity}": _body_of(each) for each in stage.characters}
    openings = dict(stage.semantics.seated) | dict.fromkeys(stage.semantics.offstage, "")
    for each in (each for each in stage.characters if each.name in openings):
        values[f"{BODY}{each.identity}"] = _body_of(each), openings[each.name]
    noted = (each for each in stage.characters if each.shift or each.route is not None)
    values |= {f"{WAY}{each.identity}": (each.shift, each.route) for each in noted}
    values |= {f"{BODY}{c.character.identity}": _crowd_of(stage, c) for c in stage.crowds}
    for target in (each for each in stage.targets if each.shape != Shape.CHARACTER):
        values.setdefault(f"{TARGET}{target.identity}", []).append(replace(target, name=""))
    values |= {key: parts for key, (parts, _) in solids.items()}
    boxes = {key: box.tolist() for key, (_, box) in solids.items()}
    acted = [c.identity for c in stage.characters if c.delay or c.shift or c.route is not None]
    return {"fingerprints": fingerprints_by_key(stage, values), "boxes": boxes, "acted": acted}


def differences(before: Basis, now: Basis) -> Differences:
    old, new = (
        {key: Fingerprint(*each) for key, each in basis["fingerprints"].items()}
        for basis in (before, now)
    )
    keys = set(differing(old, new))
    keys -= _renamed({key for key in keys if key.startswith(SCENERY)}, old, new)
    were, are = (
        np.reshape([each["boxes"][key] for key in keys & each["boxes"].keys()], (-1, 2, 3))
        for each in (before, now)
    )
    return Differences(keys, np.concatenate([were, are]), are)


def swept_box(mover: Mover) -> Floats:
    low, high = _box_of(mover.triangles)
    corners = (low + high + CUBE * (high - low)) / 2
    turned = corners @ mover.matrices[:, :3, :3].transpose(0, 2, 1)
    return _box_of(turned + mover.matrices[:, None, :3, 3])


def _renamed(keys: set[str], old: dict[str, Fingerprint], new: dict[str, Fingerprint]) -> set[str]:
    """The set is known by name, but a part that has only been renamed is no change."""
    pairs = product(keys - new.keys(), keys - old.keys())
    return {key for was, now in pairs if old[was].matches(new[now]) for key in (was, now)}


def _direction_of(stage: Stage) -> object:
    own = [(each.name, each.goals, each.story) for each in stage.directed]
    kept = [(each.track, each.part and each.part.departs_at) for each in stage.characters]
    said = [message.text for message in stage.messages]
    return own, stage.story, stage.semantics, kept, said


def _body_of(character: Character) -> Character:
    """Where it can be ridden matters only to a ride, which is never followed."""
    unnoted = replace(character, delay=0.0, shift=None, route=None)
    return replace(unnoted, name="", goals=(), story=None, track=None, part=None, seats=())


def _crowd_of(stage: Stage, crowd: Crowd) -> object:
    """With the places and the camera that its own doings depend on."""
    plan = crowd.plan
    named = [*plan.places, *plan.entrances, *plan.exits, plan.curve]
    for group in plan.groups:
        named += [group.origin, *group.stops, group.leader, group.attraction, group.repulsion]
    targets = (stage.targets[index] for index in named if index != NO_TARGET)
    places = [replace(each, name="") for each in targets if each.shape != Shape.CHARACTER]
    lens = stage.lens if plan != Plan() or (stage.lens and stage.lens.heroes) else None
    cast = tuple(replace(model, seats=()) for model in crowd.cast)
    return replace(crowd, character=_body_of(crowd.character), cast=cast, kept=None), places, lens


def _solids_of(stage: Stage) -> dict[str, tuple[list[Any], Floats]]:
    """By key: what each part of the set is made of, and a box round all that it takes up."""
    scenery = stage.scenery
    walkable = {part.name: part.walkable for part in scenery.parts}
    pieces: dict[str, list[tuple[Any, Floats]]] = {}
    for name, triangles in triangles_by_name(scenery):
        if len(triangles):
            pieces[name] = [((triangles, walkable[name]), _box_of(triangles))]
    for mover in scenery.movers:
        pieces.setdefault(scenery.parts[mover.part].name, []).append((mover, swept_box(mover)))
    for number, matrix in enumerate(scenery.passages):
        pieces[f"passage|{number}"] = [(matrix, _box_of(CUBE @ matrix[:3, :3].T + matrix[:3, 3]))]
    return {
        SCENERY + name: ([value for value, _ in own], _box_of(np.array([box for _, box in own])))
        for name, own in pieces.items()
    }


def _box_of(points: Floats) -> Floats:
    points = points.reshape(-1, 3)
    return np.array([points.min(axis=0), points.max(axis=0)])
