"""The Take: what happened."""

import base64
import io
import json
import zlib
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

from .arrays import Floats, Ints, Mask
from .beats import Beat, Revision
from .clock import Clock
from .feelings import Feeling
from .interactions import Act, Handover, Sitting, Use
from .journal import Complaint
from .messages import Fix, Level, Message, OffbookError, Remedy
from .riding import Ride
from .spans import Span
from .tracks import Track

FORMAT = 1
EVERYONE = -1
"""As an event's character: it happens to the whole scene, and its kind is its name."""


class Happened(StrEnum):
    """Offbook's own kinds of event. The words are stored, and users' conditions name them."""

    ARRIVED = "arrived"
    FAILED = "failed"
    PICKED_UP = "picked up"
    PUT_DOWN = "put down"
    GAVE = "gave"
    WAS_GIVEN = "was given"
    THREW = "threw"
    CAUGHT = "made a catch"
    """One who has been "caught" is a quarry."""
    SAT_DOWN = "sat down"
    STOOD_UP = "stood up"
    MOUNTED = "mounted"
    DISMOUNTED = "dismounted"
    OPENED = "opened"
    CLOSED = "closed"
    ATE = "ate"
    BIT = "bit"
    DRANK = "drank"
    POURED = "poured"
    CONSUMED = "consumed"
    """By a table or a program, where a story's character "ate"."""
    SPOKE = "spoke"
    SOUNDED = "sounded"
    """An action made a sound. The event's target is the sound's name."""


DAMAGED = "This take is damaged, and cannot be read. Bake again, with Approved off."
_SIGNS_OF_DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, OSError, RuntimeError),  # from the archive
    *(ValueError, LookupError, TypeError),  # from what is in it
)


class Event(NamedTuple):
    seconds: float
    character: int
    kind: str
    """One of `Happened`, or the name of a gesture or of a scene's event."""
    target: str


class Speech(NamedTuple):
    speaker: int
    listener: int | None
    start: int
    end: int
    """Both are steps."""
    words: str = ""
    source: str = ""
    line: int = 0
    sound: str = ""
    """The name of its recording."""


class VoiceOver(NamedTuple):
    """The speech of a voice that has no body."""

    speaker: str
    start: int
    end: int
    words: str
    sound: str


class Decision(NamedTuple):
    """A mind's choice for a single character, logged when it changes."""

    step: int
    character: int
    mind: str
    choice: str
    reasons: dict[str, Any]
    """What it noticed, scored, planned or believed, as data that JSON can hold."""


class Giver(IntEnum):
    """Which kind of mind gave an order. The numbers are stored."""

    NOBODY = -1
    TABLE = 0
    GOALS = 1
    PROGRAM = 2
    STORY = 3
    REACTION = 4
    GUIDE = 5
    CROWD = 6


class OrderLog(IntEnum):
    """The columns of `Take.orders`."""

    STEP = 0
    ROW = 1
    GIVER = 2
    VERB = 3
    ABOUT = 4  # an entity, or -1
    STATUS = 5
    STYLE = 6  # an index into `Take.styles`


class Destruction(NamedTuple):
    entity: int
    step: int


class Recorded(NamedTuple):
    """One character's share of the bake that wrote its keys."""

    take: "Take"
    """As simulated. Its `identities` and columns are the character's, and then its partners'."""
    written: Track
    """As its notes left it."""


