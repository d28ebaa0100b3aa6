"""The corpus reader that keeps our annotations."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from spacy import registry
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations.slicing import bare_copy, is_annotated, split_doc
from ..formats import read_docs
from ..text.sentences import mark_sentences, sentence_starts
from .rehearsal import with_rehearsal

Splits = dict[str, list[Doc]]


@registry.readers("spacy-dygie.Corpus.v1")
def build_corpus(
    path: Path | None,
    gold_preproc: bool = False,
    max_length: int = 0,
    passages: Sequence[int] = (),
    limit: int = 0,
    rehearse: str | None = None,
) -> Callable[[Language], Iterator[Example]]:
    """
    path: a file or a folder, in any format that we read.
    gold_preproc: give the model the corpus's tokens and sentences, not its raw text.
    max_length: cut Docs of more tokens than this between sentences; 0 for never.
    passages: read a longer Doc again in parts of each of these lengths. A batch then
        mixes many Docs, while coreference still sees whole ones.
    limit: the most examples to read; 0 for all.
    rehearse: a pipeline whose rehearsal texts are mixed in, with its own labels.
    """
    if path is None:
        raise ValueError("The corpus has no path. Set --paths.train and --paths.dev.")
    references = partial(_references, Path(path), max_length, passages, rehearse)
    return partial(_examples, Path(path), references, gold_preproc, limit)


def _references(
    path: Path,
    max_length: int,
    passages: Sequence[int],
    rehearse: str | None,
    nlp: Language,
) -> Iterator[Doc]:
    if not path.exists():
        raise ValueError(f"The corpus {path} does not exist.")
    docs: Iterable[Doc] = filter(len, read_docs(path, nlp))
    if rehearse:
        docs = with_rehearsal(list(docs), rehearse, nlp)
    for doc in docs:
        if (max_length or passages) and not doc.has_annotation("SENT_START"):
            _borrow_sentences(doc, nlp)
        yield from split_doc(doc, max_length) if max_length else [doc]
        for length in passages:
            if len(parts := split_doc(doc, length)) > 1:
                yield from parts


def _borrow_sentences(doc: Doc, nlp: Language) -> None:
    """A Doc is cut between sentences: give it those that the pipeline will read."""
    ours = nlp.make_doc(doc.text)
    opening = {ours[i].idx for i in sentence_starts(ours)}
    mark_sentences(doc, (token.i for token in doc if token.idx in opening))


def _examples(
    path: Path,
    references: Callable[[Language], Iterator[Doc]],
    gold_preproc: bool,
    limit: int,
    nlp: Language,
) -> Iterator[Example]:
    annotated = False
    for reference in islice(references(nlp), limit or None):
        annotated |= is_annotated(reference)
        yield make_example(nlp, reference, gold_preproc)
    if not annotated:
        raise ValueError(
            f'No Doc in {path} has doc.spans["entities"], relations, clusters or '
            "events. Make the file with `dygie convert`, or assign them in Python."
        )


def make_example(nlp: Language, reference: Doc, gold_preproc: bool) -> Example:
    predicted = bare_copy(reference) if gold_preproc else nlp.make_doc(reference.text)
    return Example(predicted, reference)
