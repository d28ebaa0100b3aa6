"""dygie extract on a two-node Ray cluster on loopback, with a worker killed mid-run.

    python benchmarks/cluster.py texts.jsonl

It fails unless the results are, byte for byte, those of one process.
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import typer

from spacy_dygie.extraction.cluster import keeping_private
from spacy_dygie.extraction.journal import journal_path

EXTRACT = [sys.executable, "-m", "spacy_dygie", "extract"]


def workers() -> dict[psutil.Process, int]:
    """Each worker, with the process of the node that it is on."""
    own = psutil.Process().children(recursive=True)
    named = (p for p in own if p.status() != psutil.STATUS_ZOMBIE)
    return {p: p.ppid() for p in named if "MapWorker" in "".join(p.cmdline()[:1])}


def run_with_a_kill(texts: Path, output: Path, address: str) -> None:
    run = subprocess.Popen([*EXTRACT, texts, "-o", output, "--ray-address", address])
    journal = journal_path(output)
    while not (journal.exists() and journal.stat().st_size > 100_000):
        assert run.poll() is None, "It ended before the kill. Give it more texts."
        time.sleep(0.1)
    found = workers()
    print(f"{len(found)} workers on {len(set(found.values()))} nodes. Killing one.")
    next(iter(found)).kill()
    assert run.wait() == 0


def main(texts: Path) -> None:
    with TemporaryDirectory() as folder, keeping_private(local=True):
        from ray.cluster_utils import Cluster

        alone, shared = Path(folder, "alone.jsonl"), Path(folder, "shared.jsonl")
        subprocess.run([*EXTRACT, texts, "-o", alone], check=True)
        cluster = Cluster()
        try:
            for _ in range(2):
                cluster.add_node(num_cpus=1, object_store_memory=10**9)
            run_with_a_kill(texts, shared, cluster.address)
        finally:
            cluster.shutdown()
        assert shared.read_bytes() == alone.read_bytes()
    print("The results are those of one process.")


if __name__ == "__main__":
    typer.run(main)
