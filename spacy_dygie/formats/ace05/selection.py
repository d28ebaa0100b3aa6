"""Which annotations a data set keeps, and under which labels.

The defaults are those of DyGIE++ (Wadden et al. 2019, appendix A.2, and its scripts).
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass

from spacy.tokens import Doc

from ...annotations.storage import Record, Row, span_at
from ..characters import Labels
from .apf import Apf, Link, Mention
from .quotes import Quote

OPTIONS = ("times-and-values", "pronouns", "multi-token-triggers", "extents")


@dataclass(frozen=True)
class Recipe:
    events: bool  # ACE05-E rather than ACE05
    options: Collection[str]

    def __post_init__(self) -> None:
        for name in self.options:
            if name not in OPTIONS:
                raise ValueError(
                    f"ACE 2005 has no option {name!r}. "
                    f"Choose from {', '.join(OPTIONS)}."
                )


class Selection:
    """One document's labels. `doc` is its text, tokenized with no regard to them."""

    def __init__(self, doc: Doc, recipe: Recipe, lost: Counter[str]) -> None:
        self.doc, self.text, self.lost = doc, doc.text, lost
        self.events, self.options = recipe.events, recipe.options
        self.kept: dict[str, Row] = {}  # by a mention's ID

    def labels(self, apf: Apf) -> Labels:
        self.kept = {m.id: row for m in apf.mentions if (row := self._mention(m))}
        relations = filter(None, map(self._relation, apf.relations))
        labels = Labels(
            entities=self._distinct(self.kept.values(), "mentions"),
            relations=[list(r) for r in self._distinct(relations, "relations")],
            clusters=self._clusters(apf.mentions),
        )
        if self.events:
            events = filter(None, map(self._event, apf.events))
            labels.events = [list(e) for e in self._distinct(events, "events")]
        else:
            self.lost["events (see the corpus ace05-e)"] += len(apf.events)
        return labels

    def _mention(self, mention: Mention) -> Row | None:
        if mention.is_value and "times-and-values" not in self.options:
            self.lost["times and values (see the option times-and-values)"] += 1
        elif mention.is_pronoun and self.events and "pronouns" not in self.options:
            self.lost["pronouns (see the option pronouns)"] += 1
        else:
            quote = mention.extent if "extents" in self.options else mention.head
            return self._row(quote, mention.label, "mentions")
        return None

    def _relation(self, link: Link) -> tuple[Row, ...] | None:
        roles = dict(link.arguments)
        ends = [self.kept.get(roles.pop(role, "")) for role in ("Arg-1", "Arg-2")]
        if None in ends:
            self.lost["relations with an end that is not kept"] += 1
            return None
        if roles and self.events and "times-and-values" not in self.options:
            self.lost["relations with a time (see the option times-and-values)"] += 1
            return None
        self.lost["times of relations"] += len(roles)
        label = _full_label(link) if self.events else link.type
        return tuple(end._replace(label=label) for end in ends if end)

    def _event(self, link: Link) -> tuple[Row, ...] | None:
        trigger = self._row(link.anchor, _full_label(link), "events")
        if trigger is None:
            return None
        tokens = span_at(self.doc, trigger.start, trigger.end)
        if len(tokens) > 1 and "multi-token-triggers" not in self.options:
            self.lost[
                "events with a long trigger (see the option multi-token-triggers)"
            ] += 1
            return None
        arguments = []
        for role, mention in link.arguments:
            if row := self.kept.get(mention):
                label = "Time" if role.startswith("Time-") else role
                arguments.append(row._replace(label=label))
            else:
                self.lost["arguments whose mention is not kept"] += 1
        return trigger, *sorted(self._distinct(arguments, "arguments"))

    def _clusters(self, mentions: list[Mention]) -> list[Record]:
        things: dict[str, set[Row]] = defaultdict(set)
        for mention in mentions:
            if mention.id in self.kept and not mention.is_value:
                things[mention.thing].add(self.kept[mention.id]._replace(label=""))
        clusters = []
        taken: set[Row] = set()
        for rows in things.values():
            # The coreference metrics are defined on clusters that share no mention.
            shared = rows & taken if len(rows) > 1 else ()
            self.lost["places of a mention in a second cluster"] += len(shared)
            if len(free := rows - taken) > 1:
                clusters.append(sorted(free))
                taken |= free
        return clusters

    def _row(self, quote: Quote | None, label: str, kind: str) -> Row | None:
        if quote and (place := quote.at_offsets(self.text)):
            return Row(*place, label, 1.0)
        if quote and (place := quote.nearby(self.text)):
            self.lost["wrong offsets (moved to the quoted text close by)"] += 1
            return Row(*place, label, 1.0)
        self.lost[f"{kind} whose quoted text cannot be placed"] += 1
        return None

    def _distinct[T: Hashable](self, items: Iterable[T], kind: str) -> list[T]:
        counts = Counter(items)
        self.lost[f"repeated {kind}"] += counts.total() - len(counts)
        return list(counts)


def _full_label(link: Link) -> str:
    return f"{link.type}.{link.subtype}" if link.subtype else link.type
