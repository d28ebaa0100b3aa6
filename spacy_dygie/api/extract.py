"""extract()"""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..extraction.job import Job
from ..extraction.source import Source
from ..formats.outputs import refuse_overwriting
from ..formats.staging import write_staged
from ..formats.summary import Summary
from ..formats.writing import SENTENCES, output_format, output_paths
from ..pipeline.loading import DEFAULT_MODEL, Pipeline
from .paths import AnyPath, AnyPaths, as_paths


def extract(
    inputs: AnyPaths,
    output: AnyPath,
    *,
    model: Pipeline = DEFAULT_MODEL,
    to_format: str | None = None,
    texts: Iterable[str] = (),
    gpu_id: int = -1,
    ray: bool | str = False,
    workers: int | None = None,
) -> Summary:
    """Run a pipeline over files, folders and `texts`, and write what it finds.

    An input that cannot be read costs no other, and is named in `skipped`. After a
    kill the same call resumes, if `model` is a name or a folder.

    ray: True to run on a local Ray, or a cluster's address.
    workers: how many there; by default one for each CPU, or with `gpu_id` each GPU.
    """
    output = Path(output)
    format = as_predictions(output_format(output, to_format))
    files, source = output_paths(output, format), Source(as_paths(inputs), texts)
    refuse_overwriting(files, source.files)
    job = Job(source, model, format, gpu_id=gpu_id, ray=ray, workers=workers)

    def not_empty(staged: Iterator) -> Iterator:
        yield from staged
        if not job.counts:  # raised here, it leaves an older output as it was
            raise ValueError("No input could be read, so nothing was written.")

    with job.staged(output) as staged:
        write_staged(not_empty(staged), output, format, job.lost)
    del job.lost[SENTENCES]  # the pipeline marked them, and no input
    return Summary(files, job.counts, +job.lost, source.skipped)


def as_predictions(format: str) -> str:
    return "dygie-predicted" if format == "dygie" else format
