"""The project workflow, and spaCy's own commands on its config."""

import hashlib
import json
import os
import shutil

import pytest
import spacy
import srsly
from packaging.requirements import Requirement
from spacy.training.initialize import init_nlp
from spacy.util import load_config

from spacy_dygie.formats import write_docs
from spacy_dygie.formats.open_ace import read_open_ace
from spacy_dygie.training.assets import fetch_assets
from spacy_dygie.training.configs import merge_configs

from ..toy import ARREST, ROOT, annotated, references, run

CONFIGS = ROOT / "configs"
ENCODER = "components.span_graph.model.encoder.name"


@pytest.fixture
def project(tmp_path):
    """A project with two corpora, whose URLs are local files."""
    assets = []
    for name in ("one", "two"):
        (source := tmp_path / name).write_text(name)
        checksum = hashlib.md5(name.encode()).hexdigest()
        assets.append(
            {
                "dest": f"assets/{name}/data",
                "url": source.as_uri(),
                "checksum": checksum,
            }
        )
    srsly.write_yaml(tmp_path / "project.yml", {"assets": assets})
    return tmp_path


def test_only_the_chosen_corpus_is_fetched(project):
    fetch_assets(project, ["one"], print)
    assert (project / "assets/one/data").read_text() == "one"
    assert not (project / "assets/two").exists()


def test_a_bad_download_fails_by_name_and_leaves_nothing(project):
    (project / "one").write_text("other")
    with pytest.raises(ValueError, match="assets/one/data has the checksum"):
        fetch_assets(project, ["one"], print)
    (project / "one").unlink()
    with pytest.raises(ValueError, match="Could not download assets/one/data"):
        fetch_assets(project, ["one"], print)
    assert not list((project / "assets/one").iterdir())


def test_a_users_file_is_never_replaced(project):
    fetch_assets(project, ["one"], print)
    (project / "assets/one/data").write_text("mine")
    with pytest.raises(ValueError, match="assets/one/data has the checksum"):
        fetch_assets(project, ["one"], print)
    assert (project / "assets/one/data").read_text() == "mine"


def test_an_overlay_makes_one_complete_config():
    overrides = {ENCODER: "other", "training.max_steps": 7}
    config = merge_configs(
        CONFIGS / "base.cfg", CONFIGS / "scierc.cfg", overrides
    ).interpolate()
    assert set(config["components"]) == {
        "span_graph",
        "coref_prop",
        "span_ner",
        "span_rel",
    }
    assert config["components"]["span_graph"]["model"]["encoder"]["name"] == "other"
    assert config["training"]["optimizer"]["total_steps"] == 7
    assert config["training"]["score_weights"]["relation_f"] > 0


def test_sourced_components_have_new_labels_before_the_first_step(
    blank, trained_path, tmp_path
):
    new = annotated(
        blank, "Bo sued.", [("Bo", "NEW")], events=[("Sue", "sued", ("By", "Bo"))]
    )
    write_docs([new], tmp_path / "new.spacy")
    paths = {
        f"paths.{split}": str(tmp_path / "new.spacy") for split in ("train", "dev")
    }
    overrides = paths | {
        "paths.source": str(trained_path),
        "training.frozen_components": ["span_ner"],
    }
    nlp = init_nlp(load_config(CONFIGS / "fine-tune.cfg", overrides=overrides))
    events = nlp.get_pipe("event_extractor")
    assert (events.labels[-1], events.roles[-1]) == ("Sue", "By")
    assert "NEW" not in nlp.get_pipe("span_ner").labels
    assert [event.label for event in nlp(ARREST)._.events][-1] == "Charge"


def test_the_workflow_trains_evaluates_and_packages(corpora, tiny_bert, tmp_path):
    shutil.copy(ROOT / "project.yml", tmp_path)
    shutil.copytree(CONFIGS, tmp_path / "configs")
    (tmp_path / "assets").symlink_to(corpora)
    variables = [
        "--vars.corpus",
        "scierc",
        "--vars.encoder",
        tiny_bert,
        "--vars.steps",
        2,
    ]
    done = run("-m", "spacy", "project", "run", "all", ".", *variables, cwd=tmp_path)
    assert "ENTITY_F" in done.stdout and "Relations, strict" in done.stdout
    assert (
        "Method"
        in srsly.read_json(tmp_path / "training/scierc/dev.json")["entity_per_type"]
    )
    (model,) = tmp_path.glob("packages/en_dygie_scierc-*/*/en_dygie_scierc-*")
    nlp = spacy.load(model)
    assert "Lambertian" not in nlp.vocab.strings  # a word of the corpus
    assert nlp("A parser for text.")._.relations is not None


def test_a_real_transformer_through_train_evaluate_and_package(blank, tmp_path):
    passages = [doc for _, doc in read_open_ace(ROOT / "assets", "written", blank)]
    write_docs(references(blank) * 12 + passages[:2], data := tmp_path / "train.spacy")
    write_docs(references(blank), dev := tmp_path / "dev.spacy")
    settings = {
        ENCODER: "sentence-transformers/all-MiniLM-L6-v2",
        "paths.train": data,
        "paths.dev": dev,
        "training.max_steps": 120,
        "training.eval_frequency": 120,
        "training.batcher.size": 40,
    }
    options = [
        CONFIGS / "base.cfg",
        *(x for k, v in settings.items() for x in (f"--{k}", v)),
    ]
    run("-m", "spacy", "debug", "config", *options)
    run("-m", "spacy", "train", *options, "--output", tmp_path)
    model = tmp_path / "model-best"
    run("-m", "spacy", "evaluate", model, dev, "--output", tmp_path / "scores.json")
    scores = srsly.read_json(tmp_path / "scores.json")
    assert (
        min(scores[f"{k}_f"] for k in ("entity", "relation", "argument", "coref")) > 0.8
    )

    run("-m", "spacy", "package", model, tmp_path, "--name", "toy", "--build", "wheel")
    (wheel,) = tmp_path.glob("en_toy-*/dist/*.whl")
    listed = srsly.read_json(wheel.parent.parent / "meta.json")["requirements"]
    (ours,) = (r for r in map(Requirement, listed) if "dygie" in r.name)
    assert ours.specifier.contains("9.0")  # a later release
    run("-m", "pip", "install", "--no-deps", "--target", tmp_path / "site", wheel)
    code = (
        "import json, spacy\n"
        f"doc = spacy.load('en_toy')({ARREST!r})\n"
        "print(json.dumps([event.label for event in doc._.events]))"
    )
    offline = {"HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "empty")}
    env = os.environ | offline | {"PYTHONPATH": str(tmp_path / "site")}
    assert json.loads(run("-c", code, env=env, cwd=tmp_path / "site").stdout) == [
        "Arrest",
        "Charge",
    ]
