"""When each event comes, and when the news of it reaches each character."""

import numpy as np

from ...acting import ALONE
from ...orders.view import View
from ...vocabulary.percepts import evaluate, missing_thing, parse_condition, words_in
from ...vocabulary.things import NOTHING
from ...world.arrays import Floats, Ints, Mask, length
from ...world.chance import draw
from ...world.clock import STEP
from ...world.groups import NO_TARGET, Cue, Nature, Response
from ...world.messages import Level, Message, OffbookError
from ...world.spelling import plain
from .waves import Wave

QUICKEST = 0.3  # of the usual delay
READY_FOR_A_WAVE = 0.3  # of its delay, since it sees that coming
SKEW = 2.1  # with chance squared, this makes the mean the usual delay


class Happening:
    """One event as it unfolds. Its arrays are by row, in seconds."""

    def __init__(self, view: View, cue: Cue) -> None:
        self.cue = cue
        self.begins, self.ends = np.full((2, len(view.bodies)), np.inf)
        self.is_through = np.zeros(len(view.bodies), dtype=bool)
        """It would not begin the reactions again, were a later event to come and go."""
        self._condition = None
        if cue.condition:
            try:
                self._condition = parse_condition(cue.condition)
            except OffbookError as error:
                raise OffbookError(f'The event "{cue.name}": {error}') from None
        markers = view.stage.markers if cue.marker else ()
        self._times = [at for name, at in markers if plain(name) == plain(cue.marker)]
        if cue.marker and not self._times:
            self._warn(view, f'there is no marker called "{cue.marker}". Add it.')
        self._times = sorted(at for at in (*self._times, cue.start) if at + cue.duration > view.now)
        for word in (*cue.who, *(words_in(self._condition) if self._condition else ())):
            if problem := missing_thing(word, view.things):
                self._warn(view, problem)
        self.audience = self._audience(view)
        self._over_at = -np.inf
        self._waves = any(each.kind == Response.WAVE for each in cue.reactions)
        self.wave: Wave | None = None
        self._check_clips(view)

    def is_on(self, now: float) -> Mask:
        return (self.begins <= now) & (now < self.ends)

    def watch(self, view: View, is_fired: bool) -> None:
        due = [at for at in self._times if at <= view.now + STEP / 2]
        self._times = self._times[len(due) :]
        if due or is_fired:
            ago = 0.0 if is_fired else max(view.now - due[-1], 0)
            self._begin(view, self.audience, self.source(view), not is_fired, ago)
        elif self._condition and view.thinks:
            self._notice(view)

    def _notice(self, view: View) -> None:
        assert self._condition is not None
        if self.cue.spreads and view.now < self._over_at:
            return
        unaware = np.isinf(self.begins) | (self.ends <= view.now)
        rows = self.audience[(unaware & view.bodies.present)[self.audience]]
        holds, noticed = evaluate(self._condition, view.moment(), rows)
        if holds.any() and not self.cue.spreads:
            self._begin(view, rows[holds], None, announces=view.now >= self._over_at)
        elif holds.any():
            first = holds.argmax()
            witness = rows[first] if noticed[first] == NOTHING else noticed[first]
            source = self.source(view)
            source = view.things.position[witness] if source is None else source
            self._begin(view, self.audience, source, announces=True)

    def _begin(
        self,
        view: View,
        rows: Ints,
        source: Floats | None,
        announces: bool,
        ago: float = 0.0,
    ) -> None:
        """One that came before the frame range keeps its own times."""
        bodies, cue = view.bodies, self.cue
        chance = draw(view.stage.seed, bodies.identity[rows], f"react {cue.name}")[:, 0]
        delay = cue.delay * (QUICKEST + SKEW * chance**2) - ago
        if self._waves and len(rows):
            delay = (delay + ago) * READY_FOR_A_WAVE - ago
            self.wave = Wave(view, self.audience, self.source(view), cue.ripple)
        elif source is not None and cue.ripple:
            delay += length(bodies.position[rows] - source) / cue.ripple
        was_on = self.is_on(view.now)[rows]
        self.begins[rows[~was_on]] = view.now + delay[~was_on]
        self.is_through[rows[~was_on]] = False
        self.ends[rows] = view.now + delay + cue.duration
        self._over_at = float(self.ends[rows].max(initial=view.now))
        if announces:
            view.announce(cue.name)

    def source(self, view: View) -> Floats | None:
        if self.cue.source == NO_TARGET:
            return None
        things = view.things
        return things.position[things.of_targets(np.array(self.cue.source))]

    def _audience(self, view: View) -> Ints:
        """A programmed group heeds only the events that name it."""
        stage, rows = view.stage, len(view.bodies)
        named = [view.things.called(word)[:rows] for word in self.cue.who]
        heeds = np.any(named, axis=0) if named else np.ones(rows, dtype=bool)
        for number, crowd in enumerate(stage.crowds):
            heeds[view.bodies.crowd == number] &= crowd.kept is None
            for group in crowd.plan.groups:
                if group.nature == Nature.PROGRAMMED:
                    heeds[stage.group_rows(group.name)] = plain(group.name) in map(
                        plain, self.cue.who
                    )
        heeds[[*stage.tracks]] = False
        # Nobody flees from, or goes to, itself.
        about = [index for reaction in self.cue.reactions for index in reaction.targets]
        entities = view.things.of_targets(np.array(about, dtype=int))
        heeds[entities[entities < rows]] = False
        return np.flatnonzero(heeds)

    def _check_clips(self, view: View) -> None:
        stage = view.stage
        casts = [(each,) for each in stage.characters] + [crowd.models for crowd in stage.crowds]
        parts = np.unique(stage.casting[self.audience]).tolist()
        clip_sets = [each.clip_set for k in parts for each in casts[k] if each.clip_set]
        known = sorted({clip.purpose for each in clip_sets for clip in each.clips})
        actions = list(ALONE) if any(each.is_person for each in clip_sets) else []
        for reaction in self.cue.reactions:
            if reaction.kind == Response.PLAY and reaction.clip not in (*known, *actions):
                others = ", or an action such as cheer" if actions else ""
                remedy = f"Use one of: {', '.join(known)}{others}." if known else "Give them clips."
                self._warn(view, f'nobody who reacts has a clip "{reaction.clip}". {remedy}')

    def _warn(self, view: View, problem: str) -> None:
        text = f'The event "{self.cue.name}": {problem}'
        view.log.say(text, Message(Level.WARNING, text))
