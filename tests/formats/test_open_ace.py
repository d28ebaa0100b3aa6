import pytest
import srsly

from spacy_dygie.formats.open_ace import read_open_ace
from spacy_dygie.formats.summary import count_annotations

from ..toy import ROOT

ASSETS = ROOT / "assets"


def counts(assets, part, nlp):
    found = count_annotations(doc for _, doc in read_open_ace(assets, part, nlp))
    return [found[name] for name in ("sentences", "entities", "relations", "events")]


def test_the_written_part_needs_no_download(blank):
    assert counts(ASSETS, "written", blank) == [2338, 8555, 2019, 3455]


def test_the_real_parts_join_their_text(blank, corpora):
    assert counts(corpora, "voa", blank) == [3562, 20015, 5497, 3083]
    assert counts(corpora, "wikipedia", blank) == [1098, 4688, 1403, 798]


def test_other_text_is_refused(blank, tmp_path):
    for folder in ("open-ace", "redocred"):
        (tmp_path / folder).mkdir()
    passage = {"id": "p", "split": "dev", "sentences": [{"ref": "dev/0/0", "crc32": 1}]}
    srsly.write_jsonl(tmp_path / "open-ace" / "wikipedia.jsonl", [passage])
    srsly.write_json(tmp_path / "redocred" / "dev_revised.json", [{"sents": [["Hi"]]}])
    with pytest.raises(ValueError, match="dev/0/0 is not the one that was labelled"):
        counts(tmp_path, "wikipedia", blank)


def test_no_test_article_is_in_the_corpus():
    held_out = set((ASSETS / "open-ace" / "voa-test-articles.txt").read_text().split())
    passages = srsly.read_jsonl(ASSETS / "open-ace" / "voa.jsonl")
    used = {s["ref"].rsplit("_", 1)[0] for p in passages for s in p["sentences"]}
    assert len(held_out) == 56 and all(name.startswith("VOA_") for name in used)
    assert not used & held_out
