"""Samples and timed words to files, pipes and the sound card."""
