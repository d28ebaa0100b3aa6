import os
from pathlib import Path

import pytest
import spacy
import torch
from hypothesis import settings
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

from spacy_dygie.formats import blank_pipeline
from spacy_dygie.training.corpora import CORPORA

from .toy import ROOT, build_pipeline, train

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None)
settings.load_profile("quick")
torch.set_num_threads(1)  # the test models are too small to gain from more


@pytest.fixture(scope="session")
def blank():
    return blank_pipeline()


@pytest.fixture(scope="session")
def trained():
    """All four components, fitted to the toy corpus. Tests must not change it."""
    nlp = build_pipeline()
    train(nlp, steps=150)
    return nlp


@pytest.fixture(scope="session")
def trained_path(trained, tmp_path_factory):
    path = tmp_path_factory.mktemp("trained")
    trained.to_disk(path)
    return path


@pytest.fixture(scope="session")
def ace():
    """The shipped pipeline, from the checkout."""
    return spacy.load(ROOT / "pipelines" / "en_dygie_ace" / "en_dygie_ace")


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    """A folder with a random two-layer BERT, whose pieces are single letters."""
    letters = "abcdefghijklmnopqrstuvwxyz"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *".,'\"()[]", *letters]
    pieces += [*(f"##{letter}" for letter in letters), "[MASK]"]
    vocab = {piece: i for i, piece in enumerate(pieces)}
    backend = Tokenizer(models.WordPiece(vocab, unk_token="[UNK]"))
    backend.normalizer = normalizers.BertNormalizer()
    backend.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    backend.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    specials = {
        f"{name}_token": f"[{name.upper()}]" for name in "pad unk cls sep mask".split()
    }
    path = tmp_path_factory.mktemp("bert")
    PreTrainedTokenizerFast(tokenizer_object=backend, **specials).save_pretrained(path)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(vocab),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=512,
        max_position_embeddings=128,
        hidden_dropout_prob=0.0,
    )
    BertModel(config).save_pretrained(path)
    return str(path)


@pytest.fixture(scope="session")
def corpora(tmp_path_factory):
    """An assets folder with the public corpora: ours, or the one in DYGIE_CORPORA."""
    source = Path(os.environ.get("DYGIE_CORPORA", ROOT / "assets")).resolve()
    assets = tmp_path_factory.mktemp("assets")
    for name in {f.split("/")[0] for c in CORPORA.values() for f in c.folders}:
        if not (source / name).is_dir():
            pytest.skip(f"needs the public corpus {name}: see docs/development.md")
        (assets / name).symlink_to(source / name)
    (assets / "open-ace").symlink_to(ROOT / "assets" / "open-ace")
    return assets
