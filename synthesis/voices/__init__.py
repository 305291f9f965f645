"""The voice file, and the voices that come with the package."""
