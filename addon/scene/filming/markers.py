"""Timeline markers that say who speaks, as in `Mia to Tom: Hello`, or ask for a shot."""

import re
from typing import Any

from ....core.camera import Note
from ....core.world.clock import STEP, STEPS_PER_SECOND, Clock
from ....core.world.messages import Level, Message
from ....core.world.speech import loudness_of
from ....core.world.spelling import nearest_spelling, plain
from ....core.world.take import Speech

SOURCE = "Markers"
SHORTEST_LINE = STEPS_PER_SECOND
SILENCE = {"silence", "pause", "end", "-"}
_ADDRESS = re.compile(r"\s+to\s+|\s*-?>\s*", re.IGNORECASE)


def marker_speeches(markers: Any, names: list[str], clock: Clock) -> tuple[Speech, ...]:
    """A line lasts until the next, or until a marker called Silence.

    The last one, if nothing ends it, lasts as long as its words would take to say.
    """
    rows = {plain(name): row for row, name in enumerate(names)}
    cues = [
        (round(clock.seconds(marker.frame) / STEP), _parties(marker.name, rows), marker.name)
        for marker in sorted(markers, key=lambda marker: marker.frame)
    ]
    cues = [cue for cue in cues if cue[1] or plain(cue[2]) in SILENCE]
    speeches = []
    for number, (start, parties, name) in enumerate(cues, start=1):
        if parties:
            words = name.partition(":")[2].strip()
            to_say = max(len(loudness_of(words)), SHORTEST_LINE)
            last_end = start + to_say if words else clock.steps
            end = next((step for step, *_ in cues if step > start), last_end)
            speeches.append(Speech(*parties, start, end, words, SOURCE, number))
    return tuple(speeches)


def marker_notes(markers: Any, clock: Clock) -> tuple[Note, ...]:
    parts = ((marker, *marker.name.partition(":")) for marker in markers)
    return tuple(
        Note(words, clock.seconds(marker.frame), f"The marker on frame {marker.frame}")
        for marker, cue, colon, words in parts
        if colon and plain(cue) == "camera"
    )


def marker_slips(markers: Any, names: list[str]) -> tuple[Message, ...]:
    """Markers that look like lines, but have a name that is nearly a character's."""
    known, slips = {plain(name) for name in names}, []
    for marker in markers:
        cue, colon, _ = marker.name.partition(":")
        parties = _ADDRESS.split(cue, maxsplit=1)
        is_line = colon or any(plain(party) in known for party in parties)
        for party in parties if is_line and plain(cue) not in {*known, "camera"} else ():
            if plain(party) not in known and (hint := nearest_spelling(party, names)):
                text = f'The marker on frame {marker.frame}: nobody is called "{party}".{hint}'
                slips.append(Message(Level.WARNING, text, frame=marker.frame))
    return tuple(slips)


def _parties(name: str, rows: dict[str, int]) -> tuple[int, int | None] | None:
    cue = name.partition(":")[0]
    if plain(cue) in rows:
        return rows[plain(cue)], None
    speaker, *listener = map(plain, _ADDRESS.split(cue, maxsplit=1))
    return (rows[speaker], rows.get(listener[0])) if speaker in rows else None
