"""From word vectors to the span graph."""

import zlib
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid

from ...text.words import Words
from ..graph import Beam, Mentions, SpanGraph, SpanLimits
from .activation import gelu
from .pooling import RunningMean
from .pruning import Pruner, enumerate_spans, mark_mentions

WIDTHS = 16  # wider spans share the last embedding
CHUNK = 2048  # spans scored at once: bounds memory, and stays in the cache


class Candidates(NamedTuple):
    """Every span that was scored, for the mention loss."""

    starts: Tensor  # (candidates,)
    logits: Tensor  # (candidates, beams)
    is_gold: Tensor  # (candidates, beams)


class SpanEmbedding(nn.Module):
    """span = [GELU(norm(start + end + mean of its words + width)); start ⊙ end]

    Words are projected before they are gathered, and only the spans that a beam
    keeps are projected to their final vector.
    """

    def __init__(self, *, input_width: int, width: int, pruner: Pruner) -> None:
        super().__init__()
        self.width = width
        self.pruner = pruner
        self.dropout = nn.Dropout(0.0)
        self.input_norm = nn.LayerNorm(input_width)
        self.start = nn.Linear(input_width, 2 * width)
        self.end = nn.Linear(input_width, 2 * width)
        self.inner = nn.Linear(input_width, width)
        self.context = nn.Linear(input_width, width)
        self.widths = nn.Embedding(WIDTHS, width)
        nn.init.normal_(self.widths.weight, std=0.2)
        self.norm = nn.LayerNorm(width)
        self.mention = nn.Linear(2 * width, len(Beam))
        nn.init.constant_(self.mention.bias, -4.0)
        self.output = nn.Sequential(nn.Linear(2 * width, width), nn.LayerNorm(width))

    def forward(
        self,
        vectors: Tensor,
        words: Words,
        limits: SpanLimits,
        gold: Mentions | None,
        given: Mentions | None = None,
    ) -> tuple[SpanGraph, Candidates | None]:
        """vectors: (words, input_width). The candidates come only with gold."""
        x = self.dropout(self.input_norm(vectors))
        start, end, mean = self.start(x), self.end(x), RunningMean(self.inner(x))

        def embed(starts: Tensor, ends: Tensor) -> Tensor:
            first, left = start.index_select(0, starts).chunk(2, dim=1)
            last, right = end.index_select(0, ends - 1).chunk(2, dim=1)
            width = self.widths((ends - starts - 1).clamp_max(WIDTHS - 1))
            summed = gelu(self.norm(first + last + mean(starts, ends) + width))
            return torch.cat([summed, left * right], dim=1)

        sentences = torch.as_tensor(words.sentences, device=x.device)
        starts, ends = enumerate_spans(sentences, limits)
        chunks = zip(starts.split(CHUNK), ends.split(CHUNK), strict=True)
        logits = torch.cat([self.mention(embed(*chunk)) for chunk in chunks])
        is_gold = None if gold is None else mark_mentions(starts, ends, gold)
        candidates = None if is_gold is None else Candidates(starts, logits, is_gold)
        kept = self.pruner(logits.detach(), sentences[starts], ends - starts, is_gold)
        if given:
            kept |= mark_mentions(starts, ends, given)
        rows = kept.any(dim=1).nonzero()[:, 0]
        starts, ends, priors = starts[rows], ends[rows], logsigmoid(logits[rows])
        graph = SpanGraph(
            words=words,
            word_vectors=self.context(x),
            word_keys=word_keys(words, x.device),
            starts=starts,
            ends=ends,
            sentences=sentences[starts],
            vectors=self.output(self.dropout(embed(starts, ends))),
            kept=kept[rows],
            prior=lambda beam, rows, vectors: priors[rows, beam],
        )
        return graph, candidates


def word_keys(words: Words, device: torch.device) -> Tensor:
    lowered = [form.lower().encode() for form in words.forms]
    keys = [(zlib.crc32(word), zlib.crc32(word[:4])) for word in lowered]
    return torch.tensor(keys, dtype=torch.int64, device=device).view(-1, 2)
