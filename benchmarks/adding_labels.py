"""What en_dygie_ace forgets when it learns PHEE's events from 40 sentences.

Run it in a clone, after: dygie project fetch C; dygie project prepare C corpus/C,
for C in open-ace and phee.
"""

from itertools import islice
from pathlib import Path

import spacy
from spacy.language import Language

from spacy_dygie import declare_labels, evaluate, read_docs, train, write_docs
from spacy_dygie.formats.outputs import write_json

BASE = "pipelines/en_dygie_ace/en_dygie_ace"
FOLDER = Path("training", "adding-labels")
METRICS = ("entity", "relation", "trigger", "argument", "coref")


def scores(nlp: Language, path: Path) -> dict[str, float]:
    found = evaluate(nlp, path)
    f1s = {metric: found[f"{metric}_f"] for metric in METRICS}
    return {metric: round(100 * f, 1) for metric, f in f1s.items() if f is not None}


def main() -> None:
    for split, size in {"train": 40, "dev": 150}.items():
        docs = islice(read_docs(f"corpus/phee/{split}.spacy"), size)
        write_docs(docs, FOLDER / "data" / f"{split}.spacy")
    base, news = spacy.load(BASE), list(read_docs("corpus/open-ace/dev.spacy"))
    for doc in news:  # nobody looked for PHEE's events in it
        declare_labels(doc, events=base.get_pipe("event_extractor").labels)
    write_docs(news, old := FOLDER / "news.spacy")
    results = {"before": {"old": scores(base, old)}}
    for name, rehearse in {"rehearsal": BASE, "no rehearsal": None}.items():
        run, overrides = FOLDER / name, {"corpora.train.rehearse": rehearse}
        nlp = train(FOLDER / "data", run, base=BASE, overrides=overrides)
        results[name] = {"old": scores(nlp, old), "new": scores(nlp, run / "dev.spacy")}
    write_json(Path("benchmarks", "results", "adding_labels.json"), results)


if __name__ == "__main__":
    main()
