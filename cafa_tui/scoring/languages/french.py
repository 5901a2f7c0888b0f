"""French, as callers speak it and recognisers write it. An elided word keeps its apostrophe: `l'`, `qu'`."""

from cafa_tui.scoring.languages.language import CURRENCIES, Language, drawn_out, numbered, phrases, table, wordset

_MONTHS = """janvier janv jan, février fevrier févr fév fev, mars, avril avr, mai, juin, juillet juil, août aout,
    septembre sep, octobre oct, novembre nov, décembre decembre déc dec"""
_DAYS = "lundi mardi mercredi jeudi vendredi samedi dimanche demain hier lendemain"
_ORDINAL_STEMS = """un deux trois quatr cinqu six sept huit neuv dix onz douz treiz quatorz quinz seiz vingt trent
    quarant cinquant soixant cent mill"""
_SCALES = {"douzaine": 12, "mille": 10**3, "million": 10**6, "milliard": 10**9, "billion": 10**12}
_VERBS = """activer ajouter annuler augmenter bloquer changer clôturer confirmer contester débloquer déposer
    désactiver diminuer fermer garder modifier rembourser remplacer résilier retirer signaler supprimer transférer
    verser virer"""

FRENCH = Language(
    code="fr",
    names=wordset("fra fre french français"),
    reads_meaning=True,
    elides=True,
    letters=str.maketrans({"œ": "oe", "æ": "ae"}),
    sounds="bruit|rire|toux|musique|soupir|silence|audible",
    signs={"+": "plus", "#": "numéro", "&": "et"},
    percent=("pour cent", "pourcent"),
    bounds=wordset("au"),
    letter_words=wordset("a y"),
    as_in=("comme",),
    range_word="à",
    plural="s",
    of=wordset("de d'"),
    light=wordset("de que ce je est"),
    first_negations=wordset("ne n'"),
    second_negations=wordset("pas jamais rien aucun aucune ni"),
    respelled={"zero": "zéro"},
    spoken_numbers=numbered(
        "zéro un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize", 0
    )
    | numbered("vingt/vingts trente quarante cinquante soixante septante huitante/octante nonante", 20, 10),
    numbers_only_here=wordset("un"),
    decimal_comma=True,
    cardinals=wordset("""zéro zero un une deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze
        quinze seize vingt vingts trente quarante cinquante soixante septante huitante octante nonante cent cents
        mille mil million millions milliard milliards"""),
    ordinals=wordset("premier première") | {f"{stem}ième" for stem in _ORDINAL_STEMS.split()},
    ordinal_suffixes=wordset("er re ère e ème eme ième"),
    scales={word + plural: scale for word, scale in _SCALES.items() for plural in ("", "s")},
    ones=wordset("un une"),
    conjunction="et",
    points=wordset("virgule"),
    minus=wordset("moins"),
    fractions={"demi": "0.5", "demie": "0.5"},
    repeaters={"double": 2, "triple": 3},
    not_counts=wordset("un une premier première"),
    code_cues=wordset("compte carte code numéro terminant termine finissant référence identifiant téléphone dossier"),
    function_words=wordset("""à au aux de d' du des sur pour par vers en et ou mais le la s' je j' est merci dans
        depuis avec demain hier aujourd'"""),
    currencies=CURRENCIES
    | table("""EUR: balles; GBP: livres sterling, livre sterling; USD: dollars américains, dollars us;
        CAD: dollar canadien, dollars canadiens; CHF: franc suisse, francs suisses; XOF: francs cfa, fcfa;
        INR: roupie, roupies; RUB: rouble, roubles; MAD: dirham, dirhams"""),
    cents=dict.fromkeys(("centime", "centimes", "cent", "cents", "cts", "¢"), ("EUR", "USD", "CHF")),
    money_cues=wordset("payer payez payé virer virez envoyer envoyez retirer verser versez montant solde plafond"),
    day_first=True,
    months={name: month for month, names in enumerate(phrases(_MONTHS), 1) for name in names.split()},
    unsure_months=wordset("jan sep dec"),
    date_cues=wordset("en depuis avant après dès"),
    the=wordset("le du au"),
    days={day: day for day in _DAYS.split()}
    | table("aujourd'hui: aujourd'hui; après-demain: après demain; avant-hier: avant hier"),
    periods=wordset("jour jours semaine semaines mois an ans année années"),
    period_leads=frozenset({"dans", "ce", "cette", "il y a"}),
    period_tails=wordset("prochain prochaine dernier dernière"),
    hours=wordset("h heure heures"),
    hesitations=drawn_out("euh heu heuh eh ah hum hm mm mmh bah beh hein") | {"ben"},
    fillers=tuple(phrases("oh, bon, alors, donc, voilà, en fait, du coup, tiret, slash")),
    courtesies=table("""thanks: merci, merci beaucoup, merci bien; sorry: pardon, excusez moi; bye: au revoir;
        please: s'il vous plaît, s'il vous plait, s'il te plaît, s'il te plait, svp, stp;
        hello: bonjour, bonsoir, allô, allo"""),
    articles=("le", "la", "les", "l'", "un", "une"),
    assents=("ok", "okay", "d'accord", "ouais", "mhm"),
    yes="oui",
    dot="point",
    same=table("""de: d'; je: j'; que: qu'; ce: c'; me: m'; te: t'; ne: n'; jusque: jusqu'; lorsque: lorsqu';
        puisque: puisqu'; oui: ouais; non: nan; arobase: @, arrobase, at; pourcent: %, pour cent, pourcents;
        underscore: _, tiret bas, tiret du bas; et: &; clé: clef; paiement: payement; paie: paye;
        il y a: y a, y'a; événement: évènement"""),
    short=table("""m: monsieur; mme: madame; mlle: mademoiselle; dr: docteur; st: saint; ste: sainte; av: avenue;
        bd: boulevard; n: numéro; km: kilomètres; kg: kilos; s': se, si"""),
    negations=tuple(phrases("non, ne, pas, jamais, rien, aucun, aucune, sans, ni")),
    actions={verb[:-2] + ending: verb for verb in _VERBS.split() for ending in ("er", "ez", "e", "é", "ée")}
    | table("""payer: payer, payez, paie, paye, payé; envoyer: envoyer, envoyez, envoie, envoyé;
        ouvrir: ouvrir, ouvrez, ouvre, ouvert; acheter: acheter, achetez; vendre: vendre, vendez; virer: virement;
        bloquer: faire opposition"""),
    accounts=table("""courant: compte courant, compte chèque, compte chèques; épargne: épargne; livret: livret;
        livret a: livret a; joint: compte joint; carte de crédit: carte de crédit; prêt: prêt immobilier;
        carte bancaire: carte bancaire, carte bleue, carte de débit; assurance vie: assurance vie; pel: pel"""),
    ordinary=("n'est ce pas", "n'importe", "pas de problème", "de rien"),
)
