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
    method = (
        config["methods"].get(name, {}) if name in METHODS else look_up(config, "methods", name)
    )
    if "like" in method:
        base = method_definition(config, method["like"])
    elif name in METHODS or "estimator" in method:
        base = Definition(METHODS[name].estimator if name in METHODS else "", {})
    else:
        raise ValueError(
            f"The method {name!r} needs an `estimator`, or another method to be `like`."
        )
    searched = method.get("search", {})
    own = {key: value for key, value in method.get("tuned", {}).items() if key not in searched}
    own |= method.get("parameters", {})
    search = (name, searched) if searched else (base.searched_as, base.left_to_search - own.keys())
    estimator = current_path(method.get("estimator", base.estimator))
    return Definition(estimator, base.parameters | own, search[0], frozenset(search[1]))


def metric_definition(config: Config, name: str) -> Metric:
    """A built-in metric, one of the config's, or the path of a function that scores clusters."""
    if "function" in (own := config["metrics"].get(name, {})):
        return Metric(own.get("of", "clusters"), own["function"], own.get("lower_is_better", False))
    if name in METRICS:
        return METRICS[name]
    if "." in name:
        return Metric("clusters", name)
    raise ValueError(
        f"There is no metric {name!r}. Give it a `function` under `metrics`, or choose from: "
        f"{', '.join(METRICS)}."
    )
