"""Annotating chunks on Ray Data, with one loaded pipeline in each worker."""

import json
import logging
import os
import pickle
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import islice
from typing import Any
from unittest import mock

from spacy.language import Language

from ..formats.texts import Text
from ..pipeline.loading import use_gpu
from .source import Chunk
from .worker import Part, annotate_chunk

ROUND = 500
"""Chunks for each worker that are read ahead. Workers start anew with each round."""

WORKER_BYTES = 1.5e9
_TOKEN = secrets.token_hex(32)  # Ray reads it once in a process


class Worker:
    def __init__(self, shared: list[Any], format: str, gpu: bool) -> None:
        """shared: a reference to the pickled pipeline, so that no node needs a copy."""
        import ray
        import torch

        torch.set_num_threads(1)
        use_gpu(0 if gpu else -1)  # Ray shows each worker only its own
        self.nlp, self.format = pickle.loads(ray.get(shared[0])), format

    def __call__(self, row: dict[str, str]) -> dict[str, bytes]:
        chunk = [Text(*fields) for fields in json.loads(row["chunk"])]
        return {"part": annotate_chunk(self.nlp, self.format, chunk).to_bytes()}


def run_on_ray(
    nlp: Language,
    format: str,
    chunks: Iterable[Chunk],
    *,
    address: str | None,
    workers: int | None,
    gpu: bool,
) -> Iterator[Part]:
    """address: of a cluster, or None for a Ray of its own on this machine."""
    with connect(address) as ray:
        workers = _count_workers(ray.cluster_resources(), workers, gpu)
        shared, chunks = [ray.put(pickle.dumps(nlp))], iter(chunks)
        while rows := [
            {"chunk": json.dumps(c)} for c in islice(chunks, ROUND * workers)
        ]:
            dataset = ray.data.from_items(rows, override_num_blocks=len(rows))
            context = dataset.context
            context.execution_options.preserve_order = True
            context.enable_progress_bars = False
            parts = dataset.map(
                Worker,
                fn_constructor_args=(shared, format, gpu),
                compute=ray.data.ActorPoolStrategy(size=min(workers, len(rows))),
                num_cpus=1,
                num_gpus=int(gpu),
            )
            try:
                yield from (Part.from_bytes(row["part"]) for row in parts.iter_rows())
            except ray.exceptions.RayError as error:
                raise OSError(
                    f"Ray stopped. The same command resumes. {error}"
                ) from None


def _count_workers(resources: dict[str, float], asked: int | None, gpu: bool) -> int:
    kind = "GPU" if gpu else "CPU"
    if not (present := int(resources.get(kind, 0))):
        raise ValueError(f"This Ray has no {kind} for a worker.")
    return asked or max(1, min(present, int(resources["memory"] // WORKER_BYTES)))


@contextmanager
def connect(address: str | None) -> Iterator[Any]:
    """Gives the `ray` module. A connection of the caller's is used as it is."""
    if not find_spec("ray"):
        raise ValueError('This needs Ray. Run: pip install "ray[data]"')
    if address and "://" in address:
        raise ValueError(
            f"Ray Data cannot run through {address}. Run the command on a node of "
            "the cluster, and give the head's HOST:PORT, or auto."
        )
    with keeping_private(local=not address):
        import ray
        import ray.data

        if ray.is_initialized():
            yield ray
            return
        logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        ray.init(address or "local", log_to_driver=False, logging_level=logging.ERROR)
        try:
            yield ray
        finally:
            ray.shutdown()


@contextmanager
def keeping_private(*, local: bool) -> Iterator[None]:
    """A Ray that is started meanwhile reports nothing, and serves no one else."""
    settings = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_BACKEND_LOG_LEVEL": "fatal"}
    if local:
        settings |= {
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on Linux too, it means loopback
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": _TOKEN,
        }
    # The dashboard's process asks the clouds' metadata services where it runs, even
    # with the dashboard and the reports off. No setting keeps it from starting.
    with (
        mock.patch.dict(os.environ, settings),
        mock.patch("ray._private.node.Node.start_api_server"),
    ):
        yield
