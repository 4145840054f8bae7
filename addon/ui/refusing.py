"""How an operator says no: its work raises OffbookError, which is reported, and it is cancelled."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from ...core.world.messages import OffbookError
from ..baked.store import store_messages

Execute = Callable[[Any, Any], Any]


def refuse(operator: Any, context: Any, error: OffbookError, is_listed: bool = False) -> Any:
    """One that is listed also replaces the scene's messages, with its remedy's button."""
    if is_listed:
        store_messages(context.scene, [error.message])
    operator.report({"ERROR"}, str(error))
    return {"CANCELLED"}


def may_refuse(execute: Execute, is_listed: bool = False) -> Execute:
    """Decorates an operator's `execute`."""

    @wraps(execute)
    def guarded(operator: Any, context: Any) -> Any:  # Blender counts these arguments
        try:
            return execute(operator, context)
        except OffbookError as error:
            return refuse(operator, context, error, is_listed)

    return guarded


may_refuse_in_messages = partial(may_refuse, is_listed=True)
