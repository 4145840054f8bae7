"""The changes that the animator can make to one shot of the list."""

from collections.abc import Callable
from typing import Any

from ....core.world.messages import OffbookError
from .listing import Entry, Fate, move_cut, put_in, shot_name

Change = Callable[[list[Entry]], None]


def another_angle(index: int) -> Change:
    def change(entries: list[Entry]) -> None:
        entry = _changeable(entries, index)
        entry.locked, entry.fate = True, Fate.ANOTHER_ANGLE

    return change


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
