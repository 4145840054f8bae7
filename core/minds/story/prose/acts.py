"""Finds the acts that no subject and verb tell: `with a smile`, or `her eyes fall on it`."""

from collections.abc import Iterator
from dataclasses import replace

from ....vocabulary.nouns import singulars
from ..feeling_words import FEELING_WORDS, NAMES_OF_FEELINGS
from ..lexicon import VERBS
from .chunking import APPOSED, Complement, Nominal
from .factuality import Factuality
from .predicates import NO_VERB, Predicate
from .referring import BODY

SAYING = {NO_VERB, *(word for word, meaning in VERBS.items() if meaning in {"say", "tell"})}
_OF_SOMETHING = {"hold": "hold", "sight": "see", "glimpse": "see"}
_PAUSES = {"pause", "beat", "silence", "hesitation", "wait"}
_GESTURES = {"gesture", "motion"}
_EVENTS = {
    *("smile", "grin", "laugh", "chuckle", "giggle", "sigh", "gasp", "sob", "yawn", "cough"),
    *("nod", "bow", "curtsey", "curtsy", "shrug", "shudder", "shiver", "start", "wink", "wave"),
    *("frown", "scowl", "glare", "grimace", "sneer", "glance", "look", "stare", *_GESTURES),
    *(*_PAUSES, "groan", "moan", "scream", "shriek", "cry"),
    *("kiss", "hug", "embrace", "pull", "push", "shove", "pat", "slap", "punch", "knock"),
}
_MOVEMENTS = {"toss", "shake", "nod", "shrug", "wave", "turn", "jerk", "lift", "clap", "flourish"}
_SAME_EVENT = {"laughter": "laugh", "tears": "cry"}
_FACE = {"face", "eyes", "lips", "mouth"}
_FADING = {"fade", "leave", "die", "vanish", "disappear", "go", "freeze"}
_SUBJECTS = {"his": "he", "her": "she", "their": "they"}
_OWN = Nominal("", "their")
_AIRS = {*_EVENTS, "air", "expression", "face", "eyes", "voice", "tone", "manner", "way"}
_AIRS |= {"attitude", "thought", "mood"}
_ONLY_BY_SOMEONE = {"cry", "scream", "shriek", "knock", "groan", "moan"}
"""With no verb, these are sounds from elsewhere."""
_LIGHT_VERBS = {"give", "make", "cast", "throw", "shoot", "heave", "let", "utter", "flash", "steal"}
_LIGHT_VERBS |= {"force", "manage", "break", "burst", "check", "suppress", "stifle"}
_LIGHT_VERBS |= {"repress", "hide", "conceal", "smother", "restrain"}
_LIGHT_VERBS |= {"take", "have", "drop", "dart", "send"}
_BEFORE_AN_EVENT = {"with", "after"}
_TOWARDS = {"at", "to", "towards", "toward", "around", "round", "about", "back", "up", "down"}


def acts_in(predicate: Predicate) -> Iterator[Predicate]:
    """The predicate, perhaps recast, with any that its phrases tell of."""
    predicate = _with_feeling(_without_idioms(_with_an_owner(_shown(predicate))))
    if predicate.factuality != Factuality.HAPPENS:
        yield predicate
        return
    for each in predicate.fronted[:1] if predicate.subject is None else ():
        if each.preposition == "to":  # `to Tom, rising`
            yield Predicate(NO_VERB, "", each.text, None, (each,))
    yield from _events(predicate, predicate.fronted)[0]
    if (predicate.quote or "").endswith((".", "!", "?", ",")) and predicate.verb not in SAYING:
        yield from acts_in(replace(predicate, quote=None))  # `gasps "No!"`
        yield Predicate("say", "says", predicate.text, predicate.subject, quote=predicate.quote)
        return
    if light := _light(predicate):
        yield light
        return
    if (aims := _aims_in_turn(predicate))[1:]:
        yield from (replace(predicate, complements=(aim,)) for aim in aims)
        return
    events, rest = _events(predicate, predicate.complements)
    if predicate.verb != NO_VERB or rest or not events:
        yield replace(predicate, complements=rest)
        events = [replace(each, alongside=predicate.verb != NO_VERB) for each in events]
    yield from events
    yield from _poses(predicate)


def _aims_in_turn(predicate: Predicate) -> tuple[Complement, ...]:
    """Those of `glances at Tom, at the sofa, at the door`."""
    is_aimed = VERBS.get(predicate.verb) in {"look", "point"} and "," in predicate.text
    are_alike = all(each.nominal and each.preposition == "at" for each in predicate.complements)
    return predicate.complements if is_aimed and are_alike else ()


def _shown(predicate: Predicate) -> Predicate:
    """`A smile comes over her face` as `she smiles`, and `fear fills her eyes` as a feeling."""
    sign = predicate.subject
    parts = (each.nominal for each in predicate.complements if each.nominal)
    face = next((each for each in parts if each.head in _FACE and each.owner), None)
    if sign is None or face is None or predicate.verb in _FADING:
        return predicate
    if sign.head not in {*_AIRS, *NAMES_OF_FEELINGS}:
        return predicate
    named = (Complement("with", sign), *predicate.fronted)
    return replace(predicate, verb=NO_VERB, subject=_owner_of(face), complements=named, fronted=())


