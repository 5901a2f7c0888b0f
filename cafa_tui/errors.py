"""Errors that a user can act on."""

from pathlib import Path


class CafaError(Exception):
    """Bad input or a failed operation: what went wrong, and what to do about it."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(cause, remedy)
        self.cause = cause
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.cause} {self.remedy}".strip()


class RunChangedError(CafaError):
    """The run file is no longer the one that was read, so it must be read again."""

    def __init__(self, name: str) -> None:
        super().__init__(f"{name} keeps changing.", "Wait until whatever writes it has finished, then try again.")


class CancelledError(CafaError):
    """A query was interrupted on purpose."""

    def __init__(self) -> None:
        super().__init__("Cancelled.")


class NotARunError(CafaError):
    """A file lacks a run's columns, so it may be another tool's results."""

    path: Path | None = None
    nearly = False
    """It has all of them but one."""

    def is_about(self, path: Path) -> bool:
        return bool(self.path and self.path.samefile(path))


class UnmappedError(CafaError):
    """An import lacks a column that it needs. `advice` is the remedy for people who pick columns on a screen."""

    def __init__(self, cause: str, remedy: str, advice: str) -> None:
        super().__init__(cause, remedy)
        self.advice = advice
