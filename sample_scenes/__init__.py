"""The sample scenes. Each is one short script that builds with the parts in `kit`."""

from collections.abc import Callable
from typing import Any, NamedTuple

from . import (
    ambush,
    aquarium,
    battle,
    cafe,
    cinemasaurus,
    dove,
    ferry,
    great_escape,
    lobby,
    march,
    market,
    office,
    quarrel,
    rescue,
    riders,
    stadium,
    station,
    street,
    territory,
    traffic,
    undersea,
)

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
        "TERRITORY",
        "Territorial T-Rex",
        "A T-Rex plans how to herd a pack of raptors through the arch",
        7,
        territory.build,
    ),
    Sample(
        "UNDERSEA",
        "Undersea",
        "A merman outwits a faster shark among rocks",
        8,
        undersea.build,
    ),
    Sample(
        "GREAT_ESCAPE",
        "The Great Escape",
        "A merman slips through a crack that the shark cannot pass",
        9,
        great_escape.build,
    ),
    Sample(
        "RESCUE",
        "Rescue",
        "Brave mermen draw the shark off timid ones",
        10,
        rescue.build,
    ),
    Sample(
        "AMBUSH",
        "Ambush",
        "A decoy lures the T-Rex into the passage, and the pack closes both ends",
        11,
        ambush.build,
    ),
    Sample(
        "CINEMASAURUS",
        "Cinemasaurus",
        "A T-Rex attacks the raptor that bores it, filmed by the cognitive camera",
        12,
        cinemasaurus.build,
    ),
    Sample(
        "MARKET",
        "Market",
        "A story, a table, a crowd, a CML guard and the director, all in one shot",
        13,
        market.build,
    ),
    Sample(
        "QUARREL", "Quarrel", "Three fall out, come to a blow, and make it up", 14, quarrel.build
    ),
    Sample("STADIUM", "Stadium", "Fans follow the ball, cheer and file out", 15, stadium.build),
    Sample("MARCH", "March", "A company wheels, passes a gate and forms a wedge", 16, march.build),
    Sample("BATTLE", "Battle", "Two armies fight, and the larger routs", 17, battle.build),
    Sample("FERRY", "Ferry", "Passengers board, sit, cross a river and go ashore", 18, ferry.build),
    Sample(
        "RIDERS", "Riders", "Two riders canter round a field as cavalry goes by", 19, riders.build
    ),
    Sample(
        "TRAFFIC",
        "Traffic",
        "Cars take turns at a crossroads, and stop for people",
        20,
        traffic.build,
    ),
)
