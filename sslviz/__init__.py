"""Label a few dozen items, and let the rest follow."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sslviz.labeler import Labeler
    from sslviz.models import HarmonicClassifier, LapRLSClassifier, SSLMLPClassifier, load_model
    from sslviz.notebook import open as open
    from sslviz.propagation import harmonic
    from sslviz.queries import expected_error

__all__ = [
    "HarmonicClassifier",
    "Labeler",
    "LapRLSClassifier",
    "SSLMLPClassifier",
    "expected_error",
    "harmonic",
    "load_model",
]
"""Without `open`, so that a star import leaves Python's own in place."""

_HOMES = {
    "HarmonicClassifier": "models",
    "Labeler": "labeler",
    "LapRLSClassifier": "models",
    "SSLMLPClassifier": "models",
    "expected_error": "queries",
    "harmonic": "propagation",
    "load_model": "models",
    "open": "notebook",
}


def __getattr__(name: str) -> Any:
    """Each name is imported when first used, so that `sslviz --help` waits for none of them."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
