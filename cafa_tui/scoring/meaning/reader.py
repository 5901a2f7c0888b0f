"""Reads one text from left to right into its entities and its terms."""

import re
from collections.abc import Callable
from functools import cache
from string import ascii_lowercase
from typing import NamedTuple

from cafa_tui.scoring.languages.language import Language, Term
from cafa_tui.scoring.languages.registry import language_of
from cafa_tui.scoring.meaning import codes, dates, money, times
from cafa_tui.scoring.meaning.disfluency import (
    drop_examples,
    drop_hesitations,
    is_broken_off,
    set_repeats_aside,
    without_tags,
)
from cafa_tui.scoring.meaning.lexicon import Lexicon
from cafa_tui.scoring.meaning.numbers import number_at, read_compounds
from cafa_tui.scoring.meaning.phrasebook import build_phrasebook
from cafa_tui.scoring.meaning.spelling import spell
from cafa_tui.scoring.meaning.tokens import Found, Tokens, is_numeral

Rule = Callable[[Tokens, int], Found | None]
_new = tuple.__new__  # half the cost of calling TextEntity


class TextEntity(NamedTuple):
    """`start` and `end` are character offsets into the composed text."""

    kind: str
    value: str
    start: int
    end: int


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
        or not _time_words(language.code).isdisjoint((words[at - 1], *words[end : end + 4]))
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
        self._special = frozenset({*self._rules, *self._phrases, *language.unjoined})
        self._to_drop = language.hesitations.union(phrase.split()[1] for phrase in language.joined)
        self._links = frozenset(link.split()[0] for link in language.as_in)
        self._dot_word = spell(language.dot, language)[0][0]
        # The words that no rule starts at, each with the second words of the longer phrases that it opens.
        self._simple = {
            word: ({phrase.words[1] for phrase in listed[:-1]}, *listed[-1][1:])
            for word, listed in self._phrases.items()
            if word not in self._rules and len(listed[-1].words) == 1 and not is_numeral(word)
        }
        self._simple |= {
            word: (set(), spell(word, language), "", "") for word in language.unjoined - {*self._rules, *self._phrases}
        }
        self._counted = frozenset({*self._rules, *language.scales, *language.cents})

    def read(self, text: str) -> tuple[tuple[TextEntity, ...], list[Term]]:
        """The entities and the terms of a composed text."""
        tokens = Tokens(without_tags(text), self._language)
        if self._language.suffix_mark or not self._to_drop.isdisjoint(tokens.words):
            drop_hesitations(tokens, self._to_drop)
        if not self._links.isdisjoint(tokens.words):
            drop_examples(tokens)
        if self._language.compound:
            read_compounds(tokens)
        words, gaps, special, simple = tokens.words, tokens.gaps, self._special, self._simple
        dots = (".", ". ") if "@" in text else (".",)
        entities: list[TextEntity] = []
        terms: list[Term] = []
        spelled: set[int] = set()
        end = 0
        for at in range(tokens.count):
            if at < end:
                continue
            word, following = words[at], words[at + 1]
            if gaps[at] in dots and at:
                terms.append(self._dot(tokens, at))
            # Most words start nothing, and this test is all that they cost.
            apart = gaps[at + 1] == " " and not "." <= following < ":" if following else not gaps[at + 1]
            if apart and word not in special and word.isalpha() and word.isascii():
                terms.append((word,))
                continue
            if apart and word in simple and following not in simple[word][0]:
                end, (_, found, kind, value) = at + 1, simple[word]
            else:
                end, found, kind, value = self._find(tokens, at, apart)
            if kind == "letters":  # no entity, and no repeat of the name that they spell; "O.K." is a word
                found = self._phrases["ok"][-1].terms if value == "OK" and "ok" in self._phrases else found
                spelled.update(range(len(terms), len(terms) + len(found)))
            elif kind:
                signed = value[0] == "-" and gaps[at][-1:] == "-"
                entities.append(_new(TextEntity, (kind, value, tokens.starts[at] - signed, tokens.ends[end - 1])))
            terms += found
        if len(set(terms)) < len(terms):
            set_repeats_aside(terms, spelled)
        return tuple(entities), terms

    def _find(self, tokens: Tokens, at: int, apart: bool) -> tuple[int, tuple[Term, ...], str, str]:
        """What starts at a token. It is `apart` when only a space and a word, or nothing, follow it."""
        words = tokens.words
        word = words[at]
        if "." <= word < ":":
            return _read_quantity(tokens, at) or (at + 1, ((word,),), "", "")
        if not apart and tokens.gaps[at + 1][:1] in ("-", "—") and is_broken_off(tokens, at, word in self._phrases):
            return at + 1, (("", word),), "", ""
        if word in self._rules and not (
            apart and word in self._language.letter_words and self._opens_a_phrase(words[at + 1])
        ):
            for rule in self._rules[word]:
                if found := rule(tokens, at):
                    return found
        if not apart and is_numeral(words[at + 1]) and (found := codes.read_code(tokens, at)):
            return found
        for listed, terms, kind, value in self._phrases.get(word, ()):
            end = at + len(listed)
            if end == at + 1 or (words[at:end] == listed and all(map(tokens.linked, range(at + 1, end)))):
                return end, terms, kind, value
        negates = self._language.negating and len(word) > 4 and re.search(self._language.negating, word)
        return at + 1, spell(word, self._language), *(("negation", "true") if negates and word[-2] != "m" else ("", ""))

    def _opens_a_phrase(self, following: str) -> bool:
        """Whether the "a" or "I" before a word is plainly no letter and no number, which spares it their rules."""
        return len(following) > 3 and following not in self._counted

    def _dot(self, tokens: Tokens, at: int) -> Term:
        """A full stop between two words counts before an @, and elsewhere may or may not have been said."""
        words, gaps = tokens.words, tokens.gaps
        ahead = next((i for i in range(at + 1, at + 7) if words[i] == "@" or " " in gaps[i]), at)
        in_name = words[ahead] == "@" and gaps[at] == "." and len(words[at]) + len(words[at - 1]) > 2
        return (self._dot_word,) if in_name else ("", self._dot_word)
