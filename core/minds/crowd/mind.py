"""The mind of all the crowds, which is also the module CROWD."""

import numpy as np

from ...motion.bodies import NOBODY
from ...motion.crowd import LOOK_EVERY
from ...orders.arbitration import Rank
from ...orders.view import View
from ...vocabulary.query_router import QueryRouter
from ...world.arrays import Ints, Mask
from ...world.groups import NO_TARGET, Emotion, Plan
from ...world.stage import Stage
from .armies import command_armies
from .audiences import Audiences
from .emotions import Moods
from .flow import Flow
from .groups import Groups
from .lens import sight_line_zones
from .parties import Parties
from .pastimes import Pastimes
from .reacting import Reactions
from .roster import NO_GROUP, Pastime
from .words import STROLLING

STROLL = 60.0  # radii from where it began, for a walker with nowhere to go
MULTITUDE = 20_000  # rows, from which events too are heeded only at each look


class Crowds:
    def __init__(self, view: View, queries: QueryRouter) -> None:
        self.parties = parties = Parties(view)
        self._pastimes = Pastimes(view, parties)
        self._audiences = Audiences(view)
        self._groups = Groups(view, parties, queries)
        self._reactions, self._moods = Reactions(view), Moods(len(parties.head))
        self._flows = [
            Flow(view, parties, number)
            for number, crowd in enumerate(view.stage.crowds)
            if _flows(crowd.plan) and crowd.rows and crowd.kept is None
        ]
        radius = float(np.median(view.bodies.radius)) if len(parties.head) else 0.0
        self._stroll = view.orders.number(STROLLING._replace(distance=STROLL * radius))

    @staticmethod
    def are_directed(stage: Stage) -> bool:
        """Whether this mind has anything to do."""
        has_plans = any(crowd.plan != Plan() for crowd in stage.crowds)
        has_fights = any(goal.terms for each in stage.directed for goal in each.goals)
        return has_plans or has_fights or bool(stage.cues) or stage.lens is not None

    def decide(self, view: View) -> None:
        is_looking = view.step % LOOK_EVERY == 0
        if is_looking or len(view.bodies) < MULTITUDE:
            self._reactions.decide(view, self.parties.head)
        if not is_looking:
            return
        self._moods.feel(view, self._usual_emotions(view), self._reactions.emotion)
        self._pastimes.decide(view)
        self._audiences.decide(view)
        command_armies(view, self._reactions.formations(view))
        engaged = self._groups.decide(view) | (self.parties.pastime != Pastime.WALK)
        free = ~engaged & ~view.layer(Rank.GOALS).wants
        self._keep_company(view, ~engaged)
        self._send_strolling(view, free)
        for flow in self._flows:
            flow.decide(view, free, admits=not self._reactions.is_leaving[flow.rows].any())
        layer = view.layer(Rank.CROWD)
        layer.parties = self.parties.formation(view)
        layer.keep_out = [*self._groups.repulsions(view), *sight_line_zones(view)]

    def _usual_emotions(self, view: View) -> Ints:
        plans = [crowd.plan for crowd in view.stage.crowds]
        usual = np.array([*(plan.emotion for plan in plans), Emotion.CALM])[view.bodies.crowd]
        for band in self._groups.bands:
            if (own := band.group(view).emotion) is not None:
                usual[band.rows] = own
        return usual

    def _keep_company(self, view: View, rows: Mask) -> None:
        """Where a head wanders as it likes, its party goes with it."""
        parties, bodies = self.parties, view.bodies
        roams = (view.orders.verb == STROLLING.verb) & view.orders.is_running & bodies.present
        trails = rows & bodies.present & (parties.rank > 0) & (parties.looseness > 0)
        trails &= roams[parties.head]
        parties.stop_trailing(view, rows & ~trails)
        if trails.any():
            head = parties.head[trails]
            anchors = bodies.position[head], bodies.velocity[head]
            parties.trail(view, np.flatnonzero(trails), *anchors)

    def _send_strolling(self, view: View, free: Mask) -> None:
        """In a street without exits, goals or a table, the walkers stroll."""
        layer, bodies = view.layer(Rank.CROWD), view.bodies
        strolls = [
            bool(plan.chatting or plan.phoning or plan.sitting or plan.accompanied)
            and not (plan.exits or plan.curve != NO_TARGET or own.goals or own.table)
            for plan, own in ((each.plan, each.character) for each in view.stage.crowds)
        ]
        idle = free & np.array([*strolls, False])[bodies.crowd] & (bodies.crowd != NOBODY)
        idle &= bodies.present & (self.parties.group == NO_GROUP)
        layer.release(np.flatnonzero(~idle & (layer.index == self._stroll)))
        layer.give(np.flatnonzero(idle & ~layer.wants), self._stroll)


def _flows(plan: Plan) -> bool:
    return bool(plan.entrances or plan.exits) or plan.curve != NO_TARGET
