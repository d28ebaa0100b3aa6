"""Timing work in turn with the baseline."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache, partial
from statistics import median

import torch
from inputs import BASE, Texts
from transformers import AutoModel, AutoTokenizer

Work = Callable[[], object]


def seconds(work: Work) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def in_turn(works: dict[str, Work], rounds: int = 3) -> dict[str, float]:
    """Each one's median seconds. A machine's speed drifts, and they share the drift."""
    times = [[seconds(work) for work in works.values()] for _ in range(rounds)]
    return dict(zip(works, map(median, zip(*times, strict=True)), strict=True))


def python(*arguments: object) -> Work:
    command = [sys.executable, *map(str, arguments)]
    return partial(subprocess.run, command, check=True, capture_output=True)


@cache
def _bare(name: str) -> tuple:
    return AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)


def bare(batches: list[list[str]], name: str = BASE) -> Work:
    """transformers alone, warm: float32, one sentence a row, padded."""
    tokenizer, model = _bare(name)

    @torch.inference_mode()
    def encode(batches: list[list[str]]) -> None:
        for sentences in batches:
            model(**tokenizer(sentences, padding=True, return_tensors="pt"))

    encode(batches[:1])
    return partial(encode, batches)


def rates(
    works: dict[str, Work], words: int, baseline: Texts, rounds: int = 3
) -> dict[str, float]:
    """Words a second of each work, and of B."""
    times = in_turn({"B": bare(baseline.sentences), **works}, rounds)
    return {name: words / spent for name, spent in times.items()} | {
        "B": baseline.words / times["B"]
    }
