"""Reads one text from left to right into its entities and its terms."""

import re
from collections.abc import Callable
from functools import cache
from string import ascii_lowercase

from msgspec import Struct

from cafa_tui.scoring.languages.language import Language, Term
from cafa_tui.scoring.languages.registry import language_of
from cafa_tui.scoring.meaning import codes, dates, money, times
from cafa_tui.scoring.meaning.disfluency import (
    drop_examples,
    drop_hesitations,
    is_broken_off,
    may_repeat,
    set_repeats_aside,
    without_tags,
)
from cafa_tui.scoring.meaning.equivalence import Words, counted
from cafa_tui.scoring.meaning.lexicon import Lexicon
from cafa_tui.scoring.meaning.numbers import number_at, read_compounds
from cafa_tui.scoring.meaning.phrasebook import build_phrasebook
from cafa_tui.scoring.meaning.spelling import spell
from cafa_tui.scoring.meaning.tokens import Found, Tokens, is_numeral
from cafa_tui.scoring.words.splitting import compose

Rule = Callable[[Tokens, int], Found | None]
_DASHES = ("-", "—")
_DOTS, _DOTS_OF_AN_ADDRESS = frozenset({"."}), frozenset({".", ". "})
_KEPT_WORDS = 30_000
_Alone = tuple[Found, bool, frozenset[str]]
"""A word by itself, whether a rule may start at it, and the words that make a listed phrase of it."""


class TextEntity(Struct, frozen=True):
    """`start` and `end` are character offsets into the composed text."""

    kind: str
    value: str
    start: int
    end: int


class Reading(Struct, frozen=True):
    text: str
    """Composed."""
    entities: tuple[TextEntity, ...]
    terms: tuple[Term, ...]
    counted: Words
    """The words that are not set aside."""


@cache
def _time_words(code: str) -> frozenset[str]:
    language = language_of(code)
    return language.hour_cues.union(phrase.split()[-1] for phrase in language.meridiems)


def _read_quantity(tokens: Tokens, at: int) -> Found | None:
    """Whatever starts with a number: a date, a time, an amount, a code, or the number itself."""
    language, words, gaps = tokens.language, tokens.words, tokens.gaps
    number = number_at(tokens, at)
    if number is None and not is_numeral(words[at]):
        return money.read_amount(tokens, at) or codes.read_code(tokens, at)
    # Each rule would refuse by itself: these tests only spare the calls, which are most of a number's cost.
    end = number.end if number else at + 1
    following = words[end]
    marked = number is None or gaps[end] not in (" ", "")
    timed = (
        marked
        or following in language.hours
        or words[at - 1] in (time_words := _time_words(language.code))
        or not time_words.isdisjoint(words[end : end + 4])
    )
    dated = following in language.months or following in language.of or words[at - 1] in language.the
    return (
        (dates.read_numeric_date(tokens, at) if marked else None)
        or (times.read_time(tokens, at) if timed else None)
        or money.read_amount(tokens, at)
        or (dates.read_day_first(tokens, at) if dated or words[at - 1] in language.date_cues else None)
        or (dates.read_period(tokens, at) if following in language.periods else None)
        or codes.read_code(tokens, at)
        or codes.read_lone_number(tokens, at)
    )


def _read_first_negation(tokens: Tokens, at: int) -> Found | None:
    """Spoken French drops the "ne" of "ne ... pas", so the second word carries the negation."""
    language, words = tokens.language, tokens.words
    paired = not language.second_negations.isdisjoint(words[at + 1 : at + 6])
    is_idiom = any(f"{words[at]}{words[at + 1]} {words[at + 2]} " in phrase for phrase in language.ordinary)
    spellings = (word.rstrip("'") for word in sorted(language.first_negations))
    return Found(at + 1, (("", *spellings),)) if paired and not is_idiom else None


def _read_number_sign(tokens: Tokens, at: int) -> Found | None:
    """The "no." of "account no. 12" negates nothing."""
    cued = tokens.words[at - 1] in tokens.language.code_cues and tokens.gaps[at : at + 2] == [" ", ". "]
    spellings = tokens.language.signs["#"].split()[0], tokens.words[at]
    return Found(at + 1, (spellings,)) if cued and is_numeral(tokens.words[at + 1]) else None


def _rules_by_word(language: Language) -> dict[str, tuple[Rule, ...]]:
    """The rules to try at each word that can start something. Numerals go to `_read_quantity`."""
    numbers = language.cardinals | language.ordinals | language.ones | language.minus | language.points
    numbers |= {language.conjunction} & language.spoken_numbers.keys()
    starts: list[tuple[Rule, set[str] | frozenset[str]]] = [
        (money.read_prefixed_amount, {name.split()[0] for name in language.currencies} | language.minus),
        (times.read_time_by_fraction, set(language.clock_fractions)),
        (dates.read_month_first, set(language.months)),
        (_read_quantity, numbers | set(language.fractions)),
        (dates.read_period, {lead.split()[0] for lead in language.period_leads} | language.periods),
        (codes.read_code, {*ascii_lowercase, *language.zeros, *language.repeaters} - numbers),
        (_read_first_negation, language.first_negations),
        (_read_number_sign, {language.number_sign} - {""}),
    ]
    rules: dict[str, tuple[Rule, ...]] = {}
    for rule, words in starts:
        for word in words:
            rules[word] = (*rules.get(word, ()), rule)
    return rules


