"""A pretrained transformer that gives one vector a word."""

from collections.abc import Sequence

import numpy
import srsly
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel
from transformers.initialization import no_init_weights

from ...text.words import Words
from ..windows import CPU_BATCHING, GPU_BATCHING, Window, batch_by_size, cut_windows

MAX_WORD_PIECES = 16
SHAPE_STEP = 16
MAX_CACHED_WORDS = 100_000
CASELESS, LOWER, TITLE, UPPER, MIXED = range(5)
CASE_DROPOUT = 0.05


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
        settings = AutoConfig.for_model(**srsly.json_loads(config))  # type: ignore[arg-type]
        with no_init_weights():
            self.transformer = AutoModel.from_config(settings, dtype=torch.float32)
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
        self.width: int = settings.hidden_size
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
        positions = getattr(settings, "max_position_embeddings", window + 2)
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

    def train(self, mode: bool = True) -> "WordEncoder":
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
        halved = self.training and self.mixed_precision and _has_bfloat16(device)
        self._choose_attention(eager=halved and device.type == "cpu")
        # A bfloat16 kernel is compiled for each new shape, at the cost of a whole pass.
        step = SHAPE_STEP if halved else 1
        lengths = [min(-(-len(row) // step) * step, self.window) for row in rows]
        batching = CPU_BATCHING if device.type == "cpu" else GPU_BATCHING
        # Special pieces, context and padding are summed into one spare row.
        sums = torch.zeros(len(words) + 1, self.width, device=device)
        with torch.autocast(device.type, dtype=torch.bfloat16, enabled=halved):
            for batch in batch_by_size(lengths, batching):
                padded = numpy.zeros((len(batch), lengths[batch[0]], 4), dtype="int64")
                padded[:, :, 2] = len(words)
                for line, i in zip(padded, batch, strict=True):
                    line[: len(rows[i])] = rows[i]
                self._encode(torch.as_tensor(padded, device=device), sums)
        return sums[:-1] / torch.tensor(sizes, device=device)[:, None]

    def _encode(self, padded: Tensor, sums: Tensor) -> None:
        """Add each piece's vector to its word's sum. padded: (windows, pieces, 4)."""
        ids, cases, owners, real = padded.unbind(2)
        if self.training and self.masking and self.mask is not None:
            hidden = torch.rand(len(sums), device=ids.device) < self.masking
            hidden[-1] = False  # the spare row
            ids = ids.masked_fill(hidden[owners], self.mask)
        pieces = self.transformer.get_input_embeddings()(ids)
        inputs = self.piece_dropout(pieces) + self.case(cases)
        output = self.transformer(inputs_embeds=inputs, attention_mask=real)
        vectors = output.last_hidden_state.flatten(0, 1).float()
        sums.index_add_(0, owners.flatten(), vectors)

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
    ) -> list[tuple[int, int, int, int]]:
        """For each piece of a window: its id, its case, its word, and 1."""
        cases = [_letter_case(forms[word]) for word in window.read]
        dropped = self.training and torch.rand(()).item() < CASE_DROPOUT
        if dropped or set(cases) <= {CASELESS, UPPER}:  # all capitals tell nothing
            cases = [min(case, LOWER) for case in cases]
        inner = [
            (piece, case, word if word in window.kept else len(forms), 1)
            for word, case in zip(window.read, cases, strict=True)
            for piece in pieces[word]
        ]
        opening, closing = (
            [(piece, CASELESS, len(forms), 1) for piece in special]
            for special in (self.opening, self.closing)
        )
        return opening + inner + closing

    def _choose_attention(self, *, eager: bool) -> None:
        # On a CPU, the fused kernel's bfloat16 backward pass is the slower one.
        fused = "sdpa" if self.transformer._supports_sdpa else "eager"
        wanted = "eager" if eager else fused
        if self.transformer.config._attn_implementation != wanted:
            self.transformer.set_attn_implementation(wanted)


def _letter_case(form: str) -> int:
    if form.islower():
        return LOWER
    if form.isupper() and len(form) > 1:
        return UPPER
    if form.istitle():
        return TITLE
    return CASELESS if form.lower() == form else MIXED


def _has_bfloat16(device: torch.device) -> bool:
    """Whether it is in the hardware: emulated, it is slower than float32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
