"""Learning from a batch: the losses of the span graph and of each component."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import torch
from thinc.api import Model
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ..layers.graph import Mentions, SpanLimits
from ..layers.modules.span_embedding import Candidates
from ..layers.shim import to_torch
from ..layers.span_graph import GraphInput
from .gold import Gold
from .task import TaskPipe


class Losses(NamedTuple):
    total: Tensor  # weighted, and summed over the batch
    mentions: float
    by_pipe: dict[TaskPipe, float]
    backprop: Callable[[Tensor], None]


def joint_losses(
    model: Model,
    limits: SpanLimits,
    pipes: Sequence[TaskPipe],
    gold: Gold,
    *,
    train_graph: bool,
    train_heads: bool,
) -> Losses:
    total = to_torch(0.0)
    if not gold.words or not pipes:
        return Losses(total, 0.0, dict.fromkeys(pipes, 0.0), lambda loss: None)
    batch = GraphInput(
        gold.docs, gold.words, limits, mentions_of(dict.fromkeys(pipes, gold))
    )
    (graph, candidates), backprop = model(batch, train_graph)
    if candidates is not None:
        total = _mention_loss(candidates, pipes, gold)
    parts = [total]
    for pipe in pipes:
        (graph, scores), _ = pipe.model(pipe.model_inputs(graph, gold), train_heads)
        parts.append(pipe.graph_loss(graph, scores, gold))
        total = total + pipe.loss_weight * parts[-1]
    mentions, *losses = torch.stack(parts).tolist()
    return Losses(total, mentions, dict(zip(pipes, losses, strict=True)), backprop)


def mentions_of(golds: Mapping[TaskPipe, Gold | None]) -> Mentions:
    return {
        beam: spans
        for pipe, gold in golds.items()
        if gold is not None
        for beam, spans in pipe.mentions(gold).items()
    }


def _mention_loss(
    candidates: Candidates, pipes: Sequence[TaskPipe], gold: Gold
) -> Tensor:
    """Teaches each beam its gold spans, where its component's layer is annotated."""
    starts, logits, is_gold = candidates
    weight = torch.zeros_like(logits)
    for pipe in pipes:
        for beam in pipe.mentions(gold):
            by_word = map(to_torch, pipe.annotated(gold, beam))
            fully, partly = (known[starts] for known in by_word)
            # Where only some labels are annotated, a likely mention may have another.
            wrong = fully | (partly & (logits[:, beam] < 0))
            weight[:, beam] = pipe.loss_weight * (is_gold[:, beam] | wrong)
    target = is_gold.float()
    return binary_cross_entropy_with_logits(logits, target, weight, reduction="sum")
