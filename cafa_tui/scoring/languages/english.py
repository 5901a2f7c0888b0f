"""English, as callers speak it and recognisers write it."""

from cafa_tui.scoring.languages.language import CURRENCIES, Language, drawn_out, numbered, phrases, table, wordset

_MONTHS = """january jan, february feb, march mar, april apr, may, june jun, july jul, august aug,
    september sep sept, october oct, november nov, december dec"""
_DAYS = "monday tuesday wednesday thursday friday saturday sunday today tomorrow yesterday tonight"

_NEGATED = "do does did is are was were has have had could would should must need"
_CONTRACTIONS = {f"{verb}{ending}": f"{verb} not" for verb in _NEGATED.split() for ending in ("n't", "nt")} | table(
    """can not: can't, cant, cannot; will not: won't, wont; shall not: shan't; is not: ain't; i am: im; i have: ive;
    that is: thats; what is: whats; let us: let's; going to: gonna; want to: wanna; got to: gotta; let me: lemme;
    give me: gimme; kind of: kinda; sort of: sorta; out of: outta; do not know: dunno; trying to: tryna;
    because: cause, cuz, cos, coz; until: till, til; them: em; you all: y'all; through: thru; though: tho"""
)
_VARIANTS = table(
    """no: nope, nah, naw; yes: yup, yep, yeah; at: @; percent: %; underscore: _; z: zed, zee; dot: full stop, period;
    in to: into; on to: onto; for ever: forever; with in: within; at: at sign, at symbol; couple: couple of;
    check: cheque; checks: cheques; checking: chequing; checkbook: chequebook; paycheck: paycheque; gray: grey;
    program: programme; license: licence; defense: defence; offense: offence; practice: practise; mom: mum;
    center: centre; centers: centres; meter: metre; meters: metres; theater: theatre; liter: litre; tire: tyre;
    catalog: catalogue; jewelry: jewellery; installment: instalment; installments: instalments; enroll: enrol;
    enrollment: enrolment; fulfill: fulfil; inquiry: enquiry; inquiries: enquiries; inquire: enquire;
    inquiring: enquiring; judgment: judgement; advisor: adviser; spelled: spelt; learned: learnt; while: whilst;
    toward: towards; afterward: afterwards; backward: backwards; anyway: anyways; among: amongst; missus: misses"""
)
_OUR = "col fav hon lab neighb behavi harb flav hum rum endeav"
_ISE = """author unauthor recogn unrecogn real organ apolog final priorit util custom personal item minim maxim
    capital penal categor summar special synchron digit subsid amort monet memor standard normal"""
_DOUBLED = "cancel travel label dial total model signal"
_BRITISH = (
    {f"{s}our{e}": f"{s}or{e}" for s in _OUR.split() for e in ("", "s", "ed", "ing", "ite", "ites", "able", "hood")}
    | {f"{s}is{e}": f"{s}iz{e}" for s in _ISE.split() for e in ("e", "es", "ed", "ing", "ation", "ations")}
    | {f"{s}l{e}": f"{s}{e}" for s in _DOUBLED.split() for e in ("ed", "ing", "er", "ers", "ation")}
)
_SHORT = """mr: mister; mrs: missus; ms: miss, miz; dr: doctor, drive; prof: professor; jr: junior; sr: senior;
    st: street, saint; rd: road; ave: avenue; blvd: boulevard; ln: lane; ct: court, connecticut; pl: place;
    sq: square; hwy: highway; pkwy: parkway; cir: circle; ter: terrace; cres: crescent; apt: apartment; ste: suite;
    bldg: building; fl: floor, florida; mt: mount, montana; ft: fort, feet; n: north; s: south; e: east; w: west;
    ne: northeast, nebraska; nw: northwest; se: southeast; sw: southwest; acct: account; ref: reference;
    ext: extension; dept: department; ltd: limited; inc: incorporated; co: company, colorado; vs: versus;
    etc: etcetera, et cetera; info: information; min: minute; mins: minutes; hrs: hours; sec: seconds;
    km: kilometers, kilometres; kg: kilograms, kilos; al: alabama; ak: alaska; az: arizona; ar: arkansas;
    ca: california; de: delaware; ga: georgia; id: idaho; il: illinois; ia: iowa; ks: kansas; ky: kentucky;
    la: louisiana; md: maryland; ma: massachusetts; mi: michigan; mn: minnesota; mo: missouri; nv: nevada;
    nh: new hampshire; nj: new jersey; nm: new mexico; ny: new york; nc: north carolina; nd: north dakota;
    pa: pennsylvania; ri: rhode island; sc: south carolina; sd: south dakota; tn: tennessee; tx: texas; ut: utah;
    vt: vermont; va: virginia; wa: washington; wv: west virginia; wi: wisconsin; wy: wyoming;
    oh: ohio; ok: oklahoma; or: oregon; in: indiana; me: maine; hi: hawaii"""

