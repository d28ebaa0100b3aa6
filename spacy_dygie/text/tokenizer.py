"""spaCy's tokenizer, with the splits that mentions need."""

import re
from collections.abc import Callable

from spacy import registry
from spacy.lang.char_classes import ALPHA
from spacy.language import Language
from spacy.tokenizer import Tokenizer
from spacy.util import compile_infix_regex, compile_prefix_regex, compile_suffix_regex

from .forms import BRACKETS

_INVISIBLE = r"[\ufeff\u200b]"
# Scripts that leave no space around the English in them.
_CJK_RANGES = r"\u3000-\u9fff\uff00-\uff65"
_CJK = f"[{_CJK_RANGES}]"
_PREFIXES = [rf"[-‐‑/]+(?=[{ALPHA}\"'“‘])", _INVISIBLE]
# A line may be wrapped after a hyphen: "al-" must split as "al-Qaida" does.
_SUFFIXES = [rf"(?<=[{ALPHA}0-9.])(?:-+|[‐‑/])", _INVISIBLE]
_INFIXES = [
    rf"(?<=[{ALPHA}0-9.)\"'”’])(?:-+|[‐‑–—])(?=[{ALPHA}\"'“‘])",  # U.S.-led
    rf"(?<=[{ALPHA}.])[()\[\]\"“”](?=[-–—{ALPHA}])",  # (AP)-Police
    rf"(?<=[-–—:,])[\"“](?=[{ALPHA}])",
    rf"{_CJK}+|[.,;:!?](?={_CJK})",
    _INVISIBLE,
]
# spaCy strips affixes one at a time, in time that is quadratic in a run of them.
_UNBROKEN = re.compile(rf".*?(?:[^{_CJK_RANGES}]{{256}}|\W{{256}})")


@registry.tokenizers("spacy-dygie.Tokenizer.v1")
def build_tokenizer() -> Callable[[Language], Tokenizer]:
    return _create_tokenizer


def _create_tokenizer(nlp: Language) -> Tokenizer:
    rules = nlp.Defaults
    brackets = {name: [{"ORTH": name}] for name in BRACKETS}
    tokenizer = Tokenizer(
        nlp.vocab,
        rules=rules.tokenizer_exceptions,
        prefix_search=compile_prefix_regex(
            [*_PREFIXES, *(rules.prefixes or ())]
        ).search,
        suffix_search=compile_suffix_regex(
            [*(rules.suffixes or ()), *_SUFFIXES]
        ).search,
        infix_finditer=compile_infix_regex(
            [*_INFIXES, *(rules.infixes or ())]
        ).finditer,
        token_match=_UNBROKEN.match,
        url_match=rules.url_match,
    )
    for name, tokens in brackets.items():
        tokenizer.add_special_case(name, tokens)
    return tokenizer


@registry.callbacks("spacy-dygie.AnyLength.v1")
def build_any_length() -> Callable[[Language], Language]:
    """Lift `nlp.max_length`, which guards the memory of spaCy's own parser and NER."""
    return _lift_max_length


def _lift_max_length(nlp: Language) -> Language:
    nlp.max_length = 2**30 - 1  # the most that the tokenizer takes
    return nlp
