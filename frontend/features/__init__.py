"""Pronounced words to the inputs of the networks."""
