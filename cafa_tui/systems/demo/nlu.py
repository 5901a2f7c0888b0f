"""A keyword NLU for retail banking. It sees one text and nothing else, and knows no whole sentence.

It is as plain as a first IVR grammar: idioms and self-corrections defeat it, with or without speech.
"""

import re

from cafa_tui.systems.demo.written_form import written_form

_NOT = r"\b(?:not|never) (?:\w+ ){0,2}"
_CANCEL = r"(?:cancel|stop|close)"
_LOCK = r"(?:lock|block|freez|deactivat|suspend)"
_SEND = r"(?:send|sent|transfer|mov|wire)"
_PAYMENT = r"(?:pay|transfer|check|bill|wire)"

# The first rule that matches wins, so a negated action stands above the action.
_INTENTS = (
    ("speak_to_agent", r"\b(?:agent|operator|representative|person|human)\b"),
    ("report_lost_card", r"\b(?:lost|stole|stolen|missing)\b"),
    ("reset_pin", r"\b(?:forg[eo]t|reset).*\bpin\b"),
    ("change_pin", r"\b(?:change|set|update).*\bpin\b"),
    ("dispute_charge", rf"\b(?:dispute|fraud|unauthori[sz]ed)|{_NOT}(?:make|made|authori[sz]e|recogni[sz]e)"),
    ("confirm_charge", r"\b(?:make|made|authori[sz]e|recogni[sz]e|confirm).*\b(?:charge|purchase)"),
    ("keep_card", rf"{_NOT}(?:{_CANCEL}|(?:un)?{_LOCK}).*\bcard"),
    ("keep_payment", rf"{_NOT}{_CANCEL}"),
    ("cancel_payment", rf"\b{_CANCEL}.*\b{_PAYMENT}|{_NOT}(?:{_SEND}|pay)"),
    ("cancel_card", rf"\b{_CANCEL}.*\bcard"),
    ("unlock_card", rf"\bun{_LOCK}"),
    ("lock_card", rf"\b{_LOCK}"),
    ("activate_card", r"\bactivat"),
    ("ask_due_date", r"\bdue\b"),
    ("check_balance", r"\bbalance|\bhow much\b"),
    ("list_transactions", r"\b(?:transaction|statement|history)"),
    ("ask_branch_hours", r"\b(?:branch|hours)\b"),
    ("pay_bill", r"\b(?:pay|payments?|bills?)\b"),
    ("transfer_money", rf"\b{_SEND}|\$[\d.]+ (?:to|into|from)\b"),
    ("verify_identity", r"\b(?:pin|code|number)\b"),
)

_DIGITS = r"(?: number)?,?(?: is| to| in| with)?[:,]? #?(\d+(?:[ ,.]+\d+)*)\b"
_CUES = {
    "pin": "pin",
    "code": "code",
    "account_number": "account",
    "card_number": "card",
    "card_ending": "ending",
    "check_number": "check",
}
_ACCOUNT = r"(?:my |the )?(checking|saving)"
_WORDS = {
    "payee": r"\b(mother|father|sister|brother|son|daughter|wife|husband|landlord|roommate|lawyer|dentist|doctor)\b",
    "biller": r"\b(electric|water|gas|phone|internet|cable|insurance|mortgage|rent|tax)\b",
    "card_type": r"\b(credit|debit)\b",
}
_MONTH_NAMES = "january|february|march|april|may|june|july|august|september|october|november|december"
_MONTHS = {name[:length]: name.title() for name in _MONTH_NAMES.split("|") for length in (3, 4, None)}
_MONTH = f"({'|'.join(_MONTHS)})"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?\b"
_SUFFIXES = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}


def understand(text: str) -> tuple[str, dict[str, str]]:
    """The intent, or `unknown`, and the entities. Of two values for one entity, it takes the first."""
    text = written_form(text)
    intent = next((name for name, pattern in _INTENTS if re.search(pattern, text)), "unknown")
    found = {name: _first(pattern, text) for name, pattern in _WORDS.items()}
    found |= {"amount": _amount(text), "date": _date(text), **_accounts(text), **_codes(text)}
    return intent, {name: value for name, value in found.items() if value}


def _first(pattern: str, text: str) -> str:
    match = re.search(pattern, text)
    return match[1] if match else ""


def _amount(text: str) -> str:
    number = r"(\d+(?:\.\d+)?)\b"
    return _first(rf"\${number}", text) or _first(rf"\b(?:{_SEND}|pay)\w* {number}", text)


def _date(text: str) -> str:
    if match := re.search(rf"\b{_MONTH}[.,]? (?:the )?{_DAY}", text):
        return f"{_MONTHS[match[1]]} {match[2]}"
    if match := re.search(rf"\b{_DAY} (?:of )?{_MONTH}\b", text):
        return f"{_MONTHS[match[2]]} {match[1]}"
    if day := _first(r"\b(\d\d?)(?:st|nd|rd|th)\b", text) or _first(r"\bon the (\d\d?)\b", text):
        return day + _SUFFIXES.get(int(day), "th")
    weekday = _first(r"\b((?:mon|tues|wednes|thurs|fri|satur|sun)day)\b", text).title()
    return weekday or _first(r"\b(today|tomorrow|yesterday)\b", text)


def _accounts(text: str) -> dict[str, str]:
    found = {
        "from_account": _first(rf"\bfrom {_ACCOUNT}", text),
        "to_account": _first(rf"\b(?:in)?to {_ACCOUNT}", text),
    }
    if not any(found.values()):
        found = {"account": _first(rf"\b{_ACCOUNT}", text)}
    return {name: value.replace("saving", "savings") for name, value in found.items()}


def _codes(text: str) -> dict[str, str]:
    """Digit strings, named by the word before them, however they are grouped."""
    return {name: re.sub(r"\D", "", _first(rf"\b{cue}{_DIGITS}", text)) for name, cue in _CUES.items()}
