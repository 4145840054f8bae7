"""Completes the cast from the directions: who acts without a word, and what each one is."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from ..english import Token
from ..vocabulary.nouns import singulars, squashed, words_of
from ..vocabulary.pronouns import guess_pronoun
from .mentions import Mentions, Role
from .model import Heard, Screenplay
from .names import key_of, name_from
from .parsing import SOMEONE, Sentence, first_of, is_an_object
from .speakers import AS_A_CHILD, directions_of, names_in, noun_for, noun_in, owner_of_voice
from .words import BODILESS, CALLINGS, DOING, NO_PROPS, NOUNS, PLACES, SOMEBODY, TITLES, VOICE

OLDEST_CHILD = 12  # years
CLEAR_LEAD = 2  # pronouns, to outweigh a first name
Parsed = Mapping[str, list[Sentence]]
"""The sentences of each direction, by its text."""
_SEXES = dict.fromkeys(("he", "his", "himself"), "man")
_SEXES |= dict.fromkeys(("she", "her", "herself"), "woman")
_AGE = re.compile(r"(?:, (?:aged? |now )?| \((?:aged? )?)(\d{1,2})(?:['\u2019]?s)?[,)]", re.I)
_ANNOUNCEMENTS = {"enter", "exit", "exeunt"}
_COMPANY = {"followed by", "accompanied by", "preceded by", "attended by"}


def silent_roles(play: Screenplay, speakers: list[Role], parsed: Parsed) -> list[Role]:
    """Those who do something. One who is only spoken of gets no part."""
    known, roles = Mentions(speakers), list[Role]()
    typed = [
        name
        for direction, _ in directions_of(play)
        for sentence in parsed[direction.text]
        for token in sentence
        if _acts(token, sentence)
        and (name := _person_at(token, direction.text, play.is_for_the_stage))
    ]
    # `Ruth Macklin` comes first, so that `Ruth` is found to be her.
    for name in sorted(dict.fromkeys(typed), key=lambda name: -len(name.split())):
        words, key = set(words_of(name)), key_of(name)
        fuller = [role for role in roles if words <= set(words_of(role.name))]
        if fuller:
            fuller[0].aliases.add(key)
        elif not (known.called(key) or any(m.end == len(name) for m in known.found_in(name))):
            name = name_from(name, "Stranger")
            roles.append(Role(name, noun_in(name), {key, squashed(name)}))
    return roles


def settle_nouns(play: Screenplay, roles: list[Role], parsed: Parsed) -> None:
    """Who is a man, a woman, a child or only a voice."""
    mentions = Mentions(roles)
    votes, seen, ages = Counter[tuple[Role, str]](), set[Role](), dict[Role, int]()
    for direction, speech in directions_of(play):
        found = mentions.found_in(direction.text)
        at = {each.end: each.role for each in found}
        speaker = mentions.called(key_of(speech.cue)) if speech else None
        votes.update(_pronouns(parsed[direction.text], at, speaker))
        tokens = (token for sentence in parsed[direction.text] for token in sentence)
        seen.update(at[each.end] for each in tokens if each.end in at and _is_doing(each))
        for role, _, end in found:
            if age := _AGE.match(direction.text, end):
                ages[role] = max(ages.get(role, 0), int(age[1]))
    seen |= _speakers_in_sight(play, mentions)
    for role in roles:
        lead = votes[role, "man"] - votes[role, "woman"]
        named = noun_for(role.name)
        if role.noun == "person" and lead and (named == "person" or abs(lead) >= CLEAR_LEAD):
            role.noun = "man" if lead > 0 else "woman"
        elif role.noun == "person":
            role.noun = named
        if ages.get(role, OLDEST_CHILD + 1) <= OLDEST_CHILD:
            role.noun = AS_A_CHILD.get(role.noun, role.noun)
        if role.speeches and (role not in seen or _is_bodiless(role.name)):
            role.noun = VOICE


def _is_bodiless(name: str) -> bool:
    """Or has too many bodies, as `THE SOLDIERS` have."""
    words = words_of(re.sub(r" (?:on|of|from|in|over) .*", "", name, flags=re.I))
    are_many = (form in SOMEBODY | CALLINGS for word in words for form in singulars(word))
    is_a_crowd = any(are_many) and words[0] not in TITLES and not guess_pronoun(words[0])
    return bool(words) and (words[-1] in BODILESS or is_a_crowd)


def _speakers_in_sight(play: Screenplay, mentions: Mentions) -> set[Role]:
    speeches = [speech for scene in play.scenes for speech in scene.speeches]
    lone = {key_of(speech.cue) for speech in speeches}
    cues = {
        each.cue for each in speeches if each.heard == Heard.ON and not owner_of_voice(each.cue)
    }
    found = (mentions.called(key_of(name)) for cue in cues for name in names_in(cue, lone))
    return {role for role in found if role}


def _pronouns(
    sentences: list[Sentence], at: dict[int, Role], speaker: Role | None
) -> Iterator[tuple[Role, str]]:
    """Those that can only be one person's, because nobody else has been named."""
    about, is_named = speaker, False
    for sentence in sentences:
        has_subject = False
        for token in sentence:
            word = token.text.lower()
            if token.end in at and not is_an_object(token) and not has_subject:
                about, is_named, has_subject = at[token.end], True, True
            elif token.end in at or word in SOMEBODY or word in CALLINGS:
                about = None
            elif about and word in _SEXES and (word != "her" or token.tag == "PRP$"):
                if is_named or word not in {"he", "she"}:
                    yield about, _SEXES[word]
                about = None