@dataclass(frozen=True, eq=False)
class Take:
    """Its rows are the single characters and then the crowds' members."""

    clock: Clock
    identities: tuple[int, ...]
    """Of the single characters."""
    position: Floats
    """Of the feet, by step and character. If it is all members who never move, it is read-only."""
    heading: Floats
    """By step and character. Never wrapped, so it counts whole turns."""
    events: tuple[Event, ...] = ()
    messages: tuple[Message, ...] = ()
    attention: Floats | None = None
    """By step and single character: the point that it looks at, or NaN."""
    handovers: tuple[Handover, ...] = ()
    sittings: tuple[Sitting, ...] = ()
    tilt: Floats | None = None
    """By step and row: pitch, nose up, and bank, left side down. None if all walk."""
    aloft: Mask | None = None
    present: Mask | None = None
    clip: Ints | None = None
    """By step and row: the clip that it is asked to play, as an index into `purposes`, or -1."""
    purposes: tuple[str, ...] = ()
    model: Ints = field(default_factory=lambda: np.zeros(0, dtype=int))
    """By row: a member's place in its crowd's cast."""
    speeches: tuple[Speech, ...] = ()
    decisions: tuple[Decision, ...] = ()
    destroyed: tuple[Destruction, ...] = ()
    uses: tuple[Use, ...] = ()
    spans: tuple[Span, ...] = ()
    crowds: tuple[tuple[int, int], ...] = ()
    """Each one's identity, and how many rows it has."""
    targets: tuple[str, ...] = ()
    """The names of the Stage's."""
    target_identities: tuple[int, ...] = ()
    seed: int = 0
    """The one that its characters' sizes, colours and phases come from."""
    orders: Ints = field(default_factory=lambda: np.zeros((0, len(OrderLog)), dtype=np.int32))
    """An entry for each change in any row's order, by step."""
    styles: tuple[str, ...] = ()
    unnoted: "Take | None" = None
    """What notes have altered, as it was. Its `identities` are the rows that it holds."""
    parts: tuple[Recorded, ...] = ()
    """Of those who are locked or polished, handed on from bake to bake."""
    walk: Ints | None = None
    """By step and row: the manner that its order asks for, as a place in WALKS."""
    acts: tuple[Act, ...] = ()
    feelings: tuple[Feeling, ...] = ()
    beats: tuple[Beat, ...] = ()
    """In order of time."""
    revisions: tuple[Revision, ...] = ()
    yields: tuple[Revision, ...] = ()
    """When someone who is no extra was one, and so makes way for those in `revisions`."""
    complaints: tuple[Complaint, ...] = ()
    journal: Ints | None = None
    basis: dict[str, Any] | None = None
    """What it was simulated from, as data that JSON can hold. An edit is found by comparing."""
    voice_overs: tuple[VoiceOver, ...] = ()
    gazes: Ints | None = None
    """Each change in what a member watches, by step: the step, its row, and a sight or -1."""
    sights: Floats | None = None
    """By step and sight: the point that is watched."""
    rides: tuple[Ride, ...] = ()

    @property
    def all_said(self) -> list[Speech | VoiceOver]:
        return [*self.speeches, *self.voice_overs]

    def to_bytes(self, with_crowds: bool = False) -> bytes:
        """Arrays and JSON in NumPy's zip format. A baked crowd's rows are left to its points."""
        header = {
            "format": FORMAT,
            "clock": vars(self.clock),
            "seed": self.seed,
            "basis": self.basis,
            "parts": len(self.parts),
            "messages": [_message_to_json(message) for message in self.messages],
            **{name: getattr(self, name) for name in (*_LISTS, *RECORDS, "crowds")},
        }
        rows = slice(None if with_crowds else len(self.identities))
        arrays: dict[str, Any] = {
            name: array[:, rows].astype(precision)
            for name, precision in _ARRAYS.items()
            if (array := getattr(self, name)) is not None
        }
        arrays |= {"model": self.model[rows], "orders": self.orders}
        arrays |= {name: log for name in _LOGS if (log := getattr(self, name)) is not None}
        if self.unnoted:
            arrays["unnoted"] = np.frombuffer(self.unnoted.to_bytes(True), dtype=np.uint8)
        for number, (take, written) in enumerate(self.parts):
            arrays[f"part {number}"] = np.frombuffer(take.to_bytes(), dtype=np.uint8)
            poses = np.column_stack([written.position, written.heading])
            arrays[f"written {number}"] = poses.astype(np.float32)
        file = io.BytesIO()
        encoded = np.frombuffer(json.dumps(header).encode(), dtype=np.uint8)
        np.savez_compressed(file, header=encoded, **arrays)
        return file.getvalue()

    def to_text(self, with_crowds: bool = False) -> str:
        """For a property in a .blend."""
        return base64.b64encode(self.to_bytes(with_crowds)).decode()

    @classmethod
    def from_text(cls, text: str) -> "Take":
        try:
            data = base64.b64decode(text)
        except ValueError as error:
            raise OffbookError(DAMAGED) from error
        return cls.from_bytes(data)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Take":
        try:
            return cls._unpacked(data)
        except _SIGNS_OF_DAMAGE as error:
            raise OffbookError(DAMAGED) from error

    @classmethod
    def _unpacked(cls, data: bytes) -> "Take":
        with np.load(io.BytesIO(data), allow_pickle=False) as arrays:
            header = _ADDED_SINCE_RELEASE | json.loads(arrays["header"].tobytes())
            if header["format"] > FORMAT:
                raise OffbookError("This take was saved by a newer Offbook. Update the add-on.")
            stored: dict[str, Any] = {name: arrays[name] for name in arrays if name != "header"}
        if "unnoted" in stored:
            stored["unnoted"] = cls.from_bytes(stored["unnoted"].tobytes())
        parts = []
        for number in range(header["parts"]):
            take, poses = stored.pop(f"part {number}"), stored.pop(f"written {number}")
            parts.append(Recorded(cls.from_bytes(take.tobytes()), Track(poses[:, :3], poses[:, 3])))
        for name, record in RECORDS.items():
            stored[name] = tuple(record(*map(_frozen, each)) for each in header[name])
        stored |= {name: tuple(header[name]) for name in _LISTS}
        return cls(
            Clock(**header["clock"]),
            messages=tuple(_message_from_json(*message) for message in header["messages"]),
            crowds=tuple(map(tuple, header["crowds"])),
            seed=header["seed"],
            basis=header["basis"],
            parts=tuple(parts),
            **stored,
        )


