"""The journal's draw, matched to the run as it is now."""

import json
from typing import NamedTuple

from cafa_tui.db.store import Store, sql
from cafa_tui.labels.records import Draw
from cafa_tui.runs.file import RunFile
from cafa_tui.runs.pairing import identities_of_tests


class Sample(NamedTuple):
    draw: Draw
    size: int
    strata: dict[str, int]

    @property
    def frame(self) -> int:
        """How many failures it was drawn from."""
        return sum(self.strata.values())


def _described(each: Draw) -> str:
    if not each.strata:
        return f"extended to {each.size}"
    strata = json.loads(each.strata)
    listed = "; ".join(f"{name}: {size}" for name, size in strata.items())
    return f"drew {each.size} of {sum(strata.values())} unlabelled failures with seed {each.seed}. Strata: {listed}"


def load_sample(store: Store, file: RunFile, draws: list[Draw]) -> Sample | None:
    """Fills `sampled` and `labelled_before`. A draw from other evidence says nothing of this, so there is then none."""
    store.run("delete from sampled; delete from labelled_before; delete from draws")
    store.append("draws", ((each.time, each.reviewer, _described(each)) for each in draws))
    own = [each for each in draws if each.run == file.fingerprint]
    draw = next((each for each in reversed(own) if each.members and each.strata), None)
    if not (draw and draw.members and draw.strata):
        return None
    size, strata = max(each.size for each in own[own.index(draw) :]), json.loads(draw.strata)
    members, names = json.loads(draw.members)[:size], list(strata)
    known = {
        (row.test_id, row.condition, row.digest, row.occurrence, row.traits.partition(" ")[2]): row.number
        for row in identities_of_tests(store, file, {each[0] for each in members})
    }
    # Other columns tell twins apart. Where those have been edited, the rest is enough.
    loosely = {key[:4]: number for key, number in known.items()}
    numbers = [known.get(tuple(each[:5])) or loosely.get(tuple(each[:4])) for each in members]
    if None in numbers or len(set(numbers)) < len(numbers):
        return None
    places = enumerate(zip(numbers, (names[each[5]] for each in members), strict=True), 1)
    store.append("sampled", ((number, place, name, strata[name]) for place, (number, name) in places))
    earlier = sql("journal/latest_states", entries=f"journal where id <= {draw.through}")
    store.run(f"insert into labelled_before select trial_no from ({earlier}) where tier is not null")
    return Sample(draw, size, strata)