_ACTIONS = """activate activated activating, add added adding, approve approved, block blocked blocking, buy bought,
    cancel canceled cancelled canceling cancelling, change changed changing, close closed closing, confirm confirmed,
    deactivate deactivated, decline declined, decrease decreased, delete deleted, deposit deposited depositing,
    disable disabled, dispute disputed disputing, enable enabled, freeze froze frozen freezing, increase increased,
    keep, lock locked locking, move moved moving, open opened opening, pay paid paying, reduce reduced,
    refund refunded, remove removed, renew renewed, replace replaced, report reported, reset, reverse reversed,
    schedule scheduled, sell sold, send sent sending, stop stopped, transfer transferred transferring,
    unblock unblocked, unfreeze, unlock unlocked, update updated, wire wired, withdraw withdrew withdrawn"""

ENGLISH = Language(
    code="en",
    names=wordset("eng english"),
    reads_meaning=True,
    drops_accents=True,
    joined=table("mhm: uh huh, mm hmm, mm hm, um hmm, um hum; o'clock: o clock"),
    sounds="noise|laugh|cough|sigh|throat|silence|pause|music|audible|intelligible|static|beep|breath|sniff|chuckl|"
    "background|crosstalk|typing|click|ring|sound",
    signs={"+": "plus", "#": "number hash", "&": "and n"},
    percent=("percent", "per cent"),
    bare_point=True,
    pronoun="one",
    pronoun_tails=wordset("of moment second sec another more"),
    letter_words=wordset("a i"),
    as_in=("as in", "for", "like in"),
    number_sign="no",
    plural="s",
    clock_fractions={"half": 30, "quarter": 15},
    clock_directions={"past": 1, "after": 1, "to": -1},
    short_days=wordset("mon tue wed thu fri sat sun"),
    light=wordset("of that it is am are be this there do does to for then also some very now"),
    opposites=wordset("to for"),
    unjoined=wordset("to for from with"),
    endings="s|ed|ing",
    respelled={"naught": "zero", "a": "one"},
    spoken_numbers=numbered(
        "zero/oh/o/nought one two three four five six seven eight nine ten eleven twelve thirteen", 0
    )
    | numbered("fourteen fifteen sixteen seventeen eighteen nineteen", 14)
    | numbered("twenty thirty forty/fourty fifty sixty seventy eighty ninety", 20, 10),
    numbers_only_here=wordset("o"),
    cardinals=wordset("""zero nought naught one two three four five six seven eight nine ten eleven twelve thirteen
        fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fourty fifty sixty seventy eighty
        ninety hundred thousand million billion"""),
    ordinals=wordset("""first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
        fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth fiftieth
        sixtieth seventieth eightieth ninetieth hundredth thousandth"""),
    ordinal_suffixes=wordset("st nd rd th"),
    scales={"dozen": 12, "dozens": 12, "hundred": 100, "thousand": 10**3, "grand": 10**3, "lakh": 10**5}
    | {"million": 10**6, "millions": 10**6, "crore": 10**7, "billion": 10**9, "trillion": 10**12},
    ones=wordset("a"),
    conjunction="and",
    points=wordset("point"),
    minus=wordset("minus negative"),
    fractions={"half": "0.5", "quarter": "0.25"},
    zeros=wordset("oh o"),
    repeaters={"double": 2, "triple": 3, "treble": 3, "quadruple": 4},
    not_counts=wordset("first second"),
    pronoun_cues=wordset("""that this the which any no some every each another other new old right wrong last next
        first second same different a my your previous latest have got"""),
    code_cues=wordset("""account acct card code pin number ending ends digits reference ref id zip postcode phone
        extension routing cvv cvc ssn otp iban passcode confirmation case ticket"""),
    function_words=wordset("""to from for on in into at and or but of with by until till please is was it i we you
        that so if as out back today tomorrow yesterday now this next last thanks thank instead during"""),
    currencies=CURRENCIES
    | table("""USD: buck, bucks, us dollar, us dollars, u s dollars, american dollars;
        GBP: pound, pounds, quid, sterling, pounds sterling, pound sterling, british pounds;
        CAD: canadian dollar, canadian dollars; AUD: australian dollar, australian dollars;
        NZD: new zealand dollars; HKD: hong kong dollars; SGD: singapore dollars; CHF: swiss franc, swiss francs;
        JPY: japanese yen; MXN: mexican pesos; INR: rupee, rupees, rs, indian rupees; RUB: rubles, roubles"""),
    cents=dict.fromkeys(("cent", "cents", "¢"), ("USD", "EUR")) | dict.fromkeys(("pence", "penny", "p"), ("GBP",)),
    money_cues=wordset("""pay paid send sent transfer transferred move deposit deposited withdraw withdrew spend
        spent charge charged owe refund wire borrow cost costs amount balance limit"""),
    day_first=False,
    months={name: month for month, names in enumerate(phrases(_MONTHS), 1) for name in names.split()},
    unsure_months=wordset("may march april june august jan mar apr jun jul aug sep dec"),
    verb_months=wordset("may"),
    amount_cues=wordset("for of from by"),
    date_cues=wordset("in since during until till for from of last next this by before after"),
    of=wordset("of"),
    the=wordset("the"),
    days={day: day for day in _DAYS.split()}
    | table("""monday: mondays; tuesday: tues; thursday: thurs; friday: fri, fridays;
        day after tomorrow: day after tomorrow; day before yesterday: day before yesterday"""),
    periods=wordset("minutes hour hours morning evening day days week weeks weekend month months year years"),
    period_leads=wordset("in next last this past"),
    period_tails=frozenset({"ago", "from now"}),
    hours=wordset("o'clock oclock"),
    hesitations=drawn_out("uh um uhm er erm ah aah eh ehm hm mm ooh"),
    fillers=tuple(
        phrases("""oh, ohh, huh, well, so, like, just, actually, basically, really, you know, y'know, i mean, and,
        &, anyway, anyways, let me see, let's see, kindly, sir, madam, ma'am, dash, hyphen, slash, o'clock, oclock""")
    ),
    courtesies=table("""thanks: thanks, thank you, thanks a lot, thanks so much, thanks very much, thank you so much,
        thank you very much, cheers; please: please; sorry: sorry, i'm sorry, excuse me; bye: bye, goodbye, good bye;
        hello: hi, hello, hey, hiya, hi there, hello there, hey there, good morning, good afternoon, good evening"""),
    articles=("a", "an", "the"),
    assents=tuple(
        phrases(
            "ok, okay, kay, alright, all right, alrighty, sure, yeah, yea, ya, yah, yep, yup, mhm, mhmm, mmhm, mmhmm"
        )
    ),
    yes="yes",
    same=_CONTRACTIONS | _VARIANTS | _BRITISH,
    short=table(_SHORT),
    clitics={"s": ("is", "has", "s"), "d": ("would", "had", "did", "d"), "m": ("am",), "re": ("are", "r")}
    | {"ve": ("have",), "ll": ("will", "shall")},
    negations=tuple(phrases("no, not, never, none, nothing, nobody, neither, nor, without, unable")),
    actions={form: forms.split()[0] for forms in phrases(_ACTIONS) for form in forms.split()},
    accounts=table("""checking: checking, chequing, checkings, current account; savings: savings, saving account;
        credit card: credit card, credit cards; debit card: debit card, debit cards; loan: loan, loans;
        mortgage: mortgage; brokerage: brokerage; money market: money market; isa: isa; pension: pension;
        joint: joint account; business: business account; retirement: retirement account"""),
    ordinary=tuple(
        phrases("""checking my, checking the, checking on, checking if, checking to see, close to, no problem,
        no worries, do you know, did you know, if you know, as well, would like, i'd like,
        make sure, you sure""")
    ),
)
