"""Makes a stage direction look like the newspaper sentences that the parser learned from.

Each name becomes one plain name, and a verb with no subject gets `he`. Without that, the parser
takes `Jack groans` and `nods` for nouns.
"""

import re
from collections.abc import Container, Mapping
from typing import NamedTuple

from ....english import Piece, Token, parse_pieces, pieces_of, verb_of
from ....vocabulary.nouns import Nouns, singulars, squashed
from ....vocabulary.pronouns import TITLES
from ..lexicon import PARTICLES, PREPOSITIONS
from ..words import LONGEST_NAME, STAGE_LETTERS

ANYONE, SOMEBODY = "he", "Thomas"
LIGHT_ADVERBS = {"then", "now", "again", "also", "too", "still", "just", "both", "all", "half"}
LIGHT_ADVERBS |= {"very", "rather", "quite", "somewhat", "soon", "first", "even", "almost"}
_SET_APART = re.compile(r'["\u201c\u201d]([^"\u201c\u201d]*)["\u201c\u201d]|\{([^{}]*)\}')
_IGNORED = re.compile(r"[_*\[\]]")
_BREAKS = re.compile(r";|:|--+|[\u2013\u2014]|\.\.+|\u2026|[.!?]")
_ON_A_STAGE = re.compile(r"(?:[UD]\.?S?\.?)?(?:[LRC]\.?){1,2}|[UD]\.?S\.?")
_LINKS = {",", "and", "but", "then", "or"}
_NO_VERBS = {"as", "his", "its", "us", "this", "yes", "besides", "towards", "upstairs", "means"}
_NO_VERBS |= {"downstairs", "backwards", "forwards", "during", "nothing", "something", "morning"}
_NO_VERBS |= {"evening", "anything", "everything", "according", "including", "ceiling"}
_BEFORE_A_NOUN = {"the", "a", "an", "his", "her", "their", "its", "'s", "some", "of", "two"}
_DETERMINERS = {*_BEFORE_A_NOUN, "with", "in", "on", "to", "at", "no", "by", "from", "for"}
_SMALL_WORDS = {*PARTICLES, *PREPOSITIONS, "have", "do", "be", "are", "were", "hand", "side"}
_AFTER_A_PART = ("ed", "on", "in", "behind", "tight", "together", "wide", "shut", "akimbo")
_AFTER_A_NOUN = {"is", "are", "was", "were", "has", "have", "of", "can"}
_INVERTED = {"enter": "enters", "exit": "exits", "exeunt": "exits", "reenter": "enters"}
_ARTICLES = {"the", "a", "an", "his", "her", "their"}
_NOUNS = Nouns()
LONGEST_EPITHET = 5  # words


class Known(NamedTuple):
    cast: Mapping[str, str]
    """From a name without its case or spaces, to the character's."""
    nouns: Container[str]
    """Of the scene's things."""
    verbs: Container[str]


class Masked(NamedTuple):
    """A stretch between two strong stops."""

    tokens: list[Token]
    names: dict[int, str]
    """By a token's index: the character that it stands for."""
    quotes: dict[int, str]
    verbs: set[int]
    """Those that are verbs, whatever the parser made of them."""


class _Word(NamedTuple):
    piece: Piece
    name: str = ""
    quote: str | None = None
    is_verb: bool = False

    @property
    def key(self) -> str:
        return self.piece.text.lower()


_ANYONE = _Word(Piece(ANYONE, 0, 0))


def masked(text: str, known: Known) -> list[Masked]:
    stretches: list[list[_Word]] = [[]]
    for word in _words(text, known):
        if word.quote is None and _BREAKS.fullmatch(word.key):
            stretches.append([])
        else:
            stretches[-1].append(word)
    whole = (
        _with_subjects(_with_verbs(_in_order(_let_go(own))), known) for own in stretches if own
    )
    return [_parsed(own, known) for own in whole]


def _words(text: str, known: Known) -> list[_Word]:
    apart = list(_SET_APART.finditer(text))
    blanked = _IGNORED.sub(" ", _SET_APART.sub(lambda match: " " * len(match[0]), text))
    words = _named(_joined(pieces_of(blanked.replace("\u2019", "'"))), known)
    words = _without_epithets(words)
    for match in apart:
        if match[1] is not None:
            words.append(_Word(Piece("something", *match.span()), quote=match[1].strip()))
        elif name := known.cast.get(squashed(match[2])):
            words.append(_Word(Piece(SOMEBODY, *match.span()), name))
        elif squashed(match[2]):
            words.append(_Word(Piece(squashed(match[2]), *match.span())))
    return sorted(words, key=lambda word: word.piece.start)


