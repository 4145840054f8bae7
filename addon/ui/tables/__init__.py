"""The grid editor for behavior tables, and the panel for emitters."""
