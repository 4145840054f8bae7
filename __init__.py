"""Offbook: direct characters in Blender. Scripts use `offbook.api`."""


def register() -> None:
    """Switch the add-on on. Imported late, so that `api` loads without Blender."""
    from . import addon
    from .sample_scenes.opening import OFFBOOK_OT_open_sample

    addon.register(_run_command, OFFBOOK_OT_open_sample)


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
