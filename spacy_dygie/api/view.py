"""render() and view()"""

from collections.abc import Iterable
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.slicing import is_annotated
from ..annotations.storage import ID, TOKEN_FIELDS
from ..extraction.source import Source
from ..formats import read_docs
from ..formats.brat import is_brat
from ..formats.dygie import PREDICTED, sides_of
from ..formats.files import TEXT_SUFFIXES, suffix
from ..formats.outputs import refuse_overwriting, write_text
from ..formats.reading import data_files, source_files
from ..formats.texts import bare_doc, to_docs
from ..pipeline.loading import DEFAULT_MODEL, Pipeline, load_pipeline
from ..progress import report, track
from ..visualize.page import Page, render_page
from .paths import AnyPath

Docs = Doc | Iterable[Doc]


def render(
    docs: Docs,
    *,
    gold: Docs | None = None,
    model: Pipeline = DEFAULT_MODEL,
    attention: bool = False,
    corrections: bool = False,
    without: Pipeline | None = None,
) -> Page:
    """One HTML page, as a string that Jupyter shows inline.

    gold: Docs of the same texts, against which misses and false finds are marked.
    model: the pipeline that the two analyses run. Nothing else loads it.
    attention: show each mention's CorefProp attention over its antecedents.
    corrections: show the entity types that CorefProp corrected and broke.
    without: for that, a pipeline that was trained with no CorefProp.
    """
    docs = _listed(docs)
    references = [None] * len(docs) if gold is None else _paired(docs, _listed(gold))
    if not (attention or corrections):
        return render_page(docs, references)
    from ..pipeline import analyses

    nlp, weights, changes = load_pipeline(model), None, None
    if corrections:
        if gold is None:
            raise ValueError(
                "Corrections need gold entities. Give annotated documents."
            )
        known = [doc for doc in references if doc is not None]
        other = None if without is None else load_pipeline(without)
        changes = analyses.coref_corrections(nlp, known, other)
    if attention:
        weights = [analyses.coref_attention(nlp, d) for d in track(docs, "Attention")]
    return render_page(docs, references, weights, changes)


def view(
    source: AnyPath,
    output: AnyPath,
    *,
    gold: AnyPath | None = None,
    model: Pipeline | None = None,
    attention: bool = False,
    corrections: bool = False,
    without: Pipeline | None = None,
) -> None:
    """Write the page of saved results, of gold, or of what `model` finds in a source.

    With a model, the source's own annotations are the gold. See also `render`.
    """
    source, output = Path(source), Path(output)
    raw = Source([source]) if _is_raw(source) else None
    inputs = raw.files if raw else source_files(source)
    refuse_overwriting([output], inputs + (source_files(Path(gold)) if gold else []))
    docs = [] if raw else list(track(read_docs(source), "Reading"))
    references = list(read_docs(gold)) if gold else None
    if not (raw or docs):
        raise ValueError(f"{source} holds no documents.")
    annotated = any(map(is_annotated, docs))
    if model or not annotated or (corrections and not gold):
        model = nlp = load_pipeline(model or DEFAULT_MODEL)
        references = references or (docs if annotated else None)
        texts = [*to_docs(raw, nlp, raw.skip)] if raw else [_bare(nlp, d) for d in docs]
        if raw and raw.skipped:
            raise ValueError(f"{len(raw.skipped)} of the inputs could not be read.")
        docs = list(track(nlp.pipe(texts), "Predicting", len(texts)))
    elif any(PREDICTED in sides_of(d.user_data.get(TOKEN_FIELDS, {})) for d in docs):
        references = references or docs
        docs = list(read_docs(source, format="dygie-predicted"))
    page = render(
        docs,
        gold=references,
        model=model or DEFAULT_MODEL,
        attention=attention,
        corrections=corrections,
        without=without,
    )
    write_text(output, page)


def _is_raw(source: Path) -> bool:
    if source.is_dir():
        return not is_brat(source) and not data_files(source)
    return suffix(source) in TEXT_SUFFIXES


def _bare(nlp: Language, doc: Doc) -> Doc:
    return bare_doc(nlp, doc.text, {k: v for k, v in doc.user_data.items() if k == ID})


def _listed(docs: Docs) -> list[Doc]:
    listed = [docs] if isinstance(docs, Doc) else list(docs)
    for doc in listed:
        if not isinstance(doc, Doc):
            raise TypeError(f"Expected a Doc or several, but got {type(doc).__name__}.")
    return listed


def _paired(docs: list[Doc], gold: list[Doc]) -> list[Doc | None]:
    """By their text, white space aside. Copies of a text are paired in their order."""
    waiting: dict[str, list[Doc]] = {}
    for doc in reversed(gold):
        waiting.setdefault("".join(doc.text.split()), []).append(doc)
    same = (waiting.get("".join(doc.text.split())) for doc in docs)
    paired = [copies.pop() if copies else None for copies in same]
    found = len(docs) - paired.count(None)
    if not found:
        raise ValueError("No document has the text of a gold one, so none is compared.")
    if found < max(len(docs), len(gold)):
        report(f"Compared {found} of {len(docs)} documents, and {len(gold)} gold ones.")
    return paired
