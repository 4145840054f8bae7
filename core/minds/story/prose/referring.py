"""Finds what a writer's noun phrase means in the scene, and says it in phrase-book words."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ....vocabulary.matcher import LOOKS
from ....vocabulary.nouns import SAME_LOOK, singulars, squashed, words_of
from ....vocabulary.pronouns import guess_pronoun
from ....vocabulary.referents import Memory, Phrase, Refusal, Resolver, Surroundings
from ....vocabulary.referents.matching import PORTIONS
from ....vocabulary.referents.phrases import Qualifier
from ....vocabulary.referents.resolving import PERSONS
from ....vocabulary.referents.rooms import PARTS, Region
from ....vocabulary.things import NOTHING
from ....world.arrays import Mask
from ....world.semantics import Sort
from ....world.spelling import without_number
from .. import lexicon
from ..action_words import PART_WORDS
from ..tagging import is_keyword
from .chunking import STAGE, Complement, Nominal

BODY = {*PART_WORDS, "arms", "finger", "fingers", "fist", "fists", "foot", "feet", "legs", "knees"}
BODY |= {"lip", "teeth", "throat", "neck", "waist", "lap", "body", "eyebrows", "brows", "ears"}
BODY |= {"cheeks", "thumb", "palm", "gaze", "elbows", "hips", "heel", "heels", "eyelids"}
SELVES = {"himself", "herself", "itself", "yourself", "themselves"}
RIVALS_WITHIN = 3  # mentions, among which two who fit a pronoun leave it in doubt
_ALL = {"all", "they all", "everyone", "everybody", "everyone else", "the others", "others", "rest"}
_ALL |= {"every one", "all of them"}
_SEVERAL = {"they", "them", "both", "they both", "both of them", "two", "couple", "pair"}
_ONE_THING = {"it", "this", "these"}
_PIECES = {*PORTIONS, *PARTS, "edge", "top", "bottom", "foot", "head", "arm", "front", "rear"}
_PIECES |= {"handle", "part", "half", "lump", "scrap", "copy", "bundle", "handful", "couple", "cup"}
_PIECES |= {
    "glass",
    "plate",
    "bottle",
    "box",
    "bag",
    "page",
    "direction",
    "heap",
    "set",
    "slip",
    "lid",
}
_VAGUE = {("thing",), ("things",), ("room",), ("object",), ("objects",)}
"""They fit too much: `the inner room` is any but `the room`."""
_KEPT_DETERMINERS = {"a", "an", "another", "both", "all", "all the", "some"}


@dataclass(frozen=True)
class Referent:
    words: str
    things: tuple[int, ...] = ()
    """All that it may mean, the likeliest first. A part of a room has none."""
    doubt: str = ""
    """What the writer said of it that is not so in this scene."""


class Referrer:
    """For one actor, or for NOTHING while a subject is being looked for."""

    def __init__(
        self, world: Surroundings, memory: Memory, talk: str, actor: int, arrives: bool
    ) -> None:
        """`talk` is what was just said. Whoever `arrives` is likelier to be offstage than on."""
        self._talk = talk
        self.world, self._memory, self.actor, self._arrives = world, memory, actor, arrives
        near = actor if actor != NOTHING else [*memory.subjects, *world.cast, 0][0]
        self._resolver = Resolver(world, replace(memory, uses=list(memory.uses)), near, "refer")

    def referent(self, nominal: Nominal) -> Referent | None:
        """Of a list, those of its members that are there."""
        found = [self._one(each) for each in (nominal, *nominal.also)]
        there = [each for each in found if each]
        if len(found) == 1 or not there:
            return found[0]
        lacking = [n for n, each in zip((nominal, *nominal.also), found, strict=True) if not each]
        doubts = [each.doubt for each in there] + [self.why_none(each) for each in lacking]
        things = tuple(thing for each in there for thing in self._meant(each))
        words = " and ".join(dict.fromkeys(each.words for each in there))
        return Referent(words, things, next(filter(None, doubts), ""))

    def people(self, nominal: Nominal) -> list[int]:
        """Characters or crowds."""
        found = self.referent(nominal)
        things = self._meant(found) if found and not nominal.also else found and found.things
        return [each for each in things or () if self.world.sort[each] >= Sort.CHARACTER]

    def people_after(self, preposition: str, complements: Iterable[Complement]) -> list[int]:
        nominals = (each.nominal for each in complements if each.preposition == preposition)
        return [who for nominal in nominals if nominal for who in self.people(nominal)]

    def named(self, things: list[int]) -> Referent:
        return Referent(" and ".join(map(self._name, things)), tuple(things))

    def is_own(self, nominal: Nominal) -> bool:
        """Of a part of a body, or of something worn. With no owner or article, it is."""
        owner = nominal.owner
        if owner is None and nominal.determiner and nominal.head not in BODY:
            return False
        if owner is None or owner.head in {"their", "its"}:
            return not nominal.of or not self.people(nominal.of)
        own = self.world.things[self.actor]
        return owner.name == own.name or own.pronoun in ("", PERSONS.get(owner.head, "?"))

    def other_owner(self, nominal: Nominal) -> int:
        owner = nominal.owner or nominal.of
        found = self.people(owner) if owner and owner.head != "their" else []
        return next((each for each in found if each != self.actor), NOTHING)

    def last(self, wanted: Mask) -> int:
        """What was last spoken of, among some. A thing that was not found hides earlier things."""
        is_a_person = not (wanted & (self.world.sort < Sort.CHARACTER)).any()
        groups = self._memory.mentions[::-1] if is_a_person else self._memory.latest_first()
        mentioned = (thing for group in groups for thing in group)
        return next((k for k in mentioned if wanted[k] and k != self.actor), NOTHING)

    def last_person(self, pronoun: str = "") -> int:
        """Other than the actor. If nobody has been spoken of, the only other one."""
        world = self.world
        pools = [
            [k for k in world.cast if k != self.actor and world.things[k].pronoun in pronouns]
            for pronouns in ([[pronoun], [""]] if pronoun else [["he", "she", "it", ""]])
        ]
        pools = pools if pronoun else [self._those_meant(pool) for pool in pools]
        earlier = [*self._memory.subjects] if self.actor == NOTHING else []
        for pool in pools:
            wanted = np.isin(np.arange(len(world)), pool)
            found = [*(k for k in earlier if k in pool), self.last(wanted)][0]
            if found != NOTHING or len(pool) == 1:
                return pool[0] if found == NOTHING else found
        return NOTHING

    def narrowed(self, referent: Referent, nominal: Nominal, where: Complement) -> Referent | None:
        """`The chair` as `the chair by the door`, if that tells several apart."""
        landmark = where.nominal and self._one(where.nominal)
        if where.nominal and where.nominal.determiner == STAGE:
            landmark, where = Referent(f"the {where.nominal.head}"), Complement("on")
        relation = lexicon.PREPOSITIONS.get(where.preposition, "")
        if not landmark or len(referent.things) < 2 or nominal.also:
            return None
        words = tuple(landmark.words.split()[1:])
        place = Phrase(landmark.words, words, "the", meant=landmark.things)
        qualifier = Qualifier(relation, place)
        with suppress(Refusal):
            kept = self._resolver.matcher.narrowed(np.array(referent.things), (qualifier,), "")
            words_now = f"{referent.words} {where.preposition} {landmark.words}"
            return replace(referent, words=words_now, things=tuple(kept.tolist()))
        return None

    def why_none(self, nominal: Nominal) -> str:
        if nominal.head in {*lexicon.PRONOUNS, *_ONE_THING}:
            return f"nothing earlier tells what '{nominal.text}' is. Use a name instead."
        typed = nominal.text.split(" of ")[0].split(" and ")[0]
        try:
            self._resolver.matcher.matches(Phrase(typed, _keys(nominal), "the"))
        except Refusal as refusal:
            return str(refusal)
        return f"there is no '{typed}'. Name an object so, or set its Noun."

    def _meant(self, referent: Referent) -> tuple[int, ...]:
        is_several = " and " in referent.words or referent.words.endswith("s")
        return referent.things if is_several or referent.words == "them" else referent.things[:1]

    def _name(self, thing: int) -> str:
        name = self.world.things[thing].name
        if self.world.names.exactly(without_number(name)) == [thing]:
            name = without_number(name)
        words = [word.removesuffix(".") for word in name.split()]
        is_plain = all(word.isalpha() and not is_keyword(word.lower()) for word in words)
        return name if is_plain else f"{{{name}}}"

    def _one(self, nominal: Nominal) -> Referent | None:
        if nominal.name:
            return self.named([self.world.index[nominal.name]])
        if nominal.head in SELVES or (nominal.head in BODY and nominal.owner):
            return None
        if nominal.head in {*PERSONS, *_ONE_THING, *_SEVERAL, *_ALL} and not nominal.modifiers:
            is_a_portion = nominal.of and nominal.of.head != "them"
            if found := None if is_a_portion else self._pronoun(nominal.head):
                return found
        if nominal.head in lexicon.NUMBERS and nominal.of and self.actor == NOTHING:
            people = self._those_meant(self._company())  # `the three of them`
            if nominal.of.head == "them" and len(people) == lexicon.NUMBERS[nominal.head]:
                return self.named(people)
        if nominal.head == "each other" or nominal.head == "one another":
            others = [who for who in self._memory.subjects if who != self.actor]
            return Referent("each other", tuple(others)) if others else None
        if nominal.head == "door" and (whole := nominal.of and self._thing(nominal.of)):
            is_solid = bool(whole.things) and self.world.sort[whole.things[0]] == Sort.SOLID
            return whole if is_solid else self._thing(nominal)
        return self._thing(nominal) or self._by_sex(nominal) or self._within(nominal)

    def _pronoun(self, word: str) -> Referent | None:
        if word in PERSONS:
            person = self.last_person(PERSONS[word])
            return None if person == NOTHING else self._assumed(word, person)
        if word in _ALL:
            left_out = self._memory.subjects if "other" in word or "else" in word else []
            people = self._those_meant([k for k in self._company() if k not in left_out])
            return self.named(people) if people else None
        if word in _SEVERAL and self.actor == NOTHING:
            people = self._several()
            return self.named(people) if len(people) > 1 else None
        if word in {"two", "couple", "pair"}:
            return self._counted("two")
        pronoun = "it" if word in _ONE_THING - {"these"} else "them"
        with suppress(Refusal):
            things = self._resolver.matcher.matches(Phrase(pronoun, pronoun=pronoun))[0].tolist()
            # A reading must stand by itself, once what it passed over is gone.
            is_only_described = any(things[0] in group for group in self._memory.since_start())
            if things[0] not in self.world.cast and not is_only_described:
                return Referent(pronoun, tuple(things))
            if len(things) > 1 or pronoun == "it" or things[0] not in self.world.cast:
                return self.named(things)
        recent = [k for group in self._memory.latest_first() for k in group]
        plural = [k for k in recent if singulars("".join(self.world.names.labels[k][-1:]))]
        things = [k for k in plural if self.world.sort[k] == Sort.SOLID and pronoun == "them"]
        things = things[:1] or self._last_talked_of(is_plural=pronoun == "them")
        if not things and word == "them" and len(others := self._those_meant(self._company())) > 1:
            return replace(self.named(others), doubt=self._taken_for(word, others))
        return self.named(things) if things else None

    def _assumed(self, word: str, person: int) -> Referent:
        """With a doubt, if another who fits the pronoun has been spoken of as lately."""
        things = self.world.things
        recent = {k for group in self._memory.mentions[-RIVALS_WITHIN:] for k in group}
        rivals = recent.intersection(self._company()) - {person}
        is_unsure = any(things[k].pronoun == things[person].pronoun for k in rivals)
        return replace(self.named([person]), doubt=self._taken_for(word, [person]) * is_unsure)

    def _taken_for(self, word: str, people: list[int]) -> str:
        return f"'{word}' is taken to be {self.named(people).words}. If not, use a name."

    def _last_talked_of(self, is_plural: bool) -> list[int]:
        """In `Hands them on a salver`, only the dialogue has said what."""
        names = self.world.names
        for word in reversed(words_of(self._talk)) if [] not in self._memory.mentions[-1:] else ():
            for noun in singulars(word) if is_plural else [word]:
                things = np.flatnonzero(names.ending_in(noun) & (self.world.sort == Sort.SOLID))
                if len(things):
                    return things[:1].tolist()
        return []

    def _company(self) -> list[int]:
        world = self.world
        free = [k for k in world.cast if k != self.actor and not world.things[k].fixed]
        return [k for k in free if world.present[k]]

    def _those_meant(self, people: list[int]) -> list[int]:
        """`The men sit` are those who are here, and `the men come in` are those who are not."""
        return [k for k in people if self.world.offstage[k] == self._arrives] or people

    def _several(self) -> list[int]:
        """Those who last acted together, or else the last two who were spoken of."""
        if len(self._memory.subjects) > 1:
            return self._memory.subjects
        company = self._those_meant(self._company())
        recent = [k for group in reversed(self._memory.mentions) for k in group]
        people = [k for k in dict.fromkeys([*self._memory.subjects, *recent]) if k in company]
        return people[:2] if len(people) > 1 else company

    def _counted(self, number: str, like: int | None = None) -> Referent | None:
        """`Takes one`, of some things or else of what was last spoken of."""
        last = self.last(self.world.sort == Sort.SOLID) if like is None else like
        if last == NOTHING or last in self.world.cast:
            return None if last == NOTHING else self.named([last])
        noun = self.world.names.noun_of(last)
        things = np.flatnonzero(self.world.names.of_kind(noun) & self.world.present).tolist()
        is_one = number in {"one", "another"} or len(things) < 2
        return Referent(f"a {noun}" if is_one else f"{number} {noun}s", tuple(things))

    def _thing(self, nominal: Nominal) -> Referent | None:
        if nominal.head in {"second", "other"} and nominal.determiner == "the":
            other = self._counted("one")
            return other and replace(other, words=other.words.replace("a", "the other", 1))
        if nominal.head in {*lexicon.NUMBERS, "another"}:
            among = nominal.of and self.referent(nominal.of)
            return self._counted(nominal.head, among.things[0] if among and among.things else None)
        keys = _keys(nominal)
        regions = (keys[start:] for start in range(len(keys)) if Region.of(keys[start:]))
        is_of_a_room = not nominal.of or nominal.of.head in {"room", "stage"}
        if is_of_a_room and (region := next(regions, None)):
            return Referent(f"the {' '.join(region)}")
        for words in _shorter(keys):
            if words in _VAGUE and (words != keys or words != ("room",)):
                break
            if found := self._described(nominal, words):
                is_of_another_look = bool({SAME_LOOK.get(k, k) for k in keys} - {*words} & LOOKS)
                if is_of_another_look and not self.world.things[found.things[0]].is_stand_in:
                    is_alone = len(found.things) == 1  # or else any choice would be a guess
                    return replace(found, doubt=self.why_none(nominal)) if is_alone else None
                return found
        return None

    def _described(self, nominal: Nominal, words: tuple[str, ...]) -> Referent | None:
        determiner = nominal.determiner if nominal.determiner in _KEPT_DETERMINERS else "the"
        count = next((word for word in nominal.modifiers if word in lexicon.NUMBERS), "")
        phrase = Phrase(" ".join(words), words, "the")
        try:
            things = self._resolver.matcher.matches(phrase)[0].tolist()
        except Refusal:
            return None
        things = [thing for thing in things if thing != self.actor] or things
        if things[0] in self.world.cast:
            is_plural = any(self.world.names.is_a(things[0], one) for one in singulars(words[-1]))
            is_clear = is_plural or len(things) == 1
            return self.named(self._those_meant(things)) if is_clear else None
        if "other" in nominal.modifiers and len(things) > 1:
            determiner = "the other"
        if nominal.owner and len(things) > 1:
            owners = [self.other_owner(nominal)] + [self.actor] * self.is_own(nominal)
            world = self.world
            mine = [k for k in things if {world.owner[k], world.holder[k]} & {*owners} - {NOTHING}]
            if mine:
                return self.named(mine[:1])
        is_counted = count and len(things) >= lexicon.NUMBERS[count] > 1
        is_vague = len(things) == 1 or (determiner == "a" and bool(singulars(words[-1])))
        lead = count if is_counted else "the" if is_vague else determiner
        if any(map(is_keyword, words[:-1])) or words[-1] in lexicon.PREPOSITIONS:
            return self.named(things[:1])
        return Referent(f"{lead} {' '.join(words)}", tuple(things))

    def _by_sex(self, nominal: Nominal) -> Referent | None:
        """`The women` are those who are called `she`, and `the old man` is the only `he`."""
        one = next((form for form in singulars(nominal.head) if _sex_of(form)), "")
        pronoun = _sex_of(one or nominal.head)
        people = [k for k in self._company() if self.world.things[k].pronoun == pronoun]
        if "other" in nominal.modifiers:
            people = [who for who in people if who not in self._memory.subjects]
        people = self._those_meant(people)
        is_new = nominal.determiner in {"a", "an", "another"}
        is_clear = people if one else len(people) == 1 and not is_new
        return self.named(people) if pronoun and is_clear else None

    def _within(self, nominal: Nominal) -> Referent | None:
        """`The back of the sofa` and `a piece of cake` are that thing, near enough."""
        is_a_piece = not _PIECES.isdisjoint([nominal.head, *singulars(nominal.head)])
        is_a_piece |= nominal.head.endswith("ful")
        whole = nominal.of
        if not whole and nominal.modifiers and {*PORTIONS} & {*singulars(nominal.head)}:
            whole = replace(nominal, head=nominal.modifiers[-1], modifiers=())  # `quilt pieces`
        return self.referent(whole) if whole and is_a_piece else None


def _sex_of(noun: str) -> str:
    """Its pronoun. `The waiter` has none, since he need not be the only man who is here."""
    return guess_pronoun(noun) if noun in lexicon.SOMEBODY else ""


def _keys(nominal: Nominal) -> tuple[str, ...]:
    words = (*nominal.modifiers, nominal.head)
    return tuple(key for word in words for key in words_of(word) or [squashed(word)] if key) or (
        "",
    )


def _shorter(keys: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """All the words, then the noun with each one of the others, and then the noun alone."""
    yield keys
    yield from ((word, keys[-1]) for word in reversed(keys[:-1]) if len(keys) > 2)
    if len(keys) > 1:
        yield keys[-1:]
