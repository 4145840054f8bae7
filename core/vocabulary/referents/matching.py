"""All that a phrase could mean, before its determiner chooses."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ...world.arrays import Ints, flat_distance
from ...world.semantics import Sort
from ..things import NOTHING
from .geography import PlayingArea, StageWay
from .naming import DRINKS
from .phrases import Misplaced, Phrase, Qualifier, Refusal, Unmet, listed
from .relations import RELATIONS, offsets_and_gaps, related
from .rooms import BEYOND, Region
from .surroundings import Surroundings

PORTIONS = {"slice", "piece", "sheet", "bit", "stack", "ream", "pair", "bunch", "pile"}
EXTREMES = {
    **dict.fromkeys(("nearest", "closest", "nearby"), ("distance", 1)),
    **dict.fromkeys(("farthest", "furthest"), ("distance", -1)),
    **dict.fromkeys(("small", "little", "smaller", "smallest"), ("size", 1)),
    **dict.fromkeys(("big", "large", "bigger", "larger", "biggest", "largest"), ("size", -1)),
}
STATES = {"free", "empty", "vacant", "open", "closed", "shut"}
ON_A_SIDE = {"left", "right", "rear", "upstage", "downstage"}
ALIKE = 1.15  # how many times larger something may be and count as the same size
MOST_QUALIFIERS = 6
MOST_PAIRS = 200_000  # of things and landmarks that are compared at once


class Matcher:
    """For one character. `antecedents` says what a pronoun stands for."""

    def __init__(
        self, world: Surroundings, actor: int, antecedents: Callable[[Phrase], list[int]]
    ) -> None:
        self._world, self._actor, self._antecedents = world, actor, antecedents

    def matches(self, phrase: Phrase) -> tuple[Ints, bool]:
        """The things, the likeliest first, and whether the phrase is plural. Never none."""
        if len(phrase.qualifiers) > MOST_QUALIFIERS:
            raise Refusal(f"'{phrase.text}' has more than {MOST_QUALIFIERS} qualifiers. Use fewer.")
        phrase = self._without_measures(phrase)
        things, plural = self._described(phrase)
        return self.narrowed(things, phrase.qualifiers, phrase.text), plural

    def narrowed(self, things: Ints, qualifiers: tuple[Qualifier, ...], text: str) -> Ints:
        """A qualifier describes the one before it if it can, and otherwise the thing itself."""
        if not qualifiers:
            return things
        first, refusals = qualifiers[0], []
        for end in range(len(qualifiers), 0, -1):
            if qualifiers[end:] and qualifiers[end].relation == "of":
                continue
            try:
                own = first._replace(phrase=first.phrase.qualified(qualifiers[1:end]))
                return self.narrowed(self._related(things, own, text), qualifiers[end:], text)
            except Refusal as refusal:
                refusals.append(refusal)
        raise refusals[0]

    def rooms_of(self, phrase: Phrase) -> list[int]:
        """Of a phrase such as `the corner of the kitchen`. With none named, the actor's own."""
        world = self._world
        if phrase.qualifiers:
            named = phrase.qualifiers[0].phrase.qualified(phrase.qualifiers[1:])
            found = self.matches(named)[0]
            rooms = found[world.sort[found] == Sort.ROOM]
            if not len(rooms):
                raise Refusal(
                    f"{world.name(found[0])} is not a room, so it has no '{phrase.words[-1]}'. "
                    "Set its Role to Place, or say 'left of', 'behind' or 'near' it."
                )
            return list(rooms.tolist())
        here = int(world.room_of(np.array([self._actor]))[0])
        if here == NOTHING:
            raise Refusal(
                f"{world.name(self._actor)} is in no room, so '{phrase.text}' could be anywhere. "
                "Add 'of' and a room."
            )
        return [here]

    def _without_measures(self, phrase: Phrase) -> Phrase:
        """`A slice of cake` is cake, and `a cup of tea` is a cup."""
        if not phrase.qualifiers or phrase.qualifiers[0].relation != "of" or not phrase.words:
            return phrase
        inner, rest = phrase.qualifiers[0].phrase, phrase.qualifiers[1:]
        if phrase.words[-1].removesuffix("s") in PORTIONS:
            return replace(phrase, words=inner.words, text=inner.text, qualifiers=rest)
        return replace(phrase, qualifiers=rest) if DRINKS & set(inner.words[-1:]) else phrase

    def _described(self, phrase: Phrase) -> tuple[Ints, bool]:
        world, names = self._world, self._world.names
        if phrase.pronoun or phrase.meant:
            return np.array(phrase.meant or self._antecedents(phrase)), True
        named = names.named(phrase)
        if phrase.words[-1] in {"one", "ones"} and not named:
            return self._like_the_last(phrase)
        is_bare = not (phrase.determiner or phrase.quantity or phrase.owner)
        if named and (is_bare or any(c.isdigit() for c in phrase.text)) and not phrase.qualifiers:
            fits, plural, choosers = np.zeros(len(world), dtype=bool), False, []
            fits[named] = True
        else:
            fits, plural = names.described(phrase.words)
            choosers = [] if fits.any() else self._choosers(phrase.words)
            words = tuple(word for word in phrase.words if word not in choosers)
            if choosers:
                fits, plural = names.described(words)
            fits[named] |= not fits.any()
            if not fits.any():
                raise names.why_none(phrase, words)
        if not (fits & world.present).any():
            gone = listed([world.name(k) for k in np.flatnonzero(fits).tolist()])
            raise Unmet(f"'{phrase.text}' is gone by now: {gone} was eaten or has left.")
        things = world.nearest_first(np.flatnonzero(fits & world.present), self._actor)
        # A counter is a table, but what is called a table comes first.
        is_other = ~names.ending_in(phrase.words[-1])[things]
        things = things if choosers else things[np.argsort(is_other, kind="stable")]
        for word in choosers:
            things = self._chosen_by(word, things, phrase)
        if phrase.words == ("room",) and phrase.determiner == "the":
            here = world.room_of(np.array([self._actor]))
            things = here if here[0] != NOTHING else things
        return things, plural

    def _like_the_last(self, phrase: Phrase) -> tuple[Ints, bool]:
        """`One` is one of the things just spoken of, and `the green one` is of their kind."""
        earlier = self._antecedents(replace(phrase, pronoun="one"))
        if len(phrase.words) == 1 and len(earlier) > 1:
            return np.array(earlier), False
        words = (*phrase.words[:-1], self._world.names.noun_of(earlier[0]))
        things, _ = self._described(replace(phrase, words=words, determiner="a"))
        return things, phrase.words[-1] == "ones"

    def _choosers(self, words: tuple[str, ...]) -> list[str]:
        found = [word for word in words[:-1] if word in {*EXTREMES, *STATES, *ON_A_SIDE}]
        return sorted(found, key=lambda word: word in EXTREMES)

    def _chosen_by(self, word: str, things: Ints, phrase: Phrase) -> Ints:
        world = self._world
        if word in ON_A_SIDE:
            return self._lying(things, (word,), phrase.text)
        if word in EXTREMES:
            measure, way = EXTREMES[word]
            if measure == "distance":
                return things[::way][:1]
            size = world.half[things].sum(axis=1)
            return things[size <= size.min() * ALIKE if way > 0 else size >= size.max() / ALIKE]
        if word in {"open", "closed", "shut"}:
            things = things[world.is_open[things] == (word == "open")]
        else:
            things = things[~np.isin(things, world.seat)]
        if not len(things):
            raise Refusal(f"no {phrase.words[-1]} is '{word}' just then. Leave the word out.")
        return things

    def _lying(self, things: Ints, words: tuple[str, ...], text: str) -> Ints:
        """On one side of the stage. A doorway there will do for a door."""
        world, way = self._world, StageWay.of(words) or StageWay()
        area = PlayingArea.round(world, self._actor)
        found = area.lying(things, way)
        if np.isin(things, area.doors).any():
            doors, outward = area.lying(area.doors, way), area.side(way).outward
            in_that_wall = [k for k in doors if area.opening(k).outward @ outward > 1 / 2]
            found = np.array(in_that_wall[:1] or found, dtype=int)
        if not len(found):
            raise Refusal(f"'{text}' is not on that side of the stage. Leave out '{words[-1]}'.")
        return found[:1]

    def _related(self, things: Ints, qualifier: Qualifier, text: str) -> Ints:
        relation, phrase = qualifier.relation, qualifier.phrase
        is_a_side = StageWay.of(phrase.words) and not (Region.of(phrase.words) or phrase.qualifiers)
        if is_a_side and relation in {"on", "at"} and not self._world.names.named(phrase):
            return self._lying(things, phrase.words, text)
        if relation not in RELATIONS:
            raise Refusal(
                f"'{qualifier.text}' does not say where '{text}' is. Use a word such as 'on', "
                "'in' or 'near', or start a new sentence."
            )
        if (region := Region.of(phrase.words)) and not self._world.names.named(phrase):
            kept = self._in_region(things, region, relation, phrase)
        else:
            kept = things
            for each in (phrase, *phrase.also):
                alone = replace(each, also=(), qualifiers=phrase.qualifiers)
                kept = self._by_landmarks(kept, relation, self.matches(alone)[0])
        if not len(kept):
            first = self._world.things[things[0]]
            is_modelled = first.sort < Sort.CHARACTER and not first.is_stand_in
            kind = Refusal if not is_modelled else Unmet if len(things) > 1 else Misplaced
            raise kind(
                f"'{text}' is not {qualifier.text} just then. Say where it is, or use its name."
            )
        return kept

    def _by_landmarks(self, things: Ints, relation: str, landmarks: Ints) -> Ints:
        world = self._world
        if not len(things):
            return things
        holds, gap = np.zeros(len(things), dtype=bool), np.full(len(things), np.inf)
        for some in np.array_split(landmarks, len(things) * len(landmarks) // MOST_PAIRS + 1):
            if relation in {"near", "nearest", "at"}:
                gap = np.minimum(gap, offsets_and_gaps(world, things, some)[1].min(axis=1))
            holds |= related(world, things, relation, some).any(axis=1)
        if relation == "nearest":
            gap += flat_distance(world.centre[things], world.centre[landmarks[0]]) / 1000
            return things[[np.where(np.isin(things, landmarks), np.inf, gap).argmin()]]
        return things[holds][np.argsort(gap[holds], kind="stable")]

    def _in_region(self, things: Ints, region: Region, relation: str, phrase: Phrase) -> Ints:
        world = self._world
        loosest = BEYOND - 1 if region.degree is None else region.degree
        degrees = np.min(
            [
                world.room(room).degrees_at(
                    world.footing(things), region, world.ahead_in(self._actor, room)
                )
                for room in self.rooms_of(phrase)
            ],
            axis=0,
        )
        kept = degrees <= (BEYOND if relation == "near" else loosest)
        return things[kept][np.argsort(degrees[kept], kind="stable")]
