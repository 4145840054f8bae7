"""What a preview changes, and how it is put back.

The record is in the scene itself, so an undo step made during a preview carries its own remedy.
"""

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
        record[key]["values"][name] = value if isinstance(value, str | bool) else list(value)


def borrow(scene: Any, obj: Any, name: str, value: Any) -> None:
    """Set a property for as long as the preview lasts."""
    remember(scene, obj, name, getattr(obj, name))
    setattr(obj, name, value)


def give_back(scene: Any) -> None:
    if RECORD not in scene:
        return
    for entry in scene[RECORD].values():
        for name, value in entry["values"].items() if entry.get("object") else ():
            setattr(entry["object"], name, value)
    del scene[RECORD]
