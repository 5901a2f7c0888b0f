"""Every language that has words of its own here."""

from collections.abc import Callable
from functools import lru_cache

from cafa_tui.scoring.languages import chinese, english, french, german, spanish, turkish, vietnamese
from cafa_tui.scoring.languages.cldr import completed
from cafa_tui.scoring.languages.language import Language, wordset
from cafa_tui.scoring.words.splitting import split

_ALL = (
    english.ENGLISH,
    french.FRENCH,
    german.GERMAN,
    spanish.SPANISH,
    turkish.TURKISH,
    vietnamese.VIETNAMESE,
    chinese.CHINESE,
)
LANGUAGES = {language.code: language for language in _ALL}
_CODES = {name: language.code for language in _ALL for name in language.names}
_DECIMAL_COMMA = wordset("bg ca cs da el et fi hr hu id it lt lv nb nl no pl pt ro ru sk sl sr sv uk")
_NEUTRAL = Language(), Language(decimal_comma=True)


@lru_cache(maxsize=256)
def language_code(name: str) -> str:
    """`fr` for `fr-CA`, `FR_fr` or `French`."""
    code = next(iter(split(name)), "")
    return _CODES.get(code, code)


@lru_cache(maxsize=256)
def language_of(code: str) -> Language:
    """Of any other language, only its decimal mark is known."""
    language = LANGUAGES.get(code) or _NEUTRAL[code in _DECIMAL_COMMA]
    return completed(language) if language.from_cldr else language


@lru_cache(maxsize=256)
def splitter(name: str) -> Callable[[str], list[str]]:
    """What cuts a text of this language into the words that WER counts."""
    capitals = LANGUAGES.get(language_code(name), _NEUTRAL[0]).capitals
    return (lambda text: split(text.translate(capitals))) if capitals else split