def _joined(pieces: list[Piece]) -> list[Piece]:
    """`Roller-towel` is one word. Brackets are commas, and single quotes are nothing."""
    whole: list[Piece] = []
    for piece in pieces:
        last = whole[-1] if whole else None
        is_touching = last is not None and last.end == piece.start and last.text[0].isalnum()
        is_hyphen = piece.text == "-" and not piece.is_spaced
        if last and is_touching and (is_hyphen or last.text.endswith("-")):
            whole[-1] = piece._replace(text=last.text + piece.text, start=last.start)
        elif piece.text in "()-":
            whole.append(piece._replace(text=","))
        elif piece.text not in "'\u2018" or (last and is_touching and last.text.endswith("s")):
            whole.append(piece)
    return whole


def _named(pieces: list[Piece], known: Known) -> list[_Word]:
    words: list[_Word] = []
    place = 0
    while place < len(pieces):
        first = pieces[place]
        length, name = _name_at(pieces[place : place + LONGEST_NAME], known)
        is_common = first.text.islower() and (squashed(name) in known.nouns or verb_of(first.text))
        if length > 1 or (length and not is_common):
            start = first.start
            while words and not words[-1].name and squashed(words[-1].key) in {"the", *TITLES}:
                start = words.pop().piece.start
            length += any(map(_is_a_surname, pieces[place + length :][:1]))
            last = pieces[place + length - 1]
            words.append(_Word(last._replace(text=SOMEBODY, start=start), name))
            place += length
        elif _is_on_a_stage(pieces[place : place + 3]):
            ways = [STAGE_LETTERS[each] for each in first.text if each in STAGE_LETTERS]
            words += [_Word(first._replace(text=way)) for way in ways]
            place += 1 + ([each.text for each in pieces[place + 1 :][:1]] == ["."])
        else:
            words.append(_Word(first._replace(text=first.text.lower())))
            place += 1
    return words


def _without_epithets(words: list[_Word]) -> list[_Word]:
    """`The old waiter, Tom,` is only Tom."""
    kept: list[_Word] = []
    for place, word in enumerate(words):
        after = [each.key for each in words[place + 1 : place + 3]]
        is_set_off = after[:1] in ([], [","], ["."], [";"]) and after[1:] != ["and"]
        if word.name and is_set_off and (length := _epithet_ending(kept)):
            word = word._replace(piece=word.piece._replace(start=kept[-length].piece.start))
            del kept[-length:]
        kept.append(word)
    return kept


def _epithet_ending(words: list[_Word]) -> int:
    """How many of the last words, with their comma, say what sort of person someone is."""
    keys = [word.key for word in words[::-1][: LONGEST_EPITHET + 1]]
    noun = _NOUNS.known(keys[1]) if keys[1:] and keys[0] == "," else None
    if not noun or "character" not in _NOUNS.kinds_of(noun):
        return 0
    return next((count for count, key in enumerate(keys, start=1) if key in _ARTICLES), 0)


def _let_go(words: list[_Word]) -> list[_Word]:
    """`Lets her go` as `lets go her`, which is one verb and its object."""
    for place, (verb, held, last) in enumerate(zip(words, words[1:], words[2:], strict=False)):
        is_someone = held.name or held.key in {"him", "her"}
        if verb_of(verb.key) == "let" and is_someone and last.key == "go":
            return [*words[: place + 1], last, held, *words[place + 3 :]]
    return words


def _is_on_a_stage(pieces: list[Piece]) -> bool:
    """Of the first: `R.C.`, or the `U` of `U. L.`"""
    runs = ("".join(each.text for each in pieces[:length]) for length in (1, 2, 3))
    return pieces[0].text[0].isupper() and any(map(_ON_A_STAGE.fullmatch, runs))


def _is_a_surname(piece: Piece) -> bool:
    """Of a word after a name. A screenplay puts verbs in capitals too."""
    is_long = piece.text.isalpha() and len(piece.text) > len("AND")
    return is_long and piece.text.isupper() and not verb_of(piece.text) and piece.text[-2:] != "LY"


