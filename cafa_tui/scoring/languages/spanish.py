"""Spanish: its spoken numbers, which masking needs."""

from cafa_tui.scoring.languages.language import Language, numbered, wordset

SPANISH = Language(
    code="es",
    names=wordset("spa spanish español"),
    decimal_comma=True,
    spoken_numbers=numbered(
        "cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince", 0
    )
    | numbered("dieciséis/dieciseis diecisiete dieciocho diecinueve veinte veintiuno veintidós/veintidos", 16)
    | numbered("veintitrés/veintitres veinticuatro veinticinco veintiséis/veintiseis veintisiete veintiocho", 23)
    | {"veintinueve": 29}
    | numbered("treinta cuarenta cincuenta sesenta setenta ochenta noventa", 30, 10)
    | numbered("cien/ciento doscientos trescientos cuatrocientos quinientos seiscientos setecientos", 100, 100)
    | numbered("ochocientos novecientos", 800, 100),
    numbers_only_here=wordset("once"),
)
