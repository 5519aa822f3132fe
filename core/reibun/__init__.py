"""Intents and semantic features from spontaneous speech, by alignment with stored examples."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from reibun.entities import EntityType
    from reibun.errors import InvalidDataError, InvalidRequestError, ReibunError, StaleBaseError
    from reibun.examples import Example
    from reibun.extractor import Extractor
    from reibun.requests import Request
    from reibun.results import Feature, Intent, Match, Result, Span
    from reibun.settings import Settings
    from reibun.thesaurus import Thesaurus

__all__ = [
    "EntityType",
    "Example",
    "Extractor",
    "Feature",
    "Intent",
    "InvalidDataError",
    "InvalidRequestError",
    "Match",
    "ReibunError",
    "Request",
    "Result",
    "Settings",
    "Span",
    "StaleBaseError",
    "Thesaurus",
]

# In the order of their cost: only the last one imports Numba.
_MODULES = ("errors", "results", "settings", "examples", "entities", "requests", "thesaurus", "extractor")


def __getattr__(name: str) -> Any:
    """Import on first use, so that clients and `reibun --help` start quickly."""
    if name not in __all__:
        raise AttributeError(f"module 'reibun' has no attribute {name!r}")
    modules = (importlib.import_module(f"reibun.{module}") for module in _MODULES)
    return next(getattr(module, name) for module in modules if hasattr(module, name))
