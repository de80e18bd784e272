"""File formats: the bytes of one file to its text or its rows."""
