"""Set the measured courts against their parliaments."""

from legal_entropy_utils.analysis.atlas import (
    MAIN_METHOD,
    METHODS,
    parliament_folds,
    published_parliaments,
    relative,
)
from legal_entropy_utils.errors import InputError
from legal_entropy_utils.runner.jobs import Tables


def with_relative(tables: Tables) -> Tables:
    """The jobs' tables, with each court set against the study's or the published parliaments."""
    if "courts" not in tables:
        return tables
    courts, folds = tables["courts"], tables["court_folds"]
    if "tradition" in courts:
        parliaments = parliament_folds(courts, folds)
        if silent := set(courts["language"]) - set(parliaments["language"]):
            raise InputError(
                f"The parliament in {min(silent)!r} has too little text for the atlas."
            )
        folds = folds.drop(parliaments.index)
    else:
        parliaments = published_parliaments()
        tables = {name: table for name, table in tables.items() if name != "court_folds"}
    placed = relative(folds, parliaments, METHODS[MAIN_METHOD]).drop(columns="parliament_error")
    return tables | {"courts": courts.join(placed, on="corpus")}
