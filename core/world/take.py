"""The Take: what happened."""

import io
import json
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .arrays import Floats
from .business import Handover, Sitting
from .messages import Fix, Level, Message, OffbookError, Remedy
from .stage import Clock

FORMAT = 1


class Event(NamedTuple):
    seconds: float
    character: int
    kind: str
    """`arrived`, `failed`, `picked up`, `put down`, `gave`, `sat down` or `stood up`."""
    target: str


@dataclass(frozen=True, eq=False)
class Take:
    clock: Clock
    identities: tuple[int, ...]
    position: Floats
    """Of the feet, by step and character."""
    heading: Floats
    """By step and character. Never wrapped, so it counts whole turns."""
    events: tuple[Event, ...] = ()
    messages: tuple[Message, ...] = ()
    attention: Floats | None = None
    """By step and character: the point that it looks at, or NaN."""
    handovers: tuple[Handover, ...] = ()
    sittings: tuple[Sitting, ...] = ()

    def to_bytes(self) -> bytes:
        """Arrays and JSON in NumPy's zip format."""
        header = {
            "format": FORMAT,
            "clock": vars(self.clock),
            "identities": self.identities,
            "events": self.events,
            "handovers": self.handovers,
            "sittings": self.sittings,
            "messages": [_message_to_json(message) for message in self.messages],
        }
        file = io.BytesIO()
        optional = (
            {} if self.attention is None else {"attention": self.attention.astype(np.float32)}
        )
        np.savez_compressed(
            file,
            header=np.frombuffer(json.dumps(header).encode(), dtype=np.uint8),
            position=self.position.astype(np.float32),
            heading=self.heading.astype(np.float32),
            **optional,  # type: ignore[arg-type]
        )
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Take":
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            header = json.loads(arrays["header"].tobytes())
            if header["format"] > FORMAT:
                raise OffbookError("This take was saved by a newer Offbook. Update the add-on.")
            return cls(
                Clock(**header["clock"]),
                tuple(header["identities"]),
                arrays["position"],
                arrays["heading"],
                tuple(Event(*event) for event in header["events"]),
                tuple(_message_from_json(*message) for message in header["messages"]),
                attention=arrays.get("attention"),
                handovers=tuple(Handover(*each) for each in header.get("handovers", ())),
                sittings=tuple(Sitting(*each) for each in header.get("sittings", ())),
            )


def _message_to_json(message: Message) -> list[object]:
    fix = message.fix and (message.fix.remedy.value, message.fix.values)
    return [message.level.value, message.text, message.subject, message.frame, fix]


def _message_from_json(
    level: int, text: str, subject: str, frame: int | None, fix: tuple[int, list[float]] | None
) -> Message:
    offer = Fix(Remedy(fix[0]), tuple(fix[1])) if fix else None
    return Message(Level(level), text, subject, frame, offer)
