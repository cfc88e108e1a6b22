"""The earlier paths of estimators, which configs and the tables' provenance still name."""

MOVED_MODULES = {
    "ldfa._suite.controls.stated": "ldfa._suite.paper_rivals.stated",
    "ldfa._suite.controls.interpolated": "ldfa._suite.paper_rivals.interpolated",
}


def current_path(estimator: str) -> str:
    """Today's path of an estimator that has moved. Any other is returned as it is."""
    for earlier, current in MOVED_MODULES.items():
        if estimator.startswith((f"{earlier}.", f"{earlier}:")):
            return current + estimator.removeprefix(earlier)
    return estimator
