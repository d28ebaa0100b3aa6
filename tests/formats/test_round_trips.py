"""Any Doc comes back from a format with all that the format can hold."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_dygie import read_docs, write_docs
from spacy_dygie.annotations.offsets import Offsets
from spacy_dygie.annotations.rows import get_rows
from spacy_dygie.annotations.storage import LAYERS, Row, span_at
from spacy_dygie.formats.characters import Labels, build_doc, merge_clusters

WORDS = [
    "Ann",
    "IL-2R",
    "Zoë",
    "😀",
    "北京",
    "=1",
    "<b>",
    "T1",
    "#",
    '"',
    "e\u0301",
    ".",
]
GAPS = ["", " ", " ", "  ", "\n", "\r\n", "\t", "\u00a0", "\u2028", "\n\n", "\x1c"]
LABELS = ["A", "Life.Die", "Arg0", "é-x"]
FIELDS = st.dictionaries(
    st.sampled_from(["url", "dataset"]),
    st.none() | st.integers(0, 9) | st.text(max_size=3),
)


@st.composite
def documents(draw, blank, labels=LABELS, scores=(1.0,)):
    parts = st.lists(
        st.tuples(st.sampled_from(WORDS), st.sampled_from(GAPS)), max_size=9
    )
    text = draw(st.sampled_from(["", "\n ", "\ufeff"])) + "".join(
        map("".join, draw(parts))
    )
    solid = [i for i, c in enumerate(text) if not c.isspace() and c != "\ufeff"]

    @st.composite
    def row(draw):
        first, last = sorted(draw(st.sampled_from(solid)) for _ in range(2))
        label, score = draw(st.sampled_from(labels)), draw(st.sampled_from(scores))
        return Row(first, last + 1, label, score)

    def layer(item):
        return draw(st.none() | (st.lists(item, max_size=4) if solid else st.just([])))

    pair = st.builds(
        lambda a, b: [a, a._replace(start=b.start, end=b.end)], row(), row()
    )
    several = st.lists(row(), min_size=1, max_size=4)
    entities, relations, clusters = layer(row()), layer(pair), layer(several)
    clusters = clusters and merge_clusters(clusters)
    doc = build_doc(blank, text, Labels(entities, relations, clusters, layer(several)))
    doc.user_data["id"] = draw(st.sampled_from(["a", "sub/é b"]))
    if fields := draw(FIELDS):
        doc.user_data["fields"] = fields
    return doc


def held(doc, *, spacing=True):
    """Each layer's items, by characters or else by those that are not white space."""
    offsets = Offsets(doc)

    def row(r):
        return (*(r[:2] if spacing else offsets(span_at(doc, r.start, r.end))), *r[2:])

    layers = {layer: get_rows(doc, layer) for layer in LAYERS}
    return {
        layer: records and sorted([*map(row, record)] for record in records)
        for layer, records in layers.items()
    }


def round_trip(doc, format, blank):
    lost = Counter()
    with TemporaryDirectory() as folder:
        path = Path(folder, "out.spacy" if format == "spacy" else "out")
        write_docs([doc], path, format, lost)
        (after,) = read_docs(path, blank)
    return after, +lost


ANY = {"labels": [*LABELS, "a b:c2"], "scores": (1.0, 0.5, 0.1234, 0.0)}


@pytest.mark.parametrize("format", ["spacy", "jsonl"])
@given(data=st.data())
def test_ours_lose_nothing(blank, format, data):
    doc = data.draw(documents(blank, **ANY))
    after, _ = round_trip(doc, format, blank)
    assert (after.text, after.user_data, held(after)) == (
        doc.text,
        doc.user_data,
        held(doc),
    )


@pytest.mark.parametrize("scores", [(1.0,), ANY["scores"]], ids=["gold", "predicted"])
@given(data=st.data())
def test_dygie_loses_only_the_spacing(blank, scores, data):
    doc = data.draw(documents(blank, ANY["labels"], scores))
    after, lost = round_trip(doc, "dygie", blank)
    assert [t.text for t in after] == [t.text for t in doc if not t.is_space]
    assert held(after, spacing=False) == held(doc, spacing=False)
    assert after.user_data == doc.user_data
    assert set(lost) == ({"documents' spacing"} if after.text != doc.text else set())


@given(data=st.data())
def test_brat_keeps_text_and_items_but_no_empty_layer(blank, data):
    doc = data.draw(documents(blank))
    after, _ = round_trip(doc, "brat", blank)
    assert (after.text, after.user_data["id"]) == (doc.text, doc.user_data["id"])
    assert held(after) == {layer: items or None for layer, items in held(doc).items()}
