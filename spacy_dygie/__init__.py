"""DyGIE++ for spaCy: entities, relations, coreference and events.

Every spaCy process imports this package for its factories, so it loads nothing
until a name is asked for. Asking for one also registers the Doc extensions.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .annotations import *  # noqa: F403
    from .api.check import check as check
    from .api.convert import convert as convert
    from .api.evaluate import evaluate as evaluate
    from .api.extract import extract as extract
    from .api.train import train as train
    from .api.view import render as render
    from .api.view import view as view
    from .formats import read_docs as read_docs
    from .formats import write_docs as write_docs
    from .formats.graph import to_graph as to_graph
    from .formats.tables import to_tables as to_tables
    from .pipeline.analyses import coref_attention as coref_attention
    from .pipeline.analyses import coref_corrections as coref_corrections

__version__ = "0.1.0"

_MODULES = {
    "annotations": """Argument Cluster Event Relation declare_labels entity_score
        get_clusters get_entities get_events get_relations realign register_extensions
        set_clusters set_entities set_events set_relations""",
    "api.check": "check",
    "api.convert": "convert",
    "api.evaluate": "evaluate",
    "api.extract": "extract",
    "api.train": "train",
    "api.view": "render view",
    "formats": "read_docs write_docs",
    "formats.graph": "to_graph",
    "formats.tables": "to_tables",
    "pipeline.analyses": "coref_attention coref_corrections",
}
_HOMES = {name: home for home, names in _MODULES.items() for name in names.split()}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    import_module(".annotations", __name__).register_extensions()
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)
