"""Nouns: their plurals, their hierarchy, and how they are found in the names of objects."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_KINDS = {
    "character": "person animal merman",
    "person": "man woman child waiter waitress barista clerk guest customer student teacher "
    "administrator housekeeper actor",
    "child": "boy girl",
    "animal": "dog cat bird fish dinosaur horse",
    "bird": "pigeon dove gull",
    "fish": "shark",
    "dinosaur": "raptor trex",
    "food": "fruit vegetable cake bread sandwich biscuit cookie pastry pizza pie cheese egg "
    "burger chocolate snack",
    "fruit": "banana apple orange pear peach grape lemon plum cherry strawberry melon",
    "vegetable": "carrot tomato potato",
    "cake": "muffin cupcake",
    "pastry": "croissant doughnut donut bun scone",
    "bread": "loaf baguette toast",
    "vessel": "cup glass bottle jug teapot kettle can pot",
    "cup": "teacup",
    "jug": "pitcher carafe",
    "dish": "plate bowl saucer tray",
    "furniture": "seat table cupboard shelf bed",
    "seat": "chair stool bench sofa",
    "chair": "armchair",
    "table": "desk counter",
    "shelf": "bookcase bookshelf",
    "cupboard": "cabinet wardrobe fridge locker closet",
    "container": "box basket bin bag bowl crate bucket cupboard drawer vase sink mailbox chest",
    "bag": "briefcase suitcase handbag backpack",
    "book": "novel notebook diary",
    "mail": "letter envelope parcel package",
    "paper": "newspaper document",
    "picture": "poster painting photo",
    "board": "billboard noticeboard whiteboard blackboard corkboard",
    "plant": "flower palm fern cactus tree bush",
    "machine": "computer printer copier",
    "computer": "laptop",
    "door": "gate",
    "room": "kitchen office study hall hallway laboratory bedroom bathroom lobby lounge",
    "thing": "ball key phone pen hat lamp monitor keyboard mouse window wall floor rug menu knife "
    "fork spoon umbrella toy clock tap mark",
}
_SYNONYMS = {
    "mug": "cup",
    "couch": "sofa",
    "settee": "sofa",
    "refrigerator": "fridge",
    "photocopier": "copier",
    "lab": "laboratory",
    "telephone": "phone",
    "kid": "child",
    "human": "person",
    "carpet": "rug",
    "trashcan": "bin",
    "wastebasket": "bin",
    "faucet": "tap",
    "object": "thing",
    "item": "thing",
}
_IRREGULAR = {
    "mice": "mouse",
    "people": "person",
    "feet": "foot",
    "teeth": "tooth",
    "geese": "goose",
    "dice": "die",
    "oxen": "ox",
    "cacti": "cactus",
    "fungi": "fungus",
}
_ENDINGS = (
    *(("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe")),
    *(("men", "man"), ("children", "child")),
)
COLOURS = (
    *("red", "orange", "yellow", "green", "cyan", "blue"),
    *("purple", "pink", "brown", "white", "grey", "black"),
)
SHAPES = ("round", "square", "rectangular", "oval")
SAME_LOOK = {
    "gray": "grey",
    "violet": "purple",
    "teal": "cyan",
    "turquoise": "cyan",
    "circular": "round",
    "oblong": "rectangular",
}
_NO_NOUNS = {*COLOURS, *SHAPES, *SAME_LOOK, "left", "right", "big", "small", "geo", "mesh", "lod"}


@lru_cache(maxsize=1 << 14)
def squashed(text: str) -> str:
    """Without case, accents, spaces or punctuation, so that a name matches however it is typed."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if c.isalnum())


def words_of(name: str) -> tuple[str, ...]:
    """The plain words of a name, without its numbers: `RedCup_02.001` has `red` and `cup`."""
    return _words_of(name.rstrip("0123456789."))


@lru_cache(maxsize=1 << 14)
def _words_of(name: str) -> tuple[str, ...]:
    name = re.sub(r"['\u2019]s\b", "", unicodedata.normalize("NFC", name))
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return tuple(squashed(word) for word in re.findall(r"[^\W\d_]+", spaced))


def singulars(word: str) -> list[str]:
    """What a word might be the plural of."""
    if word in _IRREGULAR:
        return [_IRREGULAR[word]]
    if word.endswith("ss"):
        return []
    return [word.removesuffix(many) + one for many, one in _ENDINGS if word.endswith(many)]


class Nouns:
    """The built-in hierarchy, and whatever a story adds to it."""

    def __init__(self, additions: Iterable[tuple[str, str]] = ()) -> None:
        self._parents: dict[str, list[str]] = {}
        built_in = [(noun, kind) for kind, nouns in _KINDS.items() for noun in nouns.split()]
        synonyms = [*_SYNONYMS.items(), *((b, a) for a, b in _SYNONYMS.items())]
        for noun, kind in (*built_in, *synonyms, *additions):
            self._parents.setdefault(noun, []).append(kind)
            self._parents.setdefault(kind, [])

    def known(self, word: str) -> str | None:
        """The noun that a word is, or is the plural of."""
        return next((form for form in (word, *singulars(word)) if form in self._parents), None)

    def kinds_of(self, noun: str) -> list[str]:
        """A noun and all that it is a kind of, the nearest first."""
        kinds = [noun]
        for each in kinds:
            kinds += [kind for kind in self._parents.get(each, ()) if kind not in kinds]
        return kinds

    def head_of(self, words: tuple[str, ...]) -> str:
        """The word of a name that says what the thing is."""
        if "of" in words[1:]:
            words = words[: words.index("of", 1)]
        telling = [word for word in words if word not in _NO_NOUNS and len(word) > 1] or words
        if not telling:
            return ""
        joined = "".join(telling[-2:])
        return self.known(joined) or self.known(telling[-1]) or telling[-1]
