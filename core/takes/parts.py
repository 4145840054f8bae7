"""Carries the parts of locked and polished characters from one Take to the next."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np

from ..nav.router import Router
from ..world.arrays import Floats, length, shortest_turn
from ..world.clock import STEP, Clock
from ..world.messages import Level, Message
from ..world.naming import message_about
from ..world.notes import Note
from ..world.parts import leeway_of, parts_in, track_of
from ..world.polish import Part
from ..world.stage import Character, Stage
from ..world.take import Happened, Recorded, Take
from ..world.tracks import Locomotion, Track
from .fitting import UNKNOWN, Numbering, begin_alike
from .noting import apply_note
from .records import ROWS

REKEYED = 0.02  # metres
RETURNED = np.radians(2)
REPLAYED = ("events", "handovers", "sittings", "speeches", "uses", "spans", "acts", "feelings")
MEALS = {Happened.ATE, Happened.CONSUMED}


def with_parts(stage: Stage, last: Take | None, rows: Collection[int]) -> Stage:
    """The Stage in which some rows with tracks play what the last Take has them do."""
    records: dict[int, Recorded] = {}
    if last and begin_alike(last.clock, stage.clock):
        numbering, stored = Numbering(last, stage), {p.take.identities[0]: p for p in last.parts}
        for identity in {stage.characters[row].identity for row in rows} & {*last.identities}:
            take, written = stored.get(identity) or _share_of(last, last.identities.index(identity))
            records[identity] = Recorded(numbering.applied_to(take), written)
    places = {each.identity: row for row, each in enumerate(stage.characters)}
    characters = tuple(
        _with_part(each, records.get(each.identity) or _blank(each, stage.clock), places)
        if row in rows and not each.stands_in
        else each
        for row, each in enumerate(stage.characters)
    )
    return replace(stage, characters=characters)


def with_parts_stored(take: Take, stage: Stage) -> Take:
    return replace(take, parts=tuple(part.recorded for part in parts_in(stage).values()))


def notes_to_apply(
    stage: Stage, notes: list[Note], router: Router
) -> tuple[list[Note], list[Message]]:
    """A locked character keeps the notes that its keys already show, and takes no others."""
    deaf = [
        row
        for row, part in parts_in(stage).items()
        if (own := [note for note in notes if note.row == row])
        and not _shows(part, own, stage, router)
    ]
    names = [stage.characters[row].name for row in deaf]
    text = "A note was skipped: {} is locked or edited by hand, so it stays as it is."
    messages = [Message(Level.WARNING, text.format(name), name) for name in names]
    return [note for note in notes if note.row not in deaf], messages


def polished_in(take: Take, stage: Stage) -> list[int]:
    """The rows with parts that play otherwise than a Take has them."""
    polished = []
    for row, part in parts_in(stage).items():
        turns = np.abs(shortest_turn(part.track.heading - take.heading[:, row]))
        is_turned = part.locomotion == Locomotion.WALK and turns.max() > RETURNED
        if is_turned or _gaps(take, row, part.track).max() > REKEYED:
            polished.append(row)
    return polished


def as_played(take: Take, stage: Stage) -> tuple[Take, list[int]]:
    """Write in a Take's arrays where the polished really play. Returns those who are far off."""
    displaced, messages = [], list(take.messages)
    for row in polished_in(take, stage):
        character = stage.characters[row]
        track = track_of(character)
        assert track is not None
        is_far = _gaps(take, row, track) > leeway_of(character)
        take.position[:, row], take.heading[:, row] = track.position, track.heading
        if is_far.any():
            displaced.append(row)
        steps = [each.step for each in take.handovers if row in (each.giver, each.taker)]
        steps += [each.sits for each in take.sittings if each.character == row]
        if missed := [step for step in steps if step < len(is_far) and is_far[step]]:
            words = (
                "is locked or edited by hand, and is not where this take has it meet a prop, a "
                "seat or a partner. Unlock or Clear it, or switch Approved off and Bake."
            )
            messages.append(message_about(stage, row, min(missed), words))
    return replace(take, messages=tuple(messages)), displaced


def _gaps(take: Take, row: int, track: Track) -> Floats:
    present = True if take.present is None else take.present[:, row]
    return length(track.position - take.position[:, row]) * present


def _with_part(character: Character, recorded: Recorded, places: dict[int, int]) -> Character:
    assert character.track is not None
    rows = tuple(places.get(identity, UNKNOWN) for identity in recorded.take.identities)
    part = Part(character.track, recorded, rows, leeway_of(character), character.locomotion)
    return replace(character, track=None, part=part)


def _blank(character: Character, clock: Clock) -> Recorded:
    """For one whose bake no Take remembers: it goes where its keys go, and does nothing."""
    track = character.track
    assert track is not None
    poses = track.position[:, None], track.heading[:, None]
    return Recorded(Take(clock, (character.identity,), *poses), track)


def _share_of(take: Take, row: int) -> Recorded:
    """Of a stored Take, whose arrays hold only single characters."""
    simulated = take.unnoted or take
    records: dict[str, Any] = {
        kind: tuple(
            record
            for record in getattr(simulated, kind)
            if any(getattr(record, name) == row for name in ROWS[kind])
        )
        for kind in REPLAYED
    }
    # A crowd's members are not in it, so a gift to or from one is arranged afresh.
    singles = {None, *range(len(take.identities))}
    records["handovers"] = tuple(h for h in records["handovers"] if {h.giver, h.taker} <= singles)
    partners = {each for h in records["handovers"] for each in (h.giver, h.taker)} - {row, None}
    rows = [row, *sorted(partners)]
    columns: dict[str, Any] = {
        name: np.stack([_before_notes(take, name, each) for each in rows], axis=1)
        for name in ("position", "heading", "present")
        if getattr(take, name) is not None
    }
    first_target = len(take.identities) + sum(count for _, count in take.crowds)
    meals = [each for each in records["events"] if each.kind in MEALS]
    swallowed_at = {round(each.seconds / STEP) for each in meals if each.kind == Happened.CONSUMED}
    handled = {first_target + use.prop for use in records["uses"] if meals and use.prop >= 0}
    destroyed = tuple(
        each for each in simulated.destroyed if each.step in swallowed_at or each.entity in handled
    )
    identities = tuple(take.identities[each] for each in rows)
    share = Take(take.clock, identities, destroyed=destroyed, **columns, **records)
    return Recorded(share, Track(take.position[:, row], take.heading[:, row]))


def _before_notes(take: Take, name: str, row: int) -> Any:
    if take.unnoted and row in take.unnoted.identities:
        return getattr(take.unnoted, name)[:, take.unnoted.identities.index(row)]
    return getattr(take, name)[:, row]


def _shows(part: Part, notes: list[Note], stage: Stage, router: Router) -> bool:
    """Whether the notes turn the part as it was simulated into the part as it was written."""
    recorded, written = part.recorded
    if any(note.stand_in is not None for note in notes):
        return False
    poses = recorded.position[:, :1].astype(float), recorded.heading[:, :1].astype(float)
    present = np.ones(poses[1].shape, dtype=bool)
    take = Take(recorded.clock, recorded.identities[:1], *poses, present=present)
    for note in notes:
        take = apply_note(take, replace(note, row=0), stage, router, sized_as=note.row)
    return bool(present.all() and length(take.position[:, 0] - written.position).max() < REKEYED)
