"""Offbook: direct characters in Blender. Scripts use `offbook.api`."""


def register() -> None:
    """Switch the add-on on. Imported late, so that `api` loads without Blender."""
    from . import addon

    addon.register(_run_command)


def unregister() -> None:
    """Switch the add-on off."""
    from . import addon

    addon.unregister()


def _run_command(arguments: list[str]) -> int:
    from .cli import main

    try:
        return main(arguments)
    except SystemExit as stop:  # argparse's way of ending, which Blender would call a crash
        return int(stop.code or 0)