class Reader:
    """Reads the texts of one language with one policy's word lists."""

    def __init__(self, language: Language, lexicon: Lexicon) -> None:
        self._language = language
        self._rules = _rules_by_word(language)
        self._phrases = build_phrasebook(language, lexicon)
        self._to_drop = language.hesitations.union(phrase.split()[1] for phrase in language.joined)
        self._links = frozenset(link.split()[0] for link in language.as_in)
        self._dot_word = spell(language.dot, language)[0][0]
        self._droppable = self._to_drop | self._links
        self._known: dict[str, _Alone] = {}
        self._counted = frozenset({*self._rules, *language.scales, *language.cents})

    def _tokens(self, text: str) -> Tokens:
        tokens = Tokens(without_tags(text), self._language)
        droppable = self._droppable.intersection(tokens.words)
        if self._language.suffix_mark or (droppable and not self._to_drop.isdisjoint(droppable)):
            drop_hesitations(tokens, self._to_drop)
        if droppable and not self._links.isdisjoint(droppable):
            drop_examples(tokens)
        if self._language.compound:
            read_compounds(tokens)
        return tokens

    def read(self, text: str) -> Reading:
        text = text if text.isascii() else compose(text)
        tokens = self._tokens(text)
        words, gaps, known = tokens.words, tokens.gaps, self._known
        dots = _DOTS_OF_AN_ADDRESS if "@" in text else _DOTS
        entities: list[TextEntity] = []
        terms: list[Term] = []
        spelled: set[int] = set()
        at, count = 0, tokens.count
        while at < count:
            end = at + 1
            if gaps[at] in dots and at:
                terms.append(self._dot(tokens, at))
            # Most words mean what they mean alone, and these tests are all that they cost.
            word, following = words[at], words[end]
            found, opens_a_rule, continuations = known.get(word) or self._alone(word)
            if (
                opens_a_rule
                or following in continuations
                or (following < ":" and is_numeral(following))
                or (gaps[end] != " " and gaps[end][:1] in _DASHES)
            ) and (longer := self._find(tokens, at)):
                found, end = longer, longer.end
            if found.kind == "letters":  # no entity, and no repeat of the name that they spell; "O.K." is a word
                found = self._alone("ok")[0] if found.value == "OK" and "ok" in self._phrases else found
                spelled.update(range(len(terms), len(terms) + len(found.terms)))
            elif found.kind:
                signed = found.value[0] == "-" and gaps[at][-1:] == "-"
                entities.append(TextEntity(found.kind, found.value, tokens.starts[at] - signed, tokens.ends[end - 1]))
            terms += found.terms
            at = end
        kept = counted(terms)
        if may_repeat(kept):
            set_repeats_aside(terms, spelled)
            kept = counted(terms)
        return Reading(text, tuple(entities), tuple(terms), kept)

    def _alone(self, word: str) -> _Alone:
        if not (found := self._known.get(word)):
            if len(self._known) > _KEPT_WORDS:
                self._known.clear()
            found = self._known[word] = self._read_alone(word)
        return found

    def _read_alone(self, word: str) -> _Alone:
        listed, negating = self._phrases.get(word, []), self._language.negating
        if is_numeral(word):
            found = Found(1, ((word,),))
        elif listed and len(listed[-1].words) == 1:
            found = Found(1, listed[-1].terms, listed[-1].kind, listed[-1].value)
        elif negating and len(word) > 4 and re.search(negating, word) and word[-2] != "m":
            found = Found(1, spell(word, self._language), "negation", "true")
        else:
            found = Found(1, spell(word, self._language))
        continuations = frozenset([phrase.words[1] for phrase in listed if len(phrase.words) > 1])
        return found, word in self._rules or is_numeral(word), continuations

    def _find(self, tokens: Tokens, at: int) -> Found | None:
        """What starts at a token, unless it is just that word."""
        words = tokens.words
        word, gap, following = words[at], tokens.gaps[at + 1], words[at + 1]
        if "." <= word < ":":
            return _read_quantity(tokens, at)
        if gap != " " and gap[:1] in _DASHES and is_broken_off(tokens, at, word in self._phrases):
            return Found(at + 1, (("", word),))
        if word in self._rules and not (
            word in self._language.letter_words and gap == " " and self._opens_a_phrase(following, words[at + 2])
        ):
            for rule in self._rules[word]:
                if found := rule(tokens, at):
                    return found
        if is_numeral(following) and (found := codes.read_code(tokens, at)):
            return found
        for phrase in self._phrases[word] if following in self._alone(word)[2] else ():
            end = at + len(phrase.words)
            if end > at + 1 and words[at:end] == phrase.words and all(map(tokens.linked, range(at + 1, end))):
                return Found(end, phrase.terms, phrase.kind, phrase.value)
        return None

    def _opens_a_phrase(self, following: str, after: str) -> bool:
        """Whether the "a" or "I" before a word is plainly no letter and no number, which spares it their rules."""
        is_word = len(following) > 3 or (len(following) > 1 and not is_numeral(after))
        return is_word and following not in self._counted and not is_numeral(following)

    def _dot(self, tokens: Tokens, at: int) -> Term:
        """A full stop between two words counts before an @, and elsewhere may or may not have been said."""
        words, gaps = tokens.words, tokens.gaps
        ahead = next((i for i in range(at + 1, at + 7) if words[i] == "@" or " " in gaps[i]), at)
        in_name = words[ahead] == "@" and gaps[at] == "." and len(words[at]) + len(words[at - 1]) > 2
        return (self._dot_word,) if in_name else ("", self._dot_word)
