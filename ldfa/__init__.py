"""Local Deep-Feature Alignment, FastLDFA and RLGS as scikit-learn transformers."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ldfa._warnings import DataWarning, LDFAWarning, MapWarning, NoveltyWarning, ReadingWarning

if TYPE_CHECKING:
    from ldfa import baselines as baselines
    from ldfa._faithfulness.assessment import assess
    from ldfa._fast_ldfa import FastLDFA
    from ldfa._ldfa import LDFA
    from ldfa._rlgs import RLGS
    from ldfa._tool.embedding import embed
    from ldfa._tool.map import Map
    from ldfa._tool.storing import load, save

__version__ = "0.3.0"
__all__ = ["LDFA", "RLGS", "FastLDFA", "Map", "assess", "embed", "load", "save"]
__all__ += ["DataWarning", "LDFAWarning", "MapWarning", "NoveltyWarning", "ReadingWarning"]

# Imported on first use, so that `ldfa --help` and the Snakefile start at once.
_HOMES = {
    "LDFA": "_ldfa",
    "RLGS": "_rlgs",
    "FastLDFA": "_fast_ldfa",
    "embed": "_tool.embedding",
    "Map": "_tool.map",
    "assess": "_faithfulness.assessment",
    "load": "_tool.storing",
    "save": "_tool.storing",
}


def __getattr__(name: str) -> Any:
    if name == "baselines":
        return import_module("ldfa.baselines")
    if name not in _HOMES:
        raise AttributeError(f"module 'ldfa' has no attribute {name!r}")
    return getattr(import_module(f"ldfa.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__, "baselines"})
