"""extract()"""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc

from ..annotations.storage import ID
from ..formats import write_docs
from ..formats.files import TEXT_SUFFIXES, suffix
from ..formats.outputs import refuse_overwriting
from ..formats.summary import Summary, count_annotations
from ..formats.texts import bare_doc, find_files, read_texts
from ..formats.writing import SENTENCES, output_format, output_paths
from ..pipeline.loading import DEFAULT_MODEL, Pipeline, load_pipeline
from ..pipeline.stream import annotate_docs
from ..progress import report, track
from .paths import AnyPath, AnyPaths, as_paths


def extract(
    inputs: AnyPaths,
    output: AnyPath,
    *,
    model: Pipeline = DEFAULT_MODEL,
    to_format: str | None = None,
    texts: Iterable[str] = (),
    gpu_id: int = -1,
) -> Summary:
    """Run a pipeline over files, folders and `texts`, and write what it finds.

    An input that cannot be read costs no other, and is named in `skipped`.
    """
    output = Path(output)
    format = as_predictions(output_format(output, to_format))
    summary = Summary(output_paths(output, format), Counter(), Counter())
    source = Source(inputs, texts)
    refuse_overwriting(summary.files, source.files)

    def counted(docs: Iterable[Doc]) -> Iterator[Doc]:
        for doc in docs:
            summary.counts.update(count_annotations([doc]))
            yield doc
        if not summary.counts:  # raised here, it leaves an older output as it was
            raise ValueError("No input could be read, so nothing was written.")

    docs = source.annotated(load_pipeline(model, gpu_id))
    write_docs(counted(source.tracked(docs)), output, format, summary.lost)
    del summary.lost[SENTENCES]  # the pipeline marked them, and no input
    return Summary(summary.files, summary.counts, +summary.lost, source.skipped)


def as_predictions(format: str) -> str:
    return "dygie-predicted" if format == "dygie" else format


class Source:
    """Texts to annotate. `skipped` says why each that could not be read was not."""

    def __init__(self, inputs: AnyPaths, texts: Iterable[str] = ()) -> None:
        self.files = find_files(as_paths(inputs), report)
        self.texts = [texts] if isinstance(texts, str) else list(texts)
        self.skipped: list[str] = []

    def docs(self, nlp: Language) -> Iterator[Doc]:
        for number, text in enumerate(self.texts, 1):
            yield bare_doc(nlp, text, {ID: f"text {number}"})
        yield from read_texts(self.files, nlp, self._skip)

    def annotated(self, nlp: Language) -> Iterator[Doc]:
        """Be done with one Doc before you take the next."""
        return annotate_docs(nlp, self.docs(nlp))

    def tracked(self, docs: Iterable[Doc]) -> Iterator[Doc]:
        countable = all(suffix(file) in TEXT_SUFFIXES for file in self.files)
        total = len(self.files) + len(self.texts) if countable else None
        return track(docs, "Extracting", total)

    def _skip(self, message: str) -> None:
        self.skipped.append(message)
        report(f"Skipped {message}")
