"""A pretrained transformer that gives one vector a word."""

from collections.abc import Sequence
from typing import Any

import numpy
import srsly
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from ...text.words import Words
from ..precision import choose_batching, choose_dtype
from ..windows import Batching, Block, Window, cut_windows, plan_passes, round_up
from .packed_bert import PackedBert, is_plain_bert
from .stock_transformer import build_stock, run_stock

MAX_WORD_PIECES = 16
MAX_CACHED_WORDS = 100_000
CASELESS, LOWER, TITLE, UPPER, MIXED = range(5)
CASE_DROPOUT = 0.05

Row = list[tuple[int, int, int]]
"""For each piece of a window: its id, its case, and its word."""


class WordEncoder(nn.Module):
    """A word is the mean of its pieces. Its letter case is added to their input.

    config, tokenizer: the transformer's, as JSON.
    mask: the id of its mask token, if it has one.
    For the other settings, see `build_encoder`.
    """

    def __init__(
        self,
        *,
        config: str,
        tokenizer: str,
        window: int,
        context: int | None,
        frozen: bool,
        frozen_layers: int,
        piece_dropout: float,
        masking: float,
        mixed_precision: bool,
        mask: int | None = None,
    ) -> None:
        super().__init__()
        if masking and mask is None:
            raise ValueError("This encoder has no mask token. Set its masking to 0.")
        settings: Any = srsly.json_loads(config)
        self.packed = is_plain_bert(settings)
        self.transformer: Any = (PackedBert if self.packed else build_stock)(settings)
        if not self.packed:  # its keys may have other names
            keys = "hidden_size", "max_position_embeddings"
            settings = {k: getattr(self.transformer.config, k, None) for k in keys}
        # Most rows are never seen in training, and must stay in step with the rest.
        pieces = self.transformer.get_input_embeddings().requires_grad_(False)
        self.case = nn.Embedding(MIXED + 1, pieces.embedding_dim)
        nn.init.zeros_(self.case.weight)
        if frozen:
            self.requires_grad_(False)
        elif frozen_layers:
            self._train_above(frozen_layers)
        self.frozen = frozen
        self.context = context
        self.width: int = settings["hidden_size"]
        self.piece_dropout = nn.Dropout1d(piece_dropout)
        self.masking, self.mask = masking, mask
        self.mixed_precision = mixed_precision

        self.tokenizer = Tokenizer.from_str(tokenizer)
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        probe = self.tokenizer.encode("a")
        inner = [
            i for i, special in enumerate(probe.special_tokens_mask) if not special
        ]
        self.opening, self.closing = probe.ids[: inner[0]], probe.ids[inner[-1] + 1 :]
        # RoBERTa and its kin keep their first two positions for padding.
        positions = settings["max_position_embeddings"] or window + 2
        self.window = min(window, positions - 2)
        self.room = self.window - len(self.opening) - len(self.closing)
        if self.room < 1:
            raise ValueError(f"A window of {window} pieces has no room for a word.")
        self._pieces: dict[str, list[int]] = {}

    def _train_above(self, depth: int) -> None:
        """With nothing to learn below them, the backward pass stops at these layers."""
        parts = self.transformer.modules()
        stack = next(part for part in parts if isinstance(part, nn.ModuleList))
        if not 0 < depth < len(stack):
            raise ValueError(
                f"frozen_layers is {depth}, but the encoder has {len(stack)} layers. "
                "Set it lower, or set frozen to keep them all as they are."
            )
        self.requires_grad_(False)
        stack[depth:].requires_grad_(True)

    def train(self, mode: bool = True) -> WordEncoder:
        super().train(mode)
        self.transformer.train(mode and not self.frozen)
        return self

    def forward(self, words: Words) -> Tensor:
        """Returns (words, width)."""
        pieces = [self.pieces(form) for form in words.forms]
        sizes = [len(ids) for ids in pieces]
        windows = cut_windows(sizes, words.sentences.tolist(), self.room, self.context)
        rows = [self._row(window, pieces, words.forms) for window in windows]
        device = self.case.weight.device
        use = {"training": self.training, "packed": self.packed}
        dtype = choose_dtype(device, **use) if self.mixed_precision else torch.float32
        batching = choose_batching(device, dtype, **use)
        step = batching.window_step
        lengths = [min(round_up(len(row), step), self.window) for row in rows]
        # Special pieces, context and padding are summed into one spare row.
        sums = torch.zeros(len(words) + 1, self.width, device=device)
        # In prediction on a CPU, the layers follow their input's precision.
        casts = dtype != torch.float32 and (self.training or device.type != "cpu")
        with torch.autocast(device.type, dtype=torch.bfloat16, enabled=casts):
            for plan in plan_passes(lengths, batching):
                groups = [(lengths[g[0]], [rows[i] for i in g]) for g in plan]
                self._encode(*_lay_out(groups, batching, sums), dtype, sums)
        return sums[:-1] / torch.tensor(sizes, device=device)[:, None]

    def _encode(
        self, table: Tensor, blocks: list[Block], dtype: torch.dtype, sums: Tensor
    ) -> None:
        """Add each piece's vector to its word's sum. table: (pieces, 4)."""
        ids, cases, owners, positions = table.unbind(1)
        if self.training and self.masking and self.mask is not None:
            hidden = torch.rand(len(sums), device=ids.device) < self.masking
            hidden[-1] = False  # the spare row
            ids = ids.masked_fill(hidden[owners], self.mask)
        pieces = self.transformer.get_input_embeddings()(ids)
        inputs = self.piece_dropout(pieces) + self.case(cases)
        if self.packed:
            vectors = self.transformer(inputs, positions, blocks, dtype)
        else:
            vectors = run_stock(self.transformer, inputs, blocks, dtype)
        sums.index_add_(0, owners, vectors)

    def pieces(self, form: str) -> list[int]:
        if form not in self._pieces:
            if len(self._pieces) >= MAX_CACHED_WORDS:
                self._pieces = {}
            # Set here because pickling loses it: "[SEP]" in a text is only text.
            self.tokenizer.encode_special_tokens = True
            for text in (form, "?"):  # the tokenizer may drop every character
                if ids := self.tokenizer.encode(
                    f" {text}", add_special_tokens=False
                ).ids:
                    break
            self._pieces[form] = ids[: min(MAX_WORD_PIECES, self.room)]
        return self._pieces[form]

    def _row(
        self, window: Window, pieces: Sequence[list[int]], forms: Sequence[str]
    ) -> Row:
        cases = [_letter_case(forms[word]) for word in window.read]
        dropped = self.training and torch.rand(()).item() < CASE_DROPOUT
        if dropped or set(cases) <= {CASELESS, UPPER}:  # all capitals tell nothing
            cases = [min(case, LOWER) for case in cases]
        inner = [
            (piece, case, word if word in window.kept else len(forms))
            for word, case in zip(window.read, cases, strict=True)
            for piece in pieces[word]
        ]
        opening, closing = (
            [(piece, CASELESS, len(forms)) for piece in special]
            for special in (self.opening, self.closing)
        )
        return opening + inner + closing


def _lay_out(
    groups: list[tuple[int, list[Row]]], batching: Batching, sums: Tensor
) -> tuple[Tensor, list[Block]]:
    """A pass as one table, with each piece's position as a fourth column.

    groups: each block's length, and its windows.
    """
    size = round_up(sum(n * len(rows) for n, rows in groups), batching.pass_step)
    table = numpy.zeros((size, 4), dtype="int64")
    table[:, 2] = len(sums) - 1
    blocks, start = [], 0
    for length, rows in groups:
        for row in rows:
            table[start : start + len(row), :3] = row
            table[start : start + len(row), 3] = numpy.arange(len(row))
            start += length
        real = None
        if batching.pads_windows:
            ends = torch.tensor([[len(row)] for row in rows], device=sums.device)
            real = torch.arange(length, device=sums.device) < ends
        blocks.append(Block(len(rows), length, real))
    return torch.as_tensor(table, device=sums.device), blocks


def _letter_case(form: str) -> int:
    if form.islower():
        return LOWER
    if form.isupper() and len(form) > 1:
        return UPPER
    if form.istitle():
        return TITLE
    return CASELESS if form.lower() == form else MIXED