def _poses(predicate: Predicate) -> Iterator[Predicate]:
    """That of `stares, her chin in her hands`."""
    for each in predicate.complements:
        if each.preposition == APPOSED and each.nominal and each.nominal.head in BODY and each.told:
            pose = (Complement("", each.nominal), *each.told)
            yield Predicate(NO_VERB, "", each.text, predicate.subject, pose, is_tentative=True)


def _owner_of(part: Nominal) -> Nominal | None:
    """As a subject."""
    owner = part.owner
    if owner is None or owner.name:
        return owner
    return replace(owner, head=_SUBJECTS.get(owner.head, owner.head))


def _with_an_owner(predicate: Predicate) -> Predicate:
    """`Her hand rests on the cage` as `she rests her hand on the cage`."""
    part = predicate.subject
    if part is None or part.head not in BODY:
        return predicate
    own = Complement("", Nominal(part.text, part.head, owner=_OWN))
    is_fixed = predicate.written.lower() in {"fixed", "closed", "shut", "bowed", "lowered"}
    factuality = Factuality.HAPPENS if is_fixed else predicate.factuality
    complements = (own, *predicate.complements)
    owner = _owner_of(part)
    return replace(predicate, subject=owner, complements=complements, factuality=factuality)


def _with_feeling(predicate: Predicate) -> Predicate:
    """`With an anxious look` and `in sudden alarm` tell one, as an adverb does."""
    phrases = [*predicate.fronted, *predicate.complements]
    ways = [
        each.nominal for each in phrases if each.preposition in {"with", "in"} or not predicate.verb
    ]
    nominals = [each for own in ways if own for each in (own, own.of) if each]
    words = [NAMES_OF_FEELINGS.get(each.head, "") for each in nominals]
    words += [word for each in nominals if each.head in _AIRS for word in each.modifiers]
    felt = [word for word in words if word in FEELING_WORDS][:1]
    return replace(predicate, adverbs=(*predicate.adverbs, *felt))


def _without_idioms(predicate: Predicate) -> Predicate:
    """`Takes hold of Tom` as `holds Tom`, and `lets go of Tom` as `releases Tom`."""
    if not predicate.complements or not (nominal := predicate.complements[0].nominal):
        return predicate
    first, *rest = predicate.complements
    if predicate.verb == "release" and first.preposition == "of":
        return replace(predicate, complements=(Complement("", nominal), *rest))
    if nominal.of and nominal.head in _OF_SOMETHING and not first.preposition:
        complements = (Complement("", nominal.of), *rest)
        return replace(predicate, verb=_OF_SOMETHING[nominal.head], complements=complements)
    return predicate


def _event(complement: Complement) -> str:
    """The verb for what a phrase names. `A look of horror` is only an expression."""
    nominal = complement.nominal
    if nominal is None or (nominal.head == "look" and nominal.of):
        return ""
    if _part_moved(complement):
        return nominal.head
    if nominal.head in _SAME_EVENT:
        return _SAME_EVENT[nominal.head]
    noun = next((each for each in (nominal.head, *singulars(nominal.head)) if each in _EVENTS), "")
    if noun == "cry":  # one is a sound, and no weeping
        return "scream"
    return "pause" if noun in _PAUSES else "gesture" if noun in _GESTURES else noun


def _part_moved(complement: Complement) -> tuple[Complement, ...]:
    """As an object, the head of `a toss of the head`."""
    nominal = complement.nominal
    if nominal and nominal.of and nominal.of.head in BODY and nominal.head in _MOVEMENTS:
        return (Complement("", replace(nominal.of, owner=_OWN)),)
    return ()


def _light(predicate: Predicate) -> Predicate | None:
    """`Gives the towel a pull` as `pulls the towel`, and `a look round` as `looks round`."""
    if predicate.verb not in {*_LIGHT_VERBS, NO_VERB}:
        return None
    for complement in predicate.complements[:2]:
        verb = _event(complement)
        if verb and complement.preposition in {"", "into"}:
            if predicate.verb == NO_VERB and verb in _ONLY_BY_SOMEONE:
                return None
            rest = [each for each in predicate.complements if each is not complement]
            rest = [each for each in rest if each.nominal or each.preposition != "out"]
            return replace(predicate, verb=verb, complements=(*_part_moved(complement), *rest))
    return None


def _events(
    predicate: Predicate, complements: tuple[Complement, ...]
) -> tuple[list[Predicate], tuple[Complement, ...]]:
    """Those of `with a bow to her` and `after a pause`, and the other complements."""
    events: list[Predicate] = []
    rest: list[Complement] = []
    for place, complement in enumerate(complements):
        verb = _event(complement) if complement.preposition in _BEFORE_AN_EVENT else ""
        is_aimed = bool(events) and bool(_event(complements[place - 1]))
        is_only_an_air = verb == "look" and complement.nominal and complement.nominal.modifiers
        if is_only_an_air and not _TOWARDS & {each.preposition for each in complements[place:]}:
            rest.append(complement)
        elif verb:
            adverbs = predicate.adverbs if predicate.verb == NO_VERB else ()
            part = _part_moved(complement)
            events.append(Predicate(verb, verb, complement.text, predicate.subject, part, adverbs))
        elif is_aimed and complement.preposition in _TOWARDS:
            text = f"{events[-1].text} {complement.text}"
            events[-1] = replace(
                events[-1], text=text, complements=(*events[-1].complements, complement)
            )
        else:
            rest.append(complement)
    return events, tuple(rest)
