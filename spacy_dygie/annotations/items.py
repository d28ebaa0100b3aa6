"""The values that the Doc extensions hold."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any, NoReturn

from spacy.tokens import Span

from .mentions import most_informative, resolve


class FrozenList[T](list[T]):
    """A list that refuses changes, because they would never reach the Doc."""

    def _refuse(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError(
            "This list is a view of the Doc and cannot be changed. Assign a new one, "
            "as in: doc._.events = [*doc._.events, event]"
        )

    append = extend = insert = remove = pop = clear = sort = reverse = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenList, (list(self),)


class _Item:
    """Equal where the fields are; a span counts by its place and its text."""

    def _key(self) -> tuple[Any, ...]:
        return _comparable([getattr(self, f.name) for f in fields(self)])  # type: ignore[arg-type]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())


def _comparable(value: Any) -> Any:
    if isinstance(value, Span):
        return (value.start_char, value.end_char, value.text)
    return tuple(map(_comparable, value)) if isinstance(value, list) else value


def _quote(span: Span) -> str:
    return repr(" ".join(span.text.split()))


@dataclass(frozen=True, eq=False, repr=False)
class Argument(_Item):
    """A span that fills a role in an event."""

    role: str
    span: Span
    score: float = 1.0

    @property
    def resolved(self) -> Span:
        """The main mention of the span's cluster; the span if it is in none."""
        return resolve(self.span)

    def __repr__(self) -> str:
        return f"Argument({self.role}={_quote(self.span)})"


@dataclass(frozen=True, eq=False, repr=False)
class Event(_Item):
    """A trigger of one or more tokens, its event type, and its arguments."""

    label: str
    trigger: Span
    arguments: Sequence[Argument] = ()
    score: float = 1.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "arguments", FrozenList(self.arguments))

    def __repr__(self) -> str:
        roles = "".join(f", {a.role}={_quote(a.span)}" for a in self.arguments)
        return f"Event({self.label} {_quote(self.trigger)}{roles})"


@dataclass(frozen=True, eq=False, repr=False)
class Relation(_Item):
    """A labelled link from one span to another."""

    head: Span
    tail: Span
    label: str
    score: float = 1.0

    def __repr__(self) -> str:
        return f"Relation({_quote(self.head)} {self.label} {_quote(self.tail)})"


@dataclass(frozen=True, eq=False, repr=False)
class Cluster(_Item):
    """The mentions of one thing, in text order."""

    mentions: Sequence[Span]

    def __post_init__(self) -> None:
        object.__setattr__(self, "mentions", FrozenList(_distinct(self.mentions)))
        if not self.mentions:
            raise ValueError("A Cluster needs at least one mention.")

    @property
    def main(self) -> Span:
        """The most informative mention."""
        return most_informative(self.mentions)

    def __repr__(self) -> str:
        return f"Cluster({', '.join(map(_quote, self.mentions))})"


def _distinct(spans: Iterable[Span]) -> list[Span]:
    by_place = {(span.start_char, span.end_char): span for span in spans}
    return [by_place[place] for place in sorted(by_place)]
