"""The options that Offbook's properties share."""

from typing import Any

# Settings are read once for a bake, so keys on them would mislead. Overrides may change them all.
FIXED: dict[str, Any] = {"options": set(), "override": {"LIBRARY_OVERRIDABLE"}}
HIDDEN: dict[str, Any] = {**FIXED, "options": {"HIDDEN"}}
LENGTH: dict[str, Any] = {**FIXED, "min": 0, "subtype": "DISTANCE", "unit": "LENGTH"}
SPEED: dict[str, Any] = {**FIXED, "min": 0, "unit": "VELOCITY"}
LIST: dict[str, Any] = {**FIXED, "override": {"LIBRARY_OVERRIDABLE", "USE_INSERTION"}}
