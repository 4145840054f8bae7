"""The words of the language. Any other word is a name, a noun or an adjective."""

from collections.abc import Iterator
from functools import cache


def table(**groups: str) -> dict[str, str]:
    """From each of some comma-separated phrases to the meaning that they share."""
    return {
        phrase.strip(): meaning.replace("_", " ").strip()
        for meaning, phrases in groups.items()
        for phrase in phrases.split(",")
    }


VERBS = table(
    go="go, walk, move, head, come, step, cross, stroll, proceed, fly, swim, creep, sneak, "
    "tiptoe, limp, hobble, stagger, lurch, trudge, plod, shuffle, totter, stride, "
    "make her way, make his way, make their way",
    run="run, hurry, rush, dash, jog, sprint, race",
    approach="goto, moveto, approach, enter, visit, join, reach, meet",
    circle="circle",
    return_="return",
    leave="leave, exit",
    stop="stop, halt",
    wander="wander, pace, roam",
    ride="ride, mount, board",
    dismount="dismount",
    follow="follow",
    chase="chase, catch",
    flee="flee, escape",
    face="face",
    turn="turn, spin",
    shun="turn her back on, turn his back on, turn your back on, turn their backs on",
    look="look, glance, stare, gaze, peer, have a look, take a look",
    watch="watch, examine, inspect, study, admire",
    read="read",
    point="point, gesture",
    nod="nod",
    shake="shake her head, shake his head, shake their head, shake your head, shake its head",
    wait="wait, pause, stay, linger",
    say="say, speak, reply, answer, whisper, shout, call, yell, mutter, murmur, exclaim, add, "
    "cry, announce, respond",
    tell="tell, ask, greet, thank",
    talk="talk, chat",
    pick_up="pick, pickup, lift, grab, collect, hold",
    take="take, get, fetch, retrieve, remove, clear, help himself to, help herself to",
    carry="carry, show",
    bring="bring",
    deliver="deliver, serve",
    put="put, place, set, lay, putdown",
    drop="drop, dump",
    throw="throw, toss",
    pull_out="pull out",
    push_in="push in",
    give="give, hand, hand over, pass, offer",
    sit="sit, flop, plop, perch, settle, slump, take a seat, have a seat",
    stand="stand, rise",
    eat="eat",
    bite="bite, nibble, take a bite, have a bite, take another bite",
    drink="drink, sip, take a sip, take a drink, have a sip, have a drink, take another sip",
    open="open",
    close="close, shut",
    pin_up="pin, pinup, hang",
    water="water",
    fill="fill, refill, load",
    pour="pour",
    play="play, perform",
    be="be",
    have="have",
    see="see, notice, spot",
    hear="hear",
    touch="touch",
    arrive="arrive",
    finish="finish speaking, finish talking, stop speaking, stop talking",
)
IDIOMS = (
    *("take off", "put on", "put out", "turn on", "turn off", "turn over", "hang up the phone"),
    *("take a picture", "take a photo", "take a note", "take a bath"),
    *("take a shower", "take a pill", "take the stairs", "take the lift"),
    *("go to bed", "go to sleep", "hold on", "give up", "pass out", "throw up"),
)
"""These begin with a verb above, and mean something else. Only a clip of that name acts one."""
PREPOSITIONS = table(
    to="to, towards, toward, up to, as far as",
    into="into",
    onto="onto, on to",
    on="on, upon, on top of, atop",
    in_="in, inside, within, inside of",
    at="at",
    above="above, over",
    under="under, below, beneath, underneath",
    near="near, near to, by, beside, next to, close to, alongside",
    nearest="nearest, nearest to, closest to",
    in_front_of="in front of, to the front of",
    behind="behind",
    left_of="left of, to the left of, on the left of",
    right_of="right of, to the right of, on the right of",
    along="along",
    around="around, round, about",
    via="via, by way of",
    around_left="round the left of, around the left of, round to the left of",
    around_right="round the right of, around the right of, round to the right of",
    around_other="round the other side of, around the other side of, round the far side of",
    around_back="round the back of, around the back of, round behind, around behind",
    around_front="round the front of, around the front of",
    through="through",
    past="past",
    between="between",
    across="across",
    from_="from, off, off of, out of, away from",
    of="of",
    with_="with, using, carrying, holding",
    for_="for",
    facing="facing",
    opposite="opposite, across from",
    against="against",
)
PREPOSITIONS |= {
    f"{before} {place}": PREPOSITIONS[place]
    for before in ("to", "from")
    for place in ("behind", "under", "beside", "in front of", "near", "inside", "next to")
}
PREPOSITIONS |= {
    f"{round_} the {side} side of": f"around {side}"
    for round_ in ("round", "around")
    for side in ("left", "right")
}
DETERMINERS = table(
    a="a, an, some",
    the="the, this, that, these, those",
    the_only="the only",
    the_same="the same",
    different="different, a different, another",
    other="the other",
    both="both, both of the, both the",
    either="either, either of the",
)
QUANTIFIERS = table(
    all="all, every, each",
    a_lot_of="a lot of, lots of",
    many="many",
    several="several",
    a_few="a few",
    a_couple="a couple",
    any="any",
)
PRONOUNS = table(
    it="it",
    them="them",
    they="they, they both, they all, both of them",
    he="he",
    him="him",
    she="she",
    her="her",
    you="you",
    there="there",
    everyone="everyone, everybody, everyone else, the others",
    each_other="each other, one another",
    self="herself, himself, itself, yourself",
)
POSSESSIVES = {word: word for word in ("your", "my", "his", "her", "its", "their")}
POSSESSIVES |= {f"{word} own": word for word in POSSESSIVES}
PARTICLES = (
    *("up", "down", "back", "away", "out", "over", "off", "around", "round", "in", "about"),
    *("left", "right", "forward", "forwards", "still", "inside", "outside"),
)
STAGE_PARTICLES = table(
    upstage="upstage, up stage",
    downstage="downstage, down stage",
    centre="centre, center, centre stage, center stage, stage centre, stage center",
    stageleft="stage left",
    stageright="stage right",
    offstage="offstage, off stage",
    onstage="onstage",
    upstairs="upstairs",
    downstairs="downstairs",
    indoors="indoors",
    outdoors="outdoors",
    aside="aside, sideways",
    back="backward, backwards",
    about="up and down, to and fro, back and forth",
)
STAGE_WAYS = {"upstage", "downstage", "centre", "stageleft", "stageright", "left", "right"}
FAST = {"quickly", "hurriedly", "hastily", "rapidly", "fast", "swiftly"}
SLOW = {"slowly", "leisurely", "cautiously"}
MANNERS = table(
    tired="trudge, plod, tiredly, wearily",
    brisk="stride, briskly",
    sneaking="creep, sneak, tiptoe, stealthily, sneakily, furtively",
    limping="limp, hobble, lamely",
    old="shuffle, totter, feebly",
    drunk="stagger, lurch, drunkenly, tipsily, unsteadily",
)
"""The verbs and adverbs that ask for each of WALKS."""
NOT_QUITE = {"nearly", "hardly", "scarcely", "practically", "virtually", "partly", "partially"}
NOT_QUITE |= {"vainly", "unsuccessfully", "supposedly", "seemingly", "mentally"}
"""With one of these, what the verb says does not happen."""
FILLERS = {"again", "also", "too", "together", "now", "first", "finally", "both", "each", "please"}
FILLERS |= {"straight", "once", "all"}
LINKS: tuple[str, ...] = (",", ";", "and", "then", "and then", "but", "before")
LINKS += tuple(f"{mark} {link}" for mark in ",;" for link in LINKS[2:])
RELATIVE_LINK = ", who"
WHILES = ("while", "whilst", "as", ", while", ", whilst", ", as")
MEANWHILES = ("meanwhile", "at the same time", "simultaneously", "in the meantime")
THENS = ("then", "next", "after that", "afterwards", "later", "and", "and then", "at last")
WHENS = ("when", "once", "as soon as", "after")
RELATIVES = tuple(
    f"{who} {verb}" for who in ("that", "which", "who") for verb in ("is", "are", "was", "were")
)
NUMBERS = {
    word: value
    for value, word in enumerate(
        (
            *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"),
            *("ten", "eleven", "twelve", "thirteen", "fourteen", "fifteen"),
        )
    )
} | {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50, "sixty": 60}
SECONDS_IN = {"second": 1.0, "sec": 1.0, "s": 1.0, "minute": 60.0}
SPELLS = {"a moment": 1.0, "a beat": 1.0, "a while": 3.0, "a bit": 2.0, "a pause": 1.0}
METRES_IN = {"metre": 1.0, "meter": 1.0, "m": 1.0, "step": 0.7, "pace": 0.7}
_ANYONE = (
    "man gentleman guy fellow husband father dad papa son brother uncle nephew grandfather "
    "grandson widower groom boyfriend woman lady wife mother mom mum mama daughter sister aunt "
    "niece grandmother granddaughter widow bride girlfriend boy lad schoolboy girl schoolgirl "
    "child kid toddler person human adult stranger figure friend neighbour neighbor visitor "
    "teenager youth"
)
SOMEBODY = frozenset(_ANYONE.split())
"""Any of these may be another way to speak of someone who has a name."""
FLOORS = {("floor",), ("ground",)}
STAND_INS = ("something", "someone", "somewhere")
"""What the definition of a verb calls its objects."""

