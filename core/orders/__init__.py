"""Orders: which mind's order wins, what each verb does, and how an order ends."""
