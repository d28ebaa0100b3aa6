"""What installing us does to other programs, and what new processes get."""

import json
from importlib.metadata import distribution

import pytest
import spacy

import spacy_dygie
from spacy_dygie import annotations

from .toy import ARREST, BANK, run


def test_every_registered_name_is_an_entry_point():
    declared = {e.name: e for e in distribution("spacy-dygie").entry_points}
    assert all(callable(entry.load()) for entry in declared.values())
    kinds = "architectures scorers readers tokenizers callbacks optimizers"
    registered = {
        name
        for kind in kinds.split()
        for name in getattr(spacy.registry, kind).get_all()
        if name.startswith("spacy-dygie.")
    }
    factories = {"span_graph", "span_ner", "span_rel", "coref_prop", "event_extractor"}
    assert set(declared) == registered | factories | {"trigger_ensemble", "dygie"}
    assert set(annotations.__all__) <= set(spacy_dygie.__all__)
    assert all(callable(getattr(spacy_dygie, name)) for name in spacy_dygie.__all__)


def test_other_programs_load_only_our_factories_and_keep_their_extensions():
    code = """
import sys, warnings, spacy
from spacy.tokens import Doc
nlp = spacy.blank("en")
ours = sorted(name for name in sys.modules if name.startswith("spacy_dygie"))
assert ours == ["spacy_dygie", "spacy_dygie.pipeline", "spacy_dygie.pipeline.factories"]
Doc.set_extension("relations", default="theirs")
with warnings.catch_warnings(record=True) as caught:
    from spacy_dygie import get_relations, set_relations
doc = nlp("Hi")
set_relations(doc, [])
print(doc._.relations, get_relations(doc), doc._.events, caught[0].message)
"""
    assert run("-c", code).stdout.startswith(
        "theirs [] None Doc._.relations belongs to"
    )


def test_the_shipped_pipeline_imports_none_of_the_slow_modules(ace):
    code = (
        f"import spacy, sys; spacy.load({str(ace.path)!r})('Hi'); print(*sys.modules)"
    )
    loaded = run("-c", code).stdout.split()
    assert "spacy_dygie.layers.encoder" in loaded
    assert not {"transformers.models.bert.modeling_bert", "ray"} & set(loaded)


def test_help_imports_no_spacy():
    done = run("-X", "importtime", "-m", "spacy_dygie", "--help")
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "extract" in done.stdout and "typer" in imported
    assert not imported & {"spacy", "torch", "numpy"}


WORKERS = f"""
import json, multiprocessing, sys
import spacy, torch

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv[1])
    torch.set_num_threads(2)
    nlp = spacy.load("{{}}")
    texts = [{ARREST!r} * 20, "", {BANK!r}] * 2

    def results(docs):
        return [repr((d._.events, d._.relations, d._.coref_clusters)) for d in docs]

    alone = results(nlp.pipe(texts))  # starts torch's threads before the fork
    print(json.dumps([alone, results(nlp.pipe(texts, n_process=2, batch_size=2))]))
"""


@pytest.mark.parametrize("method", ["fork", "forkserver", "spawn"])
def test_worker_processes(ace, tmp_path, method):
    (script := tmp_path / "workers.py").write_text(WORKERS.format(ace.path))
    alone, shared = json.loads(run(script, method, timeout=240).stdout)
    assert "Justice.Arrest-Jail" in alone[0]
    assert shared == alone
