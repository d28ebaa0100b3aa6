"""The workflows of project.yml, with a tiny encoder and a few steps."""

import hashlib
import shutil

import pytest
import spacy
import srsly

from spacy_dygie import write_docs
from spacy_dygie.training.corpora import read_corpus
from spacy_dygie.training.seeds import mean_and_error

from ..ace05_sample import write_ldc_folder
from ..toy import ARREST, ROOT, annotated, run


@pytest.fixture
def project(tiny_bert, tmp_path):
    shutil.copy(ROOT / "project.yml", tmp_path)
    shutil.copytree(ROOT / "configs", tmp_path / "configs")

    def project(workflow, **variables):
        variables = {"encoder": tiny_bert, "steps": 2} | variables
        options = [x for k, v in variables.items() for x in (f"--vars.{k}", v)]
        command = ["-m", "spacy", "project", "run", workflow, ".", *options]
        return run(*command, cwd=tmp_path).stdout

    return project


@pytest.fixture
def ldc(tmp_path):
    """Invented documents, with their lists in the place of the real ones."""
    source = write_ldc_folder(tmp_path / "Ann's corpora", tmp_path / "assets")
    config = srsly.read_yaml(ROOT / "project.yml")
    for asset in config["assets"]:
        if (path := tmp_path / asset["dest"]).is_file():
            asset["checksum"] = hashlib.md5(path.read_bytes()).hexdigest()
    return source, config


@pytest.fixture
def ace_project(project, ldc, tmp_path):
    source, config = ldc
    srsly.write_yaml(tmp_path / "project.yml", config)
    return lambda workflow, **variables: project(
        workflow, corpus="ace05-e", source=source, **variables
    )


def test_a_benchmark_writes_its_scores_and_how_they_were_made(
    project, corpora, tiny_bert, tmp_path
):
    (tmp_path / "assets").symlink_to(corpora)
    assert "ENTITY_F" in project("benchmark", corpus="scierc", seed=3)
    found = srsly.read_json(tmp_path / "benchmarks/results/scierc.json")
    assert {"entity", "relation", "coref"} <= found["test"].keys() & found["dev"].keys()
    assert (found["encoder"], found["seed"], found["steps"]) == (tiny_bert, 3, 2)
    assert {"training_seconds", "hardware", "commit", "variant"} <= found.keys()
    assert "train" not in found


def test_one_command_takes_ace_from_its_folder_to_a_package(ace_project, tmp_path):
    printed = ace_project("all", options="pronouns multi-token-triggers")
    assert "Not kept" in printed and "Relations, strict" in printed
    scores = srsly.read_json(tmp_path / "training/ace05-e/dev.json")
    assert "PER" in scores["entity_per_type"]
    (model,) = tmp_path.glob("packages/en_dygie_ace05-*/*/en_dygie_ace05-*")
    nlp = spacy.load(model)
    assert "Conflict.Attack" in nlp.get_pipe("event_extractor").labels
    assert nlp(ARREST)._.events is not None


def test_seeds_are_trained_once_and_make_an_ensemble(ace_project, tmp_path):
    assert "Standard error" in ace_project("ensemble", seeds=2, jobs=2)
    folder = tmp_path / "training/ace05-e"
    report = srsly.read_json(folder / "seeds-dev.json")
    assert len(report["runs"]) == 2 and set(report["f1"]["entity"]) == {"mean", "error"}
    assert ace_project("fit-seeds", seeds=2).count("trained already") == 2
    ace_project("package", model="model-ensemble", name="mine")
    (model,) = tmp_path.glob("packages/en_mine-*/*/en_mine-*")
    nlp = spacy.load(model)
    members = nlp.get_pipe("trigger_ensemble").members
    assert [member.config["system"]["seed"] for member in members] == [0, 1]
    assert nlp(ARREST)._.events is not None


def test_the_standard_error_is_that_of_the_mean():
    runs = [{"entity": f1} for f1 in (60, 62, 67)]
    assert mean_and_error(runs) == {"entity": {"mean": 63, "error": 2.08}}


def test_a_source_is_for_ace_alone_and_ace_needs_one(blank, tmp_path):
    with pytest.raises(ValueError, match=r"--vars\.source"):
        read_corpus("ace05", tmp_path, blank, {})
    with pytest.raises(ValueError, match="not for open-ace"):
        read_corpus("open-ace", tmp_path, blank, {}, source=tmp_path)


def test_a_new_name_takes_your_own_data_to_a_package(project, blank, tmp_path):
    docs = [annotated(blank, f"Bo sued {n}.", [("Bo", "Party")]) for n in range(20)]
    write_docs(docs, tmp_path / "my files", "brat")
    printed = project("all", corpus="law-suits", source="my files")
    assert "Out of reach" in printed and "components: span_graph, span_ner\n" in printed
    (model,) = tmp_path.glob("packages/en_law_suits-*/*/en_law_suits-*")
    assert spacy.load(model).get_pipe("span_ner").labels == ("Party",)
