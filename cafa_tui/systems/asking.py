"""Asks a system many things: each once, several at a time, and keeping every answer in case of a stop."""

import hashlib
import json
import os
import re
import sys
import threading
from collections import Counter
from collections.abc import Iterable
from contextlib import redirect_stdout, suppress
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any, NamedTuple, Self

from cafa_tui.db.tasks import checkpoint
from cafa_tui.model import Progress
from cafa_tui.policy import SENSITIVE
from cafa_tui.scoring.entities.cells import BrokenCellError, read_cell
from cafa_tui.scoring.masking.masks import hide_text
from cafa_tui.systems.specs import NLU, Calling, connect
from cafa_tui.systems.transports import CallError

_GIVE_UP_AFTER = 8


class Question(NamedTuple):
    about: str
    """A text, or the path of a clip."""
    language: str
    attempt: int = 0
    """Above 0 where the same is asked again on purpose."""


class Answer(NamedTuple):
    """`text` is an intent or a transcript. `success` is 1 or 0 from an agent that has its own oracle."""

    text: str | None
    entities: str | None = None
    success: str | None = None


def _understanding(reply: Any) -> Answer:
    if isinstance(reply, tuple | list) and len(reply) == 2:
        reply = {"intent": reply[0], "entities": reply[1]}
    if not isinstance(reply, dict) or not ("intent" in reply or reply.get("success") is not None):
        raise CallError("answered with neither intent nor success")
    intent, entities, success = reply.get("intent"), reply.get("entities"), reply.get("success")
    if isinstance(intent, dict):
        entities = entities or intent.get("slots")
        intent = intent.get("displayName", intent.get("name", []))
    if not isinstance(intent, str | int | None) or success not in (None, True, False):
        raise CallError("answered with an intent that is no name, or a success that is neither true nor false")
    try:
        cell = entities if isinstance(entities, str) else json.dumps(entities or {}, ensure_ascii=False, default=str)
        read_cell(cell)
    except (BrokenCellError, TypeError, ValueError, RecursionError):
        raise CallError("answered with entities that do not map names to values") from None
    return Answer(None if intent is None else str(intent), cell, None if success is None else str(int(success)))


def _transcript(reply: Any) -> Answer:
    text = reply.get("text") if isinstance(reply, dict) else reply
    if not isinstance(text, str):
        raise CallError("answered with no text")
    return Answer(text.strip())


class Asker:
    """`kept` is the file from which a stopped command resumes. It goes once the command has ended well."""

    def __init__(self, calling: Calling, role: str, kept: Path | None = None, progress: Progress | None = None) -> None:
        self.system, self._jobs, self._progress, self._kept = connect(calling, role), calling.jobs, progress, kept
        self.calls = 0
        self.remarks: list[str] = []
        self._spec = calling.nlu if role == NLU else calling.asr
        self._faults: Counter[str] = Counter()
        self._down = 0
        self._lock = threading.Lock()
        self._answers: dict[str, Answer | None] = {}
        for line in kept.read_bytes().splitlines() if kept and kept.is_file() else ():
            with suppress(ValueError, TypeError):  # A line that was cut short is asked again.
                key, *answer = json.loads(line)
                self._answers[key] = Answer(*answer)
        if self._answers:
            self.remarks.append(f"This went on from a stop. If the {role.upper()} has changed since, run it again.")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, *_: object) -> None:
        self.system.transport.close()
        if self._kept and not kind and self._down < _GIVE_UP_AFTER:
            self._kept.unlink(missing_ok=True)

    @property
    def notices(self) -> list[str]:
        who = f"The {self.system.role.upper()} {self.system.name}"
        faults = [f"{who} {cause}. Calls that failed so: {count:,}." for cause, count in self._faults.most_common(3)]
        if self._down >= _GIVE_UP_AFTER:
            faults.append(f"After {_GIVE_UP_AFTER} such calls in a row it was asked no more. Run this again to resume.")
        return faults + self.remarks

    def _key(self, question: Question) -> str:
        digest = hashlib.sha256(json.dumps([self._spec, *question]).encode())
        if self.system.role != NLU:
            digest.update(Path(question.about).read_bytes())
        return digest.hexdigest()[:32]

    def call(self, question: Question) -> Answer:
        """One call, which is not remembered. Raises CallError."""
        field, read = ("text", _understanding) if self.system.role == NLU else ("audio_path", _transcript)
        answer = self.system.transport.call({field: question.about, "language": question.language}, read)
        # JSON can carry half a character, which no file can hold.
        return Answer(*(part and part.encode(errors="replace").decode() for part in answer))

    def _settle(self, key: str, question: Question) -> None:
        if self._down >= _GIVE_UP_AFTER:
            return
        try:
            answer = self.call(question)
        except CallError as error:
            # An error may quote the text, in which a misheard "pen is 4821" is no longer known for a secret.
            cause = re.sub(re.escape(question.about or "\0"), "…", str(error), flags=re.IGNORECASE)
            with self._lock:
                self._answers[key], self.calls = None, self.calls + 1
                self._down += error.is_down
                self._faults[hide_text(cause[:200], SENSITIVE)] += 1
            return
        with self._lock:
            self._answers[key], self.calls, self._down = answer, self.calls + 1, 0
            if self._kept:
                self._kept.parent.mkdir(parents=True, exist_ok=True)
                with open(self._kept, "a", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
                    file.write("\n" + json.dumps([key, *answer]))

    def ask(self, questions: Iterable[Question], title: str = "") -> dict[Question, Answer | None]:
        """None stands for a call that failed."""
        keys = {question: self._key(question) for question in questions}
        fresh = [(key, question) for question, key in keys.items() if key not in self._answers]
        # This pool's threads are daemons, so ctrl+c does not wait for a call. What a function prints must not end up
        # in a command's JSON.
        with ThreadPool(self._jobs) as threads, redirect_stdout(sys.stderr):
            for done, _ in enumerate(threads.imap_unordered(lambda each: self._settle(*each), fresh), 1):
                checkpoint()
                if self._progress and title:
                    self._progress(title, done, len(fresh))
        return {question: self._answers.get(key) for question, key in keys.items()}
