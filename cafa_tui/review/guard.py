"""Users' conditions on trials."""

from cafa_tui.db.guard import bracketed
from cafa_tui.db.store import QueryError
from cafa_tui.errors import CafaError
from cafa_tui.review.session import VIEWS, Session


def checked_condition(session: Session, condition: str) -> str:
    """It only reads the documented views, and is in brackets that it cannot leave."""
    if not condition.strip():
        return "true"
    try:
        closed = bracketed(session.store, condition, VIEWS)
        session.store.rows(session.scoped(f"select 1 from trials where {closed} limit 0", needs=()))
    except QueryError as error:
        raise CafaError(error.cause, "A condition looks like: wer > 0.2 and condition = 'clean'") from error
    return closed
