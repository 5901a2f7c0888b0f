"""Drawing a sample of failures to label, and how many more labels a precision needs."""

import json
import math
import random

from cafa_tui.db.store import sql
from cafa_tui.errors import CafaError
from cafa_tui.labels.journal import now
from cafa_tui.labels.records import Draw
from cafa_tui.labels.sample import Sample
from cafa_tui.model import Group, Row, View
from cafa_tui.review.labelling.decisions import check_may_label
from cafa_tui.review.session import Session

LARGEST = 2000

PRECISION = 0.02
SAMPLE = View(groups=(Group("the sample", "in_sample"),), order="sample_order")


def draw(session: Session, size: int, seed: int | None = None) -> Sample:
    """A larger size extends the draw. It is never made again, since one could then draw until the figure pleased."""
    check_may_label(session)
    labels = session.run.labels
    if not 0 < size <= LARGEST:
        raise CafaError(f"A sample may have 1 to {LARGEST:,} failures.", "100 settle CIER to about ±0.02.")
    labels.reconcile()  # It logs the file's own tiers, so that the journal knows all that was labelled before.
    head = now(), session.viewer.name, session.file.fingerprint, labels.last
    if earlier := labels.sample:
        if seed not in (None, earlier.draw.seed):
            raise CafaError(f"The sample has been drawn, with seed {earlier.draw.seed}.", "A larger --size extends it.")
        if min(size, earlier.frame) > earlier.size:
            labels.keep([Draw(*head, earlier.draw.seed, min(size, earlier.frame), None, None)])
    else:
        seed = random.randrange(1, 10_000) if seed is None else seed
        # What is labelled is the same for everyone, even if a blind reviewer does not see it.
        seeing = Session(session.run, baseline=session.baseline, teacher=session.teacher)
        order = seeing.table(sql("sampling/frame"), seed=seed, most=LARGEST).rows
        if not order:
            raise CafaError("Every failure has a tier, so there is nothing to draw.", "CIER is already exact.")
        strata = {name: count for _, name, count in order}
        known = {row.number: row for row in labels.identities([number for number, *_ in order])}
        members = [
            (*known[number][1:5], known[number].traits.partition(" ")[2], list(strata).index(name))
            for number, name, _ in order
        ]
        labels.keep([Draw(*head, seed, min(size, len(order)), json.dumps(strata), json.dumps(members))])
    assert labels.sample
    return labels.sample


def margin(metrics: Row) -> float | None:
    return (
        None if metrics["cier_estimate"] is None else (metrics["cier_estimate_high"] - metrics["cier_estimate_low"]) / 2
    )


def labels_needed(sample: Sample, metrics: Row, precision: float) -> int | None:
    """How many more, going by those so far. None until there is an estimate."""
    if (reached := margin(metrics)) is None:
        return None
    done = max(metrics["sample_labelled_count"], 1)
    if reached <= precision:
        return 0
    # The square of the margin goes with 1/n - 1/N.
    wanted = 1 / ((1 / done - 1 / sample.frame) * (precision / reached) ** 2 + 1 / sample.frame)
    return max(math.ceil(wanted) - done, 1)
