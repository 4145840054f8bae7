"""The values that a character gives to its program's parameters."""

from typing import Any

from ...core.minds.cml.language import CmlError, Parameter, ParameterKind, parse
from .texts import contents_of

WHOLE_THINGS = {"AGENT", "HERO", "PROP"}


def parameters_of(text: Any) -> list[Parameter]:
    """Raises CmlError for a text that does not parse."""
    return parse(contents_of(text), text.name).parameters


def field_of(parameter: Parameter) -> str:
    """The property of a setting that holds this kind of value."""
    return parameter.kind.value.lower()


def setting_for(settings: Any, parameter: Parameter) -> Any:
    """None if it has not been set, or was set when the parameter was of another kind."""
    setting = settings.program_settings.get(parameter.name)
    return setting if setting and setting.kind == parameter.kind.value else None


def program_settings_of(settings: Any, scale: float) -> tuple[tuple[str, Any], ...]:
    """In metres and seconds, with objects by name."""
    try:
        parameters = parameters_of(settings.program) if settings.program else []
    except CmlError:
        return ()  # The mind reports it, as the fault of the character that has the program.
    return tuple(
        (parameter.name, _value(setting, parameter, scale))
        for parameter in parameters
        if (setting := setting_for(settings, parameter))
    )


def _value(setting: Any, parameter: Parameter, scale: float) -> Any:
    value = getattr(setting, field_of(parameter))
    if parameter.kind == ParameterKind.THING:
        return _whole(value).name if value else None
    if isinstance(value, float):
        # Blender holds single precision, in which 0.1 is not the 0.1 of a program.
        return float(f"{value * (scale if parameter.kind == ParameterKind.LENGTH else 1):.7g}")
    return value


def _whole(obj: Any) -> Any:
    """The character or prop that an object is a part of, or else itself."""
    part = obj
    while part and part.offbook.role not in WHOLE_THINGS:
        part = part.parent
    return part or obj