def _name_at(pieces: list[Piece], known: Known) -> tuple[int, str]:
    """How many pieces the longest name has, and whose it is."""
    for length in range(len(pieces), 0, -1):
        keys = [squashed(piece.text) for piece in pieces[:length]]
        if not (keys[0] and keys[-1]) or any(piece.text in ",;:" for piece in pieces[:length]):
            continue
        if "".join(keys) in known.cast:
            return length, known.cast["".join(keys)]
    return 0, ""


def _in_order(words: list[_Word]) -> list[_Word]:
    """`Enter Tom and Ana with tea` has its verb first."""
    verb = _INVERTED.get(squashed(words[0].key))
    if not verb:
        return words
    finite = words[0]._replace(piece=words[0].piece._replace(text=verb), is_verb=True)
    start = next((k for k, word in enumerate(words) if word.name), len(words))
    if words[1:] and words[1].key in {"a", "an", "the", "all", "both", "everyone"}:
        start = 1
    if any(word.key in {"with", "followed"} for word in words[:start]):
        start = len(words)
    end = min(start + 1, len(words))
    while end < len(words) and _carries_on_a_subject(words, end):
        end += 1
    return [*words[start:end], finite, *words[1:start], *words[end:]]


def _with_verbs(words: list[_Word]) -> list[_Word]:
    """`Goes into the hall and out` has one to spare for its second way."""
    keys = [word.key for word in words]
    for place in range(2, len(words)):
        is_a_way = keys[place - 1 : place + 1] == ["and", "out"] and keys[place - 2] != "in"
        if is_a_way and not {"go", "goes", "going", "passes", "crosses"}.isdisjoint(keys[:place]):
            start = words[place].piece.start
            return [
                *words[:place],
                _Word(Piece("goes", start, start), is_verb=True),
                *words[place:],
            ]
    return words


def _carries_on_a_subject(words: list[_Word], place: int) -> bool:
    if words[place].key in {",", "and"}:
        return any(word.name for word in words[place + 1 : place + 2])
    return bool(words[place].name) or words[place - 1].key in {"a", "an", "the"}


def _with_subjects(words: list[_Word], known: Known) -> list[_Word]:
    if words[0].key == "who":
        words = [_ANYONE, *words[1:]]
    whole: list[_Word] = []
    for place, word in enumerate(words):
        start = len(whole)
        while length := _adverb_ending([each.key for each in whole[:start][-2:]]):
            start -= length
        before, ending = whole[:start], "s" if word.is_verb else _verb_ending(words, place, known)
        is_verb = True
        if ending == "s" and (not before or before[-1].key in _LINKS):
            is_verb = word.is_verb or not _ends_a_list(words, place, known)
            whole[start:start] = [_ANYONE] * is_verb
        elif ending == "s" and before[-1].name and not _is_an_object(before[:-1]):
            whole[start - 1] = before[-1]._replace(piece=before[-1].piece._replace(text=ANYONE))
        elif ending == "ing" and not before and not _has_a_main_verb(words[place:]):
            whole[:0] = [_ANYONE, _Word(Piece("is", 0, 0))]
        else:
            is_verb = bool(word.is_verb) or _must_be_a_verb(word.key, ending, before, known)
        whole.append(word._replace(is_verb=is_verb))
    return whole


def _must_be_a_verb(key: str, ending: str, before: list[_Word], known: Known) -> bool:
    if ending == "ing":
        return _awaits_a_participle(before)
    if ending == "s":
        is_one_noun = (
            len(before) == 1 and not before[0].is_verb and before[0].key not in _DETERMINERS
        )
        return before[-1].key in {"he", "she"} or (is_one_noun and verb_of(key) in known.verbs)
    if len(before) == 1 and before[0].name and _is_misspelt(key):
        return True
    return bool(before) and verb_of(key) == key and key not in _SMALL_WORDS and _is_plural(before)


def _is_misspelt(key: str) -> bool:
    """Of the word after the name that begins a sentence, where only a verb can stand."""
    return key.isalpha() and key.endswith("s") and key not in {*_NO_VERBS, *_AFTER_A_NOUN}


