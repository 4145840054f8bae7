"""Chunks the words round a verb into particles, objects and prepositional phrases.

They are kept as a flat list. What each phrase is attached to is the parser's commonest mistake,
and the scene settles it better.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from ....english import Token
from .. import lexicon
from ..feeling_words import FEELING_WORDS
from .masking import LIGHT_ADVERBS, Masked

PARTICLES = {*lexicon.PARTICLES, "aside", "apart", "together", "across", "through", "along", "on"}
PARTICLES |= {"backward", "backwards", "upstairs", "downstairs", "nearer", "closer", "near", "by"}
PARTICLES |= {"close", "upward", "upwards", "downward", "downwards", "ahead", "past", "behind"}
PARTICLES |= {"upstage", "downstage", "offstage", "centre", "center", "upright", "erect", "home"}
PARTICLES |= {"open", "shut", "sideways", "there", "forth", "indoors", "short", "after", "fro"}
PARTICLES |= {"to", "free", "loose", "aloft", "tight", "asleep", "silent", "quiet"}
STAGE = "(stage)"
"""The determiner of a nominal such as `upstage left`."""
APPOSED = ","
"""Stands for the preposition of a noun phrase after a comma, which is no object."""
_PREPOSITIONS = {*lexicon.PREPOSITIONS, "before", "after", "like", "without", "among", "beyond"}
_PREPOSITIONS |= {"up", "down", "out", "outside", "as", "during", "except", "nearer", "closer to"}
_PREPOSITIONS |= {"nearer to", "all but", "amid"}
_PREPOSITIONS -= {"carrying", "holding", "using", "facing"}
LONGEST_PREPOSITION = max(len(each.split()) for each in _PREPOSITIONS)
_NOUNS = {"NN", "NNS", "NNP", "NNPS", "CD"}
_DETERMINERS = {"DT", "PDT", "PRP$"}
_MODIFIERS = {"JJ", "JJR", "JJS", "VBN", "VBG", "VBD", "VB", "VBZ", "VBP", "FW", "UH", "XX"}
_ALSO_NOUNS = {"back", "centre", "center", "left", "right"}
_POSSESSIVES = {"his", "her", "their", "its"}
_PRONOUNS = {
    *lexicon.PRONOUNS,
    "themselves",
    "everything",
    "every one",
    "all of them",
    "both",
    "all",
} - {"there"}
_ASIDES = {"at once", "a little", "a bit", "once more", "once again", "at last", "in turn", "a lot"}
_ASIDES |= {"hand in hand", "arm in arm", "in vain", "the hell", "as well", "side by side"}
_ASIDES |= {"one by one", "face to face", "for the first time", "all the while", "all at once"}
_ASIDES |= {"at the same time", "at first", "at length", "from side to side"}
_TO_AND_FRO = ("to and fro", "back and forth", "up and down", "backwards and forwards")
_SUPPOSITIONS = ("as if", "as though")


@dataclass(frozen=True)
class Nominal:
    text: str
    head: str
    modifiers: tuple[str, ...] = ()
    determiner: str = ""
    owner: "Nominal | None" = None
    name: str = ""
    """The character's, if it is one's name."""
    also: tuple["Nominal", ...] = ()
    of: "Nominal | None" = None
    """`The back of the sofa`, or `a glass of milk`."""


@dataclass(frozen=True)
class Complement:
    """An object has no preposition, and a particle has no nominal."""

    preposition: str
    nominal: Nominal | None = None
    told: tuple["Complement", ...] = ()
    """What is said of an apposed one: the last words of `her chin in her hands`."""

    @property
    def text(self) -> str:
        return f"{self.preposition} {self.nominal.text if self.nominal else ''}".strip(" ,")


@dataclass
class Chunks:
    complements: list[Complement] = field(default_factory=list)
    adverbs: list[str] = field(default_factory=list)
    """With adjectives that stand alone, and set phrases of manner."""
    quote: str | None = None


class Chunker:
    def __init__(self, text: str, stretch: Masked) -> None:
        self._text, self._stretch = text, stretch

    def text_of(self, tokens: Sequence[Token]) -> str:
        typed = [token for token in tokens if token.end > token.start]
        if not typed:
            return ""
        span = self._text[min(each.start for each in typed) : max(each.end for each in typed)]
        return " ".join(span.replace("_", " ").split()).strip(" ,(")

    def chunks(self, tokens: Sequence[Token]) -> Chunks:
        found, place = Chunks(), 0
        while place < len(tokens):
            place += self._chunk(tokens[place:], found)
        return found

    def _chunk(self, rest: Sequence[Token], found: Chunks) -> int:
        """Adds what some words begin with, and returns how many that took."""
        first, word = rest[0], rest[0].text.lower()
        if first.index in self._stretch.quotes:
            found.quote = f"{found.quote or ''} {self._stretch.quotes[first.index]}".strip()
            return 1
        if _phrase(rest[:2]) in _SUPPOSITIONS:
            return next((k for k, each in enumerate(rest) if each.text == ","), len(rest))
        if _phrase(rest[:3]) in _TO_AND_FRO:
            found.complements.append(Complement("about"))
            return 3
        for length in range(min(len(rest), LONGEST_PREPOSITION), 0, -1):
            phrase = _phrase(rest[:length])
            modifies = len(rest) > length and rest[length].tag in _NOUNS
            if (phrase in _ASIDES or phrase in FEELING_WORDS) and not modifies:
                found.adverbs.append(phrase)
                return length
            if phrase in _PREPOSITIONS and (taken := self._nominals(rest[length:])):
                is_a_particle = first.dep == "prt" and word in {"up", "down", "out", "off", "on"}
                is_a_particle &= length == 1 and not found.complements
                is_a_particle &= word != "on" or first.tag == "RP"
                objects = [Complement(word), Complement("", taken[0])]
                found.complements += objects if is_a_particle else [Complement(phrase, taken[0])]
                return length + taken[1]
        if word == APPOSED and (taken := self._nominals(rest[1:])):
            commas = (k for k, each in enumerate(rest) if k > taken[1] and each.text == APPOSED)
            end = next(commas, len(rest)) if taken[0].owner else 1 + taken[1]  # `his back to her`
            apposed = replace(taken[0], text=self.text_of(rest[1:end]))
            told = self.chunks(rest[1 + taken[1] : end]).complements
            found.complements.append(Complement(APPOSED, apposed, tuple(told)))
            return end
        if word in PARTICLES and not (first.tag == "JJ" and first.dep == "amod"):
            found.complements.append(Complement(word))
        elif taken := self._nominals(rest):
            found.complements.append(Complement("", taken[0]))
            return taken[1]
        elif first.tag in {"RB", "RBR", *_MODIFIERS} and word not in LIGHT_ADVERBS:
            found.adverbs.append(word)
        return 1

    def _nominals(self, tokens: Sequence[Token]) -> tuple[Nominal, int] | None:
        """One, with any that `of` or `and` joins to it, and how many words they take."""
        if not (first := self._nominal(tokens)):
            return None
        nominal, length = first
        if _phrase(tokens[length:][:1]) == "of" and (inner := self._nominals(tokens[length + 1 :])):
            nominal, length = replace(nominal, of=inner[0]), length + 1 + inner[1]
        link = next((n for n in (2, 1) if _phrase(tokens[length:][:n]) in {", and", "and"}), 0)
        is_listed = (
            _phrase(tokens[length:][:1]) == "," and "and" in _phrase(tokens[length:]).split()
        )
        more = self._nominals(tokens[length + max(link, 1) :]) if link or is_listed else None
        if more and (link or more[0].also):
            nominal = replace(nominal, also=(replace(more[0], also=()), *more[0].also))
            length += max(link, 1) + more[1]
        return replace(nominal, text=self.text_of(tokens[:length])), length

    def _nominal(self, tokens: Sequence[Token]) -> tuple[Nominal, int] | None:
        if not tokens or tokens[0].index in self._stretch.quotes:
            return None
        for length in (3, 2):
            if len(tokens) >= length and _phrase(tokens[:length]) in _PRONOUNS:
                return self._possessed(tokens, length, Nominal("", _phrase(tokens[:length])))
        word = tokens[0].text.lower()
        if word in {"both", "all"} and _phrase(tokens[1:2]) in _POSSESSIVES:
            owned = self._nominal(tokens[1:])
            return owned and (owned[0], owned[1] + 1)
        if name := self._stretch.names.get(tokens[0].index):
            return self._possessed(tokens, 1, Nominal("", "", name=name))
        start = 0
        while start < len(tokens) and tokens[start].tag in _DETERMINERS:
            start += 1
        start = max(start, word in _POSSESSIVES)
        length = self._noun_length(tokens[start:], is_sure=start > 0 and word != "her")
        is_a_pronoun = word == "her" and tokens[0].tag == "PRP" and length and start
        if is_a_pronoun and tokens[0].dep == "dative":
            length = 0
        if not length:
            is_alone = word in _PRONOUNS or word in {"this", "that", "these", "another", "some"}
            return (Nominal(tokens[0].text, word), 1) if is_alone else None
        if name := self._stretch.names.get(tokens[start + length - 1].index):
            return self._possessed(tokens, start + length, Nominal("", "", name=name))
        *modifiers, head = (each.text.lower() for each in tokens[start : start + length])
        owner = Nominal(word, word) if word in _POSSESSIVES else None
        determiner = "" if owner else _phrase(tokens[:start])
        nominal = Nominal("", head, tuple(each for each in modifiers if each != ","), determiner)
        return self._possessed(tokens, start + length, replace(nominal, owner=owner))

    def _possessed(
        self, tokens: Sequence[Token], length: int, nominal: Nominal
    ) -> tuple[Nominal, int]:
        """`Tom's hat`, if the nominal that takes so many words has an apostrophe."""
        nominal = replace(nominal, text=self.text_of(tokens[:length]))
        if _phrase(tokens[length:][:1]) not in {"'s", "'"}:
            return nominal, length
        more = self._noun_length(tokens[length + 1 :], is_sure=True)
        if not more:
            return nominal, length + 1
        *modifiers, head = (each.text.lower() for each in tokens[length + 1 :][:more])
        owned = Nominal("", head, tuple(modifiers), owner=nominal)
        return self._possessed(tokens, length + 1 + more, owned)

    def _noun_length(self, tokens: Sequence[Token], is_sure: bool) -> int:
        """Up to its head. After an article there must be one, whatever the tags say."""
        length = 0
        for place, token in enumerate(tokens):
            word = token.text.lower()
            if token.index in self._stretch.names:
                return length or (place + 1) * is_sure
            is_closed = word in _PREPOSITIONS or (word in PARTICLES and not is_sure)
            is_closed &= not (is_sure and not place and token.tag in {"JJ", *_NOUNS})
            is_closed |= bool(length) and word in PARTICLES
            is_of = _phrase(tokens[place + 1 :][:1]) == "of"
            if word in _ALSO_NOUNS and (is_of or (is_sure and not length and token.tag in _NOUNS)):
                length = place + 1
                continue
            if is_closed or token.index in self._stretch.quotes:
                break
            if token.tag in _NOUNS:
                length = place + 1
            elif not self._modifies(token, tokens[place + 1 :], has_a_noun=length > 0):
                break
        is_a_word = bool(tokens) and tokens[0].text[0].isalpha()
        return length or int(is_sure and is_a_word and tokens[0].tag not in {"IN", "CC", "TO"})

    def _modifies(self, token: Token, rest: Sequence[Token], has_a_noun: bool) -> bool:
        if has_a_noun:
            return token.dep in {"amod", "compound"}
        if token.tag in {",", "CC", "RB", "RBR", "RBS"}:
            return bool(rest) and rest[0].dep in {"amod", "conj"} and rest[0].tag in {"JJ", "VBN"}
        return token.tag in _MODIFIERS


def _phrase(tokens: Sequence[Token]) -> str:
    return " ".join(token.text.lower() for token in tokens)
