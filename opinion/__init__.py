"""Follow one topic across news sites, notice boards and microblogs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from opinion.extraction.article import extract_article
    from opinion.extraction.lists import extract_list
    from opinion.topics.loading import load_topic

__all__ = ["extract_article", "extract_list", "load_topic"]

# Imported on first use, so that commands start fast.
_MODULES = {
    "extract_article": "opinion.extraction.article",
    "extract_list": "opinion.extraction.lists",
    "load_topic": "opinion.topics.loading",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'opinion' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
