"""Groups, doors, pastimes and events: their settings, operators and panels."""
