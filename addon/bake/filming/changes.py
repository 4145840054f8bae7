"""The changes that the animator can make to one shot of the list."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from ....core.camera import Shot
from ....core.camera.vocabulary import BROKEN, SPOILING, Size
from ....core.world.messages import OffbookError
from .listing import Entry, Fate, move_cut, put_in, shot_name

Change = Callable[[list[Entry]], None]


def another_angle(index: int) -> Change:
    def change(entries: list[Entry]) -> None:
        entry = _changeable(entries, index)
        entry.locked, entry.fate = True, Fate.ANOTHER_ANGLE

    return change


def resize(index: int, size: Size) -> Change:
    def change(entries: list[Entry]) -> None:
        entry = _changeable(entries, index)
        entry.locked, entry.is_sized, entry.fate = True, True, Fate.RESIZE
        entry.shot = replace(entry.shot, size=size)
        for neighbour in (*entries[:index][-1:], *entries[index + 1 :][:1]):
            if neighbour.is_the_directors and not neighbour.locked:
                neighbour.fate = Fate.HOLD

    return change


def check_resized(name: str, was: Shot, shot: Shot) -> None:
    """`was` has the size that was asked for, and `shot` is the best that the director found."""
    lead = f"{name} cannot be {_with_article(was.size)} of {shot.subject}"
    if shot.size < was.size:
        raise OffbookError(
            f"{lead}: there is no room to stand back further than for {_with_article(shot.size)}. "
            "Choose that size, or lower Lenses From."
        )
    if shot.size > was.size:
        raise OffbookError(
            f"{lead}: no camera can come closer than for {_with_article(shot.size)}. Choose that "
            "size, or allow a longer lens under Lenses."
        )
    if spoiled := SPOILING.intersection(shot.broken).difference(was.broken):
        raise OffbookError(
            f"{lead}. {BROKEN[min(spoiled)]}, wherever the camera stands. Choose another size, or "
            "shorten the shot."
        )


def _with_article(size: Size) -> str:
    return f"{'an' if size.label.startswith('e') else 'a'} {size.label}"


def own_camera(index: int, camera: Any) -> Change:
    def change(entries: list[Entry]) -> None:
        if camera is None or camera.type != "CAMERA":
            raise OffbookError("Choose a camera of this scene to put in.")
        put_in(_changeable(entries, index), camera)

    return change


def cut_on(index: int, frame: int) -> Change:
    def change(entries: list[Entry]) -> None:
        entry = _changeable(entries, index)
        if index == 0:
            raise OffbookError(
                "The first shot begins with the scene. Choose the shot after the cut."
            )
        earliest, latest = _changeable(entries, index - 1).shot.first + 1, entry.shot.last
        if not earliest <= frame <= latest:
            raise OffbookError(
                f"The cut to {shot_name(index)} can go from frame {earliest} to {latest}, and not "
                f"to {frame}. Choose a frame between those."
            )
        move_cut(entries, index, frame)

    return change


def _changeable(entries: list[Entry], index: int) -> Entry:
    if not 0 <= index < len(entries):
        raise OffbookError("Choose a shot in the list first.")
    if entries[index].by_marker:
        raise OffbookError(
            f"{shot_name(index)} comes from a marker of your own. Change that, and press Film."
        )
    return entries[index]
