"""An action's motion on the reference skeleton, which Add Clips keeps with it for matching."""

import base64
from typing import Any

from ...core.perform.library.reference import ReferenceMotion
from .. import actions

CAPTURE = "offbook_capture"


def store_capture(action: Any, motion: ReferenceMotion) -> None:
    data = base64.b64encode(motion.to_bytes()).decode()
    action[CAPTURE] = {"keys": actions.digest_curves(actions.fcurves(action)), "motion": data}


def stored_capture(action: Any) -> ReferenceMotion | None:
    """None once the animator has changed its keys, since those then count."""
    stored = action.get(CAPTURE)
    if stored is None or stored["keys"] != actions.digest_curves(actions.fcurves(action)):
        return None
    return ReferenceMotion.from_bytes(base64.b64decode(stored["motion"]))
