"""One sentence's words to its samples."""
