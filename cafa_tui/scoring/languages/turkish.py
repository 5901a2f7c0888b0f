"""Turkish: its spoken numbers, which masking needs."""

from cafa_tui.scoring.languages.language import Language, numbered, wordset

TURKISH = Language(
    code="tr",
    names=wordset("tur turkish türkçe"),
    decimal_comma=True,
    spoken_numbers=numbered("sıfır/sifir bir iki üç dört beş altı yedi sekiz dokuz", 0)
    | numbered("on yirmi otuz kırk elli altmış yetmiş seksen doksan", 10, 10),
    numbers_only_here=wordset("on"),
)
