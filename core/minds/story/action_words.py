"""The words that ask for each action, and for each part of a body."""

from ...vocabulary.referents.phrases import Phrase, Qualifier
from .lexicon import FLOORS, table
from .syntax import Clause

_WORDS = table(
    shrug="shrug, shrug {own} shoulders",
    beckon="beckon",
    clap="clap, applaud, clap {own} hands",
    cheer="cheer",
    cry="weep, sob, burst into tears",
    laugh="laugh, chuckle, giggle",
    smile="smile, grin, beam, smirk",
    frown="frown, scowl, glare",
    wink="wink",
    close_eyes="close {own} eyes, shut {own} eyes",
    sigh="sigh",
    yawn="yawn",
    stretch="stretch",
    sneeze="sneeze",
    cough="cough, clear {own} throat",
    gasp="gasp",
    cross_arms="cross {own} arms, fold {own} arms",
    hands_on_hips="put {own} hands on {own} hips",
    shiver="shiver, tremble, shudder",
    phone="phone, telephone, make a call, take a call, talk on the phone",
    think="think, ponder",
    raise_hand="raise {own} hand, raise a hand, put up {own} hand, put {own} hand up",
    hold_up="raise",
    rattle="shake, rattle",
    shake_fist="shake {own} fist, shake a fist",
    salute="salute",
    wash="wash, wash {own} hands, rub {own} hands",
    dress="dress, get dressed",
    bow="bow, take a bow",
    cock_head="cock {own} head, tilt {own} head",
    flinch="flinch",
    grimace="grimace, wince",
    raise_eyebrows="raise {own} eyebrows",
    stoop="stoop",
    fiddle="fiddle",
    straighten="straighten",
    gesticulate="gesticulate",
    spread_arms="spread {own} arms",
    clasp_hands="clasp {own} hands",
    cover_face="cover {own} face",
    hold="grasp, grip, clutch, clasp, seize",
    touch="cover",
    pat="pat, tap, stroke",
    wipe="wipe, rub, scratch, clean, polish, scrub, dust",
    press="press, poke, ring",
    knock="knock, rap",
    twist="twist",
    push="push",
    pull="pull, tug",
    write="write, scribble, take notes",
    draw="draw, sketch",
    work="work, fix, mend, repair, tinker",
    tidy="tidy, arrange",
    jump="jump, leap",
    dance="dance",
    kneel="kneel",
    crouch="crouch, squat, duck",
    lie_down="lie",
    fall="fall, collapse, faint",
    lean_on="lean",
    shake_hands="shake hands",
    hug="hug, embrace",
    kiss="kiss",
    hold_hands="hold hands, join hands",
    help_up="help",
    shove="shove",
    slap="slap, smack",
    punch="punch, hit, strike",
    block="block, parry",
)
ACTION_WORDS = {
    phrase.format(own=own): name
    for phrase, name in _WORDS.items()
    for own in ("her", "his", "their", "your", "its")
}
PART_WORDS = table(
    head="head, hair",
    brow="brow, forehead, eye, eyes, temple",
    cheek="cheek, face, jaw",
    mouth="mouth, lips, nose, chin",
    ear="ear",
    chest="chest, heart, breast",
    belly="belly, stomach, tummy",
    back="back",
    shoulder="shoulder, shoulders",
    arm="arm, sleeve, elbow",
    forearm="forearm, wrist",
    hand="hand, hands",
    hip="hip, side",
    knee="knee, leg, thigh",
)
PARTICLES = {
    action: particles
    for particles, actions in {
        "back": "smile, frown, laugh, wink, shrug, salute, hug, kiss, slap, punch, punch low",
        "down": "look down, stoop, slump, bow, kneel, crouch, sit on floor, write, press",
        "up": "look up, straighten, hold up, raise hand, help up, tidy, wash",
        "up out": "stretch",
        "away": "look away",
        "up down": "jump",
        "up down off away": "wipe",
        "up down out over": "reach",
        "down back still": "lie down, lie on",
        "down over": "fall",
        "down over out": "knock down",
        "back away off": "shove, push, pull",
        "back over forward forwards": "lean on, sit back, sit forward",
        "around round about": "dance",
        "over in": "beckon",
    }.items()
    for action in actions.split(", ")
}
"""Those that leave its sense as it is. With any other, as in `cheers up`, it is refused."""
WRITINGS = {"letter", "note", "notes", "list", "poem", "story", "name", "word", "words", "message"}
WRITINGS |= {"something", "picture", "sketch", "map", "plan", "line", "circle", "portrait"}
"""What can be written or drawn without being in the scene."""
BLOWS = {"punch", "blow", "slap", "swing", "attack", "fist"}
HAND_IN_HAND = "hand in hand"
_TWISTED = {"key", "knob", "handle", "dial", "tap", "switch", "doorknob"}
_TAKING = {"take", "hold", "grab", "catch"}
_OF_A_SEAT = {("back",): "sit back", ("forward",): "sit forward", ("forwards",): "sit forward"}
_OF_THE_HEAD = {("up",), ("down",), ("away",)}
_BY_PART = {
    **{(word, "hand"): "hold hands" for word in _TAKING},
    **{(word, "arm"): "take arm" for word in _TAKING},
    **{("punch", part): "punch low" for part in ("chest", "belly", "hip")},
    **{("slap", part): "pat" for part in ("back", "shoulder", "arm", "forearm", "hand", "knee")},
    ("rattle", "hand"): "shake hands",
}


