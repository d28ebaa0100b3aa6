"""Words a second through each interface."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy
from inputs import (
    SHIPPED,
    SMALL,
    Texts,
    abstracts,
    base_pipeline,
    corpus,
    news,
)
from spacy.language import Language
from spacy.training import Example, minibatch_by_words
from timing import Work, bare, in_turn, python, rates

from spacy_dygie.training.optimizer import build_optimizer

FLOAT32 = {"components.span_graph.model.encoder.mixed_precision": False}
TASKS = ("span_ner", "span_rel", "coref_prop", "event_extractor")


def piping(nlp: Language, texts: list[str], **options: int) -> Work:
    return lambda: sum(1 for _ in nlp.pipe(texts, **options))


def _interfaces(sample: Texts) -> dict[str, float]:
    nlp, texts = spacy.load(SHIPPED), sample.texts
    works = {
        "`nlp.pipe`": piping(nlp, texts),
        "`nlp.pipe`, in float32": piping(spacy.load(SHIPPED, config=FLOAT32), texts),
        "`nlp.pipe`, a sentence a text": piping(nlp, sum(sample.sentences, [])),
        "`nlp()`, text by text": lambda: [*map(nlp, texts)],
    }
    for task in TASKS:
        alone = spacy.load(SHIPPED, enable=["span_graph", task])
        works[f"`{task}` alone"] = piping(alone, texts)
    works["a pipeline on bert-base"] = piping(spacy.load(base_pipeline()), texts)
    in_turn(works, 1)
    return rates(works, sample.words, sample, rounds=5)


def on_abstracts() -> dict[str, float]:
    return _interfaces(abstracts())


def on_news() -> dict[str, float]:
    return _interfaces(news(3000))


def training() -> dict[str, float]:
    """Steps of the shipped recipe's size, optimizer included, on unseen batches."""
    docs = corpus("open-ace", "train")[:48]
    sample = Texts(
        [[s.text for s in d.sents] for d in docs[:8]], sum(map(len, docs[:8]))
    )

    def learning(nlp: Language) -> Work:
        optimizer, parts = build_optimizer(10**6), (docs[i::4] for i in range(4))

        def learn() -> None:
            examples = [Example(nlp.make_doc(doc.text), doc) for doc in next(parts)]
            for batch in minibatch_by_words(examples, 300, tolerance=0.3):
                nlp.update(batch, drop=0.15, sgd=optimizer)

        learn()
        return learn

    models = {
        "training `en_dygie_ace`": SHIPPED,
        "training on bert-base": base_pipeline(),
    }
    works = {name: learning(spacy.load(model)) for name, model in models.items()}
    return rates(works, sum(map(len, docs)) // 4, sample)


def large() -> dict[str, float]:
    """Start-up is taken off the commands: it is their time on one article."""
    sample, nlp = news(100_000), spacy.load(SHIPPED)
    piping(nlp, abstracts().texts)()
    with TemporaryDirectory() as name:
        folder, dygie = Path(name), partial(python, "-m", "spacy_dygie")

        def commands(source: Path) -> dict[str, Work]:
            out = source.with_suffix(".out.jsonl")
            table, page = out.with_suffix(".parquet"), out.with_suffix(".html")
            return {
                "`dygie extract`": dygie("extract", source, "-o", out),
                "`dygie extract`, to Parquet": dygie("extract", source, "-o", table),
                "`dygie extract --ray`": dygie("extract", source, "-o", out, "--ray"),
                "`dygie convert`, to Parquet": dygie("convert", out, table),
                "`dygie view`": dygie("view", out, "-o", page),
            }

        start_up = in_turn(commands(news(1).write(folder / "one.jsonl")), 1)
        works = {
            "`nlp.pipe`": piping(nlp, sample.texts),
            "`nlp.pipe`, `n_process=2`": piping(
                nlp, sample.texts, n_process=2, batch_size=8
            ),
            **commands(sample.write(folder / "all.jsonl")),
        }
        found = rates(works, sample.words, news(3000), rounds=1)
    net = {n: sample.words / (sample.words / found[n] - s) for n, s in start_up.items()}
    return found | net


def latency() -> dict[str, float]:
    """Milliseconds for one sentence. Each is read for the first time."""
    nlp, sentences = spacy.load(SHIPPED), sum(news(10_000).sentences, [])[:300]
    parts = [sentences[i::6] for i in range(6)]
    ours = iter([partial(list, map(nlp, part)) for part in parts])
    theirs = iter([bare([[s] for s in part], SMALL) for part in parts])
    next(ours)(), next(theirs)()
    works = {
        "a sentence through `nlp()`": lambda: next(ours)(),
        "through its bare encoder": lambda: next(theirs)(),
    }
    return {name: 1000 * s / len(parts[0]) for name, s in in_turn(works, 5).items()}


def start_up() -> dict[str, float]:
    """Seconds, in a new process."""
    loading = f"import spacy; spacy.load({SHIPPED!r})"
    return in_turn(
        {
            "`import spacy` and `spacy.load`": python("-c", loading),
            "`import spacy_transformers`": python("-c", "import spacy_transformers"),
            "`dygie --help`": python("-m", "spacy_dygie", "--help"),
        }
    )


def accuracy() -> dict[str, float]:
    """F1 by default, less F1 in float32, on all of Open-ACE's dev."""
    splits = ("dev", "dev-wikipedia", "dev-written")
    docs = [doc for split in splits for doc in corpus("open-ace", split)]
    fast, plain = (
        nlp.evaluate([Example(nlp.make_doc(doc.text), doc) for doc in docs])
        for nlp in (spacy.load(SHIPPED), spacy.load(SHIPPED, config=FLOAT32))
    )
    keys = ("entity", "relation", "trigger", "argument", "coref")
    return {key: 100 * (fast[f"{key}_f"] - plain[f"{key}_f"]) for key in keys}