COLUMNS = ("position", "heading", "tilt", "aloft", "present", "clip", "walk")
"""The arrays that are by step and row."""
_LOGS = ("journal", "gazes", "sights")
_LISTS = ("identities", "purposes", "targets", "target_identities", "styles")
_ADDED_SINCE_RELEASE = {
    "parts": 0,
    "basis": None,
    "voice_overs": (),
    "rides": (),
    **dict.fromkeys(("acts", "feelings", "beats", "revisions", "yields", "complaints"), ()),
}
"""What stands in for the entries of the header that 0.1.0 did not write."""
_ARRAYS = {
    "position": np.float32,
    "heading": np.float32,
    "attention": np.float32,
    "tilt": np.float32,
    "aloft": np.bool_,
    "present": np.bool_,
    "clip": np.int16,
    "walk": np.int8,
}
RECORDS = {
    "events": Event,
    "handovers": Handover,
    "sittings": Sitting,
    "speeches": Speech,
    "uses": Use,
    "spans": Span,
    "decisions": Decision,
    "destroyed": Destruction,
    "acts": Act,
    "feelings": Feeling,
    "beats": Beat,
    "revisions": Revision,
    "yields": Revision,
    "complaints": Complaint,
    "voice_overs": VoiceOver,
    "rides": Ride,
}


def _frozen(value: Any) -> Any:
    """JSON makes lists of tuples."""
    return tuple(value) if isinstance(value, list) else value


def _message_to_json(message: Message) -> list[object]:
    fix = message.fix and (message.fix.remedy.value, message.fix.values)
    about = message.subject, message.frame, fix, message.source, message.line, message.member
    return [message.level.value, message.text, *about]


def _message_from_json(
    level: int,
    text: str,
    subject: str,
    frame: int | None,
    fix: tuple[int, list[float]] | None,
    source: str,
    line: int,
    member: int,
) -> Message:
    offered = {remedy.value for remedy in Remedy}  # a stored take may name one that is gone
    offer = Fix(Remedy(fix[0]), tuple(fix[1])) if fix and fix[0] in offered else None
    return Message(Level(level), text, subject, frame, offer, source, line, member)
