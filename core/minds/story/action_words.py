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
    hold="grasp, grip, clutch, clasp, seize",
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
HAND_IN_HAND = "hand in hand"
_TWISTED = {"key", "knob", "handle", "dial", "tap", "switch", "doorknob"}
_TAKING = {"take", "hold", "grab", "catch"}
_OF_A_SEAT = {"back": "sit back", "forward": "sit forward", "forwards": "sit forward"}


def action_asked(clause: Clause) -> str:
    """Its name, as far as the words alone tell it, or nothing."""
    word, particles = clause.lemma or ACTION_WORDS.get(clause.verb, ""), set(clause.particles)
    first, part = next(iter(clause.parts), None), part_named(clause)
    has_an_object = first is not None and not first.relation
    if part and (word in _TAKING or (word == "rattle" and part == "hand")):
        by_part = {"hand": "shake hands" if word == "rattle" else "hold hands", "arm": "take arm"}
        return by_part.get(part, "hold")
    if word in {"sit", "lean on"} and not clause.parts and particles & _OF_A_SEAT.keys():
        return _OF_A_SEAT[min(particles & _OF_A_SEAT.keys())]
    is_on_the_floor = first is not None and first.phrase.words in FLOORS
    senses = {
        "sit": is_on_the_floor and "sit on floor",
        "lie down": first
        and first.relation in {"on", "onto", "in"}
        and not is_on_the_floor
        and "lie on",
        "knock": has_an_object and particles & {"down", "over", "out"} and "knock down",
        "cry": clause.quote is None
        and not (clause.lemma and (clause.parts or particles))
        and "cry",
        "hold": has_an_object and "up" in particles and "hold up",
        "reach": ("out" in particles or (first and first.relation == "for")) and "reach",
        "turn": has_an_object and first and _TWISTED & {*first.phrase.words[-1:]} and "twist",
        "touch": "touch",
        "read": not clause.parts and "read",
        "wash": clause.parts and "wipe",
    }
    return str(senses.get(word) or ("" if clause.lemma else word))


def part_named(clause: Clause) -> str:
    """In `pats Tom's back`, `wipes her face` or `takes Mia by the arm`."""
    return next((part for k in range(len(clause.parts)) if (part := part_in(clause.parts, k))), "")


def part_in(parts: tuple[Qualifier, ...], place: int) -> str:
    phrase: Phrase = parts[place].phrase
    follows_someone = place > 0 and parts[place].relation in {"on", "in", "near", "across"}
    is_a_part = phrase.owner is not None or (follows_someone and phrase.determiner == "the")
    return PART_WORDS.get(phrase.words[-1], "") if is_a_part and phrase.words else ""
