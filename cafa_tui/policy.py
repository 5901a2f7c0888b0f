"""The policy file: what an organisation decides, with the method's defaults."""

import hashlib
import json
import math
import os
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from cafa_tui.errors import CafaError
from cafa_tui.model import CONTEXT, DOWNSTREAM, HEALTHY, SPEECH, TIERS
from cafa_tui.scoring.meaning.lexicon import Lexicon, build_lexicon


class Rule(NamedTuple):
    """Suggests a tier for the trials that meet a SQL condition."""

    tier: str
    reason: str
    when: str


FILE_NAME = "cafa-policy.toml"
WEIGHTS = {"L0": 0.0, "L1": 0.0, "L2": 0.25, "L3": 0.65, "L4": 1.0}
RUBRIC = {
    "L0": "Healthy. The words were heard as they were said, and the task was done.",
    "L1": "Benign. Some words were misheard, but the caller would not notice.",
    "L2": "Meaning or entity error. A detail such as a date or a name is wrong, and can be put right.",
    "L3": "Task or dialogue failure. The caller does not get what they asked for.",
    "L4": 'Critical. Money, security or consent is at stake: a wrong amount, a lost "don\'t".',
}
OWNERS = {SPEECH: "ASR team", DOWNSTREAM: "NLU team", CONTEXT: "test owners", HEALTHY: ""}
SENSITIVE = (
    *("pin", "cvv", "cvc", "password", "passcode", "passphrase", "security code", "verification code", "otp", "ssn"),
    *("social security", "mot de passe", "code secret", "code confidentiel", "cryptogramme"),
    *("contraseña", "nip", "código de seguridad", "passwort", "geheimzahl", "şifre", "şifrem", "mật khẩu", "密码"),
)
LIMITS: dict[str, float | None] = {
    "max_asr_ifr_delta": 0.02,
    "max_ceer_delta": 0.01,
    "max_text_control_drop": 0.02,
    "max_task_drop": None,
    "max_cier_delta": None,
    "max_new_high_risk": None,
    "max_new_critical": 0.0,
    "max_wer_delta": None,
}
HIGH_RISK = ("high", "critical")
OUTCOMES = ("entities", "intent")
RULES = (
    Rule("L2", "passed with a wrong entity", "audio_task_success and ceer_error_count > 0"),
    Rule("L0", "passed, word for word", "audio_task_success and word_errors = 0"),
    Rule("L1", "passed despite misheard words", "audio_task_success"),
    Rule(
        "L3",
        "it was not understood",
        "not same_intent(expected_intent, predicted_intent) and is_fallback(predicted_intent)",
    ),
    Rule("L4", "a negation flipped", "list_contains(failure_text_changes, 'negation')"),
    Rule(
        "L4",
        "an amount changed",
        "coalesce(entity_changes like '%amount changed%', list_contains(failure_text_changes, 'amount'))",
    ),
    Rule("L3", "the intent is wrong", "not same_intent(expected_intent, predicted_intent)"),
    Rule("L2", "an entity is wrong", "ceer_error_count > 0 or len(failure_text_changes) > 0"),
)


@dataclass(frozen=True)
class Policy:
    path: Path | None
    weights: dict[str, float]
    rubric: dict[str, str]
    owners: dict[str, str]
    rules: tuple[Rule, ...]
    sensitive: tuple[str, ...]
    limits: dict[str, float | None]
    lexicon: Lexicon
    high_risk: tuple[str, ...]
    not_runs: tuple[str, ...]
    """Patterns for the files that a workspace passes over."""
    words: str
    outcome: str
    """What an outcome that the run does not give is inferred from: `intent`, or the `entities` as well."""

    @property
    def digest(self) -> str:
        """Of what decides a figure or a verdict. Wording, owners and comments do not."""
        deciding = [self.weights, self.limits, sorted(self.high_risk), self.outcome, self.words]
        return hashlib.sha256(json.dumps(deciding, sort_keys=True).encode()).hexdigest()[:32]

    @property
    def weights_text(self) -> str:
        return ", ".join(f"{tier} {weight:g}" for tier, weight in self.weights.items())

    @property
    def custom_weights(self) -> str:
        """What to say beside CIER: nothing, under the default weights."""
        return "" if self.weights == WEIGHTS else f"custom weights: {self.weights_text}"


