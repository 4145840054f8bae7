"""The furniture and props of a scene: what its directions handle, go to, or say is there."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile

from ..english import Token, verb_of
from ..minds.story.words import STAGE_LETTERS
from ..vocabulary.nouns import singulars, squashed
from ..vocabulary.referents.geography import StageWay
from .names import name_from
from .parsing import SOMEONE, Sentence, first_of
from .words import (
    ABSTRACT_ENDINGS,
    CALLINGS,
    DOING,
    GROUPS,
    HANDLING,
    NO_PROPS,
    NOUNS,
    PLACES,
    SERVED_IN,
    SOMEBODY,
    WORN,
)

MOST_OF_A_KIND, MOST_SEATS_ADDED = 6, 3
LONGEST_SIDE = 5  # words
_NUMBERS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_MEASURES = {"pair", "piece", "loaf", "bunch", "pile", "stack", "sheet", "bit", "couple", "set"}
_ALWAYS_PLURAL = {"clothes", "scissors", "tongs", "pliers", "binoculars", "stairs", "goods"}
_OFTEN_VERBS = {"rings", "rocks", "sinks", "stands", "slides", "watches", "brushes", "sticks"}
_DOORS = {"outer", "inner", "front", "back", "side", "left", "right", "outside", "street", "main"}
_BEFORE_A_SIDE = {",", "on", "at", "to", "the", "is", "stage"}
_PLACING = {"on": "on", "upon": "on", "in": "in"}
_LIKENING = {"like", "as", "of", "about", "without", "for"}


@dataclass(eq=False)
class Prop:
    name: str
    noun: str
    count: int = 1
    is_known: bool = True
    """Whether the noun is. Otherwise the story has to say that it is a thing."""
    support: tuple[str, str] | None = None
    """Such as on, and the noun table."""
    novelty: str = ""
    """What marks it as another of its kind, as in `a fancy box`."""
    side: str = ""
    """Of the stage, as in `a fireplace, right`."""


def props_in(setting: list[Sentence], action: list[Sentence]) -> list[Prop]:
    found = [*_named(setting, is_setting=True), *_named(action, is_setting=False)]
    return _with_seats(merged(found), [*setting, *action])


def is_furniture(noun: str) -> bool:
    return not {"furniture", "fixture", "door", "window"}.isdisjoint(NOUNS.kinds_of(noun))


def merged(found: list[Prop]) -> list[Prop]:
    """`the table` is the kitchen table if there is one, and not another."""
    props: dict[str, Prop] = {}
    for prop in found:
        fuller = [each for each in found if each.noun == prop.noun and " " in each.name]
        name = prop.name if " " in prop.name or not fuller else fuller[0].name
        if name != prop.name and prop.novelty and not is_furniture(prop.noun):
            name = f"{prop.novelty} {prop.name}"
        kept = props.setdefault(squashed(name), prop)
        kept.name = max(name, kept.name, key=lambda each: each.count(" "))
        kept.side = kept.side or prop.side
        kept.count = max(kept.count, prop.count if name == prop.name or prop.noun != "door" else 1)
    return _without_generalities(list(props.values()))


def _without_generalities(props: list[Prop]) -> list[Prop]:
    """`the cage` is the birdcage, and `the furniture` is the table and chairs."""
    kept = list(props)
    for prop in reversed(props):
        others = [each for each in kept if each is not prop]
        is_a_kind = any(prop.noun in NOUNS.kinds_of(each.noun) for each in others)
        is_an_end = any(squashed(each.name).endswith(prop.noun) for each in others)
        is_covered = is_a_kind if prop.is_known else is_an_end
        if is_covered and " " not in prop.name and prop.noun != "chair":  # there are always more
            kept.remove(prop)
    return kept


def _with_seats(props: list[Prop], sentences: list[Sentence]) -> list[Prop]:
    """`She sits` takes a chair for granted."""
    verbs = (token for sentence in sentences for token in sentence if token.tag.startswith("VB"))
    wanted = min(sum(verb.lemma in {"sit", "seat"} for verb in verbs), MOST_SEATS_ADDED)
    lacking = wanted - sum(prop.count for prop in props if "seat" in NOUNS.kinds_of(prop.noun))
    chair = next((prop for prop in props if prop.noun == "chair"), None)
    if lacking > 0 and chair:
        chair.count += lacking
    return [*props, Prop("Chair", "chair", lacking)] if lacking > 0 and not chair else props


def _named(sentences: Iterable[Sentence], is_setting: bool) -> Iterator[Prop]:
    for sentence in sentences:
        for token in sentence:
            is_a_head = token.tag.startswith("NN") and token.dep not in {"compound", "poss", "amod"}
            is_a_head |= token.tag == "JJ" and token.dep == "dobj" and bool(token.dependents("det"))
            # `quilt pieces` are a quilt.
            is_a_head |= token.dep == "compound" and _is_of_a_measure(token)
            is_a_head = is_a_head and not _is_hyphened(sentence, token.index + 1, token)
            is_handled = _follows_its_handling(token, sentence)
            prop = _prop_at(token, sentence) if is_a_head or is_handled else None
            if prop and (is_handled or _is_there(token, prop, is_setting)):
                prop.side = _side(token, sentence) if is_setting and is_furniture(prop.noun) else ""
                if prop.side and prop.name in {"Door", "Window"}:  # there may be one on each side
                    prop.name = f"{prop.side.title()} {prop.name}"
                yield prop


def _follows_its_handling(token: Token, sentence: Sentence) -> bool:
    """In `holding the lantern high`, the parser takes the lantern for no object."""
    near = {each.index - token.index: each.text.lower() for each in sentence}
    is_whole = not NOUNS.known(near.get(1, ".")) and near.get(1) not in {"-", "'s"}
    is_an_object = near.get(-1) in {"the", "a", "an"} and verb_of(near.get(-2, "")) in HANDLING
    return bool(is_an_object and is_whole and NOUNS.known(near[0]))


def _side(token: Token, sentence: Sentence) -> str:
    """That of `Door left.`, `a window at the rear` or `fireplace R.`"""
    after = [word for each in sentence if each.index > token.index for word in _spelt_out(each)]
    after = [word for word in after[: LONGEST_SIDE + 1] if word not in _BEFORE_A_SIDE - {","}]
    after = after[after[:1] == [","] :]
    words = list(takewhile(lambda word: StageWay.of([word]), after))
    is_whole = after[len(words) :][:1] in ([], ["."], [","], [";"], ["and"], ["leading"])
    return " ".join(words) if is_whole and StageWay.of(words) else ""


def _spelt_out(token: Token) -> list[str]:
    letters = token.text.replace(".", "")
    if letters and all(letter in STAGE_LETTERS for letter in letters):
        return [STAGE_LETTERS[letter] for letter in letters]
    return [token.text.lower()]


def _is_of_a_measure(token: Token) -> bool:
    return token.head is not None and token.head.lemma.removesuffix("s") in _MEASURES


def _is_hyphened(sentence: Sentence, index: int, beside: Token) -> bool:
    hyphens = (each for each in sentence if each.index == index and each.text == "-")
    return any(beside.start == each.end or beside.end == each.start for each in hyphens)


def _prop_at(token: Token, sentence: Sentence) -> Prop | None:
    word = squashed(token.text)
    is_plural = token.tag in {"NNS", "NNPS"}
    forms = [word, *singulars(word)]
    if token.text == SOMEONE or len(word) < 3 or not word.isalpha() or _is_no_prop(token, forms):
        return None
    if _is_a_verb(token, sentence):
        return None
    before = _qualifier(token, sentence)
    noun = NOUNS.known(before + word) or NOUNS.known(word) or SERVED_IN.get(word)
    if noun and not {"character", "room"}.isdisjoint(NOUNS.kinds_of(noun)):
        return None
    is_a_name = token.tag.startswith("NNP") and not token.dependents("det")
    if not noun and (is_a_name or word.endswith(ABSTRACT_ENDINGS)):
        return None
    is_one = not is_plural or word in _ALWAYS_PLURAL
    single = word if is_one else NOUNS.known(word) or _singular(word)
    if noun == "door" and not before:
        before = next((each.lemma for each in token.children if each.lemma in _DOORS), "")
    numbers = (_NUMBERS.get(each.lemma) for each in token.dependents("nummod"))
    count = next(filter(None, numbers), 2 if is_plural and single != word else 1)
    name = name_from(f"{before} {single}", "Thing")
    count, support = min(count, MOST_OF_A_KIND), _support(token)
    return Prop(name, noun or single, count, bool(noun), support, _novelty(token))


def _novelty(token: Token) -> str:
    is_new = any(each.lemma in {"a", "an"} for each in token.dependents("det"))
    words = [each.text for each in token.dependents("amod") if is_new and each.text.isalpha()]
    return words[-1].title() if words else ""


def _singular(word: str) -> str:
    if word.endswith(("ches", "shes", "xes", "sses")):
        return word[:-2]
    return word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")


def _is_no_prop(token: Token, forms: list[str]) -> bool:
    is_owned = bool(token.dependents("poss"))
    is_a_measure = forms[0] in _MEASURES and any(each.lemma == "of" for each in token.children)
    lists = (NO_PROPS, SOMEBODY, CALLINGS, GROUPS, PLACES, WORN if is_owned else ())
    is_denied = any(each.lemma == "no" for each in token.children)
    return is_a_measure or is_denied or any(form in each for form in forms for each in lists)


def _qualifier(token: Token, sentence: Sentence) -> str:
    """The noun before it, as in `cigarette case` and `rocking-chair`."""
    is_hyphened = _is_hyphened(sentence, token.index - 1, token)
    place = token.index - 1 - is_hyphened
    before = next((each for each in sentence if each.index == place), None)
    if not before or before.text == SOMEONE or not before.text.isalpha():
        return ""
    is_a_noun = before.dep == "compound" and before.tag in {"NN", "NNP"} and before.index > 0
    is_a_noun = is_a_noun and not (before.text.endswith("ing") and token.tag == "NNS")
    return squashed(before.text) if is_hyphened or is_a_noun else ""


def _is_there(token: Token, prop: Prop, is_setting: bool) -> bool:
    first = first_of(token.head if token.head and token.dep == "compound" else token)
    measure = first.head.head if first.dep == "pobj" and first.head else None
    if measure and measure.lemma in _MEASURES:
        first = first_of(measure)
    if first.dep == "dobj" and first.head and first.head.lemma in HANDLING:
        return prop.is_known or _is_a_thing(token)
    if "garment" in NOUNS.kinds_of(prop.noun) and not (first.head and first.head.lemma == "with"):
        return False  # it is worn
    if not prop.is_known or (first.head and first.head.lemma in {"like", "make", "as"}):
        return False
    if is_setting or is_furniture(prop.noun) or first.dep in {"dobj", "ROOT"}:
        return True
    return first.dep == "pobj" and first.head is not None and _is_reached(first.head)


def _is_a_thing(token: Token) -> bool:
    """Of an unknown noun. `gives her a hug` and `draws nearer` handle nothing."""
    articles = {each.lemma for each in token.dependents("det", "poss", "nummod")}
    is_an_act = verb_of(token.text) == token.lemma and not articles.isdisjoint({"a", "an"})
    # Directions drop their articles, as in `takes petticoat`.
    is_only_a_noun = not verb_of(token.text) and not token.text.endswith(("er", "y"))
    return (bool(articles) or is_only_a_noun) and not is_an_act and not token.text.endswith("ing")


def _is_a_verb(token: Token, sentence: Sentence) -> bool:
    """`Tom turns and sinks into a chair`, which the parser can take for a list of things."""
    before = [each.text for each in sentence if each.index == token.index - 1]
    is_bare = not token.dependents("det", "amod", "poss", "nummod")
    has_subject = any(each.text in {SOMEONE, "He", "She"} for each in sentence)
    is_placed = (
        not before or before[0] in {SOMEONE, "then"} or (before[0] in {"and", ","} and has_subject)
    )
    if token.lemma in _OFTEN_VERBS and (is_bare or token.dep not in {"dobj", "pobj"}):
        return True
    is_inflected = token.text.endswith("s") and bool(verb_of(token.text))
    return is_bare and is_inflected and is_placed and first_of(token).dep not in {"dobj", "pobj"}


def _is_reached(preposition: Token) -> bool:
    above = preposition.head
    while above and not above.tag.startswith("VB") and above.head:
        above = above.head
    is_done = above is not None and (above.lemma in DOING or not above.tag.startswith("VB"))
    return is_done and (preposition.lemma not in _LIKENING or preposition.lemma == "for")


def _support(token: Token) -> tuple[str, str] | None:
    """Where it is found: `a towel on the table`, `takes a cup from the shelf`."""
    verb = token.head if token.dep == "dobj" and token.head else None
    is_put = verb is not None and verb.lemma not in {"take", "pick", "lift", "fetch", "get", "grab"}
    links = (
        [] if is_put else [*token.dependents("prep"), *(verb.dependents("prep") if verb else ())]
    )
    for link in links:
        relation = "on" if link.lemma in {"from", "off"} else _PLACING.get(link.lemma)
        for holder in link.dependents("pobj") if relation else ():
            if noun := NOUNS.known(holder.lemma):
                return str(relation), noun
    return None
