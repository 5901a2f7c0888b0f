"""What the journal keeps beside labels: replay's proofs, and the draws of a sample."""

from typing import NamedTuple


class Proof(NamedTuple):
    time: str
    nlu: str
    key: str
    stretches: str


class Draw(NamedTuple):
    time: str
    reviewer: str
    run: str
    through: int
    seed: int
    size: int
    strata: str | None
    members: str | None


Record = Proof | Draw
TABLES: dict[type[Record], str] = {Proof: "proofs", Draw: "draws"}
