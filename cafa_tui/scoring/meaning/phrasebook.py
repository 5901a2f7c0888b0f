"""Merges a language and a policy's word lists into one table of listed phrases."""

from msgspec import Struct

from cafa_tui.scoring.languages.language import Language, Term
from cafa_tui.scoring.meaning.lexicon import Lexicon
from cafa_tui.scoring.meaning.spelling import spell
from cafa_tui.scoring.meaning.tokens import Tokens
from cafa_tui.scoring.words.splitting import compose

_Words = tuple[str, ...]
COURTESY = "\0"
"""Before the kind of a courtesy, such as thanks, among its spellings."""
_DOMAINS = ("com", "org", "net", "edu", "gov", "co", "uk", "fr", "io", "ca")


class Phrase(Struct, frozen=True):
    words: list[str]
    terms: tuple[Term, ...]
    kind: str
    value: str


def build_phrasebook(language: Language, lexicon: Lexicon) -> dict[str, list[Phrase]]:
    """Listed phrases by their first word, the longest first."""

    def cut(phrase: str) -> _Words:
        if phrase.isascii() and phrase.isalpha():
            return (phrase,)
        tokens = Tokens(compose(phrase), language)
        return tuple(tokens.words[: tokens.count])

    removed = {cut(phrase) for phrase in lexicon.listed(language.code, "remove")}

    def merged(key: str, built_in: dict[str, str]) -> dict[_Words, str]:
        kept = {
            words: name for phrase, name in built_in.items() if removed.isdisjoint({words := cut(phrase), cut(name)})
        }
        return kept | {cut(phrase): name for phrase, name in lexicon.listed(language.code, key).items()}

    forms: dict[_Words, tuple[Term, ...]] = {}
    for phrase, code in language.currencies.items():
        if (len(phrase) > 3 and phrase.isalpha()) or len(phrase) == 1:
            forms[cut(phrase)] = ((code.lower(), *spell(phrase, language)[0]),)
    for words, short in merged("", dict(language.short)).items():
        forms[words] = ((spell("".join(words), language)[0][0], short.replace("'", "")),)
    for words, meant in merged("same", dict(language.same)).items():
        terms = tuple(term for word in cut(meant) for term in forms.get((word,)) or spell(word, language))
        forms[words] = (terms[0] + ("".join(words).replace("'", ""),),) if len(terms) == 1 else terms

    def terms_of(words: _Words) -> tuple[Term, ...]:
        return forms.get(words) or tuple(term for word in words for term in forms.get((word,)) or spell(word, language))

    forms |= {
        words: (("", *spell(words[0], language)[0]),)
        for words in merged("", {article: article for article in language.articles})
    }
    # Taken before the fillers are, so that "do you know" keeps its words.
    ordinary = {cut(phrase): terms_of(cut(phrase)) for phrase in language.ordinary}
    assents = merged("", {phrase: phrase for phrase in language.assents})
    courtesies = merged("", {phrase: phrase for phrase in language.courtesies})
    aside = merged("fillers", {phrase: phrase for phrase in (*language.fillers, *language.articles)})
    yes, dot = (spell(word, language)[0][0] for word in (language.yes, language.dot))
    for words in aside.keys() | assents.keys() | courtesies.keys():
        written = "".join(term[0] for word in words for term in spell(word.replace("'", ""), language))
        also = ((yes,) if words in assents else ()) + (("0", "o") if written in language.zeros else ())
        also += ("1",) * (written in language.ones and written in language.cardinals)
        if words in courtesies:
            also += (COURTESY + language.courtesies[courtesies[words]],)
        forms[words] = (("", written, *also),)
    for sign in "+#&":  # A speaker may or may not have voiced it.
        forms[sign,] = (("", *(spell(word, language)[0][0] for word in language.signs.get(sign, "").split())),)
    for domain in _DOMAINS:  # an address is the same with its last dots left out
        forms[language.dot, domain] = ("", dot), (domain,)

    negations = merged("negations", {phrase: phrase for phrase in language.negations})
    negating = [words for words, terms in forms.items() if any((term[0],) in negations for term in terms)]
    entities = dict.fromkeys([*negations, *negating], ("negation", "true"))
    for kind, key, built_in in (
        ("date", "", language.days),
        ("action", "actions", language.actions),
        ("account", "accounts", language.accounts),
    ):
        entities |= {words: (kind, name) for words, name in merged(key, dict(built_in)).items()}

    book: dict[str, list[Phrase]] = {}
    for words in sorted(filter(None, {*forms, *entities, *ordinary}), key=lambda words: (-len(words), words)):
        phrase_terms = ordinary.get(words) or terms_of(words)
        book.setdefault(words[0], []).append(Phrase(list(words), phrase_terms, *entities.get(words, ("", ""))))
    return book
