"""What the config's names of methods and metrics stand for."""

from typing import Any, NamedTuple

from ldfa._suite.methods import METHODS
from ldfa._suite.moved_estimators import current_path
from ldfa._suite.planning.config import Config, look_up
from ldfa._suite.scoring.metrics import METRICS, Metric


class Definition(NamedTuple):
    estimator: str
    parameters: dict[str, Any]
    searched_as: str = ""  # the method whose search decides the parameters in `left_to_search`
    left_to_search: frozenset[str] = frozenset()


def method_definition(config: Config, name: str) -> Definition:
    """A method's estimator and parameters, laid over those of any method that it is `like`."""
    is_known = name in METHODS
    method = config["methods"].get(name, {}) if is_known else look_up(config, "methods", name)
    if "like" in method:
        base = method_definition(config, method["like"])
    elif is_known or "estimator" in method:
        base = Definition(METHODS[name].estimator if is_known else "", {})
    else:
        raise ValueError(
            f"The method {name!r} needs an `estimator`, or another method to be `like`."
        )
    estimator = current_path(method.get("estimator", base.estimator))
    searched = method.get("search", {})
    tuned = {key: value for key, value in method.get("tuned", {}).items() if key not in searched}
    given = tuned | method.get("parameters", {})
    if searched:
        return Definition(estimator, base.parameters | given, name, frozenset(searched))
    left_to_search = base.left_to_search.difference(given)
    return Definition(estimator, base.parameters | given, base.searched_as, left_to_search)


def metric_definition(config: Config, name: str) -> Metric:
    """A built-in metric, one of the config's, or the path of a function that scores clusters."""
    entry = config["metrics"].get(name, {})
    if "function" in entry:
        lower_is_better = entry.get("lower_is_better", False)
        return Metric(entry.get("of", "clusters"), entry["function"], lower_is_better)
    if name in METRICS:
        return METRICS[name]
    if "." in name:
        return Metric("clusters", name)
    raise ValueError(
        f"There is no metric {name!r}. Give it a `function` under `metrics`, or choose from: "
        f"{', '.join(METRICS)}."
    )
