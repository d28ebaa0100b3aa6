"""BERT and RoBERTa on windows that lie end to end, so that none needs padding.

The weights have the names that transformers gives them. Its own code for these
models takes seconds to import, and pads a batch to its longest row.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from ..windows import Block, block_rows
from .linear import Dense

Settings = Mapping[str, Any]


def is_plain_bert(config: Settings) -> bool:
    return (
        config["model_type"] in ("bert", "roberta", "xlm-roberta")
        and config["hidden_act"] == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and not config.get("is_decoder")
    )


class PackedBert(nn.Module):
    """Devlin et al. (2019), without dropout on the attention."""

    def __init__(self, config: Settings) -> None:
        super().__init__()
        width = config["hidden_size"]
        # RoBERTa and its kin keep their first positions for padding.
        is_bert = config["model_type"] == "bert"
        self.first_position = 0 if is_bert else config["pad_token_id"] + 1
        self.embeddings = _group(
            word_embeddings=_table(config["vocab_size"], width),
            position_embeddings=_table(config["max_position_embeddings"], width),
            token_type_embeddings=_table(config["type_vocab_size"], width),
            LayerNorm=nn.LayerNorm(width, config["layer_norm_eps"]),
            dropout=nn.Dropout(config["hidden_dropout_prob"]),
        )
        layers = (_Layer(config) for _ in range(config["num_hidden_layers"]))
        self.encoder = _group(layer=nn.ModuleList(layers))
        self.pooler = _group(dense=Dense(width, width))  # unused, but among the weights

    def get_input_embeddings(self) -> nn.Embedding:
        return self.embeddings.word_embeddings

    def forward(
        self,
        inputs: Tensor,
        positions: Tensor,
        blocks: Sequence[Block],
        dtype: torch.dtype,
    ) -> Tensor:
        """inputs and the result: (pieces, width). positions: (pieces,) in a window.

        dtype: of the matrix products. The sums between layers stay in float32.
        """
        tables = self.embeddings
        x = inputs + tables.token_type_embeddings.weight[0]
        x = x + tables.position_embeddings(positions + self.first_position)
        x = tables.dropout(tables.LayerNorm(x))
        for layer in self.encoder.layer:
            x = layer(x, blocks, dtype)
        return x


class _Layer(nn.Module):
    def __init__(self, config: Settings) -> None:
        super().__init__()
        width, inner = config["hidden_size"], config["intermediate_size"]
        self.heads = config["num_attention_heads"]
        projections = {name: Dense(width, width) for name in ("query", "key", "value")}
        self.attention = _group(
            self=_group(**projections), output=_Residual(width, config)
        )
        self.intermediate = _group(dense=Dense(width, inner, gelu=True))
        self.output = _Residual(inner, config)

    def forward(self, x: Tensor, blocks: Sequence[Block], dtype: torch.dtype) -> Tensor:
        rounded = x.to(dtype)
        qkv = [project(rounded) for project in self.attention.self.values()]
        x = self.attention.output(self._attend(qkv, blocks).to(dtype), x)
        return self.output(self.intermediate.dense(x.to(dtype)), x)

    def _attend(self, qkv: list[Tensor], blocks: Sequence[Block]) -> Tensor:
        """Each of qkv, and the result: (pieces, width)."""
        if qkv[0].is_cpu:  # there bfloat16 is no quicker, and depends on the batch
            qkv = [part.float() for part in qkv]
        sizes = block_rows(blocks, len(qkv[0]))
        *by_block, (spare, _, _) = zip(*(p.split(sizes) for p in qkv), strict=True)
        attended = []
        with torch.autocast("cpu", enabled=False):
            for (windows, length, real), parts in zip(blocks, by_block, strict=True):
                shape = windows, length, self.heads, -1
                q, k, v = (part.view(shape).transpose(1, 2) for part in parts)
                mask = None if real is None else real[:, None, None]
                heard = scaled_dot_product_attention(q, k, v, mask)
                attended.append(heard.transpose(1, 2).reshape(windows * length, -1))
        return torch.cat([*attended, spare])


class _Residual(nn.Module):
    def __init__(self, inputs: int, config: Settings) -> None:
        super().__init__()
        self.dense = Dense(inputs, config["hidden_size"])
        self.dropout = nn.Dropout(config["hidden_dropout_prob"])
        self.LayerNorm = nn.LayerNorm(config["hidden_size"], config["layer_norm_eps"])

    def forward(self, update: Tensor, x: Tensor) -> Tensor:
        update = self.dense(update)
        return self.LayerNorm(x + (self.dropout(update) if self.training else update))


def _group(**parts: nn.Module) -> Any:
    return nn.ModuleDict(parts)


def _table(rows: int, width: int) -> nn.Embedding:
    return nn.Embedding(rows, width, _weight=torch.empty(rows, width))
