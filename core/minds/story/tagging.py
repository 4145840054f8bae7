"""Everything that the words at a place in a sentence could be, the likeliest first.

`water` is a verb or a noun, and `A` is an article or a name. The grammar takes the first that fits.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

from ...vocabulary.nouns import COLOURS, SAME_LOOK, Nouns, squashed, words_of
from ...vocabulary.referents.matching import EXTREMES
from ...vocabulary.referents.rooms import PARTS, QUARTER_TURNS
from ...world.semantics import QUANTITIES
from . import lexicon
from .action_words import HAND_IN_HAND
from .feeling_words import FEELING_WORDS
from .syntax import Length
from .words import NAMED, OWNS, QUOTE, Word, name_at

LONGEST_PHRASE = 6  # words
_NUMBER = re.compile(r"-?\d{1,9}(\.\d{1,9})?")
_NOUNS = Nouns()
_Phrases = dict[tuple[str, ...], list[tuple[str, Any]]]
_NEVER_NOUNS = {"DETERMINER", "PRONOUN", "POSSESSIVE", "PREPOSITION", "LINK", "WHILE", "NOT"}
_NEVER_NOUNS |= {"WHEN", "UNTIL", "MEANWHILE", "OWNS", "COLON"}
_ALSO_ADJECTIVES = {"near", "nearest", "round"}
_VAGUE = {"a": 1, "an": 1, "half a": 0.5, "a couple of": QUANTITIES["a couple"], **QUANTITIES}
_BEGIN_MEASURES = {"for", "after", "at", *(phrase.split()[0] for phrase in _VAGUE)}
_BEFORE_SHAPES = {*COLOURS, *SAME_LOOK, *EXTREMES}
_AFTER_VERBS = {"DETERMINER", "PRONOUN", "POSSESSIVE", "PARTICLE", "NAME", "PREPOSITION"}
_AFTER_PRONOUNS = {"ADVERB", "PARTICLE", "NUMBER", "QUANTIFIER", "TIMES", "PREPOSITION"}


class Tag(NamedTuple):
    kind: str
    length: int
    value: Any = None


class Vocabulary:
    """The lexicon, with one scene's names, clips and defined verbs."""

    def __init__(
        self,
        things: Iterable[str],
        cast: Iterable[str],
        verbs: Iterable[str] = (),
        clips: Iterable[str] = (),
        actions: Iterable[str] = (),
    ) -> None:
        things, verbs, clips = list(things), tuple(verbs), list(clips)
        self.cast = {squashed(name) for name in cast}
        self.names = ({squashed(name) for name in things} | self.cast) - {""}
        self._name_words = {word for name in things if "ly" in name for word in words_of(name)}
        self._clips = {squashed(clip) for clip in clips}
        clips = [clip for clip in clips if not self._reads_as_a_verb(clip)]
        own, actions = tuple(dict.fromkeys([*verbs, *clips])), tuple(actions)
        self.own_verbs = list(dict.fromkeys([*own, *actions]))
        self._defined, self._verbs = _forms_of(verbs), _forms_of(actions) | _forms_of(own)
        self._nouns = {word for name in things for word in words_of(name)} - {*own}

    def add(self, name: str, is_character: bool) -> None:
        self.names.add(squashed(name))
        if is_character:
            self.cast.add(squashed(name))

    def is_verb(self, words: list[Word], place: int) -> bool:
        return any(tag.kind == "VERB" for tag in self._listed(words, place))

    def tags_at(self, words: list[Word], place: int) -> list[Tag]:
        if words[place].key == NAMED:
            return [Tag("NAME" if squashed(words[place].text) in self.cast else "WORD", 1)]
        listed, key = list(self._listed(words, place)), words[place].key
        if (
            key in self._nouns
            and not is_keyword(key)
            and place
            and words[place - 1].key in {"and", ","}
        ):
            listed = [tag for tag in listed if tag.length > 1]  # `takes the cup and brush`
        tags = [*_quotes(words, place), *_measures(words, place), *listed]
        tags += [] if name_at(words, place, self.names) else _feelings(words, place)
        if key == "to" and self._is_purpose(words, place + 1):
            tags.insert(0, Tag("LINK", 1))
        if key in QUARTER_TURNS and _begins_region(words[place + 1 :]):
            tags.insert(0, Tag("WORD", 1))
        if key == "round" and place and words[place - 1].key in _BEFORE_SHAPES:
            tags.insert(0, Tag("WORD", 1))
        if key == "her" and self._ends_phrase(words, place + 1):
            tags.insert(0, Tag("PRONOUN", 1, key))
        if _follows_play(words, place) and (length := name_at(words, place, self._clips)):
            tags.insert(0, Tag("WORD", length))
        if length := name_at(words, place, self.names):
            name = squashed("".join(word.text for word in words[place : place + length]))
            named = Tag("NAME" if name in self.cast else "WORD", length)
            # In `Wave says "Hello"`, it is someone called Wave.
            is_subject = name in self.cast and self.is_verb(words, place + length)
            tags.insert(0 if is_subject else len(tags), named)
        is_word = key[0].isalnum()
        is_adverb = is_word and key.endswith("ly") and not length and key not in self._name_words
        if is_adverb:
            tags.append(Tag("ADVERB", 1, key))
        tags.sort(key=lambda tag: -tag.length)
        is_closed = any(tag.kind in _NEVER_NOUNS and tag.length == 1 for tag in listed)
        is_closed |= place == 0 and length == 1 and key in self.cast
        is_closed |= is_adverb and words[place - 1].key in lexicon.PARTICLES  # `comes in slowly`
        if is_word and (not is_closed or key in _ALSO_ADJECTIVES):
            tags.append(Tag("WORD", 1))
        return list(dict.fromkeys(tags))

    def _reads_as_a_verb(self, clip: str) -> bool:
        """`Sit down` and `open door` are the language's own words, but `walk injured` is not."""
        first, *rest = map(squashed, clip.split())
        if clip in lexicon.IDIOMS or not lexicon.lemma_of(first):
            return False
        return all(is_keyword(word) or word in self.names or _NOUNS.known(word) for word in rest)

    def _listed(self, words: list[Word], place: int) -> Iterator[Tag]:
        keys = tuple(word.key for word in words[place : place + LONGEST_PHRASE])
        tables = self._defined, _built_in(), self._verbs
        for length in range(len(keys), 0, -1):
            for table in tables:
                for kind, value in table.get(keys[:length], ()):
                    yield Tag(kind, length, value)

    def _ends_phrase(self, words: list[Word], place: int) -> bool:
        """`follows her slowly`, where `her` owns nothing."""
        if place == len(words) or words[place].key == "her":
            return False
        return any(tag.kind in _AFTER_PRONOUNS for tag in self.tags_at(words, place))

    def _is_purpose(self, words: list[Word], place: int) -> bool:
        """`to pick up the cup`, where `to` joins two verbs."""
        if place + 1 >= len(words) or name_at(words, place, self.names):
            return False
        if words[place].key not in (*lexicon.VERBS, *self.own_verbs):
            return False
        return any(tag.kind in _AFTER_VERBS for tag in self.tags_at(words, place + 1))