def _adverb_ending(keys: list[str]) -> int:
    """How many of the last words are an adverb."""
    if " ".join(keys) in {"at once", "at last", "once more", "once again"}:
        return len(keys)
    last = "".join(keys[-1:])
    return int(last in LIGHT_ADVERBS or (last.endswith("ly") and not verb_of(last)))


def _verb_ending(words: list[_Word], place: int, known: Known) -> str:
    """`s` or `ing`, if the word may be a verb of that form."""
    key, verb = words[place].key, verb_of(words[place].key.removeprefix("re-"))
    after = words[place + 1].key if words[place + 1 :] else ""
    if not verb or verb == key or key in _NO_VERBS:
        return ""
    if key.endswith("ing"):
        return "ing"
    is_a_noun = after in _AFTER_A_NOUN or (verb not in known.verbs and after not in _BEFORE_A_NOUN)
    is_a_noun |= after.endswith("ing") and key in {"hands", "eyes", "arms", "fingers", "tears"}
    is_a_noun |= key in {"hands", "eyes", "arms"} and after.endswith(_AFTER_A_PART)
    return "s" if key.endswith("s") and not is_a_noun else ""


def _ends_a_list(words: list[_Word], place: int, known: Known) -> bool:
    """`Picks up the cups and brushes`."""
    is_last = not words[place + 1 :] or words[place + 1].key in {",", "and", "on", "from"}
    is_a_thing = any(noun in known.nouns for noun in singulars(words[place].key))
    return place > 0 and is_last and is_a_thing


def _awaits_a_participle(before: list[_Word]) -> bool:
    keys = [word.key for word in before]
    if not keys or keys[-1] in {",", "after", "before"}:
        return True
    if len(keys) == 2 and keys[0] in {"his", "her", "their"}:  # `her arms going round him`
        return True
    is_another = keys[-1] == "and" and any(w.is_verb and w.key.endswith("ing") for w in before)
    return is_another or keys[-2:] in (["goes", "on"], ["go", "on"], ["going", "on"])


def _is_an_object(before: list[_Word]) -> bool:
    """Of a name, as in `gives Tom flowers`."""
    return bool(before) and before[-1].is_verb


def _is_plural(subject: list[_Word]) -> bool:
    if subject[-1].key in {"they", "men", "women"}:
        return True
    if [word.key for word in subject[-2:]] == ["the", "two"]:
        return True
    is_two = len(subject) >= 3 and subject[-2].key == "and"
    return is_two and all(word.name or word.key in {"he", "she"} for word in subject[-3::2])


def _has_a_main_verb(words: list[_Word]) -> bool:
    """After a participle and a comma, as in `Rising, she goes out`."""
    for place, word in enumerate(words[:-1]):
        is_a_subject = word.name or word.key in {"he", "she", "they"}
        if place and words[place - 1].key == "," and is_a_subject:
            return True
    return False


def _is_mistaken(token: Token, tokens: list[Token], words: list[_Word], known: Known) -> bool:
    """For a verb, as are the last words of `exchanges glances`, `goes to table`, `roller towel`."""
    before, after = tokens[token.index - 1], tokens[token.index + 1 :][:1]
    if token.tag == "VBZ" or token.text in {"open", "shut"}:
        return words[before.index].is_verb and token.text not in _AFTER_A_NOUN
    has_an_object = any(each.tag in {"DT", "PRP", "PRP$", "NNP", "RP"} for each in after)
    follows = before.tag in {"NN", "JJ", "DT", ","} or (
        before.text in {"to", "and"} and not has_an_object
    )
    return token.tag in {"VB", "VBP"} and token.text in known.nouns and follows


def _parsed(words: list[_Word], known: Known) -> Masked:
    ends = [word.key[0].isalnum() for word in words[1:]] + [False]
    pieces = [word.piece._replace(is_spaced=end) for word, end in zip(words, ends, strict=True)]
    pieces[0] = pieces[0]._replace(text=pieces[0].text.capitalize())
    tokens = parse_pieces([*pieces, Piece(".", 0, 0, False)])[:-1]
    for token in tokens[1:]:
        if not words[token.index].is_verb and _is_mistaken(token, tokens, words, known):
            token.tag = "NN"
    return Masked(
        tokens,
        {k: word.name for k, word in enumerate(words) if word.name},
        {k: word.quote for k, word in enumerate(words) if word.quote is not None},
        {k for k, word in enumerate(words) if word.is_verb},
    )
