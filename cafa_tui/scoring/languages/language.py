"""What the readers need to know of a language, and the tables that every language shares."""

from collections.abc import Mapping
from types import MappingProxyType

from msgspec import Struct

# One word of meaning, as every spelling that it may have. The first is the one that is counted.
# "" as the first spelling sets the word aside: it may be absent, yet it can still be half of a split compound.
Term = tuple[str, ...]


def wordset(words: str) -> frozenset[str]:
    return frozenset(words.split())


def numbered(words: str, start: int, step: int = 1) -> dict[str, int]:
    """Spellings of one number stand together, with slashes between them."""
    return {word: start + step * place for place, forms in enumerate(words.split()) for word in forms.split("/")}


def drawn_out(sounds: str) -> frozenset[str]:
    """Each sound, and the same with its last letter held: "um", "umm", "ummm"."""
    return frozenset(sound + sound[-1] * held for sound in sounds.split() for held in range(5))


def phrases(listed: str) -> list[str]:
    """The items of a list separated by commas."""
    return [" ".join(phrase.split()) for phrase in listed.split(",")]


def table(rows: str) -> dict[str, str]:
    """Maps each phrase to its row's name, from rows written `name: phrase, phrase; name: phrase`."""
    named = (row.split(":") for row in rows.split(";"))
    return {phrase: name.strip() for name, listed in named for phrase in phrases(listed)}


SYMBOLS = table("USD: $; EUR: €; GBP: £; JPY: ¥; INR: ₹; KRW: ₩; RUB: ₽; TRY: ₺; ILS: ₪; NGN: ₦; PHP: ₱; THB: ฿")
# Codes that are also words (ALL, TRY, TOP, PEN) are left out.
_CODES = """aed ars aud bdt bgn brl cad chf clp cny czk dkk dzd egp eur gbp ghs hkd huf idr ils inr isk jpy kes krw
    kwd lkr mxn myr ngn nok nzd pkr pln qar rmb sar sek sgd thb tnd twd uah usd vnd xaf xof xpf zar"""
CURRENCIES = (
    SYMBOLS
    | {f"{code}{sign}": code.upper() for code in _CODES.split() for sign in ("", " $")}
    | table("""USD: us $, $ us, dollar, dollars; CAD: c $, ca $, $ ca; AUD: au $; NZD: nz $; HKD: hk $; BRL: r $;
        EUR: euro, euros; JPY: yen, yens; CNY: yuan, yuans, rmb, renminbi; MXN: peso, pesos; CHF: franc, francs""")
)


