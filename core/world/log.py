"""The Log: what has happened so far in a simulation, and what there is to say about it."""

from collections.abc import Hashable
from typing import Any

from .beats import Beat
from .feelings import Feeling
from .interactions import Act, Handover, Sitting, Use
from .journal import Complaint, Journal
from .messages import Message
from .riding import Ride
from .spans import Span
from .take import Decision, Event, Speech, VoiceOver

Deed = Speech | Use | Handover | Sitting | Act | Ride
Entry = Deed | Event | Span | Decision | Feeling | Beat | VoiceOver


class Log:
    """Anyone may read its lists, and add to them through its methods."""

    def __init__(self) -> None:
        self.events: list[Event] = []
        self.speeches: list[Speech] = []
        self.voice_overs: list[VoiceOver] = []
        self.uses: list[Use] = []
        self.spans: list[Span] = []
        self.decisions: list[Decision] = []
        self.handovers: list[Handover] = []
        self.sittings: list[Sitting] = []
        self.acts: list[Act] = []
        self.rides: list[Ride] = []
        self.feelings: list[Feeling] = []
        self.beats: list[Beat] = []
        self.journal = Journal()
        self.purposes: list[str] = []
        """Of the clips that have been asked for."""
        self.messages: dict[Hashable, Message] = {}
        """By topic, so that nothing is said twice."""
        self.complaints: dict[Hashable, Complaint] = {}
        """Those of the messages that are about orders."""

    def add(self, entry: Entry) -> int:
        """Returns its place among those of its kind."""
        entries = self._entries_like(entry)
        entries.append(entry)
        return len(entries) - 1

    def amend(self, place: int, entry: Entry) -> None:
        """Replace an entry, as when its end has become known."""
        self._entries_like(entry)[place] = entry

    def say(self, topic: Hashable, message: Message, complaint: Complaint | None = None) -> None:
        """The first message on a topic stands, until it is retracted."""
        self.messages.setdefault(topic, message)
        if complaint:
            self.complaints.setdefault(topic, complaint)

    def retract(self, topic: Hashable) -> None:
        self.messages.pop(topic, None)
        self.complaints.pop(topic, None)

    def purpose(self, name: str) -> int:
        """The number by which orders and gestures ask for a clip."""
        if name not in self.purposes:
            self.purposes.append(name)
        return self.purposes.index(name)

    def _entries_like(self, entry: Entry) -> list[Any]:
        lists: dict[type, list[Any]] = {
            Event: self.events,
            Speech: self.speeches,
            VoiceOver: self.voice_overs,
            Use: self.uses,
            Span: self.spans,
            Decision: self.decisions,
            Handover: self.handovers,
            Sitting: self.sittings,
            Act: self.acts,
            Ride: self.rides,
            Feeling: self.feelings,
            Beat: self.beats,
        }
        return lists[type(entry)]
