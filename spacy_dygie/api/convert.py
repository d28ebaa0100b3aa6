"""convert()"""

from collections import Counter
from pathlib import Path

from ..formats import read_docs, write_docs
from ..formats.outputs import refuse_overwriting
from ..formats.reading import source_files
from ..formats.summary import Summary, count_annotations
from ..formats.writing import output_paths
from ..progress import track
from .paths import AnyPath


def convert(
    source: AnyPath,
    output: AnyPath,
    *,
    from_format: str | None = None,
    to_format: str | None = None,
) -> Summary:
    """Write annotated documents in another format. By default the names tell which."""
    source, output = Path(source), Path(output)
    written = output_paths(output, to_format)
    refuse_overwriting(written, source_files(source))
    lost: Counter[str] = Counter()
    docs = list(track(read_docs(source, format=from_format, lost=lost), "Reading"))
    if not docs:
        raise ValueError(f"{source} holds no documents that can be kept.")
    write_docs(track(docs, "Writing"), output, to_format, lost)
    return Summary(written, count_annotations(docs), +lost)
