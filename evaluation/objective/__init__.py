"""How close voices come to their speaker's recordings."""
