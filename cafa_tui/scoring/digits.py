"""Runs of digits among words, written or spoken, found broadly enough to hide them."""

import re
from collections.abc import Iterator

LONG = 9
"""A run of so many digits is hidden."""
DIGIT = re.compile(r"\d")


def _numbered(words: str, start: int, step: int = 1) -> dict[str, str]:
    return {word: str(start + step * place) for place, word in enumerate(words.split())}


# Only the count and order of spoken digits matter here, not the value of the number that they make.
_TENS = _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
_TENS |= _numbered("vingt trente quarante cinquante soixante", 20, 10) | {"vingts": "20"}
SPOKEN = (
    _numbered("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen", 0)
    | _numbered("sixteen seventeen eighteen nineteen", 16)
    | _numbered("zéro un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize", 0)
    | _numbered("null eins zwei drei vier fünf sechs sieben acht neun", 0)
    | _numbered("cero uno dos tres cuatro cinco seis siete ocho nueve", 0)
    | _numbered("零 一 二 三 四 五 六 七 八 九", 0)
    | _TENS
    | {"oh": "0", "o": "0", "nought": "0", "double": "#", "triple": "##", "treble": "##"}
)
# Words that do not end a number: pauses, separators, and the homophones that recognisers write for digits.
BRIDGES = dict.fromkeys(
    ["uh", "um", "er", "erm", "euh", "dash", "hyphen", "tiret", "et", "then", "okay", "ok", "cent"], ""
)
BRIDGES |= {"hundred": "#", "won": "1", "too": "2", "ate": "8"}


def digits_of(word: str) -> str:
    return SPOKEN.get(word) or ("" if word.isalpha() else "".join(DIGIT.findall(word)))


def digit_runs(words: list[str]) -> Iterator[dict[int, str]]:
    """Each run of digits, written or spoken, as the digits of each of its words."""
    run: dict[int, str] = {}
    bridge: dict[int, str] = {}
    for index, word in enumerate([*words, ""]):
        if digits := digits_of(word):
            if index - 1 in run and words[index - 1] in _TENS and word in SPOKEN and len(digits) == 1:
                run[index - 1] = run[index - 1][0]
            run |= bridge
            run[index], bridge = digits, {}
        elif run and (word in BRIDGES or (word == "and" and sum(map(len, run.values())) > 5)):
            bridge[index] = BRIDGES.get(word, "")
        elif run:
            yield run
            run, bridge = {}, {}
