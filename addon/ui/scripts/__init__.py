"""The Script panel: importing a screenplay or a play, and correcting its breakdown."""
