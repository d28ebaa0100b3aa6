"""en_dygie_ace on the texts that users bring."""

import textwrap

import pytest
import spacy
import srsly
from spacy.tokens import Doc, Span

from spacy_dygie import entity_score
from spacy_dygie.training.corpora import get_corpus

from .toy import ARREST, ROOT, as_examples, find, results

PACKAGE = ROOT / "pipelines" / "en_dygie_ace"
FIRST = "Police arrested Ann Lee in Leeds on Monday."
SECOND = "Rebels attacked the village of Tiko on Friday."
ARTICLE = (ROOT / "docs" / "article.txt").read_text(encoding="utf-8")


def events(doc):
    """The events, in words alone."""

    def words(span):
        return "".join(span.text.replace("’", "'").split())

    return [
        (
            e.label,
            words(e.trigger),
            [(a.role, words(a.span), words(a.resolved)) for a in e.arguments],
        )
        for e in doc._.events
    ]


def triggers(doc):
    return [(event.label, event.trigger.text) for event in doc._.events]


def roles(event):
    return {(argument.role, argument.span.text) for argument in event.arguments}


def test_the_first_example(ace):
    doc = ace(ARREST)
    arrest, charge = doc._.events
    assert (arrest.label, charge.label) == (
        "Justice.Arrest-Jail",
        "Justice.Charge-Indict",
    )
    assert roles(arrest) == {
        ("Agent", "Police"),
        ("Person", "Ann Lee"),
        ("Place", "Leeds"),
        ("Time", "Monday"),
    }
    assert [(a.role, a.resolved.text) for a in charge.arguments] == [
        ("Defendant", "Ann Lee"),
        ("Crime", "fraud"),
    ]


@pytest.mark.parametrize(
    "texts", [[""], [" \n"], ["Hi"], ["."], ["", " \n", "Hi", "Yes."]]
)
def test_next_to_nothing(ace, texts):
    for doc in ace.pipe(texts):
        assert list(results(doc).values()) == [[]] * 4


@pytest.mark.parametrize(
    "noise",
    [
        "\n" * 1000,
        " " + "x" * 20_000 + " ",
        " " + "新闻报道说" * 600 + " ",
        "新闻报道。" * 600,
        "新闻报道说" * 600,
        " " + "(" * 20_000 + " ",
    ],
    ids=["breaks", "token", "chinese", "chinese sentences", "unspaced", "brackets"],
)
def test_noise_between_two_sentences(ace, noise):
    doc = ace(FIRST + noise + SECOND)
    assert triggers(doc) == [
        ("Justice.Arrest-Jail", "arrested"),
        ("Conflict.Attack", "attacked"),
    ]
    assert ("Time", "Monday") in roles(doc._.events[0])
    assert ("Attacker", "Rebels") in roles(doc._.events[1])


def test_no_full_stop_in_5000_words(ace):
    doc = ace("rebels attacked the town and the price of bread rose and " * 455)
    assert len(doc._.events) > 430
    assert doc._.events[-1].trigger.start > len(doc) - 25


def test_the_last_page_is_read_as_well_as_the_first(ace):
    pages = 12_000 // len(ARTICLE.split())
    doc = ace("\n\n".join([ARTICLE] * pages))
    last = doc.char_span(
        len(doc.text) - len(ARTICLE), len(doc.text), alignment_mode="expand"
    )
    alone = set(triggers(ace(ARTICLE)))
    assert len(alone) >= 6
    assert len(alone & set(triggers(last))) >= len(alone) - 1


def wrapped(text):
    return "\n\n".join(textwrap.fill(part, 72) for part in text.split("\n\n"))


def curly(text):
    return (
        text.replace("'", "’")
        .replace(' "', " “")
        .replace('\n"', "\n“")
        .replace('"', "”")
    )


@pytest.mark.parametrize(
    "change",
    [
        wrapped,
        curly,
        lambda text: text.replace(" ", "  "),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: "\ufeff" + curly(wrapped(text)).replace("\n", "\r\n"),
    ],
)
def test_layout_and_typography_change_nothing(ace, change):
    text = change(ARTICLE)
    doc = ace(text)
    assert events(doc) == events(ace(ARTICLE))
    for event in doc._.events:
        assert (
            text[event.trigger.start_char : event.trigger.end_char]
            == event.trigger.text
        )


