"""Adds to a language what Unicode's CLDR knows of it: number words, months, days and currencies."""

from msgspec.structs import replace

from cafa_tui.scoring.languages.language import Language

_CURRENCIES = "USD EUR GBP CHF JPY CNY MXN CAD AUD TRY VND INR BRL RUB"
_NUMBERS = (*range(101), *range(200, 1000, 100), 10**3, 10**4, 10**6, 10**8, 10**9)
_ORDINALS = range(1, 32)


def completed(language: Language) -> Language:
    """The language's own entries come first."""
    from babel import Locale
    from babel.numbers import get_currency_name
    from unicode_rbnf import FormatPurpose, RbnfEngine

    locale, engine = Locale.parse(language.code), RbnfEngine.for_language(language.code)

    def spaced(name: str) -> str:
        name = name.translate(language.capitals).lower().replace("-", " ").replace("\xad", "").strip(".")
        return " ".join(name) if language.by_character else name

    def spellings(number: int, purpose: FormatPurpose = FormatPurpose.CARDINAL) -> set[str]:
        return set(map(spaced, engine.format_number(number, purpose).text_by_ruleset.values()))

    cardinals = {word for number in _NUMBERS for name in spellings(number) for word in name.split()}
    cardinals = cardinals.union(language.cardinals, language.spoken_numbers, language.scales) - {language.conjunction}
    ordinals = language.ordinals
    if language.ordinal_suffixes or language.ordinal_dot:
        names = {name for number in _ORDINALS for name in spellings(number, FormatPurpose.ORDINAL)}
        ordinals |= {name for name in names if name.isalpha()} - cardinals
    months = {spaced(name): number for number, name in locale.months["format"]["wide"].items()}
    days = {spaced(name): spaced(name) for name in locale.days["format"]["wide"].values()}
    currencies = {
        spaced(get_currency_name(code, count, locale)): code for code in _CURRENCIES.split() for count in (1, 2)
    }
    return replace(
        language,
        cardinals=frozenset(cardinals),
        ordinals=ordinals,
        # A month that is named by its number is read as that number.
        months={name: number for name, number in months.items() if name.isalpha()} | dict(language.months),
        days={name: day for name, day in days.items() if cardinals.isdisjoint(name.split())} | dict(language.days),
        currencies=currencies | dict(language.currencies),
    )
