"""All that can take a walker somewhere in a set."""

from ...nav.solids import Solids
from ...nav.transit.ladders import Ladder, ladders_of
from ...nav.transit.timetable import Timetable
from ...orders.transit.connections import Services
from ...world.escalators import Escalator, escalators_of
from ...world.log import Log
from ...world.messages import Level, Message
from ...world.stage import Stage
from .staging import Staging


def services_of(stage: Stage, still: Solids, staging: Staging | None, log: Log) -> Services | None:
    """None in a set with nothing of the kind."""
    ladders, useless = ladders_of(stage.scenery, still)
    for name in useless:
        text = f'"{name}" has no floor behind its top, or none at its foot, so nobody climbs it.'
        log.say(("ladder", name), Message(Level.INFO, text, name))
    ways: list[Ladder | Escalator] = [*ladders, *escalators_of(stage.scenery)]
    if staging:
        return Services(Timetable(ways, staging.berths, staging.landings, still), staging.boards)
    return Services(Timetable(ways, None, [], still), []) if ways else None
