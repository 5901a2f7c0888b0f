"""Turns a SPEC into a system. A SPEC comes only from the command line or the environment, never from a file."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from importlib.metadata import version
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple
from urllib.parse import urlsplit

from cafa_tui.errors import CafaError
from cafa_tui.model import Calling as Calling
from cafa_tui.systems.transports import Command, Function, Request, Server, Transport

NLU, ASR = "nlu", "asr"
_FORMS = "Give py:module:function, cmd:PROGRAM ARGS, an http:// or https:// URL, or"
_HEADER = re.compile(r"(?:(nlu|asr)\.)?([\w-]+)\s*[=:]\s*(?:(\w+ )?\$\{?(\w+)\}?|(\w+))", re.ASCII)


class System(NamedTuple):
    role: str
    name: str
    """For messages and for a run's version column. It leaves out whatever could be a key."""
    transport: Transport


def _headers(calling: Calling, role: str) -> dict[str, str]:
    """What was typed is never quoted, in case it is the secret itself."""
    hosts = {urlsplit(spec).netloc for spec in (calling.nlu, calling.asr) if spec.startswith("http")}
    found = {}
    for typed in calling.headers:
        parts = _HEADER.fullmatch(typed.strip())
        value = os.environ.get(parts[4] or parts[5], "").strip() if parts else ""
        if not (parts and value and value.isascii() and value.isprintable()):
            raise CafaError(
                "A --header names no environment variable that holds one line of plain text.",
                "Write --header X-Key=VARIABLE, or --header 'Authorization: Bearer $VARIABLE' in single quotes.",
            )
        if not parts[1] and len(hosts) > 1:
            raise CafaError(
                f"The header {parts[2]} would go to two servers.", f"Write nlu.{parts[2]} or asr.{parts[2]}."
            )
        if parts[1] in (None, role):
            found[parts[2]] = (parts[3] or "") + value
    return found


def _function(spec: str) -> Callable[[Request], object]:
    sys.path.append(str(Path.cwd()))
    try:
        with redirect_stdout(sys.stderr):
            function = resolve_name(spec.removeprefix("py:"))
    except (Exception, SystemExit) as error:
        remedy = "Write py:module:function, for a module that is installed or is in this folder."
        raise CafaError(f"{spec} cannot be loaded: {type(error).__name__}: {error}.", remedy) from error
    if not callable(function):
        raise CafaError(f"{spec} is not a function.", "Write py:module:function.")
    return lambda request: function(request.get("audio_path") or request["text"])


def _command(spec: str) -> list[str]:
    try:
        # In a Windows path, a backslash escapes nothing.
        words = shlex.split(spec[4:].replace("\\", "\\\\") if os.name == "nt" else spec[4:])
    except ValueError as error:
        raise CafaError(f"The command cannot be read: {error}.", "Quote it as a shell would.") from error
    if not (program := words and shutil.which(words[0])):
        raise CafaError(f"The program {''.join(words[:1])!r} was not found.", "No shell runs it, so name the program.")
    return [program, *words[1:]]  # Windows starts npx.cmd only by its whole name.


def connect(calling: Calling, role: str) -> System:
    spec, timeout = (calling.nlu if role == NLU else calling.asr).strip(), calling.timeout
    if spec == "demo" and role == NLU:
        from cafa_tui.systems.demo.nlu import understand

        return System(role, f"demo {version('cafa-tui')}", Function(lambda asked: understand(asked["text"]), timeout))
    if spec.startswith("whisper:") and role == ASR:
        from cafa_tui.systems.whisper import load

        return System(role, spec.removeprefix("whisper:"), Function(load(spec.removeprefix("whisper:")), timeout))
    if spec.startswith("py:"):
        return System(role, spec, Function(_function(spec), timeout))
    if spec.startswith("cmd:"):
        words = _command(spec)
        files = [words[0], *filter(os.path.isfile, words[1:])]
        return System(role, f"cmd:{' '.join(Path(word).name for word in files)}", Command(words, timeout))
    if address := re.match(r"(https?://)(?:[^/?#]*@)?([\w.:\[\]-]+(?:/[^?#]*)?)", spec):
        return System(role, address[1] + address[2], Server(spec, _headers(calling, role), timeout))
    raise CafaError(f"--{role} names no system.", f"{_FORMS} {'demo' if role == NLU else 'whisper:MODEL'}.")
