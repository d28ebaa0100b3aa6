"""Sentence boundaries for English prose, on any tokenizer's tokens."""

import re
from collections.abc import Iterable, Iterator

import numpy
from spacy.tokens import Doc

from .forms import plain_form, token_texts

# Abbreviations that stand before a name or a number, and so end no sentence.
_LEADING = frozenset(
    """Mr Mrs Ms Messrs Dr Drs Prof Rev Fr Hon Pres Gov Sen Sens Rep Reps Amb Atty Supt
    Gen Lt Col Maj Capt Cpl Sgt Pvt Pfc Spc Adm Cmdr Cdr Brig Det Insp Mt Ft
    vs v cf e.g i.e approx""".split()
)
# Abbreviations that may end a sentence.
_TRAILING = frozenset(
    """Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec St Ave Blvd Rd Jr Sr Inc Corp
    Co Ltd Bros Dept Univ Assn Ph.D etc al ca Fig Figs Eq Eqs Vol pp Ala Ariz Ark
    Calif Colo Conn Del Fla Ga Ill Ind Kan Ky La Md Mass Mich Minn Miss Mo Mont Neb Nev
    Okla Ore Pa Tenn Tex Va Vt Wash Wis Wyo""".split()
)
_BEFORE_NUMBERS = frozenset("No Nos no Art Sec p".split())
_INITIALS = re.compile(r"[A-Z]|([A-Za-z]\.)+[A-Za-z]")
# Words that open sentences, and have a capital almost nowhere else.
_OPENERS = frozenset(
    """A An The This That These Those There He She It They We You His Her Its Their Our
    My But And Yet So However Meanwhile Then Now In On At As By For From With After
    Before Since During Under If When While Although Though Because What Who Why How
    Some Many Most Both All Several Other Others According Police Officials
    Authorities""".split()
)
_STOPS = tuple(".!?。")
_QUOTES = frozenset("\"'")
_CLOSERS = _QUOTES | frozenset(")]}")
_BULLETS = frozenset("•‣◦▪*")
_BLANK_LINE = re.compile(r"\n\s*\n|\r[^\S\n]*\r|[\f\u2029]")


def ensure_sentences(doc: Doc) -> None:
    """Mark the Doc's sentences, unless it has some already."""
    if not doc.has_annotation("SENT_START"):
        mark_sentences(doc, _Splitter(doc).starts())


def sentence_starts(doc: Doc) -> list[int]:
    """The first token of each of its own sentences, or of ours. It marks nothing."""
    if doc.has_annotation("SENT_START"):
        return [sentence.start for sentence in doc.sents]
    return [0, *_Splitter(doc).starts()]


def mark_lines(doc: Doc) -> None:
    """Make each line a sentence."""
    splitter = _Splitter(doc)
    later = zip(splitter.tokens[1:], splitter.gaps[1:], strict=True)
    mark_sentences(doc, (token for token, gap in later if "\n" in gap or "\r" in gap))


def mark_sentences(doc: Doc, starts: Iterable[int]) -> None:
    marks = numpy.full(len(doc), -1, dtype="int64")
    marks[:1] = marks[list(starts)] = 1
    doc.from_array(["SENT_START"], marks.view("uint64"))  # type: ignore[arg-type]


class _Splitter:
    def __init__(self, doc: Doc) -> None:
        self.tokens: list[int] = []
        self.words: list[str] = []
        self.gaps: list[str] = []  # the white space before each word
        gap = ""
        spaces = doc.to_array("SPACY").tolist()
        for i, text in enumerate(token_texts(doc)):
            if form := plain_form(text):
                self.tokens.append(i)
                self.words.append(form)
                self.gaps.append(gap)
                gap = " " * spaces[i]
            else:
                gap += text + " " * spaces[i]

    def starts(self) -> Iterator[int]:
        start = 0
        stop = None  # a sentence-final mark that only closers have followed
        quoting = False
        for i, (word, gap) in enumerate(zip(self.words, self.gaps, strict=True)):
            paragraph = len(gap) > 0 and _BLANK_LINE.search(gap) is not None
            quoting &= not paragraph
            closes = word in _CLOSERS and self._closes(i, quoting)
            if i and (
                paragraph
                or ("\n" in gap and (word in _BULLETS or self._is_headline(start, i)))
                or (stop is not None and not closes and self._ends(stop, i))
            ):
                start = i
                yield self.tokens[i]
            if word == '"':
                quoting = not closes
            if not closes:
                stop = i if word.endswith(_STOPS) else None

    def _closes(self, i: int, quoting: bool) -> bool:
        if self.words[i] not in _QUOTES or i + 1 == len(self.words):
            return True
        before, after = bool(self.gaps[i]), bool(self.gaps[i + 1])
        # In tokenized text a quote has spaces on both sides, so only its turn tells.
        return quoting if before and after else not before

    def _ends(self, stop: int, i: int) -> bool:
        """Whether the mark at `stop` ends a sentence, so that word `i` opens one."""
        mark, word = self.words[stop], self.words[i]
        if word in _QUOTES and i + 1 < len(self.words):
            word = self.words[i + 1]
        if word[0] in ".,;:!?":
            return False
        if mark != "." and not mark[0].isalnum():
            return not word.islower()  # "Why?" he asked.
        stem = mark[:-1] or (
            self.words[stop - 1] if stop and not self.gaps[stop] else ""
        )
        if stem.isupper() and stem.isalpha():
            stem = stem.title()
        if stem in _LEADING or (stem in _BEFORE_NUMBERS and word[0].isdigit()):
            return False
        if stem in _TRAILING or _INITIALS.fullmatch(stem):
            return word in _OPENERS
        if word.islower():  # after a short word, this is an abbreviation we lack
            return bool(self.gaps[i]) and (len(stem) > 3 or not stem.isalpha())
        return True

    def _is_headline(self, start: int, i: int) -> bool:
        """Whether a single line break ends a headline rather than wraps a line.

        A wrapped line is as full as the next one, so a headline must be far shorter.
        """
        opens_line = start == 0 or "\n" in self.gaps[start]
        if not opens_line or not 3 <= i - start <= 20 or not self.words[i][0].isupper():
            return False
        line = self.words[start:i]
        if any("\n" in gap for gap in self.gaps[start + 1 : i]) or line[-1] == ",":
            return False
        following = [self.words[i]]
        for j in range(i + 1, min(i + 60, len(self.words))):
            if "\n" in self.gaps[j]:
                break
            following.append(self.words[j])
        titled = all(not word.islower() or len(word) <= 4 for word in line)
        signalled = self.words[i] in _OPENERS or (titled and line[-1].istitle())
        return signalled and len("".join(following)) > len("".join(line)) + 20
