import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_dygie.text.forms import plain_form
from spacy_dygie.text.sentences import ensure_sentences
from spacy_dygie.text.words import Words


@pytest.mark.parametrize(
    "tokens",
    [
        ["U.S.", "-", "led"],
        ["(", "AP", ")", "-", "Police"],
        ["anti", "-", "Assad"],
        ["\ufeff", "Police"],
        ["-LRB-"],
        ["Monday", ".", "新闻。" * 200, "Rebels"],
        ["(" * 20_000],  # stripped one by one, these would take minutes
        ["中" + ")" * 20_000],
        ["。" * 20_000],
    ],
)
def test_splits(blank, tokens):
    assert [token.text for token in blank("".join(tokens))] == tokens


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("’s", "'s"),
        ("“", '"'),
        ("ﬁred", "fired"),
        ("sol\xaddier", "soldier"),
        ("-LRB-", "("),
        ("\xa0\n", ""),
    ],
)
def test_plain_forms(text, form):
    assert plain_form(text) == form


AWKWARD = st.sampled_from([*"aB1.\"'-(!\n\r \xa0\ufeff中😀", "The "])


@given(st.lists(AWKWARD | st.characters(codec="utf-8"), max_size=40).map("".join))
def test_words_index_the_users_own_string(blank, text):
    doc = blank(text)
    ensure_sentences(doc)
    words = Words([doc])
    assert doc.text == text
    assert [plain_form(text[a:b]) for a, b in words.characters] == words.forms


def test_our_configs_take_any_length(blank):
    assert len(blank("word " * 210_000)) == 210_000
