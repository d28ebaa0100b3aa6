"""GENIA's term XML, as DyGIE records with the conventions of DyGIE++'s dev and test."""

import re
import tarfile
import zlib
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from lxml import etree

Element = etree._Element

_MEMBER = "GENIA_term_3.02/GENIAcorpus3.02.xml"
_TYPE = re.compile(r"G#(DNA|RNA|protein|cell_line|cell_type)")
_TOKEN = re.compile(
    r"""
    can (?=not\b)
    | 's\b
    | (?: \w
        | \[ \d+[A-Z] \]   # an isotope: [3H]thymidine
        | \(\w+\) (?=\w)   # a group in a formula: 25(OH)2D3
        | (?<=\d) '        # the 5' end
      )+
    | \S
    """,
    re.VERBOSE,
)


class _Term(NamedTuple):
    start: int
    end: int
    classes: str  # "G#protein_molecule", or "(AND G#cell_type G#cell_type)"


def read_articles(path: Path) -> list[Element]:
    parser = etree.XMLParser(resolve_entities=False, no_network=True)
    try:
        with tarfile.open(path) as archive:
            if file := archive.extractfile(_MEMBER):
                return etree.fromstring(file.read(), parser).findall("article")
    except tarfile.TarError, KeyError, EOFError, zlib.error, etree.XMLSyntaxError:
        pass
    raise ValueError(
        f"{path}: it is not a whole archive that holds {_MEMBER} as valid XML. "
        "Delete it and fetch it again."
    )


def medline_id(article: Element) -> str:
    return article.findtext("articleinfo/bibliomisc", "").removeprefix("MEDLINE:")


def article_record(article: Element, lost: Counter[str]) -> dict[str, Any]:
    """The title and the abstract, with the terms of the five types as entities."""
    sentences, entities = [], []
    offset = 0
    for sentence in article.iter("sentence"):
        terms: list[_Term] = []
        text = _flatten(sentence, "", terms)
        tokens = list(_tokens(text, terms))
        starts = [token.start() for token in tokens]
        found = []
        for start, end, classes in terms:
            if label := _label(classes, lost):
                first, after = bisect_left(starts, start), bisect_left(starts, end)
                found.append([offset + first, offset + after - 1, label])
        sentences.append([token[0] for token in tokens])
        entities.append(found)
        offset += len(tokens)
    return {"doc_key": medline_id(article), "sentences": sentences, "ner": entities}


def _flatten(element: Element, text: str, terms: list[_Term]) -> str:
    """`text` with the element's text added. Its terms are added to `terms`."""
    start = len(text)
    text += element.text or ""
    for child in element:
        text = _flatten(child, text, terms) + (child.tail or "")
    if element.tag == "cons":  # one without "sem" is a fragment of a coordination
        terms.append(_Term(start, len(text), element.get("sem", "")))
    return text


def _tokens(text: str, terms: list[_Term]) -> Iterator[re.Match[str]]:
    """No token crosses the edge of a term, of whatever type."""
    cuts = {0, len(text), *(edge for term in terms for edge in (term.start, term.end))}
    for start, end in pairwise(sorted(cuts)):
        yield from _TOKEN.finditer(text, start, end)


def _label(classes: str, lost: Counter[str]) -> str | None:
    """A coordination such as "B and T cells" is one entity, as in dev and test."""
    types = _TYPE.findall(classes)
    lost["terms outside the five entity types"] += bool(classes and not types)
    lost["second types of coordinated terms"] += len(set(types)) > 1
    return types[0] if types else None
