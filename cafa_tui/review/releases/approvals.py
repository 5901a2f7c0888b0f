"""Which run each approval belongs to, now that runs may have been renamed, copied or changed."""

from collections.abc import Callable, Iterator

from cafa_tui.errors import CafaError
from cafa_tui.review.deciding.ledger import Approval, Ledger
from cafa_tui.review.releases.release import natural


class Approvals:
    def __init__(self, ledger: Ledger, home_of: Callable[[Approval], str | None]) -> None:
        """`home_of` names the run that still has the evidence that was approved."""
        self._ledger, self._home_of = ledger, home_of

    def of(self, name: str, evidence: str) -> Approval | None:
        """A copy of an approved run is not approved, while the run itself is still there."""
        newest_first = self._ledger.approvals[::-1]
        for approval in newest_first:
            if approval.evidence == evidence and self._home_of(approval) == name:
                return approval
        return next((each for each in newest_first if each.run == name and not self._home_of(each)), None)

    def runs(self) -> Iterator[tuple[str, bool]]:
        """Newest approval first: the run's name, and whether it is still there as it was."""
        for approval in reversed(self._ledger.approvals):
            home = self._home_of(approval)
            yield home or approval.run, bool(home)

    def before(self, name: str) -> tuple[str, bool] | None:
        return next((each for each in self.runs() if natural(each[0]) < natural(name)), None)

    def to_meet(self, candidate: str, evidence: str) -> str | None:
        """A name must not choose an easier baseline, so only an approved run meets one from before the newest."""
        own = self.of(candidate, evidence)
        found = self.before(candidate) if own and own.evidence == evidence else None
        others = (each for each in self.runs() if each != (candidate, True))
        name, is_there = found or next(others, (None, True))
        if not is_there:
            raise CafaError(
                f"{name} was the last run to be approved, and it has changed or gone since.",
                "Restore it, or name a run with --baseline.",
            )
        return name