class Language(Struct, frozen=True):
    """The words of one language, by the part that they play. The defaults are what holds in any language."""

    code: str = ""
    names: frozenset[str] = frozenset()  # what else a run may call it
    reads_meaning: bool = False  # it has enough of the words below for its texts to be analysed
    decimal_comma: bool = False
    from_cldr: bool = False  # its number words, months, days and currencies are added when it is first used

    # Writing
    capitals: Mapping[int, str] = {}  # those whose small letter is not the usual one
    letters: Mapping[int, str | int] = {}  # spellings of a letter that are the same word
    drops_accents: bool = False  # recognisers write "Jose" or "José" for one sound
    elides: bool = False  # an elided word keeps its apostrophe, and is a token of its own
    by_character: bool = False  # each character is a token, and those that sound the same are the same
    suffix_mark: str = ""  # what stands between a numeral and its ending
    joined: Mapping[str, str] = {}  # two tokens that are one
    sounds: str = ""  # how the words start that describe a noise, as a pattern
    signs: Mapping[str, str] = {}  # how +, # and & are said

    # Numbers
    spoken_numbers: Mapping[str, int] = {}  # for masking, which looks for those of every language
    numbers_only_here: frozenset[str] = frozenset()  # those of them that are ordinary words in another language
    respelled: Mapping[str, str] = {}  # for text2num, which knows only one spelling
    cardinals: frozenset[str] = frozenset()
    ordinals: frozenset[str] = frozenset()
    compound: str = ""  # the pattern of a number that is written as one word
    ordinal_dot: bool = False
    percent: tuple[str, ...] = ()
    ordinal_suffixes: frozenset[str] = frozenset()
    scales: Mapping[str, int] = {}
    ones: frozenset[str] = frozenset()  # articles that may also count one
    conjunction: str = ""
    points: frozenset[str] = frozenset()
    bare_point: bool = False  # a number may start with its point
    minus: frozenset[str] = frozenset()
    bounds: frozenset[str] = frozenset()  # after one of these, the word for minus means "at least"
    fractions: Mapping[str, str] = {}
    zeros: frozenset[str] = frozenset()  # zero only among digits
    repeaters: Mapping[str, int] = {}
    not_counts: frozenset[str] = frozenset()  # number words that, alone, seldom count anything
    pronoun_cues: frozenset[str] = frozenset()
    pronoun: str = ""  # the number word that is also a pronoun
    pronoun_tails: frozenset[str] = frozenset()
    letter_words: frozenset[str] = frozenset()  # letters that are also words
    as_in: tuple[str, ...] = ()  # what stands between a letter and the word that shows it
    number_sign: str = ""  # "no.", which negates nothing
    range_word: str = "to"
    code_cues: frozenset[str] = frozenset()
    function_words: frozenset[str] = frozenset()  # a number before one of these counts no noun

    # Money
    currencies: Mapping[str, str] = MappingProxyType(CURRENCIES)
    cents: Mapping[str, Term] = MappingProxyType({"¢": ("USD",)})
    plural: str = ""
    with_cents: str = ""  # what may stand before the cents, besides the conjunction
    money_cues: frozenset[str] = frozenset()

    # Dates and times
    day_first: bool | None = None
    months: Mapping[str, int] = {}
    unsure_months: frozenset[str] = frozenset()  # also a word or a name
    verb_months: frozenset[str] = frozenset()  # of those, the ones that may follow a number as a verb
    amount_cues: frozenset[str] = frozenset()  # the date cues after which four digits are likelier an amount
    date_cues: frozenset[str] = frozenset()
    of: frozenset[str] = frozenset()
    the: frozenset[str] = frozenset()
    days: Mapping[str, str] = {}
    periods: frozenset[str] = frozenset()
    period_leads: frozenset[str] = frozenset()  # of up to three words
    period_tails: frozenset[str] = frozenset()  # of up to two
    hours: frozenset[str] = frozenset()
    hour_cues: frozenset[str] = frozenset()
    clock_fractions: Mapping[str, int] = {}
    clock_directions: Mapping[str, int] = {}  # "" is for a fraction that stands straight before its hour
    meridiems: Mapping[str, str] = MappingProxyType({"am": "am", "pm": "pm", "a m": "am", "p m": "pm"})
    short_days: frozenset[str] = frozenset()

    # Form
    hesitations: frozenset[str] = frozenset()
    fillers: tuple[str, ...] = ()
    courtesies: Mapping[str, str] = {}  # fillers in a sentence, but the whole of a turn such as "Thank you."
    articles: tuple[str, ...] = ()
    light: frozenset[str] = frozenset()  # small words that may be lost or added
    opposites: frozenset[str] = frozenset()  # small words of which one in place of another changes the meaning
    unjoined: frozenset[str] = frozenset()  # words that are never half of a compound
    endings: str = ""  # the pattern of the inflections that make only a small difference
    negating: str = ""  # the pattern of a word with a negation inside it
    assents: tuple[str, ...] = ()  # fillers in a sentence, but an answer when they stand alone
    yes: str = ""
    dot: str = "dot"
    same: Mapping[str, str] = {}  # a spelling, and the words that it stands for
    short: Mapping[str, str] = {}  # a word, and how it may be abbreviated
    clitics: Mapping[str, Term] = {}

    # Entities that are words
    negations: tuple[str, ...] = ()
    first_negations: frozenset[str] = frozenset()  # may be left out before one of the second
    second_negations: frozenset[str] = frozenset()
    actions: Mapping[str, str] = {}
    accounts: Mapping[str, str] = {}
    ordinary: tuple[str, ...] = ()  # phrases in which a listed word has another sense

    def could_be_form(self, said: list[str], heard: list[str]) -> bool:
        """A quick test that lets through the spellings, fillers and abbreviations that this language lists."""
        if not (said and heard):
            return all(
                word in self.hesitations
                or word in self.light
                or word in self.fillers
                or word in self.articles
                or word in self.assents
                or word in self.courtesies
                for word in said + heard
            )
        return any(word in self.same or word in self.short for word in said + heard) or self.from_cldr
