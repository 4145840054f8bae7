"""The panel's goals."""
