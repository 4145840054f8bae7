"""The View: what minds and verbs read of the simulation."""

from collections.abc import Hashable

import numpy as np

from ..acting.stances import SEATED, in_stance
from ..navigation.environment import Environment, Observer
from ..navigation.paths import Paths
from ..navigation.state import Navigation
from ..navigation.styles import Styles
from ..vocabulary.drives import Drives
from ..vocabulary.percepts import Moment
from ..vocabulary.things import NOTHING
from ..world.arrays import Ints
from ..world.clips import GAITS, NO_CLIP
from ..world.interactions import SIT
from ..world.journal import Entry
from ..world.log import Log
from ..world.messages import Level, Message
from ..world.sight import Sight
from ..world.take import EVERYONE, Event
from .arbitration import Arbiter, Layer, Rank
from .interaction_state import Interactions
from .order import Orders
from .rider_state import Riders


class View(Observer):
    """A mind writes only in its layer, in the log and in its drives."""

    def __init__(self, environment: Environment, navigation: Navigation, log: Log) -> None:
        super().__init__(environment)
        count = len(self.bodies)
        self.navigation, self.log = navigation, log
        self.styles = Styles(navigation, log.uses)
        self.orders = Orders(count)
        self.arbiter = Arbiter(self.orders)
        self.interactions = Interactions(self.stage)
        self.riders = Riders(count)
        self.drives = Drives(count)

    @property
    def paths(self) -> Paths:
        return self.navigation.paths

    @property
    def sight(self) -> Sight:
        return Sight(self.stage, self.surface.solids.opaque, self.log.uses, self.step)

    def layer(self, rank: Rank) -> Layer:
        return self.arbiter.layer(rank)

    def moment(self) -> Moment:
        """This step, as percepts read it."""
        bodies, log = self.bodies, self.log
        return Moment(
            self.things,
            self.step,
            self.surface.solids.opaque,
            bodies.heading,
            bodies.aloft,
            self.clips_asked(),
            log.purposes,
            self.drives,
            log.events,
            log.speeches,
            log.uses,
        )

    def clips_asked(self) -> Ints:
        """The purpose that each row is to play: a gesture, or else its order's or its posture's."""
        gesture, orders = self.arbiter.gesture, self.orders
        if not self.log.purposes:
            return gesture
        ordered = np.where(orders.is_running, orders.column("clip"), NO_CLIP)
        ordered = np.where(ordered != NO_CLIP, ordered, self.interactions.posture)
        return self._over_seats(np.where(gesture != NO_CLIP, gesture, ordered))

    def _over_seats(self, asked: Ints) -> Ints:
        """A member plays one clip at a time, so one who sits needs the seated form of each."""
        interactions, log = self.interactions, self.log
        is_in_between = interactions.own_seats.is_in_between
        rows = np.flatnonzero(
            (asked != interactions.posture) & (interactions.seated | is_in_between)
        )
        rows = rows[rows >= len(self.stage.characters)]
        acting = rows[self.bodies.is_person[rows] & ~is_in_between[rows]]
        deeds, seated = asked[acting], np.arange(len(log.purposes))
        for deed in np.flatnonzero(np.bincount(deeds)).tolist():
            if (name := log.purposes[deed]) not in (*GAITS, SIT):
                seated[deed] = log.purpose(in_stance(name, SEATED))
            else:
                seated[deed] = log.purpose(SIT)
        asked[rows], asked[acting] = interactions.posture[rows], seated[deeds]
        return asked

    def name(self, row: int) -> str:
        return self.stage.character_at(row).name

    def target_name(self, row: int) -> str:
        """Of its order, as a message says it."""
        if (about := int(self.orders.about[row])) != NOTHING:
            return f'"{self.things.name(about)}"'
        return self.orders[row].origin.place or "its starting point"

    def say(self, topic: Hashable, level: Level, row: int, text: str) -> None:
        """A crowd says a thing once, however many of its members it befalls."""
        message = Message(level, text, self.name(row), self.stage.clock.frame_by(self.now))
        self.log.say((topic, int(self.stage.casting[row])), message)

    def note(self, rows: Ints | int, kind: Entry) -> None:
        """Enter in the journal how far some rows have got with their orders."""
        self.log.journal.add(rows, kind, self.orders.verb[rows], self.orders.about[rows])

    def announce(self, event: str) -> None:
        """Have an event of the whole scene come now."""
        self.log.add(Event(self.now, EVERYONE, event, ""))
