"""Events, relations, clusters and entities, and their place on a Doc."""

from .entities import entity_score, get_entities, set_entities
from .extensions import register_extensions
from .items import Argument, Cluster, Event, Relation
from .scope import declare_labels
from .storage import realign
from .views import (
    get_clusters,
    get_events,
    get_relations,
    set_clusters,
    set_events,
    set_relations,
)

__all__ = [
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
