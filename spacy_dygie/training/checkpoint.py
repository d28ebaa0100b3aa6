"""All that a killed run needs to go on, in one file that is replaced whole."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import torch
from spacy.language import Language
from thinc.api import Model, Optimizer, get_torch_default_device, torch2xp, xp2torch
from thinc.util import is_xp_array

from ..formats.outputs import replacing
from .optimizer import SplitOptimizer

_TABLES = ("mom1", "mom2", "averages", "nr_update")


@dataclass
class Progress:
    """
    run: a fingerprint of the config and the data.
    scores: what chooses the best model, at each evaluation. Higher is better.
    best_step: where the highest of them was reached.
    """

    run: str
    step: int = 0
    seconds: float = 0.0
    scores: list[float] = field(default_factory=list)
    best_step: int = 0


def save_checkpoint(
    path: Path, nlp: Language, optimizer: Optimizer, progress: Progress
) -> None:
    keys = _Keys(nlp)
    rules = optimizer.rules if isinstance(optimizer, SplitOptimizer) else {}
    state = {
        "progress": asdict(progress),
        "pipeline": torch.frombuffer(bytearray(nlp.to_bytes()), dtype=torch.uint8),
        "rules": {keys.shim_places[k]: r.state_dict() for k, (_, r) in rules.items()},
    }
    for table in _TABLES:
        state[table] = {
            keys.lasting(key): xp2torch(value) if is_xp_array(value) else value
            for key, value in (getattr(optimizer, table) or {}).items()
        }
    with replacing(path) as temporary:
        torch.save(state, temporary)


def read_progress(path: Path) -> Progress:
    state = torch.load(path, map_location="cpu", weights_only=True, mmap=True)
    return Progress(**state["progress"])


def load_checkpoint(path: Path, nlp: Language, optimizer: Optimizer) -> None:
    state = torch.load(path, get_torch_default_device(), weights_only=True)
    nlp.from_bytes(state["pipeline"].cpu().numpy().tobytes(), exclude=["config.cfg"])
    keys = _Keys(nlp)
    if isinstance(optimizer, SplitOptimizer):
        for place, saved in state["rules"].items():
            shim = keys.shims[place]
            optimizer.rule_for(shim.id, shim.module).load_state_dict(saved)
    for table in _TABLES:
        for key, value in state[table].items():
            restored = torch2xp(value) if torch.is_tensor(value) else value
            getattr(optimizer, table)[keys.current(key)] = restored


class _Keys:
    """An optimizer knows layers and shims by ids, which differ in a new process."""

    def __init__(self, nlp: Language) -> None:
        models = (getattr(pipe, "model", None) for _, pipe in nlp.components)
        self.nodes = [n for m in models if isinstance(m, Model) for n in m.walk()]
        self.shims: list[Any] = [shim for node in self.nodes for shim in node.shims]
        self.shim_places = {shim.id: i for i, shim in enumerate(self.shims)}
        self.node_places = {
            (node.id, name): i
            for i, node in enumerate(self.nodes)
            for name in node.param_names
        }

    def lasting(self, key: tuple[int, str]) -> tuple[bool, int, str]:
        if key in self.node_places:
            return True, self.node_places[key], key[1]
        return False, self.shim_places[key[0]], key[1]

    def current(self, key: tuple[bool, int, str]) -> tuple[int, str]:
        is_node, place, name = key
        return (self.nodes if is_node else self.shims)[place].id, name
