"""The six kinds of cast that every verb must mean the same to, and what a bake says they did."""

from dataclasses import dataclass

import bpy
import numpy as np
import pytest
from support.playback import Playback
from support.staging import agent, mesh_object

from offbook.addon.baked.crowds import whole_take
from offbook.core.orders.order import Status
from offbook.core.orders.verbs import VERBS
from offbook.core.world.take import OrderLog

WALKERS = {"agent": 0, "crowd of 1": 1, "crowd of 3": 3, "crowd of 30": 30}
FLIERS = {"flier": 0, "flock": 8}
ALTITUDE, FLIERS_RADIUS = 1.5, 0.12

every_cast = pytest.mark.parametrize("kind", [*WALKERS, *FLIERS])
every_walker = pytest.mark.parametrize("kind", WALKERS)


@dataclass
class Cast:
    obj: bpy.types.Object
    count: int
    level: float
    """The height at which its targets belong."""

    @property
    def flies(self):
        return self.level > 0

    @property
    def spread(self):
        """Metres from a point at which the furthest may stand, when all have gathered there."""
        return 0.3 + 0.75 * np.sqrt(self.count - 1)

    @property
    def take(self):
        return whole_take(bpy.context.scene)

    @property
    def rows(self):
        singles = self.take.identities
        if self.obj.offbook.role == "CROWD":
            return range(len(singles), len(singles) + self.count)
        return [singles.index(self.obj.offbook.identity)]

    def events(self):
        """For each of the cast, what happened to it, in order."""
        events = self.take.events
        return [[(e.kind, e.target) for e in events if e.character == row] for row in self.rows]

    def statuses(self):
        """Of each one's last order."""
        log = self.take.orders
        own = (log[log[:, OrderLog.ROW] == row] for row in self.rows)
        return {Status(entries[-1, OrderLog.STATUS]) for entries in own}

    def verbs(self):
        log = self.take.orders
        own = np.isin(log[:, OrderLog.ROW], self.rows)
        return {VERBS[number].name for number in log[own, OrderLog.VERB]}

    def played(self, **judging):
        played = Playback([self.obj])
        played.assert_clean(**judging)
        return played


def cast_of(kind, at=(0, 0)):
    """All are called Mia. A crowd starts in a square that is as roomy as it needs."""
    count, level = (WALKERS | FLIERS)[kind], ALTITUDE * (kind in FLIERS)
    sizes = {"radius": FLIERS_RADIUS, "height": 2 * FLIERS_RADIUS} if level else {}
    model = agent((*at, level), name="Model" if count else "Mia", **sizes)
    model.offbook.speed = 2.0 if level else 1.4
    if level:
        model.offbook.locomotion = {"FLY"}
    if not count:
        return Cast(model, 1, level)
    models = bpy.data.collections.new("Models")
    bpy.context.scene.collection.children.link(models)
    bpy.context.scene.collection.objects.unlink(model)
    models.objects.link(model)
    half = 0.45 * np.sqrt(count)
    corners = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) * half + (*at, level)
    area = mesh_object("Mia", corners[np.array([(0, 1, 2), (0, 2, 3)])], "CROWD")
    area.offbook.count, area.offbook.cast = count, models
    if level:
        area.offbook.locomotion = {"FLY"}
    return Cast(area, count, level)


def gaps(points, point):
    """As seen from above."""
    return np.linalg.norm(points[..., :2] - np.array(point)[..., :2], axis=-1)
