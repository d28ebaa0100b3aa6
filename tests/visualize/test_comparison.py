from collections import Counter

from spacy.tokens import Doc

from spacy_dygie import declare_labels
from spacy_dygie.scoring import tasks
from spacy_dygie.visualize.comparison import compared_items
from spacy_dygie.visualize.document import describe

from ..toy import ARREST, ROOT, annotated, arrest


def mistakes(doc, gold):
    text = "".join(doc.text.split())
    return [
        (item.verdict, item.label, text[slice(*item.place)])
        for items in compared_items(doc, gold).values()
        for whole in items
        for item in whole.walk()
        if item.verdict != "right" and item.verdict
    ]


def test_arguments_and_mentions_are_judged_one_by_one(blank):
    doc = annotated(
        blank,
        ARREST,
        clusters=[("Police", "Ann Lee", "She")],
        events=[("Arrest", "arrested", ("Agent", "Police"), ("Time", "Leeds"))],
    )
    gold = arrest(blank)
    gold._.relations, gold._.events = None, gold._.events[:1]
    del gold.spans["entities"]
    assert mistakes(doc, gold) == [
        ("false", "Time", "Leeds"),
        ("missed", "Person", "AnnLee"),
        ("missed", "Time", "Monday"),
        ("false", "", "Police"),
    ]


def test_what_the_gold_does_not_annotate_is_no_mistake(blank):
    gold = annotated(blank, ARREST, entities=[("Leeds", "GPE")])
    declare_labels(gold, entities=["GPE"])
    assert not mistakes(arrest(blank), gold)


def test_the_verdicts_are_those_of_the_scores(ace):
    text = (ROOT / "docs/article.txt").read_text(encoding="utf-8")
    doc, gold = ace(text), ace(text)
    for side, keep in ((doc, slice(2, None)), (gold, slice(-3))):
        side.spans["entities"] = list(side.spans["entities"])[keep]
        side._.relations = side._.relations[keep]
    items = compared_items(doc, gold)
    for layer, count in (
        ("entities", tasks.count_entities),
        ("relations", tasks.count_relations),
    ):
        verdicts = Counter(item.verdict for item in items[layer])
        tally = [c for (metric, _), c in count(doc, gold).items() if "_" not in metric]
        assert (verdicts["false"], verdicts["missed"]) == (3, 2)
        assert sum(tally[1:], tally[0]).prf()["p"] == verdicts["right"] / (
            verdicts["right"] + 3
        )


def test_gold_with_other_tokens_and_spacing_cuts_the_words(blank):
    gold = Doc(blank.vocab, words=["IL-2", "R", "binds"])
    gold.spans["entities"] = [gold.char_span(0, 4, "P")]
    doc = Doc(blank.vocab, words=["IL-2R", "\n", "binds"], spaces=[False] * 3)
    data = describe(doc, gold, [])
    assert (data["units"], data["places"]) == (["IL-2", "R\n", "binds"], [(0, 1)])
    assert not doc.has_annotation("SENT_START")
