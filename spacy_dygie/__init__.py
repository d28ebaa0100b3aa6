"""DyGIE++ for spaCy: entities, relations, coreference and events.

Every spaCy process imports this package for its factories, so it loads nothing
until a name is asked for. Asking for one also registers the Doc extensions.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .annotations import *  # noqa: F403

__version__ = "0.1.0"
__all__ = [  # noqa: F405
    "Argument",
    "Cluster",
    "Event",
    "Relation",
    "declare_labels",
    "entity_score",
    "get_clusters",
    "get_entities",
    "get_events",
    "get_relations",
    "realign",
    "register_extensions",
    "set_clusters",
    "set_entities",
    "set_events",
    "set_relations",
]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    annotations = import_module(".annotations", __name__)
    annotations.register_extensions()
    return getattr(annotations, name)
