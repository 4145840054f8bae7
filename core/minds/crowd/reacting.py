"""Carries out events' reactions, one after another. The event that came last has the row."""

from operator import itemgetter

import numpy as np

from ...orders.arbitration import Rank
from ...orders.order import HOME, Order, Status
from ...orders.view import View
from ...vocabulary.things import NOTHING
from ...world.arrays import Floats, Ints, Mask
from ...world.chance import draw
from ...world.clips import NO_CLIP
from ...world.clock import STEP
from ...world.groups import Cue, Formation, Reaction, Response
from ...world.spelling import plain
from ...world.take import EVERYONE, Decision
from .emotions import NO_EMOTION
from .events import Happening
from .flow import is_there, vanish
from .nearest import Nearest
from .words import REACTIONS, STAYING, sitting_on

NO_EVENT = -1
USUAL_SECONDS = {Response.LOOK: 1.0, Response.PLAY: 2.5, Response.FLEE: 5.0}
"""Of a reaction that has no duration, when another follows it. The others end when done."""
POSTURES = (Response.STAND, Response.SIT)
UNEVEN = (0.7, 1.3)  # what a look's duration is multiplied by, from member to member


class Reactions:
    """Its arrays are by row."""

    def __init__(self, view: View) -> None:
        count = len(view.bodies)
        self.emotion = np.full(count, NO_EMOTION)
        self.is_leaving = np.zeros(count, dtype=bool)
        """It has been told to leave the scene, or would be if it were there."""
        self._happenings: list[Happening] = []
        self._cues: tuple[Cue, ...] = ()
        self._heard = 0
        self._event, self._part = np.full(count, NO_EVENT), np.zeros(count, dtype=int)
        self._since, self._until = np.zeros((2, count))
        self._stays = np.zeros(count, dtype=bool)
        """It keeps standing or sitting until its time is up."""
        self._nearest = Nearest()
        self._follow_the_stage(view)

    def decide(self, view: View, head: Ints) -> None:
        self._follow_the_stage(view)
        news = view.log.events[self._heard :]
        fired = {plain(each.kind) for each in news if each.character == EVERYONE}
        for happening in self._happenings:
            happening.watch(view, plain(happening.cue.name) in fired)
        self._heard = len(view.log.events)
        if not self._happenings and (self._event == NO_EVENT).all():
            self.emotion[:] = NO_EMOTION
            return
        event = np.where(view.bodies.present, self._take_stock(view.now), NO_EVENT)
        changed = event != self._event
        self._release(view, np.flatnonzero(changed & (event == NO_EVENT)))
        self._event, self._part[changed] = event, -1
        for number, happening in enumerate(self._happenings):
            self._advance(view, happening, np.flatnonzero(event == number), head)

    def formations(self, view: View) -> dict[int, Formation]:
        """By crowd: that of the latest event that most of its members have heard of."""
        found, crowd = list[tuple[float, int, Formation]](), view.bodies.crowd
        for happening in self._happenings:
            for reaction in (r for r in happening.cue.reactions if r.kind == Response.FORM):
                heard = happening.is_on(view.now) & (crowd >= 0)
                counts = np.bincount(crowd[heard], minlength=len(view.stage.crowds))
                found += [
                    (float(happening.begins[heard].min()), number, reaction.formation)
                    for number, each in enumerate(view.stage.crowds)
                    if counts[number] > each.rows / 2
                ]
        return {number: each for _, number, each in sorted(found, key=itemgetter(0))}

    def _follow_the_stage(self, view: View) -> None:
        """In the live preview, events may be edited as it plays."""
        if view.stage.cues != self._cues:
            known = {each.cue: each for each in self._happenings}
            self._cues = view.stage.cues
            self._happenings = [known.get(cue) or Happening(view, cue) for cue in self._cues]
            self._event[self._event != NO_EVENT] = len(self._cues)

    def _take_stock(self, now: float) -> Ints:
        """Note what each feels, and return the event that each acts on."""
        count = len(self._event)
        event, acted, felt = np.full(count, NO_EVENT), *np.full((2, count), -np.inf)
        self.emotion[:], self.is_leaving[:] = NO_EMOTION, False
        for number, happening in enumerate(self._happenings):
            is_on, begins = happening.is_on(now), happening.begins
            for reaction in happening.cue.reactions:
                self.is_leaving |= is_on & reaction.leaves
                if reaction.kind == Response.FEEL:
                    latest = is_on & (begins >= felt)
                    self.emotion[latest], felt[latest] = reaction.emotion, begins[latest]
                elif reaction.is_a_deed:
                    latest = is_on & (begins >= acted)
                    event[latest], acted[latest] = number, begins[latest]
        return event

    def _advance(self, view: View, happening: Happening, rows: Ints, head: Ints) -> None:
        if not len(rows):
            return
        layer, now, cue = view.layer(Rank.EVENT), view.now + STEP / 2, happening.cue
        deeds = [each for each in cue.reactions if each.is_a_deed]
        through = rows[happening.is_through[rows] & (self._part[rows] < 0)]
        self._part[through] = len(deeds)
        self._release(view, through)
        part = self._part[rows]
        for number, reaction in enumerate(deeds):
            if len(reaction.targets) > 1:
                self._think_again(view, happening, reaction, rows[part == number])
        has_ended = (layer.status[rows] != Status.RUNNING) & (part < len(deeds) - 1)
        has_ended &= ~self._stays[rows]
        moves_on = (part < 0) | ((part < len(deeds)) & (has_ended | (now >= self._until[rows])))
        for number, reaction in enumerate(deeds):
            if reaction.leaves:
                waits = self._leave(view, rows, part == number)
                moves_on &= ~waits
            if reaction.kind == Response.WAVE and (wave := happening.wave):
                waving = rows[(part == number) & ~moves_on]
                layer.gesture[waving] = wave.gestures(view, waving, self._since[waving])
                happening.is_through[waving] = True
            starting = rows[moves_on & (part == number - 1)]
            if len(starting):
                self._time(view, happening, reaction, starting, number == len(deeds) - 1)
                self._start(view, reaction, starting, head, happening.source(view))
                self._log(view, cue, reaction, starting)
        self._part[rows[moves_on]] += 1
        ended = rows[moves_on & (part == len(deeds) - 1)]
        happening.is_through[ended] = True
        self._release(view, ended)

    def _think_again(
        self, view: View, happening: Happening, reaction: Reaction, rows: Ints
    ) -> None:
        """Those whose way has been shut make for another of the places, if one is open."""
        layer, paths = view.layer(Rank.EVENT), view.paths
        is_shut = ~paths.reaches[rows] | paths.held_up[rows]
        rows = rows[is_shut | (layer.status[rows] == Status.FAILED)]
        if len(rows) and view.thinks:
            orders = self._orders_for(view, reaction, rows, happening.source(view))
            differs = orders != layer.index[rows]
            layer.give(rows[differs], orders[differs])

    def _release(self, view: View, rows: Ints) -> None:
        if len(rows):
            layer = view.layer(Rank.EVENT)
            layer.release(rows)
            layer.gaze[rows], layer.gesture[rows] = NOTHING, NO_CLIP

    def _leave(self, view: View, rows: Ints, going: Mask) -> Mask:
        """Members vanish once there. One who is in view waits until it is not."""
        there = going & is_there(view, Rank.EVENT, rows)
        there &= view.bodies.crowd[rows] >= 0
        if view.thinks:
            vanish(view, view.layer(Rank.EVENT), rows[there])
        return there

    def _time(
        self, view: View, happening: Happening, reaction: Reaction, rows: Ints, is_last: bool
    ) -> None:
        usual = np.inf if is_last else USUAL_SECONDS.get(reaction.kind, np.inf)
        seconds = np.full(len(rows), reaction.duration or usual)
        if reaction.kind == Response.LOOK:
            share = draw(view.stage.seed, view.bodies.identity[rows], "look")[:, 0]
            seconds *= np.interp(share, (0, 1), UNEVEN)
        elif reaction.kind == Response.WAVE and happening.wave:
            seconds = happening.wave.seconds(rows, reaction.laps)
        self._since[rows], self._until[rows] = view.now, view.now + seconds
        self._stays[rows] = reaction.kind in POSTURES and reaction.duration > 0

    def _start(
        self,
        view: View,
        reaction: Reaction,
        rows: Ints,
        head: Ints,
        source: Floats | None,
    ) -> None:
        layer = view.layer(Rank.EVENT)
        choosers = np.where(view.bodies.present[head[rows]], head[rows], rows)
        layer.give(rows, self._orders_for(view, reaction, choosers, source))
        layer.gaze[rows], layer.gesture[rows] = NOTHING, NO_CLIP
        interactions = view.interactions
        if reaction.kind == Response.LOOK:
            layer.give(rows[(interactions.seated | interactions.own_seats.is_in)[rows]], STAYING)
            layer.gaze[rows] = view.things.of_targets(np.array(reaction.targets[0]))
        elif reaction.kind == Response.SIT:
            self._sit_again(view, rows[interactions.own_seats.seat[rows] == NOTHING])

    def _sit_again(self, view: View, rows: Ints) -> None:
        """One with no seat of its own takes the one that it last sat on, if there is one."""
        layer, interactions = view.layer(Rank.EVENT), view.interactions
        layer.give(rows, STAYING)
        self._until[rows[~self._stays[rows]]] = view.now
        risen = rows[~interactions.seated[rows] & (interactions.seat[rows] != NOTHING)]
        for row in risen.tolist():
            layer.give(np.array([row]), sitting_on(int(interactions.seat[row])))
        self._until[risen[~self._stays[risen]]] = np.inf

    def _orders_for(
        self, view: View, reaction: Reaction, rows: Ints, source: Floats | None
    ) -> Ints:
        targets, choice = np.array(reaction.targets or (HOME,)), np.zeros(len(rows), dtype=int)
        if len(targets) > 1:
            choice = self._nearest.choose(view, rows, targets, source)
        orders = np.array([self._order(view, reaction, each) for each in targets.tolist()])
        return orders[choice]

    def _order(self, view: View, reaction: Reaction, target: int) -> int:
        clip = view.log.purpose(reaction.clip) if reaction.clip else NO_CLIP
        order = Order(
            REACTIONS[reaction.kind].number, target, distance=reaction.distance, clip=clip
        )
        return view.orders.number(order._replace(keeps_on=reaction.kind == Response.LOOK))

    def _log(self, view: View, cue: Cue, reaction: Reaction, rows: Ints) -> None:
        choice = f"{reaction.kind.name.replace('_', ' ').capitalize()}, because of {cue.name}"
        for row in rows[rows < len(view.stage.characters)].tolist():
            view.log.add(Decision(view.step, row, "event", choice, {}))
