import shutil
import signal

import pytest
import srsly

from spacy_dygie import extract, read_docs
from spacy_dygie.extraction import job
from spacy_dygie.extraction.journal import journal_path, open_journal

from ..toy import results, run

KILLED = """
import os, signal, sys
from spacy_dygie.cli import main
from spacy_dygie.extraction import job, source

def dying(nlp, format, chunk, annotate=job.annotate_chunk):
    if chunk[0].where.endswith("line 13"):
        os.kill(os.getpid(), signal.SIGKILL)
    return annotate(nlp, format, chunk)

source.CHUNK_TEXTS, job.annotate_chunk = 3, dying
main()
"""


@pytest.fixture
def annotated(monkeypatch):
    """The chunks that were annotated. None among them stops the run after four."""
    chunks, annotate = [], job.annotate_chunk

    def watched(nlp, format, chunk):
        if chunks[:1] == [None] and len(chunks) == 5:
            chunks.clear()
            raise KeyboardInterrupt
        chunks.append(chunk)
        return annotate(nlp, format, chunk)

    monkeypatch.setattr(job, "annotate_chunk", watched)
    return chunks


def interrupt(annotated, *arguments, **options):
    annotated[:] = [None]
    with pytest.raises(KeyboardInterrupt):
        extract(*arguments, **options)


def contents(folder):
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in files}


def test_after_a_kill_nothing_is_lost_or_doubled(
    texts, trained_path, tmp_path, annotated
):
    (folder := tmp_path / "out").mkdir()
    (output := folder / "results.jsonl").write_text("older")
    command = "extract", texts, "--model", trained_path, "--output", output
    assert run("-c", KILLED, *command, check=False).returncode == -signal.SIGKILL
    assert output.read_text() == "older"
    assert journal_path(output).stat().st_mode & 0o077 == 0
    summary = extract(texts, output, model=trained_path)
    assert (len(annotated), summary.counts["documents"]) == (3, 20)
    assert list(folder.iterdir()) == [output]
    extract(texts, whole := tmp_path / "whole.jsonl", model=trained_path)
    assert output.read_bytes() == whole.read_bytes()


@pytest.mark.parametrize("format", ["csv", "parquet", "brat", "graphml", "dygie"])
def test_every_format_resumes(
    texts, trained, trained_path, tmp_path, annotated, format
):
    options = {"model": trained_path, "to_format": format}
    interrupt(annotated, texts, tmp_path / "resumed/out", **options)
    resumed = extract(texts, tmp_path / "resumed/out", **options)
    assert len(annotated) == 3
    whole = extract(texts, tmp_path / "whole/out", model=trained, to_format=format)
    assert contents(tmp_path / "resumed") == contents(tmp_path / "whole")
    assert (resumed.counts, resumed.lost) == (whole.counts, whole.lost)


def test_changed_texts_are_read_again(
    texts, trained, trained_path, tmp_path, annotated
):
    interrupt(annotated, texts, output := tmp_path / "out.spacy", model=trained_path)
    texts.write_text(texts.read_text().replace("No 4.", "Rebels shot him."))
    extract(texts, output, model=trained_path)
    assert len(annotated) == 4
    expected = trained.pipe(record["text"] for record in srsly.read_jsonl(texts))
    assert [*map(results, read_docs(output))] == [*map(results, expected)]


def test_a_changed_model_or_format_reuses_nothing(
    texts, trained_path, tmp_path, annotated
):
    model, output = (
        shutil.copytree(trained_path, tmp_path / "m"),
        tmp_path / "out.jsonl",
    )
    interrupt(annotated, texts, output, model=model)
    config = model / "config.cfg"
    config.write_text(config.read_text().replace("threshold = 0.4", "threshold = 0.45"))
    extract(texts, output, model=model)
    assert len(annotated) == 7
    interrupt(annotated, texts, output, model=model)
    extract(texts, output, model=model, to_format="dygie")
    assert len(annotated) == 7


def test_two_runs_cannot_write_one_output(texts, trained_path, tmp_path):
    with open_journal(output := tmp_path / "out.jsonl", None):
        with pytest.raises(ValueError, match="Another run is writing"):
            extract(texts, output, model=trained_path)
        assert journal_path(output).exists()
    assert list(tmp_path.iterdir()) == [texts]


def test_a_damaged_journal_is_named(texts, trained_path, tmp_path):
    journal_path(output := tmp_path / "out.jsonl").write_text("not a database " * 99)
    with pytest.raises(OSError, match=r"\.out\.jsonl\.resume: .* Delete it"):
        extract(texts, output, model=trained_path)
