"""The mind of all the crowds, which is also the module CROWD."""

import numpy as np

from ...motion.bodies import NOBODY, Preferred
from ...motion.crowd import LOOK_EVERY
from ...orders.arbitration import Rank
from ...orders.order import Order, Verb
from ...orders.view import Situation
from ...vocabulary.query_router import QueryRouter
from ...world.arrays import Ints, Mask
from ...world.groups import NO_TARGET, Emotion, Plan
from ...world.stage import Stage
from .emotions import Moods
from .flow import Flow
from .groups import Groups
from .lens import keep_clear
from .parties import OWN, Parties
from .pastimes import Pastimes
from .reacting import Reactions
from .roster import NO_GROUP, Pastime

STROLL = 60.0  # radii from where it began, for a walker with nowhere to go


class Crowds:
    def __init__(self, situation: Situation, queries: QueryRouter) -> None:
        self.parties = parties = Parties(situation)
        self._pastimes = Pastimes(situation, parties)
        self._groups = Groups(situation, parties, queries)
        self._reactions, self._moods = Reactions(situation), Moods(len(parties.head))
        self._flows = [
            Flow(situation, parties, number)
            for number, crowd in enumerate(situation.stage.crowds)
            if _flows(crowd.plan) and crowd.rows and crowd.kept is None
        ]
        radius = float(np.median(situation.bodies.radius)) if len(parties.head) else 0.0
        self._stroll = situation.orders.define_one(Order(Verb.WANDER, distance=STROLL * radius))

    @staticmethod
    def are_directed(stage: Stage) -> bool:
        """Whether this mind has anything to do."""
        has_plans = any(crowd.plan != Plan() for crowd in stage.crowds)
        return has_plans or bool(stage.cues) or stage.lens is not None

    def decide(self, situation: Situation) -> None:
        self._reactions.decide(situation, self.parties.head)
        if situation.step % LOOK_EVERY:
            return
        self._moods.feel(situation, self._usual_emotions(situation), self._reactions.emotion)
        self._pastimes.decide(situation)
        engaged = self._groups.decide(situation) | (self.parties.pastime != Pastime.WALK)
        free = ~engaged & ~situation.slates[Rank.GOALS].wants
        self._keep_company(situation, ~engaged)
        self._send_strolling(situation, free)
        for flow in self._flows:
            flow.decide(situation, free, admits=not self._reactions.is_leaving[flow.rows].any())

    def steer(self, situation: Situation, preferred: Preferred) -> None:
        if situation.step % LOOK_EVERY == 0:
            self.parties.keep_together(situation, preferred)
            self._groups.steer(situation, preferred)
            keep_clear(situation, preferred)

    def _usual_emotions(self, situation: Situation) -> Ints:
        plans = [crowd.plan for crowd in situation.stage.crowds]
        usual = np.array([*(plan.emotion for plan in plans), Emotion.CALM])[situation.bodies.crowd]
        for band in self._groups.bands:
            if (own := band.group(situation).emotion) is not None:
                usual[band.rows] = own
        return usual

    def _keep_company(self, situation: Situation, rows: Mask) -> None:
        """Where a head wanders as it likes, its party goes with it."""
        parties, bodies = self.parties, situation.bodies
        roams = situation.orders.running(Verb.WANDER) & bodies.present
        trails = rows & bodies.present & (parties.rank > 0) & (parties.looseness > 0)
        trails &= roams[parties.head]
        parties.stop_trailing(situation, rows & ~trails)
        if trails.any():
            head = parties.head[trails]
            anchors = bodies.position[head], bodies.velocity[head]
            parties.trail(situation, np.flatnonzero(trails), *anchors)

    def _send_strolling(self, situation: Situation, free: Mask) -> None:
        """In a street without exits, goals or a table, the walkers stroll."""
        slate, bodies = situation.slates[OWN], situation.bodies
        strolls = [
            bool(plan.chatting or plan.phoning or plan.sitting or plan.accompanied)
            and not (plan.exits or plan.curve != NO_TARGET or own.goals or own.table)
            for plan, own in ((each.plan, each.character) for each in situation.stage.crowds)
        ]
        idle = free & np.array([*strolls, False])[bodies.crowd] & (bodies.crowd != NOBODY)
        idle &= bodies.present & (self.parties.group == NO_GROUP)
        slate.release(np.flatnonzero(~idle & (slate.index == self._stroll)))
        slate.give(np.flatnonzero(idle & ~slate.wants), self._stroll)


def _flows(plan: Plan) -> bool:
    return bool(plan.entrances or plan.exits) or plan.curve != NO_TARGET
