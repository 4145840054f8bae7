"""How each kind moves: its clips."""
