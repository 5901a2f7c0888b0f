"""Spanish, as callers speak it and recognisers write it."""

from cafa_tui.scoring.languages.language import CURRENCIES, Language, drawn_out, numbered, phrases, table, wordset

_VERBS = """activar agregar aumentar bloquear cambiar cancelar comprar confirmar depositar desactivar desbloquear
    eliminar pagar reembolsar reemplazar renovar reportar retirar solicitar mandar"""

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
    reads_meaning=True,
    from_cldr=True,
    drops_accents=True,
    joined=table("ok: o k; email: e mail"),
    sounds="ruido|risa|tos|música|silencio|audible",
    signs={"+": "mas", "#": "numero", "&": "y"},
    respelled={"veintiún": "veintiuno", "veintiun": "veintiuno", "millon": "millón", "segundo": "segunda"},
    ordinal_suffixes=wordset("º ª o er ro do to"),
    percent=("por ciento",),
    scales={"mil": 10**3, "millón": 10**6, "millon": 10**6, "millones": 10**6, "billón": 10**12},
    ones=wordset("un una"),
    conjunction="y",
    points=wordset("coma punto"),
    minus=wordset("menos"),
    bounds=wordset("al lo"),
    fractions={"medio": "0.5"},
    repeaters={"doble": 2, "triple": 3},
    not_counts=wordset("un una primero primera primer segundo cuarto"),
    letter_words=wordset("a y o e u"),
    as_in=("de", "como en", "como"),
    range_word="a",
    code_cues=wordset("cuenta tarjeta código codigo número numero nip pin clave termina terminación teléfono folio"),
    function_words=wordset("a al de del en para por con y o pero es que gracias hoy mañana ayer"),
    currencies=CURRENCIES | table("USD: dólar, dólares, dolar, dolares; GBP: libra, libras"),
    cents=dict.fromkeys(("centavo", "centavos", "céntimo", "céntimos", "¢"), ("MXN", "USD", "EUR")),
    plural="s",
    with_cents="con",
    money_cues=wordset("pagar paga pago enviar envía transferir transfiere depositar retirar monto saldo límite"),
    day_first=True,
    months={"setiembre": 9},
    unsure_months=wordset("julio abril"),
    amount_cues=wordset("de"),
    date_cues=wordset("en desde hasta de"),
    of=wordset("de del"),
    the=wordset("el"),
    days=table("hoy: hoy; ayer: ayer; pasado mañana: pasado mañana; anteayer: anteayer, antier"),
    periods=wordset("día días semana semanas mes meses año años"),
    period_leads=frozenset({"hace", "próximo", "próxima", "dentro de"}),
    period_tails=wordset("pasado pasada próximo próxima"),
    hour_cues=wordset("las la"),
    clock_fractions={"media": 30, "cuarto": 15},
    meridiems=table("am: am, a m, de la mañana; pm: pm, p m, de la tarde, de la noche"),
    hesitations=drawn_out("eh ehm em ah am mm hm hmm uh um") - {"am"} | wordset("eeh eeeh eee ee ay"),
    fillers=tuple(phrases("este, pues, o sea, a ver, oh, oye, oiga, mira, y, guion, guión, diagonal, señor, señorita")),
    courtesies=table("""thanks: gracias, muchas gracias, muchísimas gracias; please: por favor, porfa;
        hello: hola, buenas, buenos días, buen día, buenas tardes, buenas noches; sorry: perdón, disculpa, disculpe;
        bye: adiós, bye, hasta luego, chao"""),
    articles=("el", "la", "los", "las", "un", "una", "unos", "unas"),
    assents=tuple(phrases("ok, okay, okey, vale, claro, bueno, ajá, aja, mhm, de acuerdo, está bien, muy bien")),
    yes="si",
    dot="punto",
    light=wordset("de que a me te yo tu"),
    opposites=wordset("a de"),
    endings="s|es|n",
    same=table("at: @, arroba; a el: al; de el: del; porciento: %, por ciento; _: guion bajo, guión bajo; punto: dot"),
    short=table("""sr: señor; sra: señora; av: avenida; dr: doctor; b: be; c: ce; n: ene; m: eme; l: ele;
        s: ese; f: efe; r: erre; p: pe; j: jota; k: ka; x: equis; z: zeta; h: hache; v: uve; g: ge"""),
    negations=tuple(phrases("no, nunca, jamás, nada, nadie, ni, ningún, ninguna, ninguno, sin, tampoco")),
    actions={verb[:-2] + ending: verb for verb in _VERBS.split() for ending in ("ar", "a", "e", "en", "ado", "ada")}
    | table("""enviar: enviar, envía, envíe; transferir: transferir, transfiere, transfiera;
        cerrar: cerrar, cierra, cierre; abrir: abrir, abre, abra"""),
    accounts=table("""ahorros: ahorros, ahorro; corriente: cuenta corriente, cuenta de cheques; préstamo: préstamo;
        tarjeta de crédito: tarjeta de crédito; tarjeta de débito: tarjeta de débito; hipoteca: hipoteca"""),
    ordinary=("de nada", "este mes", "este año"),
)
