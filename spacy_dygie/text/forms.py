"""The plain form of a word: what the model reads in place of its typography."""

import unicodedata
from functools import lru_cache

from spacy.attrs import ORTH
from spacy.tokens import Doc

BRACKETS = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
}
"""The Penn Treebank's spellings, which tokenized corpora often keep."""

MAX_CHARACTERS = 64

_WHOLE_WORDS = {**BRACKETS, "``": '"', "''": '"', "--": "—", "---": "—"}
_CHARACTERS = str.maketrans("‘’‚‛´“”„‟«»‐‑−", '\'\'\'\'\'""""""---')


def token_texts(doc: Doc) -> list[str]:
    """Several times as quick as making a Token of each."""
    keys, strings = doc.to_array(ORTH).tolist(), doc.vocab.strings
    texts = {key: strings[key] for key in set(keys)}
    return [texts[key] for key in keys]


def plain_form(text: str) -> str:
    """The word without curly quotes, ligatures or invisible characters.

    It is empty for white space. A very long word is known by its beginning.
    """
    return _plain_form(text.strip()[:MAX_CHARACTERS])


@lru_cache(maxsize=50_000)
def _plain_form(text: str) -> str:
    text = unicodedata.normalize("NFKC", text.translate(_CHARACTERS))
    text = "".join(c for c in " ".join(text.split()) if c.isprintable())
    return _WHOLE_WORDS.get(text, text)


def one_line(text: object) -> str:
    """Without the control codes that a terminal would obey, or XML refuse."""
    return "".join(filter(str.isprintable, " ".join(str(text).split()))).strip()
