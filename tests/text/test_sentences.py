import textwrap

import pytest
import spacy
from spacy.tokens import Doc

from spacy_dygie.text.sentences import ensure_sentences
from spacy_dygie.text.words import MAX_SENTENCE, Words

CASES = [
    "Gov. Ruiz of N.M. met Dr. Okafor at St. Mary's on Jan. 5.",
    "Sgt. Diaz and Lt. Col. J. K. Roe flew to the U.S. Embassy at 5 p.m. on Sept. 3.",
    "They left the U.S. |The trip took a day. |It rained!",
    "Acme Inc. hired No. 2 banker Li, i.e. Mr. Li.",
    '"We left." |She smiled. |"Why?" he asked. |(Nobody knew.) |So be it.',
    "“We left.” |She smiled. |“So did we,” he said.",
    'He said , " We left . " |Then he smiled . |" Fine , " she said .',
    "It hit Pseudomonas syringae pv. tomato hard.",
    "GOV. RUIZ MET DR. OKAFOR ON JAN. 5. |THEY TALKED.",
    "troops left. |rebels came",
    "Rebels attack town\n\n|Ten people died.",
    "Rebels attack town\r\n \r\n|Ten people died.",
    "Rebels attack town\n|The army said on Monday that ten people had died there.",
    "Police arrested\nAnn Lee in Leeds on Monday, after a search that took a year.",
    "Two things:\n|• a raid\n|• an arrest",
    "\n\nIt cost $3.5 million.  |Prices fell.\n",
    "Hi",
]


def sentences(doc):
    ensure_sentences(doc)
    return [" ".join(sentence.text.split()) for sentence in doc.sents]


@pytest.fixture(scope="module", params=["ours", "stock"])
def nlp(request, blank):
    return blank if request.param == "ours" else spacy.blank("en")


@pytest.mark.parametrize("case", CASES)
def test_boundaries(nlp, case):
    expected = [" ".join(part.split()) for part in case.split("|")]
    assert sentences(nlp.make_doc(case.replace("|", ""))) == expected


@pytest.mark.parametrize("width", range(20, 90, 3))
def test_wrapping_changes_nothing(blank, width):
    text = (
        "Gov. Ana Ruiz Of The North told The Daily Star that U.S.-led troops had left "
        'al-Bab. "We are done," she said. The mayor, a 52-year-old doctor, agreed.'
    )
    clean, wrapped = blank(text), blank("\r\n".join(textwrap.wrap(text, width)))
    for doc in (clean, wrapped):
        ensure_sentences(doc)
    ours, theirs = Words([clean]), Words([wrapped])
    assert ours.forms == theirs.forms
    assert ours.sentences.tolist() == theirs.sentences.tolist()


def test_given_sentences_are_kept(blank):
    doc = Doc(
        blank.vocab, words=["A", ".", "B", "c"], sent_starts=[True, False, False, True]
    )
    assert sentences(doc) == ["A . B", "c"]


def test_an_endless_sentence_is_read_in_pieces(blank):
    numbers = Words([blank("word " * 1000)]).sentences.tolist()
    assert len(numbers) == 1000
    assert max(map(numbers.count, set(numbers))) <= MAX_SENTENCE
