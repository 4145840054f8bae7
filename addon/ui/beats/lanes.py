"""Lays out a bake's beats and shots as blocks in lanes, in frames and rows."""

from typing import Any, NamedTuple

from ....core.world.beats import Beat, quoted
from ..takes.looking import baked_in

SHOTS = "Shots"


class Block(NamedTuple):
    place: int
    """Among the scene's beats, or its shots."""
    first: int
    last: int
    label: str
    level: int = 0
    """Its row within its lane, where beats overlap."""
    wait: str = ""
    waits_from: int = 0


class Lane(NamedTuple):
    name: str
    character: Any
    """None for the shots."""
    blocks: list[Block]

    @property
    def rows(self) -> int:
        return 1 + max(block.level for block in self.blocks)


def beats_in(scene: Any) -> tuple[Beat, ...]:
    """Those of the scene's list, with all that the Take knows of them."""
    baked = baked_in(scene)
    beats = baked.take.beats if baked else ()
    return beats if len(beats) == len(scene.offbook.beats) else ()


def picked_beat(scene: Any) -> tuple[int, Beat] | None:
    beats, index = beats_in(scene), scene.offbook.active_beat
    return (index, beats[index]) if 0 <= index < len(beats) else None


def lanes_of(scene: Any) -> list[Lane]:
    """The shots, then those with lines, then those with goals, and then the rest."""
    beats, listed = beats_in(scene), scene.offbook.beats
    places: dict[Any, list[int]] = {}
    for place, item in enumerate(listed if beats else ()):
        places.setdefault(item.character, []).append(place)
    places.pop(None, None)

    def order(character: Any) -> tuple[bool, bool, str]:
        own = [beats[place] for place in places[character]]
        return not any(b.line for b in own), not any(b.key for b in own), character.name

    lanes = [Lane(c.name, c, _blocks(scene, beats, places[c])) for c in sorted(places, key=order)]
    shots = [
        Block(
            index, shot.first, shot.last + 1, f"{index + 1} {shot.size.replace('_', ' ').title()}"
        )
        for index, shot in enumerate(scene.offbook.shots)
    ]
    return [Lane(SHOTS, None, shots), *lanes] if shots else lanes


def wait_of(scene: Any, beats: tuple[Beat, ...], beat: Beat) -> str:
    """What it waits for, in words that follow "waits". Nothing, if it begins as the shot does."""
    notes = (note for note in scene.offbook.notes if note.enabled and note.kind == "RETIME")
    if note := next((note for note in notes if note.beat == beat.key), None):
        return f"for frame {note.first}, by a note"
    place = next((k for k, each in enumerate(beats) if beat.after and each.key == beat.after), None)
    if beat.cue or place is None or not (who := scene.offbook.beats[place].character):
        return beat.cue
    return f"for {who.name}: {quoted(beats[place].label)}"


def _blocks(scene: Any, beats: tuple[Beat, ...], places: list[int]) -> list[Block]:
    blocks, ends = [], list[int]()
    for place in places:
        item, beat = scene.offbook.beats[place], beats[place]
        idle_from = max(ends, default=scene.frame_start)
        wait = wait_of(scene, beats, beat) if beat.key and item.first > idle_from else ""
        level = next((k for k, end in enumerate(ends) if end <= item.first), len(ends))
        ends[level : level + 1] = [item.last]
        blocks.append(Block(place, item.first, item.last, item.label, level, wait, idle_from))
    return blocks
