"""What a row's label makes of it: a percept, or one of the table's settings."""

import re
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from ...vocabulary.percepts import DRIVES
from ...world.spelling import plain
from .sheet import STYLE, number_in, without_unit

_NAME = r"[^\W\d][\w ]*?"
_DEFINITION = re.compile(rf"({_NAME}) ?(:=|:|=(?!=)) ?(.+)")
_DRIVE_OF_FEELING = {feeling: drive for drive, feeling in DRIVES.items()}
_MEASURES = {"speed", "time", "frame"}


class Setting(Enum):
    """Each value is the label, with the drive's name in place of the braces."""

    STYLE = STYLE
    ANIMATION = "Animation"
    SOUND = "Sound"
    TARGET = "Target"
    SPEED = "Speed"
    DISTANCE = "Distance"
    LEAST_DURATION = "Least duration"
    INTERRUPTS = "Interrupts"
    CONSUMES = "Consumes"
    EFFECT = "Effect on {}"
    RISES = "{} rises"
    STARTS = "{} starts"
    MODE = "Mode"


OF_WHOLE_TABLE = {Setting.RISES, Setting.STARTS, Setting.MODE}
"""These have one value, not one for each action."""
OF_A_DRIVE = (Setting.EFFECT, Setting.RISES, Setting.STARTS)

_SPELLINGS = {
    **{plain(setting.value): setting for setting in Setting if setting not in OF_A_DRIVE},
    **dict.fromkeys(("navigating style", "navigation style", "styles"), Setting.STYLE),
    **dict.fromkeys(("clip", "animations"), Setting.ANIMATION),
    **dict.fromkeys(("duration", "minimum duration", "min duration"), Setting.LEAST_DURATION),
    **{"sounds": Setting.SOUND, "consume": Setting.CONSUMES, "interrupt": Setting.INTERRUPTS},
}


class SettingLabel(NamedTuple):
    setting: Setting
    drive: str = ""


@lru_cache(maxsize=1024)
def setting_of(label: str) -> SettingLabel | None:
    key = plain(without_unit(label)).removesuffix(":")
    if key in _SPELLINGS:
        return SettingLabel(_SPELLINGS[key])
    for setting in OF_A_DRIVE:
        if match := re.fullmatch(setting.value.lower().format(f"({_NAME})"), key):
            return SettingLabel(setting, _DRIVE_OF_FEELING.get(match[1], match[1]))
    return None


def definition_in(label: str) -> tuple[str, str] | None:
    """The name and the condition of `Danger = near(dog)`. `hunger = 1` is a comparison."""
    match = _DEFINITION.fullmatch(label)
    if not match or number_in(match[3].split()[0]) is not None or plain(match[1]) in _MEASURES:
        return None
    return match[1], match[3]


def name_of(label: str) -> str:
    """What a percept's row is called in the panel."""
    definition = definition_in(label)
    return definition[0] if definition else label