def action_asked(clause: Clause) -> str:
    """Its name, as far as the words alone tell it, or nothing."""
    word = clause.lemma or ACTION_WORDS.get(clause.verb, "")
    return _by_body_part(word, clause) or _by_complement(word, clause) or _by_itself(word, clause)


def is_laying_a_hand(clause: Clause) -> bool:
    """`Puts her hand on his shoulder`."""
    is_on = len(clause.parts) > 1 and clause.parts[1].relation in {"on", "onto", "against"}
    if clause.verb != "put" or not is_on:
        return False
    first = clause.parts[0].phrase
    return first.words == ("hand",) and (first.owner is not None or first.determiner == "a")


def _by_body_part(word: str, clause: Clause) -> str:
    part = part_named(clause)
    if is_laying_a_hand(clause):
        return "touch"
    if (word, part, clause.particles) == ("hold", "hand", ("out",)):
        return "reach"
    return _BY_PART.get((word, part), "hold" if part and word in _TAKING else "")


def _by_complement(word: str, clause: Clause) -> str:
    particles = set(clause.particles)
    relation, words = next(((p.relation, p.phrase.words) for p in clause.parts), (None, ()))
    match word, relation:
        case "sit" | "lean on", None if clause.particles in _OF_A_SEAT:
            return _OF_A_SEAT[clause.particles]
        case "look", None if clause.particles in _OF_THE_HEAD:
            return f"look {clause.particles[0]}"
        case "slump", None:
            return "slump"
        case "sit", _ if words in FLOORS:
            return "sit on floor"
        case "lie down", "on" | "onto" | "in" if words not in FLOORS:
            return "lie on"
        case "knock", "" if particles & {"down", "over", "out"}:
            return "knock down"
        case "hold", "" if "up" in particles:
            return "hold up"
        case "reach", _ if "out" in particles or relation == "for":
            return "reach"
        case "turn", "" if _TWISTED.intersection(words[-1:]):
            return "twist"
        case "wash", str():
            return "wipe"
    return ""


def _by_itself(word: str, clause: Clause) -> str:
    """A verb that has another meaning is an action only when nothing follows it."""
    is_bare = not (clause.parts or clause.particles or clause.quote is not None)
    is_an_action = not clause.lemma or word == "touch" or (word in {"cry", "read"} and is_bare)
    return word if is_an_action else ""


def part_named(clause: Clause) -> str:
    """In `pats Tom's back`, `wipes her face` or `takes Mia by the arm`."""
    return next((part for k in range(len(clause.parts)) if (part := part_in(clause.parts, k))), "")


def part_in(parts: tuple[Qualifier, ...], place: int) -> str:
    phrase: Phrase = parts[place].phrase
    follows_someone = place > 0 and parts[place].relation in {"on", "in", "near", "across"}
    is_a_part = phrase.owner is not None or (follows_someone and phrase.determiner == "the")
    return PART_WORDS.get(phrase.words[-1], "") if is_a_part and phrase.words else ""
