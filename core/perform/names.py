"""Reads the names that people give to clips and bones."""

import re
from collections.abc import Collection

# In order of precedence: "Sitting Idle" is a sit, and "Idle Talking" a talk.
# Within a purpose, earlier words make the better clip.
_PURPOSE_WORDS = {
    "sit down": ("sit down", "sitting enter", "stand to sit"),
    "stand up": ("stand up", "sitting exit", "sit to stand"),
    "sit": ("sit", "sitting", "seated"),
    "swim fast": ("swim fast", "swimming fast", "fast swim", "fast swimming"),
    "swim": ("swim", "swimming"),
    "take off": ("take off", "takeoff", "taking off", "lift off", "liftoff"),
    "land": ("land", "landing"),
    "glide": ("glide", "gliding", "soar", "soaring"),
    "fly": ("fly", "flying", "flap", "flapping", "flight"),
    "hop": ("hop", "hopping"),
    "pick up": ("pick up", "pickup", "picking up"),
    "talk": ("talk", "talking", "speak"),
    "wave": ("wave", "waving"),
    "walk": ("walk", "walking", "walkcycle"),
    "run": ("run", "running", "runcycle", "jog", "jogging", "gallop", "sprint", "trot"),
    "idle": ("idle", "idling", "breathing", "survey", "stand"),
}
PURPOSES = tuple(_PURPOSE_WORDS)

_FILLER = {"loop", "cycle", "fwd", "forward", "action", "armature", "anim", "layer"}
# Variations that would look wrong as a character's ordinary way to stand or to get about.
_SPECIAL = {
    *("back", "backward", "backwards", "left", "right", "strafe", "turn", "start", "stop"),
    *("jump", "crouch", "attack", "death", "hit", "lie", "lying", "floor", "ground"),
}
_SIDES = {"l": "L", "left": "L", "r": "R", "right": "R"}
_ANY_BONE = {"bone", "joint", "jnt", "jt", "bind", "skin", "def", "c", "m"}
_QUALIFIERS = {"up", "upper", "lower", "fore"}


def words(name: str) -> list[str]:
    """The lower-case words of a name, without numbers."""
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)]


def plain_name(name: str, without: Collection[str] = ()) -> str:
    """A clip's name as a purpose of its own."""
    # "Take 001" is an exporter's name for any clip.
    filler = _FILLER if "off" in words(name) else {*_FILLER, "take"}
    kept = [word for word in words(name) if word not in filler and word not in without]
    return " ".join(kept) or name.lower()


def guess_purpose(name: str) -> tuple[str, tuple[int, int]] | None:
    """The known purpose that a clip's name suggests, and a rank: the lower, the surer."""
    # FBX puts the names of objects before a clip's.
    if "|" in name and (guess := guess_purpose(name.rpartition("|")[2])):
        return guess
    plain = plain_name(name, without={"chair"})
    if _SPECIAL.intersection(plain.split()):
        return None
    for purpose, phrases in _PURPOSE_WORDS.items():
        for preference, phrase in enumerate(phrases):
            if f" {phrase} " in f" {plain} ":
                return purpose, (len(plain.split()) - len(phrase.split()), preference)
    return None


def body_part(bone_name: str) -> tuple[str, str]:
    """What a bone's name calls it, and its side: ("hand", "L") for "rig:LeftHand"."""
    all_words = words(bone_name)
    side = next((_SIDES[word] for word in all_words if word in _SIDES), "")
    others = [word for word in all_words if word not in _SIDES and word not in _ANY_BONE]
    is_compound = len(others) > 1 and others[-2] in _QUALIFIERS
    return "".join(others[-2:] if is_compound else others[-1:]), side