def is_keyword(key: str) -> bool:
    """Whether the language has a meaning of its own for a word."""
    return (key,) in _built_in()


@cache
def _forms_of(verbs: tuple[str, ...]) -> _Phrases:
    forms = ((form, verb) for verb in verbs for form in lexicon.inflections(verb))
    return {tuple(map(squashed, form.split())): [("VERB", verb)] for form, verb in forms}


def _feelings(words: list[Word], place: int) -> Iterator[Tag]:
    """An adjective for one is read as an adverb: `Mia, furious, leaves` or `Mia is sad`."""
    keys = [word.key for word in words[place : place + LONGEST_PHRASE + 2]]
    for length in range(1, len(keys) + 1):
        is_set_off = length > 2 and keys[0] == keys[length - 1] == ","
        phrase = " ".join(keys[is_set_off : length - is_set_off])
        if phrase in FEELING_WORDS or phrase == HAND_IN_HAND:
            yield Tag("ADVERB", length, phrase)


def _follows_play(words: list[Word], place: int) -> bool:
    before = [word.key for word in words[max(place - 2, 0) : place] if word.key != "the"]
    return bool(before) and lexicon.VERBS.get(lexicon.lemma_of(before[-1])) == "play"


@cache
def _built_in() -> _Phrases:
    verbs = {
        f: meaning for verb, meaning in lexicon.VERBS.items() for f in lexicon.inflections(verb)
    }
    quantifiers = lexicon.QUANTIFIERS | {
        f"{phrase} of": meaning for phrase, meaning in lexicon.QUANTIFIERS.items()
    }
    adverbs = (*lexicon.FAST, *lexicon.SLOW, *lexicon.FILLERS)
    kinds: list[tuple[str, Iterable[str]]] = [
        ("AT_FRAME", ("at frame", "on frame")),
        ("BY_FRAME", ("by frame", "arriving at frame", "arriving on frame")),
        ("MEANWHILE", lexicon.MEANWHILES),
        ("LINK", (*lexicon.LINKS, lexicon.RELATIVE_LINK)),
        ("THEN", lexicon.THENS),
        ("WHILE", lexicon.WHILES),
        ("COMMA", (",", ", then", "then")),
        ("AND", ("and", ",", ", and")),
        ("COLON", (":",)),
        ("OWNS", (OWNS,)),
        ("WHEN", lexicon.WHENS),
        ("UNTIL", ("until", "till")),
        ("RELATIVE", lexicon.RELATIVES),
        ("NOT", ("not", "no longer")),
        ("DETERMINER", lexicon.DETERMINERS),
        ("QUANTIFIER", quantifiers),
        ("POSSESSIVE", lexicon.POSSESSIVES),
        ("PRONOUN", lexicon.PRONOUNS),
        ("PREPOSITION", lexicon.PREPOSITIONS),
        ("PREPOSITION", {", facing": "facing", ", carrying": "with", ", holding": "with"}),
        ("TIMES", {"twice": 2, "thrice": 3}),
        ("VERB", verbs),
        ("PARTICLE", {word: word for word in lexicon.PARTICLES}),
        ("PARTICLE", lexicon.STAGE_PARTICLES),
        ("ADVERB", {word: word for word in adverbs}),
    ]
    table: _Phrases = {}
    for kind, phrases in kinds:
        for phrase in phrases:
            value = phrases[phrase] if isinstance(phrases, dict) else None
            table.setdefault(tuple(phrase.split()), []).append((kind, value))
    return table


