"""German: its spoken numbers, which masking needs."""

from cafa_tui.scoring.languages.language import Language, numbered, wordset

_GERMAN_UNITS = numbered("ein zwei drei vier fünf sechs sieben acht neun", 1)
_GERMAN_TENS = numbered("zwanzig dreißig/dreissig vierzig fünfzig sechzig siebzig achtzig neunzig", 20, 10)
_GERMAN = (
    numbered("null eins zwei/zwo drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn", 0)
    | numbered("fünfzehn sechzehn siebzehn achtzehn neunzehn", 15)
    | _GERMAN_TENS
    | {f"{unit}und{ten}": a + b for unit, a in _GERMAN_UNITS.items() for ten, b in _GERMAN_TENS.items()}
)

GERMAN = Language(
    code="de",
    names=wordset("deu ger german deutsch"),
    decimal_comma=True,
    spoken_numbers=_GERMAN
    | {
        f"{unit}hundert{rest}": 100 * a + b
        for unit, a in _GERMAN_UNITS.items()
        for rest, b in (_GERMAN | {"": 0}).items()
    },
    numbers_only_here=wordset("elf null"),
)
