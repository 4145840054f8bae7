"""The director: its settings, its shot list and its buttons."""
