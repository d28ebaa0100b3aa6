"""A run of a pipeline over a source, as a stream of staged output."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from spacy.language import Language

from .. import __version__
from ..formats.outputs import clear_scratch, is_device
from ..formats.writing import output_paths
from ..pipeline.loading import Pipeline, load_pipeline
from ..progress import track
from .cluster import run_on_ray
from .journal import Run, open_journal
from .source import Chunk, Source
from .worker import Part, annotate_chunk


class Job:
    """The settings are those of `extract`, and the counts as in `Summary`."""

    def __init__(
        self,
        source: Source,
        model: Pipeline,
        format: str,
        *,
        gpu_id: int = -1,
        ray: bool | str = False,
        workers: int | None = None,
    ) -> None:
        if workers is not None and (workers < 1 or not ray):
            raise ValueError("The number of workers must be 1 or more, and needs Ray.")
        self.source, self.format = source, format
        self.counts: Counter[str] = Counter()
        self.lost: Counter[str] = Counter()
        nlp = load_pipeline(model, -1 if ray else gpu_id)
        self.run: Run = partial(_run_here, nlp, format)
        if ray:
            where = {"address": None if ray is True else ray, "workers": workers}
            self.run = partial(run_on_ray, nlp, format, gpu=gpu_id >= 0, **where)  # type: ignore[arg-type]
        # A pipeline in memory may have been changed, and nothing would tell.
        self.recipe = None if nlp is model else [__version__, format, _files(nlp)]

    @contextmanager
    def staged(self, output: Path | None, *, bar: bool = True) -> Iterator[Iterator]:
        """output: what is written of it meanwhile. A later job for that resumes."""
        chunks = self.source.chunks()
        if output is None or is_device(output) or self.recipe is None:
            with closing(self._counted(self.run(chunks), bar)) as staged:
                yield staged
            return
        with open_journal(output, self.recipe) as journal:
            clear_scratch(output_paths(output, self.format))
            with closing(
                self._counted(journal.resume(self.run, chunks), bar)
            ) as staged:
                yield staged

    def _counted(self, parts: Iterator[Part], bar: bool) -> Any:
        if bar:
            parts = track(parts, "Extracting", self.source.total, size=_documents)
        for part in parts:
            for message in part.skipped:
                self.source.skip(message)
            self.counts.update(part.counts)
            self.lost.update(part.lost)
            yield from part.staged


def _run_here(nlp: Language, format: str, chunks: Iterable[Chunk]) -> Iterator[Part]:
    return (annotate_chunk(nlp, format, chunk) for chunk in chunks)


def _documents(part: Part) -> int:
    return part.counts["documents"] + len(part.skipped)


def _files(nlp: Language) -> list[tuple[str, int, int]]:
    """What tells one saved pipeline from another."""
    assert nlp.path
    files = (f for f in nlp.path.resolve().rglob("*") if "__pycache__" not in f.parts)
    stats = {str(file): file.stat() for file in files if file.is_file()}
    return sorted((name, s.st_size, s.st_mtime_ns) for name, s in stats.items())
