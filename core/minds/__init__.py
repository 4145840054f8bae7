"""What decides which orders a character follows. No mind imports another."""
