"""The list of a story's lines in the panel: how each is read, what it refers to, and its frames."""

from typing import Any

import bpy

from ....core.minds.story.prose.interpreting import Reading
from ....core.minds.story.syntax import Line
from ....core.minds.story.words import lines_of
from ....core.world.clock import STEP
from ....core.world.messages import Level, Message
from ....core.world.spans import Span
from ....core.world.take import Take
from ...scene.texts import contents_of

Where = tuple[str, int]
"""The name of a text, and a line of it."""


def store_lines(
    scene: Any,
    sources: list[str],
    found: dict[Where, list[str]],
    messages: list[Message],
    readings: dict[Line, Reading],
    take: Take | None = None,
) -> None:
    rows = scene.offbook.story_lines
    rows.clear()
    faulty = {(each.source, each.line) for each in messages if each.level != Level.INFO}
    spans: dict[Where, list[Span]] = {}
    for span in take.spans if take else ():
        spans.setdefault((span.source, span.line), []).append(span)
    read = {line[:2]: reading for line, reading in readings.items()}
    texts = {name: bpy.data.texts[name] for name in sources if name in bpy.data.texts}
    lines = {name: lines_of(contents_of(text)) for name, text in texts.items()}
    for name, number in ((own, k + 1) for own in lines for k in range(len(lines[own]))):
        if not lines[name][number - 1].partition("#")[0].strip():
            continue
        row = rows.add()
        row.name, row.source, row.line = lines[name][number - 1].strip(), texts[name], number
        row.has_problem = (name, number) in faulty
        if reading := read.get((name, number)):
            row.is_prose, row.reading = True, " ".join(reading.sentences)
            row.left_out = "; ".join(reading.left_out)
        own = spans.get((name, number), [])
        names = [*found.get((name, number), ()), *(span.target for span in own if span.target)]
        row.refers_to = "\n".join(dict.fromkeys(names))
        if take and own:
            row.was_acted = True
            row.first_frame = take.clock.frame_by(min(span.start for span in own) * STEP)
            row.last_frame = take.clock.frame_by(max(span.end for span in own) * STEP)
