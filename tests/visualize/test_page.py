"""The page, in headless Chromium."""

from itertools import combinations

import pytest
from playwright.sync_api import expect

from spacy_dygie import Argument, Event, Relation, render, set_entities

from ..toy import ARREST, ROOT, annotated, arrest, bank, find

HOSTILE = "</script><script>document.title='run'</script> </div> {{7*7}} <!-- =1+1"


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def boxes(page, selector):
    return page.locator(selector).evaluate_all(
        "all => all.map(element => element.getBoundingClientRect().toJSON())"
    )


def overlap(a, b):
    across = min(a["right"], b["right"]) - max(a["left"], b["left"])
    return across > 1 and min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) > 1


def test_it_draws_nested_entities_arcs_and_cards(show, blank):
    page = show(render(bank(blank)))
    assert "".join(texts(page, ".words")) == bank(blank).text
    inner, outer = (boxes(page, f".mark:has-text('{x}')")[0] for x in ("GPE", "ORG"))
    assert outer["left"] < inner["left"] and inner["top"] < outer["top"]
    assert sorted(texts(page, ".link.relation text")) == ["LEADS", "WORKS"]
    assert len(texts(page, ".link.argument text")) == 5
    assert texts(page, ".card.trigger")[-1] == "Injure “shot”Personhim (chief)"


@pytest.mark.parametrize("width", [340, 700, 1200])
def test_no_label_hides_another_or_leaves_the_page(show, ace, width):
    doc = ace((ROOT / "docs/article.txt").read_text(encoding="utf-8"))
    page = show(render(doc), width)
    links = len(doc._.relations) + sum(len(event.arguments) for event in doc._.events)
    assert len(texts(page, ".link text:not(.origin)")) == links > 20
    found = boxes(page, ".link text:not(.origin), .mark rect, .words")
    assert not any(overlap(a, b) for a, b in combinations(found, 2))
    assert all(box["left"] >= 0 and box["right"] <= width for box in found)
    assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_a_link_from_another_row_or_sentence_names_its_head(show, blank):
    events = [("Cause", "caused", ("Effect", "fell")), ("Drop", "fell")]
    page = show(render(annotated(blank, "Rain caused it. Prices fell.", events=events)))
    assert texts(page, "section:nth-of-type(2) .link text") == ["Effect", "caused"]
    assert texts(page, ".card dd") == ["Drop “fell”"]


def test_a_cluster_lights_up_under_the_pointer(show, blank):
    page = show(render([arrest(blank), arrest(blank)]))
    page.locator(".mark:has-text('PER')").nth(1).hover()
    expect(page.locator("article").first.locator(".place.lit")).to_have_count(2)
    expect(page.locator("article").last.locator(".lit")).to_have_count(0)
    expect(page.locator("#tip")).to_contain_text("She (Ann Lee)")
    page.locator("h1").first.hover()
    expect(page.locator(".lit")).to_have_count(0)


def test_labels_and_scores_filter(show, blank):
    doc = arrest(blank)
    doc._.relations = [Relation(doc[0:1], doc[5:6], "IN", 0.3), *doc._.relations]
    page = show(render(doc))
    page.locator("#score").fill("0.5")
    assert texts(page, ".link.relation text") == ["PHYS"]
    page.get_by_role("button", name="Arrest").click()
    assert sorted(texts(page, ".link.argument text")) == ["Crime", "Person"]
    assert texts(page, ".card.trigger b") == ["Charge"]
    page.get_by_role("button", name="Entities").click()
    assert not texts(page, ".mark.entity")
    page.get_by_role("button", name="GPE").click()
    assert texts(page, ".mark.entity") == ["GPE"]


def test_gold_marks_misses_and_false_finds(show, blank):
    doc = arrest(blank)
    found = [find(doc, "Police", "PER"), *[*doc.spans["entities"]][1:]]
    set_entities(doc, found, [1, 1, 0.4, 1])
    page = show(render([bank(blank), doc], gold=[arrest(blank), bank(blank)]))
    assert (texts(page, ".mark.false"), texts(page, ".mark.missed")) == (
        ["× PER"],
        ["+ ORG"],
    )
    page.get_by_label("Only mistakes").check()
    expect(page.locator("section:visible")).to_have_count(1)
    page.locator("#score").fill("0.5")  # a right entity is then not found
    assert texts(page, "#tally .chip")[1:] == ["× false finds: 1", "+ missed: 2"]


def test_text_stays_text(show, blank):
    doc = annotated(blank, HOSTILE, entities=[(HOSTILE, HOSTILE)], clusters=[[HOSTILE]])
    doc._.events = [Event(HOSTILE, doc[:], [Argument(HOSTILE, doc[:])])]
    doc.user_data["id"] = HOSTILE
    page = show(render([doc, doc]))
    page.locator(".mark").first.hover()
    assert page.title() == "spacy-dygie" and page.locator("script").count() == 2
    for selector in ("h1", "option", ".card.trigger b", "dt", "#tip b"):
        assert texts(page, selector)[0] == HOSTILE
    assert "".join(texts(page, ".words")) == HOSTILE * 2


@pytest.mark.parametrize("text", ["", " \n", "x" * 20_000, "北京" * 1500, "go " * 5000])
def test_any_text_fits(show, blank, text):
    page = show(render(annotated(blank, text, entities=[])))
    assert "".join(texts(page, ".words")).strip() == text.strip()
    assert page.evaluate("document.documentElement.scrollWidth") <= 1000


def test_a_long_page_is_drawn_as_it_is_read(show, blank):
    page = show(render([arrest(blank) for _ in range(300)]))
    assert page.locator("svg").count() < 200
    page.locator("#jump").select_option(index=299)
    expect(page.locator("article").last.locator(".card")).to_have_count(3)
    expect(page.locator("h1").last).to_be_in_viewport()


def test_attention_shades_the_antecedents(show, ace):
    page = show(render(ace(ARREST), model=ace, attention=True))
    page.locator(".mark:has-text('PER')").last.hover()
    expect(page.locator("#tip")).to_contain_text("CorefProp attention")
    assert "Ann Lee" in texts(page, "#tip div:has(meter)")[0]
    assert page.locator(".heard").count() >= 1


def test_in_a_notebook_each_page_has_a_frame_of_its_own_height(show, blank):
    cells = render(arrest(blank))._repr_html_() + render(blank("Hi"))._repr_html_()
    page = show(cells)
    expect(page.frame_locator("iframe").first.locator(".card.trigger")).to_have_count(2)
    page.wait_for_function("document.querySelectorAll('iframe')[1].offsetHeight < 200")
    assert page.locator("style").count() == 0
