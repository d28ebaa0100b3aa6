from collections import Counter

import pytest
import srsly

from spacy_dygie.annotations import (
    get_clusters,
    get_entities,
    get_events,
    get_relations,
)
from spacy_dygie.annotations.storage import ID
from spacy_dygie.formats.phee import read_phee
from spacy_dygie.formats.summary import count_annotations

WORDS = ["Zorbex", " ", "led", "to", "hiccups", "and", "sleep", "."]
EVENTS = [
    [[2, 3, "Adverse"], [0, 0, "Treatment"], [0, 0, "Drug"], [4, 4, "Effect"]],
    [[2, 3, "Therapeutic"], [6, 6, "Effect"]],
]


def line(name, events=()):
    return {"id": name, "sentence": WORDS, "ner": [], "relation": [], "event": events}


def write(assets, files, lists):
    (assets / "phee").mkdir()
    (assets / "textee" / "phee").mkdir(parents=True)
    for split in ("train", "dev", "test"):
        srsly.write_jsonl(assets / "phee" / f"{split}.json", files.get(split, []))
        ids = "\n".join(lists.get(split, ""))
        (assets / "textee" / "phee" / f"{split}.txt").write_text(ids)
    return assets


def test_textee_regroups_the_files(blank, tmp_path):
    files = {"train": [line("a"), line("b")], "dev": [line("c")], "test": [line("d")]}
    lost = Counter()
    write(tmp_path, files, {"train": "d", "test": "ca"})
    splits = read_phee(tmp_path, blank, lost)
    ids = {split: [doc.user_data[ID] for doc in docs] for split, docs in splits.items()}
    assert ids == {"train": ["d"], "dev": [], "test": ["a", "c"]}
    assert +lost == {"sentences that are in no split": 1}


def test_events_are_whole_and_the_only_layer(blank, tmp_path):
    write(tmp_path, {"train": [line("a", EVENTS)]}, {"train": "a"})
    [doc] = read_phee(tmp_path, blank, Counter())["train"]
    assert doc.text == "Zorbex led to hiccups and sleep ."
    assert list(map(repr, get_events(doc))) == [
        "Event(Adverse 'led to', Treatment='Zorbex', Drug='Zorbex', Effect='hiccups')",
        "Event(Therapeutic 'led to', Effect='sleep')",
    ]
    assert [get_entities(doc), get_relations(doc), get_clusters(doc)] == [None] * 3


@pytest.mark.parametrize(
    ("lines", "lists", "message"),
    [
        ([line("a")], {"dev": "z"}, "dev.txt: the corpus has no sentence z"),
        ([line("a")], {"train": "a", "test": "a"}, "test.txt: a is in train.txt too"),
        ([{"id": "a", "context": "Hi"}], {}, "train.json, line 1: .* data/eeqa"),
        ([line("a", [[[8, 8, "Adverse"]]])], {}, "line 1: .* has tokens 0 to 7"),
    ],
)
def test_bad_files_are_named(blank, tmp_path, lines, lists, message):
    with pytest.raises(ValueError, match=message):
        read_phee(write(tmp_path, {"train": lines}, lists), blank, Counter())


def test_the_corpus_has_its_published_size(blank, corpora):
    if not all((corpora / name).is_dir() for name in ("phee", "textee")):
        pytest.skip("needs the public corpus phee and TextEE's split")
    lost = Counter()
    counts = [count_annotations(d) for d in read_phee(corpora, blank, lost).values()]
    assert [c["events"] for c in counts] == [3003, 1011, 1005]
    assert sum(counts, Counter()) == {
        "documents": 4827,
        "sentences": 4827,
        "events": 5019,
        "arguments": 25760,
    }
    assert not +lost
