"""The words that masking looks for, in every language at once, since a run may not say which it is in."""

from functools import cache


def _numbered(words: str, start: int, step: int = 1) -> dict[str, int]:
    """Spellings of one number stand together, with slashes between them."""
    return {word: start + step * place for place, forms in enumerate(words.split()) for word in forms.split("/")}


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_GERMAN_UNITS = _numbered("ein zwei drei vier fünf sechs sieben acht neun", 1)
_GERMAN_TENS = _numbered("zwanzig dreißig/dreissig vierzig fünfzig sechzig siebzig achtzig neunzig", 20, 10)
_GERMAN = (
    _numbered("null eins zwei/zwo drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn", 0)
    | _numbered("fünfzehn sechzehn siebzehn achtzehn neunzehn", 15)
    | _GERMAN_TENS
    | {f"{unit}und{ten}": a + b for unit, a in _GERMAN_UNITS.items() for ten, b in _GERMAN_TENS.items()}
)
_NUMBERS = {
    "en": _numbered("zero/oh/o/nought one two three four five six seven eight nine ten eleven twelve thirteen", 0)
    | _numbered("fourteen fifteen sixteen seventeen eighteen nineteen", 14)
    | _numbered("twenty thirty forty/fourty fifty sixty seventy eighty ninety", 20, 10),
    "fr": _numbered("zéro un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize", 0)
    | _numbered("vingt/vingts trente quarante cinquante soixante septante huitante/octante nonante", 20, 10),
    "de": _GERMAN
    | {
        f"{unit}hundert{rest}": 100 * a + b
        for unit, a in _GERMAN_UNITS.items()
        for rest, b in (_GERMAN | {"": 0}).items()
    },
    "es": _numbered("cero uno dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince", 0)
    | _numbered("dieciséis/dieciseis diecisiete dieciocho diecinueve veinte veintiuno veintidós/veintidos", 16)
    | _numbered("veintitrés/veintitres veinticuatro veinticinco veintiséis/veintiseis veintisiete veintiocho", 23)
    | {"veintinueve": 29}
    | _numbered("treinta cuarenta cincuenta sesenta setenta ochenta noventa", 30, 10)
    | _numbered("cien/ciento doscientos trescientos cuatrocientos quinientos seiscientos setecientos", 100, 100)
    | _numbered("ochocientos novecientos", 800, 100),
    "tr": _numbered("sıfır/sifir bir iki üç dört beş altı yedi sekiz dokuz", 0)
    | _numbered("on yirmi otuz kırk elli altmış yetmiş seksen doksan", 10, 10),
    "vi": _numbered("không một/mốt hai ba bốn/tư năm/lăm/nhăm sáu bảy/bẩy tám chín mười", 0),
    "zh": _numbered("零/〇/洞 一/幺/壹 二/两/兩/贰 三/叁 四/肆 五/伍 六/陆 七/柒/拐 八/捌 九/玖", 0),
}
# Elsewhere these are ordinary words, so they are numbers only in their own language.
_AMBIGUOUS = _set("on once elf null ba hai un o")
SCALES = (
    dict.fromkeys(["mươi", "十"], 10)
    | dict.fromkeys(["hundred", "cent", "hundert", "yüz", "trăm", "百"], 100)
    | dict.fromkeys(["thousand", "grand", "mille", "mil", "tausend", "bin", "nghìn", "ngàn", "千"], 10**3)
    | {"万": 10**4, "lakh": 10**5, "crore": 10**7, "亿": 10**8}
    | dict.fromkeys(["million", "millions", "millionen", "millón", "millones", "milyon", "triệu"], 10**6)
    | dict.fromkeys(["billion", "milliard", "milliards", "milliarden", "milyar", "tỷ"], 10**9)
)
LEADING_SCALES = _set("hundred cent hundert yüz 十 thousand mille mil tausend")
"""The scales that can open a number, as in "cent douze"."""
CONJUNCTIONS = _set("and et y und linh lẻ")
REPEATERS = {"double": 1, "triple": 2, "treble": 2, "doble": 1, "doppel": 1, "çift": 1}
"""How many more times the next digit counts."""
SOUND_LIKE_DIGITS = _set("to too for won ate") | _AMBIGUOUS
ALSO_WORDS = _set("one oh o un không một bir 一")
HESITATIONS = _set("uh uhh um umm ummm uhm er erm ah eh hm hmm mm euh äh ähm em ee ờ ừ à 嗯 呃 啊 dash hyphen tiret")

CURRENCY_SIGNS = "$€£¥₹₺₫"
CURRENCY_WORDS = _set(
    """dollar dollars bucks cents euro euros pound pounds quid pence rupees yen francs centimes usd eur gbp cad chf
    mxn peso pesos dólar dólares centavos lira tl kuruş đồng vnd 元 块 美"""
)
MONEY_CUES = _set(
    """pay paid send sent transfer transferred wire move deposit withdraw owe refund borrow charge charged amount
    balance limit payer payez virer virez montant pagar pago transferir envía enviar monto saldo überweise betrag"""
)
MONTHS = _set(
    """january february march april may june july august september october november december jan feb apr jul aug sep
    oct nov dec janvier février mars avril mai juin juillet août septembre octobre novembre décembre enero febrero
    marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre januar februar märz juni juli oktober
    dezember ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık tháng 月"""
)
ORDINALS = _set(
    """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth premier primero"""
)
CARD_CUES = _set("card carte tarjeta karte kart kartım thẻ 卡 account acct iban compte cuenta konto hesap khoản 账")
PHONE_CUES = _set("phone telephone mobile cell téléphone portable teléfono celular telefon telefonum thoại 话 机")
BIRTH_CUES = _set(
    """birth birthday birthdate born dob naissance né née nacimiento nací nacido nacida geboren geburtsdatum
    geburtstag doğum doğumluyum sinh 生"""
)
AT = _set("at et arroba arobase arrobase còng 特")
DOTS = _set("dot point punto punkt nokta chấm 点")
ADDRESS_JOINS = DOTS | _set("underscore dash hyphen tiret guion guión")
ADDRESS_CUES = _set("email mail gmail hotmail yahoo outlook icloud correo courriel posta 邮")
DOMAINS = _set("com org net edu gov co uk fr de es mx tr vn cn io")

INTRODUCERS = _set("is was be to est c'est es era ist lautet là 是")
"""What stands between a password's name and the password."""
QUALIFIERS = _set("for of on that which i de du pour para del für von của")
"""What opens a phrase that says which password is meant."""
NEGATIONS = _set(
    "không not no never don't dont doesn't didn't can't cannot won't isn't ne pas non nicht kein değil 不 没"
)
ACTIONS = _set(
    "cancel close open lock unlock block unblock freeze stop keep pay send transfer move reset change dispute"
)
NOT_A_PASSWORD = (
    NEGATIONS
    | ACTIONS
    | _set(
        """wrong incorrect invalid expired locked blocked lost forgotten broken missing rejected compromised stolen
        too still being now also always the a an my your what it and but please so because do can could i log login
        sign get access something faux incorrecte expiré bloqué oublié incorrecta falsch abgelaufen"""
    )
)
"""Words that say something about a password, or go on to other things."""


@cache
def number_words(language: str) -> dict[str, int]:
    everywhere = {word: value for words in _NUMBERS.values() for word, value in words.items()}
    return {word: value for word, value in everywhere.items() if word not in _AMBIGUOUS} | _NUMBERS.get(language, {})
