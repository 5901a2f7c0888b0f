"""What a decision does to a trial's label, given what others have decided."""

import json
from functools import lru_cache
from typing import NamedTuple

FILE = "(file)"
"""The reviewer of a tier that was found in the run file."""


class Change(NamedTuple):
    """A reviewer's decision on one trial. A note or owner of None stays as it is, and "" removes it."""

    trial_no: int
    action: str
    """`label`, `carry`, `clear` or `note`."""
    tier: str | None
    seen: str | None
    note: str | None = None
    owner: str | None = None
    origin: str | None = None


class State(NamedTuple):
    """Where a trial stands. Its subject is 0 until the journal has an entry about it."""

    subject: int = 0
    tier: str | None = None
    opinions: str = "{}"
    doubt: str | None = None


class Outcome(NamedTuple):
    action: str
    stands: str | None
    opinions: str


def sole_opinion(reviewer: str, tier: str | None) -> str:
    return json.dumps({reviewer: tier} if tier else {}, ensure_ascii=False)


@lru_cache(maxsize=1024)
def merge(opinions: str, reviewer: str, blind: bool, action: str, tier: str | None, seen: str | None) -> Outcome:
    """A decision made in sight of the standing tier replaces it. Any other joins it, and the highest tier stands."""
    held: dict[str, str] = json.loads(opinions)
    if action != "note":
        if not blind and seen == max(held.values(), default=None):
            action = "settle" if tier and len(set(held.values())) > 1 else action
            held = {}
        held = {name: given for name, given in {**held, reviewer: tier}.items() if given}
    return Outcome(action, max(held.values(), default=None), json.dumps(held, ensure_ascii=False))
