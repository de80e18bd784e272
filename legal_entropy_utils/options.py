"""The base of every table in a study file."""

from typing import Annotated

from pydantic import BaseModel, Field

Words = Annotated[int, Field(ge=1_000)]


class Options(BaseModel, frozen=True, extra="forbid"):
    """A misspelt key is an error, not a silent default."""
