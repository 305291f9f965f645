"""A corpus to aligned acoustic features. Needs no torch."""
