"""A Doc's results, for a terminal."""

from rich.console import Console
from rich.text import Text
from spacy.tokens import Doc

from ..annotations import get_clusters, get_entities, get_events, get_relations
from ..annotations.storage import ID
from ..text.forms import one_line


def print_listing(doc: Doc) -> None:
    sections: dict[str, list[Text]] = {}
    if (events := get_events(doc)) is not None:
        lines = sections["Events"] = []
        for event in events:
            label = (one_line(event.label), "bold magenta")
            score = (f"{event.score:.2f}", "dim")
            lines.append(Text.assemble(label, f' "{one_line(event.trigger)}" ', score))
            for argument in event.arguments:
                filler, main = one_line(argument.span), one_line(argument.resolved)
                filler += f" ({main})" if main != filler else ""
                lines.append(
                    Text.assemble((f"  {one_line(argument.role)}: ", "cyan"), filler)
                )
    if (relations := get_relations(doc)) is not None:
        sections["Relations"] = [
            Text.assemble(
                one_line(r.head), (f" {one_line(r.label)} ", "cyan"), one_line(r.tail)
            )
            for r in relations
        ]
    if (clusters := get_clusters(doc)) is not None:
        sections["Coreference"] = [
            Text(" = ".join(map(one_line, c.mentions))) for c in clusters
        ]
    if (entities := get_entities(doc)) is not None:
        by_label: dict[str, dict[str, None]] = {}
        for span in entities:
            by_label.setdefault(one_line(span.label_), {})[one_line(span)] = None
        sections["Entities"] = [
            Text.assemble((f"{label}: ", "cyan"), ", ".join(names))
            for label, names in by_label.items()
        ]
    listing = [Text(one_line(doc.user_data.get(ID, "")), "underline")]
    for title, lines in sections.items():
        listing.append(Text(title, "bold"))
        listing += [Text("  ") + line for line in lines or [Text("none", "dim")]]
    Console(soft_wrap=True).print(Text("\n").join(listing), end="\n\n")
