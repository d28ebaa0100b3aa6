import pytest
import srsly

from ..toy import ARREST, BANK


@pytest.fixture
def texts(tmp_path, monkeypatch):
    """A file of 20 texts, which make 7 chunks."""
    monkeypatch.setattr("spacy_dygie.extraction.source.CHUNK_TEXTS", 3)
    records = [{"id": i, "text": f"{[ARREST, BANK][i % 2]} No {i}."} for i in range(20)]
    srsly.write_jsonl(path := tmp_path / "texts.jsonl", records)
    return path
