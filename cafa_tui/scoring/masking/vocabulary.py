"""The words that masking looks for, in every language at once, since a run may not say which it is in."""

from functools import cache

from cafa_tui.scoring.languages.language import wordset
from cafa_tui.scoring.languages.registry import LANGUAGES

_AMBIGUOUS = frozenset(word for language in LANGUAGES.values() for word in language.numbers_only_here)
SCALES = (
    dict.fromkeys(["mươi", "十"], 10)
    | dict.fromkeys(["hundred", "cent", "hundert", "yüz", "trăm", "百"], 100)
    | dict.fromkeys(["thousand", "grand", "mille", "mil", "tausend", "bin", "nghìn", "ngàn", "千"], 10**3)
    | {"万": 10**4, "lakh": 10**5, "crore": 10**7, "亿": 10**8}
    | dict.fromkeys(["million", "millions", "millionen", "millón", "millones", "milyon", "triệu"], 10**6)
    | dict.fromkeys(["billion", "milliard", "milliards", "milliarden", "milyar", "tỷ"], 10**9)
)
LEADING_SCALES = wordset("hundred cent hundert yüz 十 thousand mille mil tausend")
"""The scales that can open a number, as in "cent douze"."""
CONJUNCTIONS = wordset("and et y und linh lẻ")
REPEATERS = {"double": 1, "triple": 2, "treble": 2, "doble": 1, "doppel": 1, "çift": 1}
"""How many more times the next digit counts."""
SOUND_LIKE_DIGITS = wordset("to too for won ate") | _AMBIGUOUS
ALSO_WORDS = wordset("one oh o un không một bir 一")
HESITATIONS = wordset(
    "uh uhh um umm ummm uhm er erm ah eh hm hmm mm euh äh ähm em ee ờ ừ à 嗯 呃 啊 dash hyphen tiret"
).union(*(language.hesitations for language in LANGUAGES.values() if language.from_cldr))

CURRENCY_SIGNS = "$€£¥₹₺₫"
CURRENCY_WORDS = wordset(
    """dollar dollars bucks cents euro euros pound pounds quid pence rupees yen francs centimes usd eur gbp cad chf
    mxn peso pesos dólar dólares centavos lira tl kuruş đồng vnd 元 块 美"""
)
MONEY_CUES = wordset(
    """pay paid send sent transfer transferred wire move deposit withdraw owe refund borrow charge charged amount
    balance limit payer payez virer virez montant pagar pago transferir envía enviar monto saldo überweise betrag"""
)
MONTHS = wordset(
    """january february march april may june july august september october november december jan feb apr jul aug sep
    oct nov dec janvier février mars avril mai juin juillet août septembre octobre novembre décembre enero febrero
    marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre januar februar märz juni juli oktober
    dezember ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık tháng 月"""
)
ORDINALS = wordset(
    """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth premier primero"""
)
CARD_CUES = wordset("card carte tarjeta karte kart kartım thẻ 卡 account acct iban compte cuenta konto hesap khoản 账")
PHONE_CUES = wordset("phone telephone mobile cell téléphone portable teléfono celular telefon telefonum thoại 话 机")
BIRTH_CUES = wordset(
    """birth birthday birthdate born dob naissance né née nacimiento nací nacido nacida geboren geburtsdatum
    geburtstag doğum doğumluyum sinh 生"""
)
AT = wordset("at et arroba arobase arrobase còng 特").union(
    phrase
    for language in LANGUAGES.values()
    for phrase, meant in language.same.items()
    if meant == "at" and phrase.isalpha()
)
DOTS = wordset("dot point punto punkt nokta chấm 点")
ADDRESS_JOINS = DOTS | wordset("underscore dash hyphen tiret guion guión")
ADDRESS_CUES = wordset("email mail gmail hotmail yahoo outlook icloud correo courriel posta 邮")
DOMAINS = wordset("com org net edu gov co uk fr de es mx tr vn cn io")

INTRODUCERS = wordset("is was be to est c'est es era ist lautet là 是")
"""What stands between a password's name and the password."""
QUALIFIERS = wordset("for of on that which i de du pour para del für von của")
"""What opens a phrase that says which password is meant."""
NEGATIONS = wordset(
    "không not no never don't dont doesn't didn't can't cannot won't isn't ne pas non nicht kein değil 不 没"
)
ACTIONS = wordset(
    "cancel close open lock unlock block unblock freeze stop keep pay send transfer move reset change dispute"
)
NOT_A_PASSWORD = (
    NEGATIONS
    | ACTIONS
    | wordset(
        """wrong incorrect invalid expired locked blocked lost forgotten broken missing rejected compromised stolen
        too still being now also always the a an my your what it and but please so because do can could i log login
        sign get access something faux incorrecte expiré bloqué oublié incorrecta falsch abgelaufen"""
    )
)
"""Words that say something about a password, or go on to other things."""


@cache
def number_words(language: str) -> dict[str, int]:
    everywhere = {word: value for each in LANGUAGES.values() for word, value in each.spoken_numbers.items()}
    return {word: value for word, value in everywhere.items() if word not in _AMBIGUOUS} | dict(
        LANGUAGES[language].spoken_numbers if language in LANGUAGES else {}
    )
