"""What every engine shares: the Stage, the Take, geometry and messages."""
