import io
import tarfile
from collections import Counter

import pytest
import srsly
from lxml import etree

from spacy_dygie.annotations import get_clusters, get_entities, get_relations
from spacy_dygie.annotations.storage import ID
from spacy_dygie.formats import read_docs
from spacy_dygie.formats.dygie import from_dygie
from spacy_dygie.formats.genia import read_genia
from spacy_dygie.formats.genia_xml import article_record, read_articles
from spacy_dygie.formats.summary import count_annotations

ARCHIVE = "GENIAcorpus3.02.tgz"


def article(number, *sentences):
    body = "".join(f"<sentence>{sentence}</sentence>" for sentence in sentences)
    info = f"<articleinfo><bibliomisc>MEDLINE:{number}</bibliomisc></articleinfo>"
    return f"<article>{info}<abstract>{body}</abstract></article>"


def term(text, classes):
    return f'<cons sem="{classes}">{text}</cons>'


def rebuilt(nlp, sentence):
    lost = Counter()
    record = article_record(etree.fromstring(article(1, "Look.", sentence)), lost)
    doc = from_dygie(record, nlp, lost)
    entities = {(span.text, span.label_) for span in get_entities(doc)}
    return " ".join(record["sentences"][1]), entities, +lost


def write(assets, articles, doctype=""):
    folder = assets / "genia"
    folder.mkdir()
    xml = f"{doctype}<set>{''.join(articles)}</set>".encode()
    member = tarfile.TarInfo("GENIA_term_3.02/GENIAcorpus3.02.xml")
    member.size = len(xml)
    with tarfile.open(folder / ARCHIVE, "w:gz") as archive:
        archive.addfile(member, io.BytesIO(xml))
    for split, number in (("dev", 2), ("test", 3)):
        record = {
            "doc_key": f"{number}_{split}",
            "sentences": [["Zap", "", "binds", "itself"]],
            "ner": [[[0, 0, "protein"]]],
            "relations": [[]],
            "clusters": [[[0, 0], [3, 3], [3, 3]]],
        }
        srsly.write_jsonl(folder / f"{split}.json", [record])
    return assets


ARTICLES = [
    article(1, f"{term('Zap', 'G#protein_molecule')} folds.", "It is red."),
    article(2, "Before the cut.", "Zap binds itself"),
    article(3, "Zap binds itself"),
]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Zap-7/Q+ (0.5%), too.", "Zap - 7 / Q + ( 0 . 5 % ) , too ."),
        ("[14C]zapine and 9(XY)2Z", "[14C]zapine and 9(XY)2Z"),
        ("Zap's 3' end cannot scan", "Zap 's 3' end can not scan"),
    ],
)
def test_tokens(blank, text, tokens):
    assert rebuilt(blank, text)[0] == tokens


def test_terms_nest_and_split_words(blank):
    gene = term(f"{term('Zap', 'G#protein_molecule')} gene", "G#DNA_domain_or_region")
    tokens, entities, lost = rebuilt(blank, term(f"p{gene} loss", "G#other_name"))
    assert tokens == "p Zap gene loss"
    assert entities == {("Zap", "protein"), ("Zap gene", "DNA")}
    assert lost == {"terms outside the five entity types": 1}


@pytest.mark.parametrize(("second", "mixed"), [("cell_type", 0), ("cell_line", 1)])
def test_a_coordination_is_one_entity(blank, second, mixed):
    parts = "<cons>red</cons> or <cons>blue</cons> <cons>cells</cons>"
    _, entities, lost = rebuilt(blank, term(parts, f"(OR G#cell_type G#{second})"))
    assert entities == {("red or blue cells", "cell_type")}
    assert lost == Counter({"second types of coordinated terms": mixed})


def test_train_ends_before_the_first_held_out_article(blank, tmp_path):
    lost = Counter()
    splits = read_genia(write(tmp_path, ARTICLES), blank, lost)
    [train], [dev], [test] = splits["train"], splits["dev"], splits["test"]
    assert [doc.user_data[ID] for doc in (train, dev, test)] == ["1", "2_dev", "3_test"]
    assert [s.text for s in train.sents] == ["Zap folds .", "It is red ."]
    assert get_clusters(train) is None
    assert list(map(repr, get_clusters(dev))) == ["Cluster('Zap', 'itself')"]
    assert get_relations(train) is None and get_relations(dev) is None
    assert +lost == {
        "sentences that are in no split": 1,
        "repeats of a mention in its cluster": 2,
    }


def test_the_xml_cannot_include_another_file(tmp_path):
    (tmp_path / "other.txt").write_text("included")
    doctype = (
        f'<!DOCTYPE set [<!ENTITY x SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    )
    write(tmp_path, [article(1, "Zap &x; folds")], doctype)
    [element] = read_articles(tmp_path / "genia" / ARCHIVE)
    [words] = article_record(element, Counter())["sentences"]
    assert "folds" in words and "included" not in words


@pytest.mark.parametrize(
    ("articles", "name", "content", "message"),
    [
        (ARTICLES[:2], None, None, "tgz: it has no article 3"),
        (["<article>"], None, None, "tgz: it is not a whole archive"),
        (ARTICLES, ARCHIVE, "Not found", "tgz: it is not a whole archive"),
        (ARTICLES, "dev.json", "{}", 'dev.json, line 1: a line needs a "doc_key"'),
    ],
)
def test_bad_files_are_named(blank, tmp_path, articles, name, content, message):
    write(tmp_path, articles)
    if name:
        (tmp_path / "genia" / name).write_text(content)
    with pytest.raises(ValueError, match=message):
        read_genia(tmp_path, blank, Counter())


@pytest.fixture
def genia(corpora):
    if not (corpora / "genia").is_dir():
        pytest.skip("needs the public corpus genia")
    return corpora / "genia"


def test_the_corpus_has_its_published_size(blank, genia):
    lost = Counter()
    splits = read_genia(genia.parent, blank, lost)
    counts = [count_annotations(docs) for docs in splits.values()]
    assert [c["documents"] for c in counts] == [1578, 210, 213]
    plain, coordinated = 45623, 827
    assert [c["entities"] for c in counts] == [plain + coordinated, 5014, 5600]
    assert lost["sentences that are in no split"] == 11
    train, dev, test = (
        {doc.user_data[ID].partition("_")[0] for doc in docs}
        for docs in splits.values()
    )
    assert not train & (dev | test)


def test_rebuilt_dev_articles_agree_with_the_dev_file(blank, genia):
    def claims(docs):
        """Places count letters alone, so that they do not depend on the tokens."""
        tokens, entities = set(), set()
        for number, doc in enumerate(docs):
            for token in doc:
                tokens.add((number, token.idx - token.i, token.text))
            for span in get_entities(doc):
                letters = span.text.replace(" ", "")
                entities.add(
                    (number, span.start_char - span.start, letters, span.label)
                )
        return tokens, entities

    # Dev has only a part of its first article and of its last.
    theirs = list(read_docs(genia / "dev.json", blank))[1:-1]
    articles = read_articles(genia / ARCHIVE)[1579:1787]
    ours = [
        from_dygie(article_record(a, Counter()), blank, Counter()) for a in articles
    ]
    tokens, entities = (
        2 * len(a & b) / (len(a) + len(b))
        for a, b in zip(claims(ours), claims(theirs), strict=True)
    )
    assert tokens > 0.999 and entities > 0.998