def _quotes(words: list[Word], place: int) -> Iterator[Tag]:
    """A comma or a colon before a speech is part of it."""
    skipped = words[place].key in {",", ":"}
    if place + skipped < len(words) and words[place + skipped].key == QUOTE:
        yield Tag("QUOTE", 1 + skipped, words[place + skipped].text)


def _measures(words: list[Word], place: int) -> Iterator[Tag]:
    """Numbers, with whatever unit follows and whatever word says how a time is meant."""
    keys = [word.key for word in words[place : place + LONGEST_PHRASE + 1]]
    if _number(keys[0]) is None and keys[0] not in _BEGIN_MEASURES:
        return
    if (value := _number(keys[0])) is not None:
        yield Tag("NUMBER", 1 + (keys[1:2] == ["of"]), value)
    kind = {"for": "LASTS", "after": "DELAY", "at": "TIME"}.get(keys[0], "")
    skipped = bool(kind)
    for length, amount, unit in _amounts(keys[skipped:]):
        length += skipped
        if unit in lexicon.METRES_IN and kind in {"", "LASTS"}:
            yield Tag("METRES", length, amount * lexicon.METRES_IN[unit])
        elif unit == "time" and not kind:
            yield Tag("TIMES", length, round(amount))
        elif unit == "frame" or unit in lexicon.SECONDS_IN:
            time = Length(amount * lexicon.SECONDS_IN.get(unit, 0), amount * (unit == "frame"))
            is_later = not kind and keys[length : length + 1] == ["later"]
            yield Tag("DELAY" if is_later else kind or "LASTS", length + is_later, time)


def _amounts(keys: list[str]) -> Iterator[tuple[int, float, str]]:
    """How many words, how much, and of what."""
    if (spell := " ".join(keys[:2])) in lexicon.SPELLS:
        yield 2, lexicon.SPELLS[spell], "second"
    for length in range(1, len(keys)):
        phrase = " ".join(keys[:length])
        amount = _VAGUE.get(phrase, _number(phrase))
        if amount is not None and amount >= 0:
            yield length + 1, amount, keys[length].removesuffix("s") or "s"


def _number(key: str) -> float | None:
    return float(key) if _NUMBER.fullmatch(key) else lexicon.NUMBERS.get(key)


def _begins_region(words: list[Word]) -> bool:
    keys = (word.key for word in words if word.key not in {*QUARTER_TURNS, "hand"})
    return next(keys, "") in PARTS
