"""What a bake says of the notes that it could not meet, and of who and what it changed."""

import numpy as np

from ..world.arrays import Ints, length, shortest_turn
from ..world.beats import MOVED, Beat, Pin, quoted
from ..world.clock import STEP
from ..world.messages import Level, Message
from ..world.naming import message_about, row_name
from ..world.stage import Stage
from ..world.take import Take
from .fitting import begin_alike, fitted

ON_TIME = 3  # steps
TURNED = np.radians(2)
MOST_NAMES = 4


def unmet_pins(take: Take, stage: Stage) -> list[Message]:
    by_key = {beat.key: beat for beat in take.beats}
    found = (_unmet(pin, by_key, stage) for pin in stage.pins)
    return [message for message in found if message]


def _unmet(pin: Pin, by_key: dict[str, Beat], stage: Stage) -> Message | None:
    clock, beat, timing = stage.clock, by_key.get(pin.beat), pin.timing
    if beat is None:
        words = (
            f"has a note on {quoted(pin.label)}, which it does not come to in this shot. Put back "
            "that line or goal, extend the frame range, or remove the note."
        )
        return message_about(stage, pin.row, 0, words)
    if timing is None:
        return None
    if beat.start > timing.start / STEP + ON_TIME:
        before = by_key.get(beat.after)
        cause = f"{told(stage, before)} comes first" if before else "it is busy until then"
        frame = clock.frame_by(beat.start * STEP)
        words = f"cannot begin {quoted(beat.label)} before frame {frame}, since {cause}."
    elif beat.done and timing.length and beat.end - beat.start > timing.length / STEP + ON_TIME:
        frame = clock.frame_by(beat.end * STEP)
        words = f"cannot be done with {quoted(beat.label)} before frame {frame}."
    else:
        return None
    return message_about(stage, beat.character, beat.start, words, Level.INFO)


def told(stage: Stage, beat: Beat) -> str:
    return f"{row_name(stage, beat.character)}'s {quoted(beat.label)}"


def what_changed(last: Take, take: Take, stage: Stage) -> list[Message]:
    """Between two takes as they were written."""
    if not begin_alike(last.clock, stage.clock):
        return []
    old, known = fitted(last, stage)
    since = _first_differences(old, take)
    since[~known] = 0
    messages, before = [], {(beat.character, beat.key): beat for beat in old.beats}
    for row in sorted({beat.character for beat in take.beats if beat.key}):
        own = [beat for beat in take.beats if beat.character == row and beat.key]
        changes = [(b, how) for b in own if (how := _how(before.get((row, b.key)), b, take))]
        if changes and known[row]:
            (beat, how), more = changes[0], len(changes) - 1
            rest = f", and {more} later beat{' follows' if more == 1 else 's follow'}" * bool(more)
            text, frame = (
                f"{told(stage, beat)} {how}{rest}.",
                stage.clock.frame_by(beat.start * STEP),
            )
            messages.append(Message(Level.INFO, text, stage.character_at(row).name, frame))
            since[row] = min(since[row], beat.start)
    is_changed = (since < take.clock.steps).any()
    return [_summary(stage, since), *messages[:MOST_NAMES]] if is_changed else []


def _first_differences(old: Take, new: Take) -> Ints:
    """By row: a step, or the number of steps."""
    steps = min(old.clock.steps, new.clock.steps)
    differs = length(new.position[:steps] - old.position[:steps]) > MOVED
    differs |= np.abs(shortest_turn(new.heading[:steps] - old.heading[:steps])) > TURNED
    if old.present is not None and new.present is not None:
        differs = (differs & new.present[:steps]) | (new.present[:steps] != old.present[:steps])
    return np.where(differs.any(axis=0), differs.argmax(axis=0), new.clock.steps)


def _how(old: Beat | None, new: Beat, take: Take) -> str:
    if old is None:
        return "is new"
    later = round((new.start - old.start) * STEP * take.clock.fps)
    longer = round((new.end - old.end) * STEP * take.clock.fps) - later
    changes = [f"begins {_frames(later)} {'later' if later > 0 else 'earlier'}"] * bool(later)
    longer *= old.done and new.done
    changes += [f"takes {_frames(longer)} {'more' if longer > 0 else 'less'}"] * bool(longer)
    return " and ".join(changes)


def _frames(count: int) -> str:
    return f"{abs(count)} frame{'s' * (abs(count) != 1)}"


def _summary(stage: Stage, since: Ints) -> Message:
    rows = np.flatnonzero(since < stage.clock.steps)
    rows = rows[np.argsort(since[rows], kind="stable")].tolist()
    names = [row_name(stage, row) for row in rows[:MOST_NAMES]]
    names += [f"{len(rows) - MOST_NAMES} more"] * (len(rows) > MOST_NAMES)
    who = f"{', '.join(names[:-1])} and {names[-1]}" if len(names) > 1 else names[0]
    frame, kept = stage.clock.frame_by(since[rows[0]] * STEP), len(since) - len(rows)
    text = f"Changed from frame {frame}: {who}." + " Everyone else is as before." * bool(kept)
    return Message(Level.INFO, text, stage.character_at(rows[0]).name, frame)