def _is_doing(token: Token) -> bool:
    first = first_of(token)
    return first.dep == "nsubj" and first.head is not None and first.head.lemma in DOING


def _acts(token: Token, sentence: Sentence) -> bool:
    if not token.tag.startswith("NN") or token.text == SOMEONE or token.dep in {"compound", "poss"}:
        return False
    if any(each.text == SOMEONE and each.start == token.end + 1 for each in sentence):
        return False  # it is a title
    beside = [*token.dependents("appos"), *([token.head] if token.dep == "appos" else [])]
    if token.text.islower() and any(each and each.tag == "NNP" for each in beside):
        return False  # `the waiter, Tom,` is one person
    first = first_of(token)
    verbs = first.dependents("relcl", "acl") if token.text[0].isupper() else []
    if first.dep == "nsubj" and first.head and not first.head.dependents("mark", "aux"):
        verbs += [first.head, *first.head.dependents("conj")]
    elif first.dep in {"nsubj", "nsubjpass"} and first.head and token.text[0].isupper():
        verbs += [first.head, *first.head.dependents("xcomp", "advcl")]
    by = first.head if first.dep == "pobj" else None
    is_company = by and by.head and f"{by.head.text} {by.text}".lower() in _COMPANY
    is_announced = sentence[0].text.lower() in _ANNOUNCEMENTS and first.dep != "pobj"
    is_doing = any(verb.lemma in DOING and verb.tag != "VBD" for verb in verbs)
    return bool(is_company or is_announced or is_doing)


def _person_at(token: Token, text: str, is_for_the_stage: bool) -> str:
    """The name of the person that a noun is, or nothing."""
    word, typed = token.text.lower(), text[token.start : token.end]
    parts = [each for each in token.dependents("compound", "amod") if each.text != SOMEONE]
    parts = [each for each in parts if each.text.lower() not in _ANNOUNCEMENTS]
    named = [each for each in parts if each.text[0].isupper() and each.index]
    named += [each for each in parts if each.dep == "compound" and each.text[0].isupper()]
    name = text[min(each.start for each in (token, *named)) : token.end]
    is_new = any(each.text.lower() in {"a", "an", "another"} for each in token.dependents("det"))
    is_new = is_new and not is_for_the_stage  # a play likens its people to `a man who`
    if word in CALLINGS or (word in SOMEBODY and (is_new or typed.isupper())):
        return "" if token.dependents("poss") and not typed.isupper() else name
    if word in SOMEBODY or token.tag != "NNP" or not token.text[0].isupper():
        return ""
    first = words_of(name)[:1]
    if first and (first[0] in TITLES or guess_pronoun(first[0])):
        return name
    is_a_thing = NOUNS.known(word) or word in NO_PROPS or word in PLACES or word in BODILESS
    is_verb = word in _ANNOUNCEMENTS
    return "" if is_a_thing or is_verb or token.dependents("det") else name
