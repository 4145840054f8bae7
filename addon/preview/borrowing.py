"""What a preview changes, and how it is put back.

The record is in the scene itself, so an undo step made during a preview carries its own remedy.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

RECORD = "offbook_preview"
PLACEMENT = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle", "scale")


def remember(scene: Any, obj: Any, name: str, value: Any) -> None:
    """Note what a property was before the preview, unless that is known already."""
    if RECORD not in scene:
        scene[RECORD] = {}
    record, key = scene[RECORD], str(obj.session_uid)
    if key not in record:
        record[key] = {"object": obj, "values": {}}
    if name not in record[key]["values"]:
        record[key]["values"][name] = value if isinstance(value, bool) else list(value)


def borrow(scene: Any, obj: Any, name: str, value: Any) -> None:
    """Set a property for as long as the preview lasts."""
    remember(scene, obj, name, getattr(obj, name))
    setattr(obj, name, value)


@contextmanager
def shown_again(scene: Any) -> Iterator[None]:
    """What is hidden cannot be measured."""
    entries = [each for each in scene.get(RECORD, {}).values() if each.get("object")]
    hidden = [each["object"] for each in entries if each["values"].get("hide_viewport") == 0]
    for obj in hidden:
        obj.hide_viewport = False
    try:
        yield
    finally:
        for obj in hidden:
            obj.hide_viewport = True


def give_back(scene: Any) -> None:
    if RECORD not in scene:
        return
    for entry in scene[RECORD].values():
        for name, value in entry["values"].items() if entry.get("object") else ():
            setattr(entry["object"], name, value)
    del scene[RECORD]
