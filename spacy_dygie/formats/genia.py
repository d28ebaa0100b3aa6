"""GENIA 3.02 (Kim et al. 2003): nested entities, under DyGIE++'s split."""

from collections import Counter
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations import get_clusters
from ..annotations.storage import ID
from .dygie import from_dygie
from .files import located, open_text
from .genia_xml import article_record, medline_id, read_articles
from .records import json_records


def read_genia(assets: Path, nlp: Language, lost: Counter[str]) -> dict[str, list[Doc]]:
    """Dev and test are DyGIE++'s files. Train is rebuilt, and has no clusters."""
    folder = assets / "genia"
    dev = list(_read_held_out(folder / "dev.json", nlp, lost))
    test = list(_read_held_out(folder / "test.json", nlp, lost))
    held_out = {doc.user_data[ID].partition("_")[0] for doc in dev + test}

    path = folder / "GENIAcorpus3.02.tgz"
    articles = read_articles(path)
    if unknown := held_out - set(map(medline_id, articles)):
        raise ValueError(
            f"{path}: it has no article {min(unknown)}, which dev.json or test.json "
            f"names. Delete the files in {folder} and fetch them again."
        )
    # The split follows the XML's order, but counts sentences: dev begins inside
    # article 1578. That article's start is left out, so that train sees none of it.
    train = []
    for article in takewhile(lambda a: medline_id(a) not in held_out, articles):
        with located(f"{path}, article {medline_id(article)}"):
            train.append(from_dygie(article_record(article, lost), nlp, lost))

    rest = sum(len(a.findall(".//sentence")) for a in articles[len(train) :])
    kept = sum(len(list(doc.sents)) for doc in dev + test)
    lost["sentences that are in no split"] += rest - kept
    return {"train": train, "dev": dev, "test": test}


def _read_held_out(path: Path, nlp: Language, lost: Counter[str]) -> Iterator[Doc]:
    with open_text(path) as file:
        for where, record in json_records(file, path):
            with located(where):
                if not isinstance(record, dict) or "doc_key" not in record:
                    raise ValueError(
                        'a line needs a "doc_key". Use the files of DyGIE++\'s '
                        "json-coref-ident-only."
                    )
                # GENIA has no relations: the empty lists do not say that none holds.
                doc = from_dygie(record | {"relations": None}, nlp, lost)
            listed = sum(map(len, record.get("clusters") or ()))
            kept = sum(len(cluster.mentions) for cluster in get_clusters(doc) or ())
            lost["repeats of a mention in its cluster"] += listed - kept
            yield doc