def test_a_headline_is_a_sentence(ace):
    doc = ace(f"Rebels attack border town\n\n{FIRST}")
    assert [triggers(sentence) for sentence in doc.sents] == [
        [("Conflict.Attack", "attack")],
        [("Justice.Arrest-Jail", "arrested")],
    ]


def test_abbreviations(ace):
    doc = ace("Gov. Ruiz of N.M. met Dr. Okafor at St. Mary's on Jan. 5.")
    (event,) = doc._.events
    assert len(list(doc.sents)) == 1
    assert event.label == "Contact.Meet"
    assert {("Entity", "Ruiz"), ("Entity", "Okafor")} <= roles(event)


def test_each_result_points_at_its_own_occurrence(ace):
    doc = ace(
        "Police arrested Ann Lee. Lawyers sued Ann Lee. Jurors convicted Ann Lee."
    )
    names = [
        [a.span.start for a in e.arguments if a.span.text == "Ann Lee"]
        for e in doc._.events
    ]
    assert names == [[2], [7], [12]]


def test_own_tokens_sentences_and_ents(ace):
    words = ["Police", "arrested", "Ann Lee", "in", "Leeds", ".", "She", "wept", "."]
    doc = Doc(ace.vocab, words=words, sent_starts=[True] + [False] * 8)
    doc.ents = [Span(doc, 4, 5, "CITY")]
    doc = ace(doc)
    assert ([token.text for token in doc], len(list(doc.sents))) == (words, 1)
    assert find(doc, "Leeds", "CITY") in doc.ents
    assert ("Person", "Ann Lee") in roles(doc._.events[0])


def test_alone_and_in_a_batch(ace):
    def scores(doc):
        arguments = [a for event in doc._.events for a in event.arguments]
        items = [*doc._.events, *arguments, *doc._.relations]
        return [item.score for item in items] + [
            *map(entity_score, doc.spans["entities"])
        ]

    texts = [ARREST, ARTICLE, "", SECOND, *ARTICLE.split("\n\n")]
    for text, among in zip(texts, ace.pipe(texts), strict=True):
        alone = ace(text)
        assert results(among) == results(alone)
        assert scores(among) == pytest.approx(scores(alone), abs=0.001)


def test_it_is_small_stamped_and_free_of_pickles():
    files = [
        path
        for path in (PACKAGE / "en_dygie_ace").rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    ]
    assert sum(path.stat().st_size for path in files) < 40_000_000
    stamps = [srsly.read_json(path)["format"] for path in files if path.name == "cfg"]
    assert stamps == [1] * 5
    for path in files:
        if path.name == "model":
            for shims in srsly.read_msgpack(path)["shims"]:
                for shim in map(srsly.msgpack_loads, shims):
                    assert shim["eight_bit"] and shim["weights"][8:9] == b"{"


def test_it_has_the_whole_schema(ace):
    sizes = {name: len(labels) for name, labels in ace.pipe_labels.items()}
    assert sizes == {
        "span_graph": 0,
        "coref_prop": 1,
        "span_ner": 7,
        "span_rel": 6,
        "event_extractor": 33,
    }
    assert spacy.util.is_compatible_version(
        spacy.__version__, ace.meta["spacy_version"]
    )


def test_its_published_figures_in_32_bits_and_in_16(ace, corpora):
    setting = {"components.span_graph.model.encoder.mixed_precision": False}
    plain = spacy.load(ace.path, config=setting)
    dev = get_corpus("open-ace").read(corpora, ace, {})["dev"]
    scores = plain.evaluate(as_examples(plain, dev))
    alike = ace.evaluate(as_examples(ace, list(plain.pipe(d.text for d in dev[:8]))))
    published = srsly.read_json(ROOT / "benchmarks" / "results" / "en_dygie_ace.json")[
        "dev"
    ]
    floors = {"entity": 91, "relation": 70, "trigger": 82, "argument": 65, "coref": 70}
    for key, floor in floors.items():
        assert 100 * scores[f"{key}_f"] == pytest.approx(published[key], abs=0.2)
        assert published[key] >= floor
        assert alike[f"{key}_f"] > 0.97
