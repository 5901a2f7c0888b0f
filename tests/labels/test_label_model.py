"""Any sequence of work on a run ends where a few dictionaries say it should."""

import tempfile
from pathlib import Path

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule
from support import failure, read, save

from cafa_tui.errors import RunChangedError
from cafa_tui.review.labelling import decisions
from cafa_tui.review.labelling.decisions import Decision
from cafa_tui.review.labelling.merge import apply_merge, plan_merge
from cafa_tui.review.session import open_session
from cafa_tui.review.trials.trial import fetch_trials

TESTS = st.sampled_from("ABC")
TIERS = st.sampled_from(["L1", "L2", "L4"])


class Labelling(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = tempfile.TemporaryDirectory()
        self.path = Path(self.folder.name, "run.csv")
        self.heard = dict.fromkeys("ABC", "one")
        """A and B repeat one test, and differ only in their voice."""
        self.form, self.copies, self.held = str, [], {test: set() for test in "ABC"}
        self.labels = {}
        """By evidence: the tier, and who gave it."""
        self.write(dict.fromkeys("ABC", ""))
        self.reopen()
        self.label_or_clear("A", "L2")  # Until the first label there is no journal to remember anything.

    def teardown(self):
        self.folder.cleanup()

    def write(self, cells):
        rows = [
            failure("0" + "17"[test == "C"], heard=self.form(heard), tier=cells[test], voice=test)
            for test, heard in self.heard.items()
        ]
        save(rows, self.path)

    def cells(self):
        return {each["voice"]: each["impact_level"] for each in read(self.path)}

    def key(self, test):
        return test, self.heard[test]

    def tier(self, test):
        return self.labels.get(self.key(test), (None,))[0]

    def step(self, tests, tier):
        before = {self.key(test): self.labels.get(self.key(test), (None,)) for test in tests}
        after = dict.fromkeys(before, (tier, "ana") if tier else (None,))
        if tests:
            self.labels |= after
            self.undo, self.redo = [*self.undo, (before, after)], []

    @rule()
    def reopen(self):
        self.session, self.undo, self.redo = open_session(self.path), [], []
        self.session.identify("ana")

    def notice(self):
        try:
            self.session.run.labels.poll()
        except RunChangedError:
            self.session = self.session.reopened()

    @rule(test=TESTS, tier=TIERS | st.none())
    def label_or_clear(self, test, tier):
        (trial,) = fetch_trials(self.session, [list(self.heard).index(test) + 1])
        decisions.decide(trial, Decision(tier, clear=tier is None))
        self.step([test], tier)

    @rule(tier=TIERS, overwrite=st.booleans())
    def bulk(self, tier, overwrite):
        decisions.apply(self.session, decisions.plan_decision(self.session, "true", Decision(tier), overwrite).changes)
        self.step([test for test in self.heard if overwrite or not self.tier(test)], tier)

    @rule(redo=st.booleans())
    def take_back(self, redo):
        decisions.take_back(self.session, redo)
        source, target = (self.redo, self.undo) if redo else (self.undo, self.redo)
        if source:
            before, after = source.pop()
            same = [key for key in after if key in self.heard.items() and self.labels[key] == after[key]]
            self.labels |= {key: before[key] for key in same}
            target += [({key: after[key] for key in same}, {key: before[key] for key in same})] * bool(same)

    @rule()
    def write_back(self):
        self.session.run.labels.decided = True
        self.session.save()
        assert self.cells() == {test: self.tier(test) or "" for test in self.heard}
        self.copies.append(self.cells())

    @rule(test=TESTS, tier=TIERS)
    def edit_outside(self, test, tier):
        """A tier that the cell has held before may be an old copy's, so that is left to `copy_back`."""
        if tier not in self.held[test]:
            self.write(self.cells() | {test: tier})
            if self.tier(test) != tier:
                self.labels[self.key(test)] = tier, "(file)"
            self.notice()

    @rule(order=st.permutations("ABC"), test=TESTS, heard=st.sampled_from(["one", "two"]))
    def regenerate(self, order, test, heard):
        self.heard = {each: heard if (each == "C") == (test == "C") else self.heard[each] for each in order}
        self.copies = []
        self.write(dict.fromkeys("ABC", ""))
        self.notice()

    @rule(order=st.permutations("ABC"), form=st.sampled_from([str, str.upper, " {}.".format]))
    def sort_and_repunctuate(self, order, form):
        cells, self.heard, self.form = self.cells(), {each: self.heard[each] for each in order}, form
        self.write(cells)
        self.notice()

    @precondition(lambda self: self.copies and all(self.labels.get(self.key(t), ("",))[-1] != "(file)" for t in "ABC"))
    @rule(place=st.integers(0, 9))
    def copy_back(self, place):
        self.write(self.copies[place % len(self.copies)])
        self.notice()

    @rule()
    def retype_the_ids_and_back(self):
        content = self.path.read_text()
        self.path.write_text(content.replace("\n0", "\n"))
        open_session(self.path)
        self.path.write_text(content)
        self.reopen()

    @rule()
    def rename_and_merge(self):
        self.write_back()
        former, self.path = self.path, self.path.rename(self.path.with_stem(f"{self.path.stem}x"))
        self.reopen()
        for _ in range(2):
            apply_merge(self.session, plan_merge(self.session, former))
        # Only the trials that are in the run now come along.
        self.labels = {key: label for key, label in self.labels.items() if key in self.heard.items()}
        self.copies = []
        if not self.session.run.labels.last:
            self.label_or_clear("A", "L2")

    @invariant()
    def agrees(self):
        for test, cell in self.cells().items():
            self.held[test] |= {cell, self.tier(test)}
        authors = dict(self.session.table("select voice, labelled_by from trials where impact_level is not null").rows)
        assert all(authors[test] == "ana" for test in authors if self.labels[self.key(test)][-1] == "ana")
        found = self.session.table("select voice, impact_level from trials order by trial_no").rows
        assert found == [(test, self.tier(test)) for test in self.heard]


TestLabelling = Labelling.TestCase
TestLabelling.settings = settings(max_examples=8, stateful_step_count=20, phases=[Phase.generate])
