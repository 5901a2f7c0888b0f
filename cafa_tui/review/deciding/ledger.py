"""cafa-decisions.jsonl: one line for each decision, only ever added to. docs/releases.md gives its format."""

import json
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import Any
from uuid import uuid4

from cafa_tui.errors import CafaError
from cafa_tui.labels.journal import now
from cafa_tui.runs.replacing import share_with_labellers

FILE_NAME = "cafa-decisions.jsonl"
FORMAT = 1
EDITABLE = ("title", "owner", "due", "ticket")
_CONFLICT_MARK = re.compile(rb"([<=>|])\1{6}")
Test = tuple[str, ...]
"""An id, a condition in lower case and, in a run of conversations, a turn."""


@dataclass(frozen=True)
class Decision:
    uid: str
    time: str
    reviewer: str
    run: str
    evidence: str
    """The digest by which its run is known again under another name."""


@dataclass(frozen=True)
class Finding(Decision):
    number: int
    tests: tuple[Test, ...]
    title: str
    owner: str = ""
    due: str = ""
    ticket: str = ""

    @property
    def id(self) -> str:
        return f"F-{self.number}"


@dataclass(frozen=True)
class Waiver(Decision):
    tests: tuple[Test, ...]
    until: str
    reason: str
    test_is_wrong: bool = False

    @property
    def holds(self) -> bool:
        return date.today().isoformat() <= self.until


@dataclass(frozen=True)
class Approval(Decision):
    labels: str
    policy: str
    versions: dict[str, list[str]] = field(default_factory=dict)
    baseline: str = ""
    options: list[str] = field(default_factory=list)
    waivers: list[str] = field(default_factory=list)


_KINDS: dict[str, type[Decision]] = {"finding": Finding, "waiver": Waiver, "approval": Approval}


def read_date(typed: str) -> str:
    try:
        return date.fromisoformat(typed.strip()).isoformat()
    except ValueError as error:
        raise CafaError(f"{typed!r} is not a date.", "Write year-month-day, as in 2027-03-05.") from error


def _decision(fields: dict[str, Any]) -> Decision:
    kind = _KINDS[fields["kind"]]
    known = {name: fields[name] for name in kind.__dataclass_fields__ if name in fields}
    if any(not isinstance(value, str) for name, value in known.items() if kind.__dataclass_fields__[name].type is str):
        raise TypeError
    if "tests" in known:
        known["tests"] = tuple(tuple(map(str, test)) for test in known["tests"])
    if "number" in known:
        known["number"] = int(known["number"])
    if "until" in known:
        date.fromisoformat(known["until"])
    return kind(**known)


class Ledger:
    """The decisions as the file has them when this is made."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / FILE_NAME
        try:
            self._take(self._read() if self.path.is_file() else b"")
        except OSError as error:
            raise CafaError(f"{self.path} cannot be read: {error.strerror}.", "Check its permissions.") from error

    def _read(self) -> bytes:
        """It waits for a writer, whose lock on Windows would make the reading fail."""
        import portalocker

        with self.path.open("rb") as file:
            with suppress(portalocker.LockException):  # Some network drives have no locks.
                portalocker.lock(file, portalocker.LOCK_SH)
            return file.read()

    def _take(self, data: bytes) -> None:
        self.notices: list[str] = []
        decisions: dict[str, Decision] = {}
        edits: list[tuple[str, str, dict[str, str]]] = []
        for number, line in enumerate(data.splitlines(), 1):
            if not line.strip() or _CONFLICT_MARK.match(line):
                continue
            try:
                fields = json.loads(line)
                if fields["format"] > FORMAT:
                    cause = f"{FILE_NAME} has format {fields['format']}, from a newer cafa-tui. It was left as it is."
                    raise CafaError(cause, "Upgrade cafa-tui.")
                if fields["kind"] == "edit":
                    changes = {name: str(fields[name]) for name in EDITABLE if name in fields}
                    edits.append((str(fields["time"]), str(fields["finding"]), changes))
                else:
                    decisions.setdefault(fields["uid"], _decision(fields))
            except (ValueError, TypeError, KeyError, RecursionError):
                self.notices.append(f"{FILE_NAME}, line {number}, is cut short or damaged, and was passed over.")
        findings = _numbered(each for each in decisions.values() if isinstance(each, Finding))
        for _, uid, changes in sorted(edits, key=lambda edit: edit[0]):
            if uid in findings:
                findings[uid] = replace(findings[uid], **changes)  # type: ignore[arg-type]
        by_time = sorted(decisions.values(), key=lambda each: each.time)
        self.findings = sorted(findings.values(), key=lambda each: each.number)
        self.waivers = [each for each in by_time if isinstance(each, Waiver)]
        self.approvals = [each for each in by_time if isinstance(each, Approval)]

    @property
    def holding(self) -> list[Waiver]:
        return [each for each in self.waivers if each.holds]

    @property
    def for_the_gate(self) -> list[Waiver]:
        """Also the expired ones that the last approval rests on, since their failures are now in the baseline."""
        relied_on = self.approvals[-1].waivers if self.approvals else []
        return [each for each in self.waivers if each.holds or each.uid in relied_on]

    def finding(self, typed: str) -> Finding:
        wanted = typed.strip().upper().removeprefix("F").removeprefix("-")
        for found in self.findings:
            if str(found.number) == wanted:
                return found
        raise CafaError(f"There is no finding {typed}.", "cafa-tui finding list FOLDER lists them.")

    def add(self, kind: str, reviewer: str, like: Path, **fields: object) -> str:
        """Returns the new line's uid, once that is on disk. A new file may be written by whoever may label `like`."""
        import portalocker

        if not reviewer:
            raise CafaError("A decision needs the name of its reviewer.", "Pass --reviewer NAME, or set CAFA_REVIEWER.")
        uid = uuid4().hex[:12]
        try:
            with self.path.open("a+b") as file:
                portalocker.lock(file, portalocker.LOCK_EX)
                file.seek(0)
                self._take(data := file.read())
                if not data:
                    share_with_labellers(like, self.path)
                if kind == "finding":
                    fields = {"number": max((each.number for each in self.findings), default=0) + 1} | fields
                head = {"format": FORMAT, "kind": kind, "uid": uid, "time": now(), "reviewer": reviewer}
                # A line that a crash cut short must not spoil this one.
                line = b"\n" if data and not data.endswith(b"\n") else b""
                line += json.dumps(head | fields, ensure_ascii=False).encode(errors="replace") + b"\n"
                file.write(line)
                file.flush()
                os.fsync(file.fileno())
        except (OSError, portalocker.LockException) as error:
            raise CafaError(
                f"{self.path} cannot be written: {error}.", "Check its permissions and the disk."
            ) from error
        self._take(data + line)
        return uid


def _numbered(findings: Iterable[Finding]) -> dict[str, Finding]:
    """Two branches may each have made an F-2. The earlier keeps the number, and the other takes the first free one."""
    listed = sorted(findings, key=lambda each: (each.time, each.uid))
    claimed, given = {each.number for each in listed}, {}
    used: set[int] = set()
    for each in listed:
        number = each.number
        while number in used or (number != each.number and number in claimed):
            number += 1
        used.add(number)
        given[each.uid] = replace(each, number=number)
    return given
