"""Checks on how an acted story ends, such as `Mia sits Chair|Sofa`.

Each is a subject, a word, and perhaps some names, of which any will do.
"""

import re

import numpy as np

NEAR, UNMOVED, FACING, ON_THE_FLOOR = 1.1, 0.15, 20, 0.05  # metres, but for degrees of facing
CHECK = re.compile(r"(?P<subject>.+?) (?P<word>[a-z_]+)(?: (?P<names>.+))?")


def holds(acted, subject, word, name):
    things, take = acted.view.stage.semantics.named, acted.take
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
    if word == "empty":
        return not acted.held_by(subject)
    if word == "stands":
        return acted.seat_of(subject) is None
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


def passes(acted, check):
    parts = CHECK.fullmatch(check)
    assert parts, check
    names = (parts["names"] or "").split("|")
    return any(holds(acted, parts["subject"], parts["word"], name) for name in names)
