"""Turkish: numbers, digits, amounts, negation, fillers and spelled addresses."""

from cafa_tui.scoring.languages.language import CURRENCIES, Language, drawn_out, numbered, phrases, table, wordset

TURKISH = Language(
    code="tr",
    names=wordset("tur turkish türkçe"),
    decimal_comma=True,
    spoken_numbers=numbered("sıfır/sifir bir iki üç dört beş altı yedi sekiz dokuz", 0)
    | numbered("on yirmi otuz kırk elli altmış yetmiş seksen doksan", 10, 10),
    numbers_only_here=wordset("on"),
    reads_meaning=True,
    from_cldr=True,
    capitals=str.maketrans({"I": "ı", "İ": "i"}),
    letters=str.maketrans("ıâîû", "iaiu"),
    suffix_mark="'",
    joined=table("email: e mail; eposta: e posta"),
    signs={"+": "arti"},
    compound="(?:bir|iki|üç|dört|beş|altı|yedi|sekiz|dokuz|on|yirmi|otuz|kırk|elli|altmış|yetmiş|seksen|doksan|yüz|bin)+",
    scales={"yüz": 100, "bin": 10**3, "milyon": 10**6, "milyar": 10**9},
    ones=wordset("bir"),
    points=wordset("virgül"),
    minus=wordset("eksi"),
    repeaters={"çift": 2},
    not_counts=wordset("bir"),
    code_cues=wordset("numara numaram numarası kod kodu kodum şifre şifrem sonu"),
    currencies=CURRENCIES | table("TRY: lira, tl; USD: dolar; EUR: avro; GBP: sterlin"),
    cents={"kuruş": ("TRY",)},
    day_first=True,
    unsure_months=wordset("aralık ocak ekim nisan eylül"),
    hesitations=drawn_out("ee eh ıı ıh aa ah hm mm hı ha"),
    fillers=tuple(phrases("şey, hani, işte, tire")),
    courtesies=table("""thanks: teşekkürler, teşekkür ederim, çok teşekkürler, çok teşekkür ederim, sağ ol, sağ olun;
        please: lütfen; hello: merhaba, merhabalar, alo;
        bye: hoşça kal, hoşça kalın, görüşürüz"""),
    assents=("tamam", "ok", "okey"),
    yes="evet",
    dot="nokta",
    endings="[ıiuü]?[mn]?(?:[ıiuü]z)?(?:[ıiuüae]|[ıiuü]n|d[ae]|y?l[ae]|d[ıiuü]r)?",
    negating="m[ıiuü]yor|m[ae](?:z|d[ıi]|y[ae]c|m[ıi]ş|y[ıi]n|$)|s[ıiuü]z$",
    same=table("at: @, et; yine: gene; tabii: tabi; bölü: taksim; yok: yoo; nokta: dot; yüzde: %; numara: no"),
    negations=("hayır", "değil", "yok", "hiç", "asla"),
)
