"""The `doc._` and `span._` attributes."""

import warnings
from collections.abc import Callable
from typing import Any, NoReturn

from spacy.tokens import Doc, Span

from . import views


def _refuse_span(span: Span, value: object) -> NoReturn:
    raise AttributeError("A Span's annotations are a view: assign them to its Doc.")


# Named functions only: spawned processes receive the extensions by pickle.
_EXTENSIONS: list[tuple[Any, str, Callable[..., Any], Callable[..., Any]]] = [
    (Doc, "events", views.get_events, views.set_events),
    (Doc, "relations", views.get_relations, views.set_relations),
    (Doc, "coref_clusters", views.get_clusters, views.set_clusters),
    (Span, "events", views.get_events, _refuse_span),
    (Span, "relations", views.get_relations, _refuse_span),
]


def register_extensions() -> None:
    """Add our extensions, leaving alone any name that other code has taken."""
    for owner, name, getter, setter in _EXTENSIONS:
        if not owner.has_extension(name):
            owner.set_extension(name, getter=getter, setter=setter)
        elif owner.get_extension(name)[2] is not getter:
            warnings.warn(
                f"{owner.__name__}._.{name} belongs to other code and stays as it is. "
                f"Read spacy-dygie's with spacy_dygie.{getter.__name__}().",
                stacklevel=1,
            )
