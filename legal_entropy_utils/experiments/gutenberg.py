"""The Gutenberg texts on which the course measures English."""

from pathlib import PurePosixPath

from legal_entropy_utils.sampling.prepared import Files


def gutenberg_books(files: Files) -> dict[str, str]:
    """Each book's text as it came, by its name, such as `austen-emma`."""
    return {PurePosixPath(name).stem: data.decode("latin-1") for name, data in files}
