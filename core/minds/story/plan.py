"""One character's plan for one clause, with what most verbs need: their objects, and free hands.

A plan changes the Surroundings as it will change the scene, so that each move sees the last.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...orders import verbs
from ...orders.verb import Verb
from ...vocabulary.referents import Memory, Note, Phrase, Refusal, Resolver, Surroundings
from ...vocabulary.referents.phrases import Qualifier
from ...vocabulary.referents.relations import TOUCHING, offsets_and_gaps, related
from ...vocabulary.referents.rooms import Region
from ...vocabulary.things import NOTHING
from ...world.arrays import FLAT, flat_distance, unit_and_length
from ...world.messages import Level
from ...world.semantics import Sort
from ...world.walks import WALKS, walk_number
from . import lexicon
from .moves import AMBLE, BRISK, Aside, Move
from .syntax import Clause

BULKY = 0.5  # metres long, beyond which a thing takes both hands and all of them
MOST_CARRIED = 12
ARMS_LENGTH = 0.5
AT_HAND = 1.4  # metres from a character's middle: a stretch, or a step
SMALL = 0.35  # metres long: nobody stands on it, sits on it or walks round it
_PLAINLY_DESTINATIONS = {"to", "into", "onto"}


class Plan:
    def __init__(
        self, clause: Clause, world: Surroundings, memory: Memory, actor: int, verb: str
    ) -> None:
        self.clause, self.world, self.actor, self.verb = clause, world, actor, verb
        self.resolver = Resolver(world, memory, actor, verb)
        self.moves: list[Move] = []
        self.target = NOTHING
        """What it is chiefly about, for the record."""
        adverbs = set(clause.adverbs)
        manners = (lexicon.MANNERS.get(word) for word in (clause.lemma, *clause.adverbs))
        manner = next(filter(None, manners), "plain")
        self.walk, pace = walk_number(manner), WALKS[manner].pace
        self.pace = BRISK if adverbs & lexicon.FAST else AMBLE if adverbs & lexicon.SLOW else pace
        self.stays_put = False
        """It is to be done where the character sits or stands, with what is at hand."""

    @property
    def who(self) -> str:
        return self.world.name(self.actor)

    def add(self, deed: Verb | Aside, target: int = NOTHING, **details: Any) -> None:
        flies = self.clause.lemma == "fly"
        move = Move(self.actor, deed, target, pace=self.pace, walk=self.walk, flies=flies)
        start = None if self.actor == NOTHING else self.world.base(self.actor)
        self.moves.append(replace(move, start=start, **details))
        self.target = self.target if target == NOTHING else target

    def note(self, level: Level, text: str) -> None:
        self.resolver.notes.append(Note(level, text))

    def lacks(self, example: str) -> Refusal:
        return Refusal(f"'{self.clause.text}' does not say enough. Write it as '{example}'.")

    def other_sense(self, remedy: str) -> Refusal:
        return Refusal(f"'{self.clause.text}' cannot be acted in that sense. {remedy}")

    def stray(self, words: str) -> Refusal:
        return Refusal(
            f"'{words}' makes no sense with '{self.clause.written}'. Leave it out, or give it a "
            "sentence of its own."
        )

    def phrase(self, parts: Sequence[Qualifier], relations: Collection[str] = ("",)) -> Phrase:
        """Some parts as one phrase: the first, described by the rest."""
        for part in (parts[0], *(part for part in parts[1:] if not part.relation)):
            if part is not parts[0] or part.relation not in relations:
                raise self.stray(part.text)
        return parts[0].phrase.qualified(parts[1:])

    def split(self, relations: Collection[str]) -> tuple[Sequence[Qualifier], Sequence[Qualifier]]:
        """The parts that say what, and those that say where to, from one of some relations on.

        In `put the cup on the tray on the table`, it is the first cut that finds both things.
        """
        parts = self._with_names_apart()
        cuts = [k for k, part in enumerate(parts) if part.relation in relations and not part.binds]
        cuts = [k for k in cuts if parts[k].relation in _PLAINLY_DESTINATIONS] or cuts
        for cut in cuts if len(cuts) > 1 else ():
            halves = [own[0].phrase.qualified(own[1:]) for own in (parts[:cut], parts[cut:]) if own]
            if all(map(self._is_found, halves)):
                return parts[:cut], parts[cut:]
        return (parts[: cuts[0]], parts[cuts[0] :]) if cuts else (parts, ())

    def props(self, parts: Sequence[Qualifier], held_first: bool = False) -> list[int]:
        """The things to be handled. With none named, what is in its hands."""
        world = self.world
        if not parts:
            if not (held := world.held_by(self.actor)):
                raise Refusal(f"{self.who} is holding nothing. Say what to {self.verb}.")
            return held
        phrase = self.phrase(parts)
        if held_first and world.held_by(self.actor):
            found = self.resolver.matcher.matches(phrase)[0]
            if phrase.pronoun or (world.holder[found] == self.actor).any():
                return self.resolver.resolve(phrase, lambda k: world.holder[k] == self.actor)
        return self.resolver.resolve(phrase, self.is_portable)

    def is_portable(self, thing: int) -> bool:
        return self.world.things[thing].sort <= Sort.MARK and not self.world.things[thing].fixed

    def is_small(self, thing: int) -> bool:
        return self.is_portable(thing) and 2 * self.world.half[thing].max() < SMALL

    def is_cast(self, thing: int) -> bool:
        return self.world.things[thing].sort == Sort.CHARACTER

    def fetch(self, thing: int) -> None:
        """Get something into its hands, from wherever or whomever it is."""
        world, holder = self.world, int(self.world.holder[thing])
        self.target = thing
        world.thrown_to.pop(thing, None)
        if holder == self.actor:
            return
        if not self.is_portable(thing):
            reason = world.things[thing].fixed if world.sort[thing] <= Sort.MARK else ""
            reason = reason or "it is not a prop. Name something that can be carried."
            raise Refusal(f"{self.who} cannot pick up {world.name(thing)}: {reason}")
        if self.stays_put and flat_distance(*world.centre[[thing, self.actor]]) > AT_HAND:
            raise Refusal(
                f"{self.who} does not have {world.name(thing)} at hand for '{self.clause.text}'. "
                "Have it picked up first."
            )
        self.free_hands(self.actor, thing)
        if holder != NOTHING:
            self.go_to(holder)
            self.add(verbs.GIVE, self.actor, actor=holder, thing=thing)
            self.target = thing
        else:
            for container in self.shut_round(thing):
                self.open(container, True)
            self.note_loads(thing)
            self.add(verbs.PICK_UP, thing, thing=thing)
            self.stand_by(thing)
        world.holder[thing], world.claimed_by[thing] = self.actor, self.actor
        world.centre[thing] = world.centre[self.actor]

    def fetch_to_seat(self, thing: int) -> None:
        """A sitter who must get up for something sits down again with it."""
        seat, moves = int(self.world.seat[self.actor]), len(self.moves)
        self.fetch(thing)
        if seat != NOTHING and len(self.moves) > moves:
            self.add(verbs.SIT, seat)
            self.stand_at(self.world.base(seat))
            self.world.seat[self.actor] = seat

    def free_hands(self, who: int, wanted: int) -> None:
        """Small things pile up on the left arm. For anything bulky, the rest is put down."""
        world, held = self.world, self.world.held_by(who)
        is_bulky = 2 * world.half[[wanted, *held]].max() > BULKY
        for thing in held if is_bulky else held[MOST_CARRIED - 1 :]:
            self.add(verbs.PUT_DOWN, actor=who, thing=thing)
            self.release(thing, world.base(who))
            text = f"{world.name(who)} puts {world.name(thing)} down to take {world.name(wanted)}."
            self.note(Level.INFO, text)

    def release(self, thing: int, base: Any) -> None:
        self.world.holder[thing] = self.world.claimed_by[thing] = NOTHING
        self.world.move(thing, base)
        if thing in self.world.loads:
            loads, offsets = self.world.loads.pop(thing)
            self.world.centre[loads] = self.world.centre[thing] + offsets

    def note_loads(self, thing: int) -> None:
        """What stands on something will be there when that is released."""
        world, support = self.world, np.array([thing])
        smaller = np.flatnonzero(world.half[:, :2].max(axis=1) < world.half[thing, :2].max())
        smaller = smaller[world.sort[smaller] == Sort.SOLID]
        loads = smaller[related(world, smaller, "on", support)[:, 0]]
        world.loads[thing] = loads, world.centre[loads] - world.centre[thing]

    def go_to(self, thing: int, **details: Any) -> None:
        holder = int(self.world.holder[thing])
        if self.actor not in (thing, holder):
            self.add(verbs.GO_TO, thing if holder == NOTHING else holder, **details)
            self.stand_by(thing)

    def stand_by(self, thing: int) -> None:
        """Note roughly where it will be once it has gone to something."""
        world, here = self.world, self.world.base(self.actor)
        if world.sort[thing] == Sort.ROOM:
            self.stand_at(world.room(thing).middle)
            return
        way, distance = unit_and_length((here - world.centre[thing]) * FLAT)
        gap = world.half[thing, :2].min() + ARMS_LENGTH * (world.sort[thing] != Sort.MARK)
        spot = np.append(world.centre[thing, :2], here[2]) + way * min(gap, float(distance))
        own, there = world.room_of(np.array([thing]))[0], spot[None]
        is_outside = own != NOTHING and not world.room(own).holds(there)[0]
        self.stand_at(
            np.append(world.centre[thing, :2], world.room(own).floor) if is_outside else spot
        )

    def stand_at(self, point: Any) -> None:
        self.world.seat[self.actor] = NOTHING
        self.world.move(self.actor, point)

    def doors_of(self, thing: int) -> list[int]:
        """A door itself, or those that are parts of something or hang on it."""
        world = self.world
        doors = np.flatnonzero(world.names.of_kind("door") & (world.sort == Sort.SOLID))
        if thing in doors:
            return [thing]
        gaps = offsets_and_gaps(world, doors, np.array([thing]))[1][:, 0]
        is_smaller = world.half[doors].sum(axis=1) < world.half[thing].sum()
        hangs = (gaps < TOUCHING) & (is_smaller | (world.sort[thing] == Sort.ROOM))
        return list(doors[(world.part_of[doors] == thing) | hangs].tolist())

    def shut_round(self, thing: int) -> list[int]:
        world = self.world
        shut = np.flatnonzero(world.names.of_kind("container") & ~world.is_open)
        round_it = shut[related(world, np.array([thing]), "in", shut)[0]].tolist()
        return [container for container in round_it if self.doors_of(container)]

    def open(self, thing: int, is_open: bool) -> None:
        world = self.world
        for part in self.doors_of(thing) or [thing]:
            if world.is_open[part] != is_open:
                self.add(verbs.OPEN if is_open else verbs.CLOSE, part)
                self.stand_by(part)
            world.is_open[part] = is_open
        world.is_open[thing] = is_open

    def _is_found(self, phrase: Phrase) -> bool:
        if Region.of(phrase.words):
            return not phrase.qualifiers or self._is_found(phrase.qualifiers[0].phrase)
        return phrase.words in lexicon.FLOORS or self.resolver.fits(phrase)

    def _with_names_apart(self) -> Sequence[Qualifier]:
        """In `jack put novel table`, two names side by side are two objects."""
        parts, names = self.clause.parts, self.world.names
        if len(parts) != 1 or parts[0].relation or names.named(whole := parts[0].phrase):
            return parts
        for cut in range(1, len(whole.words) * (not whole.determiner)):
            both = [Phrase(" ".join(own), own) for own in (whole.words[:cut], whole.words[cut:])]
            if all(map(names.named, both)):
                return Qualifier("", both[0]), Qualifier("to", both[1])
        return parts
