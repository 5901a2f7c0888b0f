"""German, as callers speak it and recognisers write it."""

from cafa_tui.scoring.languages.language import CURRENCIES, Language, drawn_out, numbered, phrases, table, wordset

_VERBS = "sperr entsperr aktivier deaktivier kündig stornier überweis zahl bezahl send schick erhöh bestätig lösch"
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
    reads_meaning=True,
    from_cldr=True,
    letters=str.maketrans({"ß": "ss"}),
    joined=table("email: e mail"),
    sounds="geräusch|lach|hust|musik|stille|verständlich",
    signs={"+": "plus", "#": "nummer", "&": "und"},
    respelled={"eine": "ein", "einen": "ein", "dreissig": "dreißig"},
    compound="(?:eins?|zwei|drei|vier|fünf|sechs?|sieb(?:en)?|acht|neun|zehn|elf|zwölf|zwan|zig|ßig|und|hundert|tausend)+",
    ordinal_dot=True,
    percent=("prozent",),
    scales={"hundert": 100, "tausend": 10**3, "million": 10**6, "millionen": 10**6, "mio": 10**6}
    | {"milliarde": 10**9, "milliarden": 10**9, "mrd": 10**9},
    ones=wordset("ein eine einen"),
    conjunction="und",
    points=wordset("komma"),
    minus=wordset("minus"),
    fractions={"halbe": "0.5"},
    repeaters={"doppel": 2, "zweimal": 2, "dreimal": 3},
    not_counts=wordset("ein eine einen einer einem eines erste ersten"),
    as_in=("wie",),
    range_word="bis",
    code_cues=wordset("konto kontonummer karte kartennummer code nummer pin tan iban endet telefonnummer"),
    function_words=wordset("an am auf für von vom zu zum zur in im mit und oder aber ist bitte danke heute morgen"),
    currencies=CURRENCIES | table("CHF: franken; GBP: pfund"),
    cents=dict.fromkeys(("cent", "cents", "rappen", "¢"), ("EUR", "USD", "CHF")),
    money_cues=wordset("überweise überweisen zahle zahlen bezahlen sende senden betrag kontostand limit"),
    day_first=True,
    months={"jänner": 1},
    unsure_months=wordset("august"),
    date_cues=wordset("im seit bis ab"),
    the=wordset("am den der zum vom"),
    days={day: day for day in ("heute", "morgen", "gestern", "übermorgen", "vorgestern")} | {"sonnabend": "samstag"},
    periods=wordset("tag tage tagen woche wochen monat monate monaten jahr jahre jahren"),
    period_leads=wordset("in vor nächste nächsten nächstes letzte letzten letztes"),
    hours=wordset("uhr"),
    hour_cues=wordset("um"),
    clock_fractions={"halb": 30, "viertel": 15},
    clock_directions={"nach": 1, "vor": -1, "": -1},
    hesitations=drawn_out("äh ähm öh öhm eh ehm hm mm ah"),
    fillers=tuple(
        phrases("also, halt, mal, eben, naja, na, ach, oh, und, eigentlich, einfach, bindestrich, strich, schrägstrich")
    ),
    courtesies=table("""thanks: danke, danke schön, dankeschön, vielen dank, danke sehr; please: bitte;
        hello: hallo, guten tag, guten morgen, guten abend, servus, moin; sorry: entschuldigung, verzeihung;
        bye: tschüss, tschüs, auf wiederhören, auf wiedersehen"""),
    articles=("der", "die", "das", "den", "dem", "des", "ein", "eine", "einen", "einem", "einer"),
    assents=tuple(phrases("ok, okay, genau, jo, jawohl, mhm, alles klar")),
    yes="ja",
    dot="punkt",
    light=wordset("ich es ist zu dass mir mich denn doch noch schon dann da so gern gerne"),
    opposites=wordset("zu von"),
    endings="e|en|n|em|er|es|s",
    same=table("""at: @, ät, klammeraffe; prozent: %; _: unterstrich; nein: nee, nö; habe: hab; nichts: nix;
        gibt es: gibt's, gibts; geht es: geht's, gehts; punkt: dot"""),
    short=table("nr: nummer; str: straße; dr: doktor; hr: herr; fr: frau"),
    negations=tuple(phrases("nein, nicht, nichts, nie, niemals, kein, keine, keinen, keinem, keiner, ohne")),
    actions={stem + ending: f"{stem}en" for stem in _VERBS.split() for ending in ("e", "en")},
    accounts=table("girokonto: girokonto; sparkonto: sparkonto, sparbuch; kreditkarte: kreditkarte; depot: depot"),
)
