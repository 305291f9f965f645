"""One audio file for each row of a file."""