def load_policy(path: Path | None, run: Path) -> Policy:
    """The named policy, else the one beside the run, else the defaults."""
    beside = (place.parent / FILE_NAME for place in (run, Path(os.path.realpath(run))))
    path = path or next(filter(os.path.isfile, beside), None)
    try:
        return _build(path, tomllib.loads(path.read_text(encoding="utf-8-sig")) if path else {})
    except OSError as error:
        raise CafaError(f"The policy {path} cannot be read: {error.strerror}.", "Check its path.") from error
    except (UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise CafaError(f"The policy {path} is not TOML in UTF-8: {error}.", "Mend that place.") from error
    except CafaError as error:
        raise CafaError(f"In the policy {path}: {error.cause}", error.remedy) from error


def default_policy() -> Policy:
    return _build(None, {})


def _build(path: Path | None, data: dict[str, Any]) -> Policy:
    _table(
        "the top level",
        data,
        ("weights", "rubric", "owners", "suggest", "sensitive", "gate", "words", "high_risk", "outcome", "not_runs"),
    )
    if data.get("outcome", OUTCOMES[0]) not in OUTCOMES:
        raise CafaError(f"outcome is {data['outcome']!r}.", 'Give "entities" or "intent".')
    risks = _list("high_risk", data.get("high_risk", list(HIGH_RISK)))

    def section(name: str, defaults: Mapping[str, Any], check: Any) -> dict[str, Any]:
        given = _table(f"[{name}]", data.get(name, {}), defaults)
        return {**defaults, **{key: check(f"{name}.{key}", value) for key, value in given.items()}}

    return Policy(
        path=path,
        not_runs=tuple(filter(None, (_text("not_runs", name) for name in _list("not_runs", data.get("not_runs", []))))),
        words=json.dumps(data.get("words", {}), sort_keys=True, default=str),
        high_risk=tuple(_text("high_risk", name).strip().lower() for name in risks),
        outcome=data.get("outcome", OUTCOMES[0]),
        weights=section("weights", WEIGHTS, _number),
        rubric=section("rubric", RUBRIC, _text),
        owners=section("owners", OWNERS, _text),
        limits=section("gate", LIMITS, _limit),
        rules=tuple(map(_rule, _list("suggest", data["suggest"]))) if "suggest" in data else RULES,
        # Added to the defaults, so that naming one more secret never uncovers the others.
        sensitive=SENSITIVE + tuple(_text("sensitive", name) for name in _list("sensitive", data.get("sensitive", []))),
        lexicon=build_lexicon(_table("[words]", data.get("words", {}), None)),
    )


def _table(name: str, value: object, keys: Collection[str] | None) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise CafaError(f"{name} is not a table.", "Write it as a heading in square brackets, with keys under it.")
    for key in value:
        if keys is not None and key not in keys:
            raise CafaError(f"{name} has the unknown key {key!r}.", f"Its keys are {', '.join(keys)}.")
    return value


def _list(name: str, value: object) -> list[object]:
    if not isinstance(value, list):
        raise CafaError(f"{name} is not a list.", "See the example policy that `cafa-tui demo` copies.")
    return value


def _number(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not math.isfinite(value) or value < 0:
        raise CafaError(f"{name} is {value!r}.", "Give a finite number, 0 or more.")
    return float(value)


def _limit(name: str, value: object) -> float | None:
    return None if value is False and name == "gate.max_ceer_delta" else _number(name, value)


def _text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise CafaError(f"{name} is {value!r}.", "Give text in quotes.")
    return value


def _rule(value: object) -> Rule:
    given = _table("[[suggest]]", value, Rule._fields)
    rule = Rule(*(_text(f"suggest.{key}", given.get(key)) for key in Rule._fields))
    if rule.tier not in TIERS:
        raise CafaError(f"suggest.tier is {rule.tier!r}.", "Give L0, L1, L2, L3 or L4.")
    return rule
