"""The sample scenes. Each is one short script that builds with the parts in `kit`."""

from collections.abc import Callable
from typing import Any, NamedTuple

from . import aquarium, cafe, cinemasaurus, dove, lobby, office, station, street

__all__ = ["SAMPLES", "Sample"]


class Sample(NamedTuple):
    """A sample scene. Files and key maps store its number, so that never changes."""

    identifier: str
    label: str
    description: str
    number: int
    build: Callable[[Any], None]
    """Fills an empty scene, ready to bake, and leaves the rest of the file alone."""


SAMPLES = (
    Sample(
        "LOBBY",
        "Hotel Lobby",
        "A dozen guests and staff go about a furnished hall, its stairs and its mezzanine",
        0,
        lobby.build,
    ),
    Sample("DOVE", "Dove", "Pigeons feed and scatter, run by behavior tables", 1, dove.build),
    Sample(
        "AQUARIUM",
        "Aquarium",
        "Three hundred fish school among rocks, and part round the shark that hunts them",
        2,
        aquarium.build,
    ),
    Sample("STREET", "Street", "A statue comes alive, and everyone runs", 3, street.build),
    Sample("STATION", "Station", "2,000 commuters take the gates and stairs", 4, station.build),
    Sample("OFFICE", "Office", "Three people, each with lines of their own", 5, office.build),
    Sample("CAFE", "Café", "A minute of dialogue and a handover, typed as a story", 6, cafe.build),
    Sample(
        "CINEMASAURUS",
        "Cinemasaurus",
        "A T-Rex attacks the raptor that bores it, filmed by the cognitive camera",
        12,
        cinemasaurus.build,
    ),
)
