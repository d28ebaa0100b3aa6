"""Results as one HTML page that needs no network."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from itertools import pairwise
from typing import Any

from jinja2 import Environment, PackageLoader
from spacy.tokens import Doc

from ..progress import track
from ..scoring.corrections import NO_ENTITY, Corrections
from .document import Attention, describe

_TEMPLATES = Environment(loader=PackageLoader(__package__), autoescape=True)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}


class Page(str):
    """The HTML itself. In Jupyter a frame keeps its styles from the notebook's."""

    def _repr_html_(self) -> str:
        style = "width: 100%; height: 480px; border: 0"
        return (
            f'<iframe title="Results" style="{style}" srcdoc="{escape(self)}"></iframe>'
        )

    def __repr__(self) -> str:
        return f"<an HTML page of {len(self):,} characters>"


def render_page(
    docs: Sequence[Doc],
    gold: Sequence[Doc | None],
    attention: Sequence[Attention] | None = None,
    corrections: Corrections | None = None,
) -> Page:
    """gold, attention: one for each Doc."""
    each = zip(docs, gold, attention or [()] * len(docs), strict=True)
    documents = [describe(*three) for three in track(each, "Drawing", len(docs))]
    html = _TEMPLATES.get_template("page.html").render(
        documents=documents,
        pairwise=pairwise,
        attention=attention is not None,
        matrices=_matrices(corrections) if corrections else [],
    )
    return Page(html)


def _matrices(corrections: Corrections) -> list[dict[str, Any]]:
    both = corrections.corrected + corrections.broken
    labels = sorted(
        {x for pair in both for x in pair}, key=lambda x: (x == NO_ENTITY, x)
    )

    def matrix(title: str, columns: str, counts: Counter) -> dict[str, Any]:
        return {
            "title": title,
            "columns": columns,
            "total": counts.total(),
            "most": max(both.values(), default=1),
            "rows": {
                right: [counts[right, wrong] for wrong in labels] for right in labels
            },
        }

    return [
        matrix("CorefProp corrected", "without it", corrections.corrected),
        matrix("CorefProp broke", "with it", corrections.broken),
    ]
