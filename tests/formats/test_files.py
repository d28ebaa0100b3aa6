"""What holds for every format: limits, broken files, and outputs that stay whole."""

import gzip
import json
import zlib

import pytest
import srsly
from spacy.tokens import DocBin

from spacy_dygie import convert, read_docs, write_docs
from spacy_dygie.formats.names import WRITTEN

from ..toy import arrest, bank, results


def entity(**fields):
    span = {"start": 0, "end": 2, "label": "X"} | fields
    return json.dumps({"text": "Hi", "entities": [span]})


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.jsonl", "[" * 100_000, ", line 1: it is nested over 100 levels"),
        (
            "a.jsonl",
            '{"text": "", "x": ' + "[" * 200 + "]" * 200 + "}",
            ".*over 100 lev",
        ),
        ("a.jsonl", '{"text": "", "x": ' + "9" * 30 + "}", ", line 1: .* too long"),
        ("a.jsonl", '{"text": "", "x": ' + "9" * 9000 + "}", ", line 1: .* too long"),
        ("a.jsonl", '{"text": "", "id": "\\ud83d"}', ".* not UTF-8"),
        ("a.jsonl", '\n"Hi"', ", line 2: a document must be a JSON object"),
        ("a.jsonl", entity(score=float("nan")), ", line 1: .* the score nan"),
        ("a.jsonl", entity(label=""), ", line 1: .* empty label"),
        ("a.jsonl", entity(start="0"), ", line 1: .* another shape"),
        ("a.jsonl", entity(end=9), ", line 1: .* outside the text"),
        ("a.jsonl.gz", b"plain", ": Not a gzipped file"),
        (
            "a.jsonl.gz",
            gzip.compress(b"{}" * 99, mtime=0)[:-9],
            ": Compressed file ended",
        ),
        ("a.jsonl.gz", gzip.compress(b"", mtime=0)[:10] + b"\xff" * 9, ": Error -3"),
        ("a.spacy", zlib.compress(srsly.msgpack_dumps({})), " is not a DocBin"),
        ("a.spacy", zlib.compress(srsly.msgpack_dumps(3)), " is not a DocBin"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_named_with_its_cause(blank, tmp_path, name, content, cause):
    content = content.encode() if isinstance(content, str) else content
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=name + cause):
        list(read_docs(tmp_path / name, blank))


@pytest.mark.parametrize(
    ("limit", "name", "format"),
    [
        ("records.MAX_JSON", "a.jsonl", "jsonl"),
        ("files.MAX_TEXT", "a.jsonl", "jsonl"),
        ("files.MAX_TEXT", "a", "brat"),
        ("docbin.MAX_BYTES", "a.spacy", "spacy"),
    ],
)
def test_what_is_past_a_limit_is_refused(
    blank, tmp_path, monkeypatch, limit, name, format
):
    write_docs([blank("word " * 1000)], tmp_path / name, format)
    monkeypatch.setattr(f"spacy_dygie.formats.{limit}", 2000)
    with pytest.raises(ValueError, match="over 2,000 .* the limit"):
        list(read_docs(tmp_path / name, blank))


def test_a_folder_is_read_whatever_formats_it_has(blank, tmp_path):
    write_docs([arrest(blank)], tmp_path / "a.spacy.gz")
    write_docs([bank(blank)], tmp_path / "more" / "b.jsonl")
    (tmp_path / "README.md").write_text("Mine")
    (tmp_path / "._b.jsonl").write_bytes(b"\x00\x05")
    found = read_docs(tmp_path, blank)
    assert [*map(results, found)] == [results(arrest(blank)), results(bank(blank))]


@pytest.mark.parametrize("format", WRITTEN)
def test_a_failed_write_leaves_everything_as_it_was(blank, tmp_path, format):
    def failing():
        yield bank(blank)
        raise KeyboardInterrupt

    def state():
        return {p: p.is_file() and p.read_bytes() for p in tmp_path.rglob("*")}

    if format != "brat":
        write_docs([arrest(blank)], tmp_path / "out", format)
    before = state()
    with pytest.raises(KeyboardInterrupt):
        write_docs(failing(), tmp_path / "out", format)
    assert state() == before


def test_a_private_file_stays_private(blank, tmp_path):
    (path := tmp_path / "out.jsonl").touch(0o600)
    write_docs([blank("Hi")], path)
    assert path.stat().st_mode & 0o777 == 0o600 and "Hi" in path.read_text()


def test_spacys_own_entities_are_read_and_its_other_layers_counted(blank, tmp_path):
    doc = blank("Ann left")
    doc.ents, doc.spans["sc"], doc[0].tag_ = [doc.char_span(0, 3, "PER")], [], "NNP"
    DocBin(docs=[doc]).to_disk(tmp_path / "a.spacy")
    summary = convert(tmp_path / "a.spacy", tmp_path / "a.jsonl")
    assert summary.counts["entities"] == 1
    assert set(summary.lost) == {'"sc" span groups', "documents' tags and parses"}