_PAST = table(
    go="went", come="came", run="ran", say="said", speak="spoke", tell="told", take="took",
    get="got", bring="brought", give="gave", sit="sat", stand="stood", rise="rose", eat="ate",
    drink="drank", hold="held", hang="hung", lay="laid", leave="left", meet="met", make="made",
    see="saw", hear="heard", catch="caught", flee="fled", shake="shook", fly="flew", bite="bit",
    throw="threw", fall="fell", kneel="knelt", weep="wept", write="wrote", draw="drew",
    think="thought", strike="struck", ring="rang", lean="leant", leap="leapt", feel="felt",
    become="became", grow="grew", have="has, had", be="is, are, was, were",
)  # fmt: skip


def inflections(verb: str) -> Iterator[str]:
    """The ways to write a verb, and a few more that do no harm."""
    first, space, rest = verb.partition(" ")
    stems = {first, first.removesuffix("e"), first + first[-1]}
    ongoing = [stem + "ing" for stem in stems]
    past = [stem + "ed" for stem in stems] + [form for form, base in _PAST.items() if base == first]
    forms = [first, first + "s", first + "es", *ongoing, *past]
    if first.endswith("ie"):
        ongoing.append(first[:-2] + "ying")
        forms.append(ongoing[-1])
    if first.endswith("y"):
        forms += [first[:-1] + "ies", first[:-1] + "ied"]
    forms += [f"{helper} {form}" for helper in ("is", "are") for form in ongoing]
    forms += [f"{helper} {form}" for helper in ("has", "have") for form in past]
    return (form + space + rest for form in forms)


def third_person(verb: str) -> str:
    first, space, rest = verb.partition(" ")
    if first in {"be", "have"}:
        first = {"be": "is", "have": "has"}[first]
    elif first.endswith("y") and first[-2:-1] not in "aeiou":
        first = first[:-1] + "ies"
    else:
        first += "es" if first.endswith(("s", "sh", "ch", "x", "z", "go", "do")) else "s"
    return first + space + rest


def lemma_of(written: str) -> str:
    """A verb as VERBS lists it. That of a clip or of a defined verb is empty."""
    return _lemmas().get(" ".join(written.lower().split()), "")


@cache
def _lemmas() -> dict[str, str]:
    return {form: verb for verb in VERBS for form in inflections(verb)}
