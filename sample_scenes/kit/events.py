"""Adds events to a sample, with only the settings that the panel shows."""

from typing import Any


class Event:
    def __init__(self, settings: Any) -> None:
        self.settings = settings

    def then(self, kind: str, **settings: object) -> "Event":
        """Add a reaction to the end of its list."""
        reaction = self.settings.reactions.add()
        reaction.kind = kind
        for name, value in settings.items():
            setattr(reaction, name, value)
        return self


def add_event(scene: Any, name: str, frame: int, duration: int = 0, who: str = "") -> Event:
    event = scene.offbook.events.add()
    event.name, event.frame, event.duration, event.who = name, frame, duration, who
    return Event(event)
