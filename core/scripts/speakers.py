"""Makes a role of each who speaks, with the other names that the script gives them."""

import re
from collections import Counter
from collections.abc import Iterator

from ..vocabulary.nouns import squashed, words_of
from ..vocabulary.pronouns import guess_pronoun
from .mentions import Role
from .model import Billing, Direction, Screenplay, Speech
from .names import key_of, name_from, without_article
from .words import BODILESS, CALLINGS, COURTESIES, EVERYONE, NOUNS, SAME_CALLING, SOMEBODY, TITLES

_BETWEEN_NAMES = re.compile(r",? (?:and|&|\+) |, | ?/ ?", re.I)
_VOICE_OF = re.compile(r"(?:the )?voice of (.+)|(.+?)['\u2019]s? voice", re.I)
_IN_CAPITALS = re.compile(r"\b[A-Z][A-Z-]+(?: [A-Z][A-Z-]+){1,2}\b(?=,| \(| [a-z]|\.)")
_SMALL_WORDS = {"of", "the", "a", "an", "and", "in", "on", "at", "to", "de", "von", "van", "s"}

_NOT_ITSELF = re.compile(r"\S+['\u2019]s\b|\b(?:of|to|who|in|at|on|with)\b.*", re.I)
AS_A_CHILD = {"man": "boy", "woman": "girl", "person": "child"}
_CHILDISH = {"young", "little", "small"}
_AGES = {*_CHILDISH, "old", "adult", "big", "older", "younger", "first", "second", "third"}
_COMMON = {*TITLES, *SOMEBODY, *CALLINGS, *_AGES, *BODILESS}


def directions_of(play: Screenplay) -> Iterator[tuple[Direction, Speech | None]]:
    """Each with the speech that it is in."""
    for event in (event for scene in play.scenes for event in scene.events):
        if isinstance(event, Direction):
            yield event, None
        elif isinstance(event, Speech):
            yield from ((part, event) for part in event.parts if isinstance(part, Direction))


def owner_of_voice(cue: str) -> str:
    """`TOM'S VOICE` is Tom's. Empty for any other cue."""
    found = _VOICE_OF.fullmatch(cue)
    return (found[1] or found[2]) if found else ""


def names_in(cue: str, lone: set[str]) -> list[str]:
    """`EDWARD AND WILL` is two. `lone` has the keys of all cues."""
    names = [name for name in _BETWEEN_NAMES.split(cue) if squashed(name)]
    is_known = [key_of(name) in lone or bool(guess_pronoun(name)) for name in names]
    are_several = len(names) > 1 and (all(is_known) or (any(is_known) and "," not in cue))
    if are_several:
        return names
    owner = owner_of_voice(cue)
    return [owner if key_of(owner) in lone else cue]


def speaking_roles(play: Screenplay) -> list[Role]:
    """In the order that they first speak."""
    cues = [speech.cue for scene in play.scenes for speech in scene.speeches]
    lone, roles = set(map(key_of, cues)), dict[str, Role]()
    for typed in (name for cue in cues for name in names_in(cue, lone)):
        if key_of(typed) not in EVERYONE:
            name = name_from(typed, "Stranger")
            role = roles.setdefault(squashed(name), Role(name, noun_in(name), {squashed(name)}))
            role.aliases.add(key_of(typed))
            role.speeches += 1
    _join_full_names(roles)
    cast, cast_list = list(roles.values()), play.cast_list or _announced(play)
    claims = [claim for role in cast for claim in _billed(role, cast_list, roles)]
    claims += _introduced(play, roles) if not play.is_for_the_stage else []
    claims += [(role, alias) for role in cast for alias in _shorter(role.name)]
    claimants = Counter(alias for _, alias in set(claims))
    taken = {alias for role in cast for alias in role.aliases}
    for role, alias in claims:
        if claimants[alias] == 1 and alias not in taken:
            role.aliases.add(alias)
    return cast


def _join_full_names(roles: dict[str, Role]) -> None:
    """`SHAWN KEOGH` speaks once, and is `SHAWN` from then on."""
    firsts = Counter(role.name.split()[0] for role in roles.values())
    for key, role in list(roles.items()):
        words = [squashed(word) for word in role.name.split() if word.isalpha()]
        is_a_name = len(words) == len(role.name.split()) == 2 and _COMMON.isdisjoint(words)
        short = roles.get(words[0]) if is_a_name and firsts[role.name.split()[0]] == 2 else None
        if short and short.speeches >= role.speeches:
            short.aliases |= roles.pop(key).aliases
            short.speeches += role.speeches


