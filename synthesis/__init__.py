"""Text to timed speech, and the Python API."""
