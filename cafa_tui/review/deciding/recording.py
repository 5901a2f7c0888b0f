"""Adding a decision about an open run to its folder."""

from cafa_tui.errors import CafaError
from cafa_tui.review.deciding.fingerprints import digests
from cafa_tui.review.deciding.ledger import Ledger
from cafa_tui.review.session import Session
from cafa_tui.scoring.masking.masks import hide_text


def ledger_of(session: Session) -> Ledger:
    return Ledger(session.file.path.parent)


def storable(session: Session, text: str) -> str:
    """The file is for sharing, so what is typed into it is masked for good."""
    return hide_text(" ".join(text.split()), session.policy.sensitive)


def decide(session: Session, ledger: Ledger, kind: str, **fields: object) -> str:
    if session.run.options.read_only:
        raise CafaError(
            f"{session.file.name} is open read-only, so nothing was changed.", "Open it without --read-only."
        )
    about = {"run": session.file.name, "evidence": digests(session).evidence}
    return ledger.add(kind, session.viewer.name, session.file.real, **(about | fields))
