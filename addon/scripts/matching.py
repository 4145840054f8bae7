"""Finds the animator's own objects for a script's cast, places and props, by their names."""

from itertools import chain
from typing import Any

import bpy

from ...core.scripts.mentions import Role
from ...core.scripts.names import key_of
from ...core.scripts.places import Place
from ...core.scripts.props import Prop
from ...core.scripts.words import NOUNS, VOICE
from ...core.vocabulary.nouns import squashed, words_of
from ...core.world.spelling import without_number
from ..ownership import read_record
from ..scene.roles import Roles
from ..scene.targets import NO_THINGS

RIG_WORDS = {"rig", "armature", "char", "chr", "ch", "character", "root", "skeleton", "sk"}


class Matcher:
    """It looks in one scene first, and then in the others that no script made."""

    def __init__(self, home: Any) -> None:
        self._characters: list[Any] = []
        self._places: list[Any] = []
        self._things: list[Any] = []
        scenes: list[Any] = list(bpy.data.scenes)
        others = (each for each in scenes if each != home and not each.offbook.script_home)
        for scene in (home, *others):
            roles, made = Roles(scene), read_record(scene)
            for obj in sorted(roles.objects, key=lambda obj: obj.name):
                if obj not in made and obj.type not in NO_THINGS and roles.holder(obj) == obj:
                    self._list_for(obj, roles.role(obj)).append(obj)
        self._floors = [
            obj
            for obj in self._things
            if obj.name in home.objects and _noun_of(obj) in {"floor", "ground"}
        ]

    def character(self, role: Role) -> Any:
        if role.noun == VOICE:
            return None
        named = (obj for obj in self._characters if key_of(_plain(obj)) == squashed(role.name))
        aliased = (obj for obj in self._characters if _without_rig(obj) in role.aliases)
        return next(named, None) or next(aliased, None)

    def place(self, place: Place, is_the_only: bool) -> Any:
        """A script with one place is played in the set that is there, whatever that is called."""
        for key in map(squashed, (place.label, place.name)):
            if found := [obj for obj in self._places if key_of(_plain(obj)) == key]:
                return found[0]
        parts = [key_of(part) for part in reversed(place.label.split(" - "))]
        last_words = ["".join(words_of(place.name)[-length:]) for length in (2, 1)]
        for key in (*last_words, *parts):
            found = [obj for obj in self._places if key_of(_plain(obj)) == key != "room"]
            if found and not place.is_exterior:
                return found[0]
        lone = self._places if len(self._places) == 1 else [] if self._places else self._floors
        return lone[0] if is_the_only and lone else None

    def prop(self, prop: Prop) -> Any:
        """By its very name, or else by its noun, or else as a kind of that."""
        named = (obj for obj in self._things if squashed(_plain(obj)) == squashed(prop.name))
        alike = (obj for obj in self._things if _noun_of(obj) == prop.noun)
        of_a_kind = (obj for obj in self._things if is_a(obj, prop.noun))
        return next(chain(named, alike, of_a_kind), None)

    def _list_for(self, obj: Any, role: str) -> list[Any]:
        if role in {"AGENT", "HERO"} or (obj.type == "ARMATURE" and role == "SCENERY"):
            return self._characters
        if role == "PLACE":
            return self._places
        return [] if role in {"IGNORE", "CROWD"} else self._things


def is_a(obj: Any, noun: str) -> bool:
    """Whether a story would take it for one."""
    return noun in NOUNS.kinds_of(_noun_of(obj))


def _noun_of(obj: Any) -> str:
    return NOUNS.head_of(words_of(obj.offbook.noun or obj.name))


def _plain(obj: Any) -> str:
    return without_number(obj.name)


def _without_rig(obj: Any) -> str:
    return "".join(word for word in words_of(obj.name) if word not in RIG_WORDS)
