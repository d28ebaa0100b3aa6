"""From word vectors to the span graph."""

import zlib

import torch
from torch import Tensor, nn
from torch.nn.functional import gelu

from ...text.words import Words
from ..graph import Beam, Scored, SpanGraph, SpanLimits, WordSpan
from .pooling import RunningMean
from .pruning import Pruner, enumerate_spans

WIDTHS = 16  # wider spans share the last embedding
CHUNK = 2048  # spans scored at once: bounds memory, and stays in the cache


class SpanEmbedding(nn.Module):
    """span = [GELU(norm(start + end + mean of its words + width)); start ⊙ end]

    Words are projected before they are gathered, and only the spans that a beam
    keeps are projected to their final vector.
    """

    def __init__(self, *, input_width: int, width: int, pruner: Pruner) -> None:
        super().__init__()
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
        gold: dict[Beam, list[WordSpan]] | None,
    ) -> tuple[SpanGraph, Scored, Tensor | None]:
        """vectors: (words, input_width).

        Returns the graph, every candidate's start, end and mention logits, and in
        training which candidates are gold: (candidates, beams).
        """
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
        candidates = Scored(torch.stack([starts, ends], dim=1), logits)
        is_gold = None if gold is None else _mark(starts, ends, gold)
        kept = self.pruner(logits.detach(), sentences[starts], ends - starts, is_gold)
        rows = kept.any(dim=1).nonzero()[:, 0]
        starts, ends = starts[rows], ends[rows]
        graph = SpanGraph(
            words=words,
            word_vectors=self.context(x),
            word_keys=_word_keys(words, x.device),
            starts=starts,
            ends=ends,
            sentences=sentences[starts],
            vectors=self.output(self.dropout(embed(starts, ends))),
            mention_logits=logits[rows],
            kept=kept[rows],
        )
        return graph, candidates, is_gold


def _mark(starts: Tensor, ends: Tensor, gold: dict[Beam, list[WordSpan]]) -> Tensor:
    keys = starts << 32 | ends
    columns = [
        torch.isin(keys, keys.new_tensor([s << 32 | e for s, e in gold.get(beam, ())]))
        for beam in Beam
    ]
    return torch.stack(columns, dim=1)


def _word_keys(words: Words, device: torch.device) -> Tensor:
    lowered = [form.lower().encode() for form in words.forms]
    keys = [(zlib.crc32(word), zlib.crc32(word[:4])) for word in lowered]
    return torch.tensor(keys, dtype=torch.int64, device=device).view(-1, 2)
