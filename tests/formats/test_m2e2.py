import json
import zipfile
from collections import Counter

import pytest

from spacy_dygie.annotations import (
    get_clusters,
    get_entities,
    get_events,
    get_relations,
)
from spacy_dygie.annotations.storage import ID
from spacy_dygie.formats.m2e2 import read_m2e2
from spacy_dygie.formats.summary import count_annotations


def sentence(name, who, end=2):
    person = {"start": 0, "end": end}
    event = {
        "trigger": {"start": 2, "end": 4},
        "event_type": "Contact:Meet",
        "arguments": [person | {"role": "Entity"}],
    }
    return {
        "sentence_id": name,
        "sentence": f"Mayor {who} sat down",
        "words": ["Mayor", who, "sat", "down", "."],
        "golden-entity-mentions": [person | {"entity-type": "PER"}],
        "golden-event-mentions": [event],
    }


def write(assets, sentences, member="text_only_event.json", **lists):
    (assets / "m2e2").mkdir()
    (assets / "textee" / "m2e2").mkdir(parents=True)
    with zipfile.ZipFile(assets / "m2e2" / "m2e2_annotations.zip", "w") as archive:
        archive.writestr(f"m2e2_annotations/{member}", json.dumps(sentences))
    for split in ("train", "dev", "test"):
        (assets / "textee" / "m2e2" / f"{split}.txt").write_text(lists.get(split, ""))
    return assets


@pytest.fixture
def splits(blank, tmp_path):
    people = {"N_a_10": "Cy", "N_b_0": "Di", "N_a_2": "Al", "N_a_3": "Bo"}
    sentences = [sentence(name, who) for name, who in people.items()]
    write(tmp_path, sentences, train="N_a_10\nN_b_0\nN_a_2\n", test="N_a_3\n")
    return read_m2e2(tmp_path, blank, Counter())


def test_an_article_is_in_order_and_keeps_to_its_split(splits):
    found = {
        split: {doc.user_data[ID]: [s.text for s in doc.sents] for doc in docs}
        for split, docs in splits.items()
    }
    assert found == {
        "train": {
            "N_a": ["Mayor Al sat down .", "Mayor Cy sat down ."],
            "N_b": ["Mayor Di sat down ."],
        },
        "dev": {},
        "test": {"N_a": ["Mayor Bo sat down ."]},
    }


def test_spans_move_with_their_sentence(splits):
    doc = splits["train"][0]
    entities = [(span.text, span.label_) for span in get_entities(doc)]
    assert entities == [("Mayor Al", "PER"), ("Mayor Cy", "PER")]
    assert [(event.trigger.start, repr(event)) for event in get_events(doc)] == [
        (2, "Event(Contact:Meet 'sat down', Entity='Mayor Al')"),
        (7, "Event(Contact:Meet 'sat down', Entity='Mayor Cy')"),
    ]
    assert get_relations(doc) is None and get_clusters(doc) is None


def test_a_bad_span_names_its_article(blank, tmp_path):
    write(tmp_path, [sentence("N_a_0", "Al", end=9)], dev="N_a_0")
    with pytest.raises(ValueError, match=r"annotations\.zip, article N_a: "):
        read_m2e2(tmp_path, blank, Counter())


@pytest.mark.parametrize("cut", [False, True])
def test_another_archive_or_half_of_one_is_refused(blank, tmp_path, cut):
    write(tmp_path, [], member="other.json")
    path = tmp_path / "m2e2" / "m2e2_annotations.zip"
    if cut:
        path.write_bytes(path.read_bytes()[:40])
    with pytest.raises(ValueError, match=r"annotations\.zip: .* fetch it again"):
        read_m2e2(tmp_path, blank, Counter())


def test_the_corpus_has_its_published_size(blank, corpora):
    if not (corpora / "textee").is_dir():
        pytest.skip("needs TextEE's split")
    lost = Counter()
    splits = read_m2e2(corpora, blank, lost)
    counts = [count_annotations(docs) for docs in splits.values()]
    assert [c["events"] for c in counts] == [748, 183, 174]
    total = sum(counts, Counter())
    assert [total["sentences"], total["arguments"]] == [6013, 1659]
    assert not +lost
    events = [e for docs in splits.values() for doc in docs for e in get_events(doc)]
    assert all(a.span.label_ for e in events for a in e.arguments)  # all are entities
