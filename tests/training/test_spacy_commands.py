"""spaCy's own commands, on our configs."""

import json
import os

import srsly
from packaging.requirements import Requirement
from spacy.training.initialize import init_nlp

from spacy_dygie.formats import write_docs
from spacy_dygie.formats.open_ace import read_open_ace
from spacy_dygie.training.own_data import plan_config

from ..toy import ARREST, ROOT, annotated, references, run

CONFIGS = ROOT / "configs"
ENCODER = "components.span_graph.model.encoder.name"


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
    overrides = paths | {"training.frozen_components": ["span_ner"]}
    splits = {"train": [new], "dev": [new]}
    nlp = init_nlp(plan_config(splits, base=trained_path, overrides=overrides))
    events = nlp.get_pipe("event_extractor")
    assert (events.labels[-1], events.roles[-1]) == ("Sue", "By")
    assert "NEW" not in nlp.get_pipe("span_ner").labels
    assert [event.label for event in nlp(ARREST)._.events][-1] == "Charge"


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
