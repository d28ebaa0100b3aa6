"""On a real Ray, which listens on loopback alone and reports nothing."""

import pandas
import psutil
import pytest

from spacy_dygie import extract
from spacy_dygie.extraction.cluster import connect


@pytest.fixture(scope="module")
def local():
    with connect(None) as ray:
        yield ray


def test_the_results_are_those_of_one_process(local, ace, texts, tmp_path):
    texts.write_text(texts.read_text() + '{"text": 5}\nnot JSON\n')
    alone = extract(texts, tmp_path / "alone.jsonl", model=ace)
    shared = extract(texts, tmp_path / "ray.jsonl", model=ace.path, ray=True, workers=2)
    assert shared.files[0].read_bytes() == alone.files[0].read_bytes()
    assert sorted(shared.skipped) == sorted(alone.skipped) and len(alone.skipped) == 2
    assert shared.counts == alone.counts and alone.counts["events"] >= 40


def test_parquet_in_and_out_over_two_rounds(
    local, trained, texts, tmp_path, monkeypatch
):
    monkeypatch.setattr("spacy_dygie.extraction.cluster.ROUND", 4)
    pandas.read_json(texts, lines=True).to_parquet(source := tmp_path / "in.parquet")
    alone = extract(texts, tmp_path / "alone.parquet", model=trained)
    shared = extract(
        source, tmp_path / "ray.parquet", model=trained, ray=True, workers=1
    )
    for ours, theirs in zip(shared.files, alone.files, strict=True):
        table = pandas.read_parquet(ours)
        assert len(table) >= 20 and table.equals(pandas.read_parquet(theirs))


def test_it_is_closed_to_the_network_and_starts_no_reporter(local):
    processes = psutil.Process().children(recursive=True)
    sockets = [s for process in processes for s in process.net_connections()]
    addresses = {s.laddr.ip.removeprefix("::ffff:") for s in sockets}
    assert "127.0.0.1" in addresses and addresses <= {"127.0.0.1", "::1"}
    commands = [part for process in processes for part in process.cmdline()]
    assert not any(part.endswith("dashboard/dashboard.py") for part in commands)
