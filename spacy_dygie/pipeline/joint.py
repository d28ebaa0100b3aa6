"""One pass over a batch: the span graph, then each component's model in turn."""

from bisect import bisect_right
from collections.abc import Sequence

import torch
from spacy.tokens import Doc
from thinc.api import Model
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ..annotations.storage import Record, Row
from ..layers.graph import Scored, SpanLimits
from ..layers.shim import to_torch
from ..layers.span_graph import GraphInput
from ..text.words import Words
from .gold import Gold
from .task import TaskPipe

Predictions = dict[TaskPipe, list[Record]]


def predict_jointly(
    model: Model, limits: SpanLimits, pipes: Sequence[TaskPipe], docs: list[Doc]
) -> list[Predictions]:
    results: list[Predictions] = [{pipe: [] for pipe in pipes} for _ in docs]
    words = Words(docs)
    if not words or not pipes:
        return results
    starts, ends = words.characters.T.tolist()
    graph, _, _ = model.predict(GraphInput(docs, words, limits))
    for pipe in pipes:
        graph, scores = pipe.model.predict(pipe.model_inputs(graph, None))
        for found in pipe.decode(graph, scores):
            number = bisect_right(words.doc_edges, found[0][0][0]) - 1
            rows = [Row(starts[a], ends[b - 1], label, p) for (a, b), label, p in found]
            results[number][pipe].append(rows)
    return results


def learn_jointly(
    model: Model,
    limits: SpanLimits,
    pipes: Sequence[TaskPipe],
    gold: Gold,
    *,
    frozen_graph: bool,
) -> tuple[float, dict[TaskPipe, float]]:
    """Add to all gradients. Returns the mention loss and each component's loss."""
    if not gold.words or not pipes:
        return 0.0, dict.fromkeys(pipes, 0.0)
    mentions = {b: spans for pipe in pipes for b, spans in pipe.mentions(gold).items()}
    batch = GraphInput(gold.docs, gold.words, limits, mentions)
    (graph, candidates, is_gold), backprop = model(batch, not frozen_graph)
    total = mention_loss = _mention_loss(candidates, is_gold, pipes, gold)
    losses = {}
    for pipe in pipes:
        (graph, scores), _ = pipe.model.begin_update(pipe.model_inputs(graph, gold))
        loss = pipe.graph_loss(graph, scores, gold)
        losses[pipe] = loss.item()
        total = total + pipe.loss_weight * loss
    backprop(total / len(gold.words))
    return mention_loss.item(), losses


def _mention_loss(
    candidates: Scored, is_gold: Tensor, pipes: Sequence[TaskPipe], gold: Gold
) -> Tensor:
    """Teaches each beam its gold spans, where its component's layer is annotated."""
    logits = candidates.logits
    weight = torch.zeros_like(logits)
    for pipe in pipes:
        for beam in pipe.mentions(gold):
            by_word = map(to_torch, pipe.annotated(gold, beam))
            fully, partly = (known[candidates.rows[:, 0]] for known in by_word)
            # Where only some labels are annotated, a likely mention may have another.
            wrong = fully | (partly & (logits[:, beam] < 0))
            weight[:, beam] = pipe.loss_weight * (is_gold[:, beam] | wrong)
    target = is_gold.float()
    return binary_cross_entropy_with_logits(logits, target, weight, reduction="sum")
