"""Any other encoder, run by transformers' own code."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor

from ..windows import Block, block_rows


def build_stock(config: Mapping[str, Any]) -> Any:
    from transformers import AutoConfig, AutoModel  # slow to import
    from transformers.initialization import no_init_weights

    with no_init_weights():
        settings = AutoConfig.for_model(**config)
        return AutoModel.from_config(settings, dtype=torch.float32)


def run_stock(
    model: Any, inputs: Tensor, blocks: Sequence[Block], dtype: torch.dtype
) -> Tensor:
    """inputs and the result: (pieces, width)."""
    # On a CPU, the fused kernel's bfloat16 backward pass is the slower one.
    fused = model._supports_sdpa and not (inputs.is_cpu and dtype == torch.bfloat16)
    attention = "sdpa" if fused else "eager"
    if model.config._attn_implementation != attention:
        model.set_attn_implementation(attention)
    *parts, _ = inputs.split(block_rows(blocks, len(inputs)))
    outputs = [
        model(inputs_embeds=part.view(windows, length, -1), attention_mask=real)
        for (windows, length, real), part in zip(blocks, parts, strict=True)
    ]
    return torch.cat([out.last_hidden_state.flatten(0, 1).float() for out in outputs])
