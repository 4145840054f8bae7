"""Chooses among a phrase's matches, as its determiner, its quantity and what went before say."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import takewhile

import numpy as np

from ...world.arrays import Ints
from ...world.messages import Level
from ...world.semantics import Sort
from ..things import NOTHING
from .matching import Matcher
from .phrases import Note, Phrase, Refusal, Unmet, listed
from .surroundings import Surroundings

PERSONS = {"he": "he", "him": "he", "his": "he", "she": "she", "her": "she", "hers": "she"}
OWN = {"your", "my", "you", "self"}
Suits = Callable[[int], bool]


@dataclass
class Memory:
    """What one text has spoken of, and what everyone has done."""

    uses: list[tuple[int, str, int]] = field(default_factory=list)
    """Who did what to which thing. Texts that run side by side share it."""
    mentions: list[list[int]] = field(default_factory=list)
    subjects: list[int] = field(default_factory=list)
    inherited: int = 0
    """How many of the mentions came before the present clause."""

    def mention(self, things: list[int]) -> None:
        self.mentions = [*self.mentions, things]

    def since_start(self) -> list[list[int]]:
        return self.mentions[self.inherited :]

    def latest_first(self) -> list[list[int]]:
        """Back to the last sentence that failed, since a pronoun may have meant something in it."""
        return list(takewhile(bool, reversed(self.mentions)))


class Resolver:
    """For one character acting one verb. What it has to say about a phrase goes in `notes`."""

    def __init__(self, world: Surroundings, memory: Memory, actor: int, verb: str) -> None:
        self.world, self.memory, self.actor, self.verb = world, memory, actor, verb
        self.notes: list[Note] = []
        self.found: list[int] = []
        self.alternatives: dict[int, list[int]] = {}
        """For each thing chosen, all that its phrase matched."""
        self.matcher = Matcher(world, actor, self._antecedents)
        self._suits: Suits = lambda _: True

    def resolve(self, phrase: Phrase, suits: Suits | None = None) -> list[int]:
        """Those that the verb `suits` are preferred, where the phrase leaves a choice."""
        self._suits = suits or (lambda _: True)
        chosen = []
        parts = [replace(phrase, also=()), *phrase.also]
        for part in parts:
            # In `the cup and the plate on the table`, the place may be the last one's alone.
            own = replace(part, qualifiers=phrase.qualifiers)
            if part is not parts[-1] and not self.fits(own):
                own = replace(part, qualifiers=())
            chosen += self._choose(own)
        chosen = list(dict.fromkeys(chosen))
        self.found += chosen
        self.memory.mention(chosen)
        self.memory.uses += [(self.actor, self.verb, thing) for thing in chosen]
        return chosen

    def one(self, phrase: Phrase, suits: Suits | None = None) -> int:
        first, *others = self.resolve(phrase, suits)
        if others and phrase.also:
            raise Refusal(
                f"'{phrase.whole_text}' is more than one, where one is needed. Give each a "
                "sentence of its own."
            )
        if others:
            text = f"'{phrase.whole_text}' is {len(others) + 1} things, and only one is needed"
            self._note(Level.INFO, f"{text}: {self.world.name(first)} is used.")
        return first

    def fits(self, phrase: Phrase) -> bool:
        try:
            self.matcher.matches(phrase)
        except Refusal:
            return False
        return True

    def _choose(self, phrase: Phrase) -> list[int]:
        if phrase.words == ("one",) and not phrase.determiner:
            phrase = replace(phrase, determiner="a")
        matches, plural = self.matcher.matches(phrase)
        if phrase.pronoun or phrase.meant:
            return list(matches.tolist())
        matches = self._owned(phrase, matches)
        things = self._best_first(matches)
        self.alternatives |= dict.fromkeys(things, things)
        determiner = phrase.determiner
        if determiner in {"the same", "different", "other"}:
            things = self._by_history(phrase, things)
        if phrase.quantity:
            return self._counted(phrase, things)
        if determiner in {"both", "either"}:
            if len(things) != 2:
                found = f"{len(things)} {'was' if len(things) == 1 else 'were'} found"
                self._note(Level.WARNING, f"'{phrase.whole_text}' expects two, and {found}.")
            return things[: 2 if determiner == "both" else 1]
        if plural or (phrase.owner and phrase.owner.pronoun == "your"):
            return things
        if determiner in {"a", "the same", "different", "other"} or len(things) == 1:
            return things[:1]
        return [self._the_one(phrase, things)]

    def _best_first(self, matches: Ints) -> list[int]:
        """What suits the verb, then what nobody else has or wants."""
        world, actor = self.world, self.actor
        others = matches[matches != actor] if len(matches) > 1 else matches
        if len(others) == 1:
            return [int(others[0])]
        claims = np.array([world.holder[others], world.claimed_by[others]])
        wanted = ((claims == NOTHING) | (claims == actor)).all(axis=0)
        ordered = [*others[wanted].tolist(), *others[~wanted].tolist()]
        return sorted(ordered, key=lambda thing: (not self._suits(thing), world.offstage[thing]))

    def _owned(self, phrase: Phrase, matches: Ints) -> Ints:
        """What is someone's own, or else in their hands, or else what they last used."""
        if phrase.owner is None:
            return matches
        world = self.world
        if phrase.owner.pronoun in {*PERSONS, "their", "its"}:
            owners = np.array(self.possessor(phrase.owner))
        else:
            owners = self.matcher.matches(phrase.owner)[0]
        used = [thing for who, _, thing in self.memory.uses if who in owners and thing in matches]
        for mine in (
            np.isin(world.owner[matches], owners) | np.isin(world.part_of[matches], owners),
            np.isin(world.holder[matches], owners) | np.isin(matches, world.seat[owners]),
            np.isin(matches, used[-1:]),
        ):
            if mine.any():
                return matches[mine]
        owner = world.name(owners[0])
        kind = Unmet if phrase.owner.pronoun == "your" else Refusal
        raise kind(f"{owner} has no '{' '.join(phrase.words)}'. Set its Owner, or say 'the'.")

    def possessor(self, owner: Phrase) -> list[int]:
        """In `Mia takes her cup` it is her own."""
        own = self.world.things[self.actor].pronoun
        if owner.pronoun not in PERSONS or own in {"", PERSONS[owner.pronoun]}:
            return [self.actor]
        return self._antecedents(owner)

    def _by_history(self, phrase: Phrase, things: list[int]) -> list[int]:
        uses, who, noun = self.memory.uses, self.world.name(self.actor), " ".join(phrase.words)
        if phrase.determiner == "the same":
            # The character's own past comes before the others'.
            ranked = sorted(uses, key=lambda use: use[0] == self.actor)[::-1]
            kept = list(dict.fromkeys(thing for *_, thing in ranked if thing in things))
            problem = f"no {noun} has been used before. Say 'a' or 'the'"
        elif phrase.determiner == "other":
            last = [thing for *_, thing in uses if thing in things][-1:]
            here = int(self.world.room_of(np.array([self.actor]))[0])
            last = [here] if here in things else last
            kept = [thing for thing in things if thing not in last and thing != self.actor]
            problem = f"there is no other {noun}. Add one, or say 'the same'"
        else:
            done = {thing for *done_by, thing in uses if done_by == [self.actor, self.verb]}
            kept = [thing for thing in things if thing not in done]
            problem = f"{who} has already done that with every {noun}. Add one, or say 'a'"
        if not kept:
            kind = Refusal if phrase.determiner == "other" else Unmet
            raise kind(f"'{phrase.whole_text}' finds nothing: {problem}.")
        return kept

    def _counted(self, phrase: Phrase, things: list[int]) -> list[int]:
        quantity = phrase.quantity
        if quantity == "all":
            return things
        count = quantity if isinstance(quantity, int) else self.world.semantics.quantities[quantity]
        if count < 1:
            raise Refusal(f"'{phrase.text}' is none at all. Ask for one or more.")
        if len(things) < count:
            found = f"only {len(things)} {'was' if len(things) == 1 else 'were'} found"
            text = (
                f"'{phrase.whole_text}' asks for {count}, and {found}. Add more or ask for fewer."
            )
            self._note(Level.WARNING, text)
        elif len(things) > count and phrase.determiner == "the" and " of " not in phrase.text:
            names = listed([self.world.name(thing) for thing in things[:count]])
            text = f"'{phrase.whole_text}' fits {len(things)} things, and {names} are used."
            self._note(Level.WARNING, f"{text} To choose, name them.")
        return things[:count]

    def _the_one(self, phrase: Phrase, things: list[int]) -> int:
        """One of several, when the phrase promised that there was just one."""
        world, is_only = self.world, phrase.determiner == "the only"
        called_so = [thing for thing in things if world.names.labels[thing] == phrase.words]
        if len(called_so) == 1 and not is_only and self._suits(called_so[0]):
            at_hand = [thing for thing in things if world.holder[thing] == self.actor]
            return (at_hand or called_so)[0]
        suited = [thing for thing in things if self._suits(thing)] or things
        spoken_of = [k for group in self.memory.latest_first() for k in group if k in suited]
        known = [thing for thing in suited if world.holder[thing] == self.actor] or spoken_of
        chosen = (known or suited)[0]
        names = listed([world.name(thing) for thing in things])
        if is_only:
            level, text = Level.WARNING, f"is not the only one: there are {len(things)}, {names}"
        else:
            is_any = all(world.things[thing].is_stand_in for thing in things)
            level = Level.INFO if known or is_any or len(suited) == 1 else Level.WARNING
            text = f"could be {listed([world.name(thing) for thing in things], 'or')}"
        text = f"'{phrase.whole_text}' {text}. {world.name(chosen)} is used. To choose, name one."
        choices = tuple(world.things[thing].name for thing in things)
        self.notes.append(Note(level, text, phrase.whole_text, choices))
        return chosen

    def _antecedents(self, phrase: Phrase) -> list[int]:
        world, pronoun = self.world, phrase.pronoun
        if pronoun in OWN:
            return [self.actor]
        if pronoun == "everyone":
            found = [who for who in world.cast if not self._is_object(who)]
            found = [who for who in found if self.verb or not world.things[who].fixed]
            found = [who for who in found if not (self.verb and world.offstage[who])]
        elif pronoun == "each other":
            found = [who for who in self.memory.subjects if who != self.actor]
        elif pronoun == "who":
            found = [k for k in self._recent() if k in world.cast][:1]
        elif pronoun == "one":
            groups = self.memory.latest_first()
            found = next((group for group in groups if group[0] not in world.cast), [])
        elif pronoun in PERSONS:
            found = self._person(pronoun)
        elif pronoun in {"they", "them", "their"}:
            found = self._several()
            is_everyone = phrase.text.lower().endswith(" all") and len(found) <= 2 and not self.verb
            here = [
                who for who in world.cast if not (world.things[who].fixed or world.offstage[who])
            ]
            found = here if is_everyone and {*found} <= {*here} else found
        else:
            found = self._thing(pronoun)
        if not found:
            raise Refusal(f"nothing earlier tells what '{phrase.text}' is. Use a name instead.")
        return found

    def _is_object(self, who: int) -> bool:
        """Whether this is the actor, whom the object of its own verb cannot mean."""
        return bool(self.verb) and who == self.actor

    def _recent(self) -> list[int]:
        return list(dict.fromkeys(k for group in self.memory.latest_first() for k in group))

    def _person(self, pronoun: str) -> list[int]:
        world, wanted = self.world, PERSONS[pronoun]
        order = [*([] if self.verb else self.memory.subjects), *self._recent()]
        for pool in (order, world.cast):
            people = [k for k in dict.fromkeys(pool) if k in world.cast and not self._is_object(k)]
            sure = [k for k in people if world.things[k].pronoun == wanted]
            likely = [k for k in people if world.things[k].pronoun in {"", wanted}]
            if sure and (pool is order or len(sure) == 1):
                return sure[:1]
            if len(likely) == 1:
                return likely
            if likely and pool is order:
                text = f"'{pronoun}' is taken to be {world.name(likely[0])}. If not, use a name."
                self._note(Level.WARNING, f"{text} Set each character's Pronoun to settle it.")
                return likely[:1]
        return []

    def _several(self) -> list[int]:
        world = self.world
        if not self.verb and len(self.memory.subjects) > 1:
            return self.memory.subjects
        for group in self.memory.latest_first():
            is_cast = world.sort[group[0]] >= Sort.CHARACTER
            is_many = len(group) > 1 or world.sort[group[0]] == Sort.CROWD
            if is_many and (
                self._suits(group[0]) and self.actor not in group if self.verb else is_cast
            ):
                return group
        held = world.held_by(self.actor) if self.verb else []
        people = [k for k in self._recent() if k in world.cast and not self._is_object(k)]
        return [thing for thing in held if self._suits(thing)] or people[:2]

    def _thing(self, pronoun: str) -> list[int]:
        world = self.world
        recent = [thing for thing in self._recent() if not self._is_object(thing)]
        if not self.verb:
            return [k for k in recent if world.sort[k] >= Sort.CHARACTER][:1]
        if pronoun == "there":
            return [k for k in recent if world.holder[k] == NOTHING][:1]
        things = [k for k in recent if k not in world.cast or world.things[k].pronoun == "it"]
        held = [] if [] in self.memory.mentions[-2:] else world.held_by(self.actor)
        suited = [k for k in (*things, *held) if self._suits(k)]
        return (suited or things)[:1]

    def _note(self, level: Level, text: str) -> None:
        if Note(level, text) not in self.notes:
            self.notes.append(Note(level, text))