def _announced(play: Screenplay) -> list[Billing]:
    """With no cast list, those who are told to enter have their names in full."""
    texts = (each.text for each, _ in directions_of(play) if each.text.startswith("Enter "))
    names = (name for text in texts for name in re.findall(r"(?<= )[A-Z][a-z]+", text))
    return [Billing(name) for name in dict.fromkeys(names) if name.lower() not in _COMMON]


def noun_in(name: str) -> str:
    """What a title or a word such as `maid` says that someone is. A first name is less sure."""
    words = words_of(_NOT_ITSELF.sub("", name))
    telling = [word for word in words[:1] if word in TITLES]
    telling += [word for word in reversed(words) if word in SOMEBODY or word in CALLINGS]
    kinds = NOUNS.kinds_of(words[-1]) if words else []
    if "dog" in kinds:
        return "dog"
    # A flower girl or a college girl is grown up.
    is_grown = "girl" in kinds and len(words) > 1 and _CHILDISH.isdisjoint(words)
    noun = noun_for(*telling)
    return AS_A_CHILD[noun] if "child" in kinds and not is_grown else noun


def noun_for(*names: str) -> str:
    return {"he": "man", "she": "woman"}.get(guess_pronoun(*names), "person")


def _billed(role: Role, cast_list: list[Billing], roles: dict[str, Role]) -> list[tuple[Role, str]]:
    """From its line of the cast list: `GEORGE HENDERSON (County Attorney)`."""
    own, key = set(words_of(role.name)), squashed(role.name)
    free = [each for each in cast_list if roles.get(key_of(each.name), role) is role]
    fitting = [each for each in free if key in {key_of(each.name), key_of(each.note)}]
    fitting = fitting or [each for each in free if own and own <= set(words_of(each.name))]
    fitting = fitting or [each for each in free if _is_short_for(role.name, each.name)]
    if len({key_of(each.name) for each in fitting}) != 1:
        return []
    name, role.note = fitting[0]
    if role.noun == "person":
        told = (noun_in(name), noun_in(role.note), noun_for(*name.split()[:1]))
        role.noun = next((noun for noun in told if noun != "person"), "person")
    callings = [word for word in words_of(role.note)[-1:] if word in CALLINGS]
    aliases = [key_of(name), *_shorter(name), *callings, *_same_callings(callings)]
    return [(role, alias) for alias in aliases]


def _is_short_for(cue: str, name: str) -> bool:
    """Old editions cut a cue to its first letters."""
    return len(cue) > 2 and any(word.startswith(squashed(cue)) for word in words_of(name))


def _shorter(name: str) -> list[str]:
    """Each word that might stand for the whole. A wife is not called by her surname alone."""
    words = words_of(without_article(name))
    if re.search(r"['\u2019]s\b|\d", name) or not _SMALL_WORDS.isdisjoint(words):
        return []
    if words and (words[-1] in CALLINGS or words[-1] in SOMEBODY):
        return [words[-1], *_same_callings(words[-1:])]
    if words and words[0] in COURTESIES and noun_for(words[0]) == "woman" and len(words) < 3:
        return []
    own = [word for word in words if word not in COURTESIES and len(word) > 2 and word not in _AGES]
    return [*own, *_same_callings(words[:1])]


def _same_callings(words: list[str] | tuple[str, ...]) -> list[str]:
    return [each for same in SAME_CALLING if not same.isdisjoint(words) for each in sorted(same)]


def _introduced(play: Screenplay, roles: dict[str, Role]) -> list[tuple[Role, str]]:
    """A screenplay gives a name in full, and in capitals, when it first comes."""
    claims = []
    for direction, _ in directions_of(play):
        for name in _IN_CAPITALS.findall(direction.text) if not direction.text.isupper() else ():
            first, *rest = words_of(name)
            is_a_verb = name.endswith(("S", "ING")) and f"{name}," not in direction.text
            if first in roles and not is_a_verb and roles.keys().isdisjoint(rest):
                claims.append((roles[first], squashed(name)))
            elif rest and rest[-1] in roles and guess_pronoun(first) and first not in roles:
                claims += [(roles[rest[-1]], alias) for alias in (squashed(name), first)]
    return claims
