"""A folder of runs, in the natural order of their names, with each one's figures, verdict and approval."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import cached_property, lru_cache
from pathlib import Path

from cafa_tui.db.store import QueryError, Store, literal, scratch_file
from cafa_tui.errors import CafaError, CancelledError, NotARunError, RunChangedError
from cafa_tui.model import Row
from cafa_tui.policy import load_policy
from cafa_tui.review.comparing.comparison import Comparison
from cafa_tui.review.comparing.gate import FAIL
from cafa_tui.review.deciding.fingerprints import digests, test_key
from cafa_tui.review.deciding.ledger import FILE_NAME, Approval, Ledger
from cafa_tui.review.figures.metrics import overall
from cafa_tui.review.releases.approvals import Approvals
from cafa_tui.review.releases.cache import Cache, name_of, name_of_run
from cafa_tui.review.releases.release import Release, changes_since, natural
from cafa_tui.review.run import Options
from cafa_tui.review.session import Session, open_session
from cafa_tui.review.suggesting import OWN_LESSONS
from cafa_tui.runs.formats.registry import READERS
from cafa_tui.runs.formats.staging import unglobbed

_ENDINGS = {".csv", ".tsv", *(ending for endings in READERS for ending in endings)}
# Hidden files, Excel's locks, and what we make from a run.
_NOT_RUNS = re.compile(rf"^(\.|~\$)|(\.labelled|-view(-\d+)?|^scored_trials)\.csv$|^{FILE_NAME}$")


def has_decisions(folder: Path) -> bool:
    return os.path.isfile(folder / FILE_NAME)  # noqa: PTH113 - it never raises


class Workspace:
    """It is the folder as it was when this was made. Each run is read when it is first needed, unless it is cached."""

    def __init__(self, folder: Path, options: Options) -> None:
        if not folder.is_dir():
            raise CafaError(f"{folder} is not a folder.", "Name the folder that holds the runs.")
        self.folder, self.ledger = folder, Ledger(folder)
        self.policy = load_policy(options.policy, folder / FILE_NAME)
        self.read_only = options.read_only
        self._options = replace(options, read_only=True, progress=None)
        files = (
            path for path in folder.iterdir() if path.suffix.lower() in _ENDINGS and not _NOT_RUNS.search(path.name)
        )
        names = (path.name for path in files if path.is_file() and not any(map(path.match, self.policy.not_runs)))
        self.names = sorted(names, key=natural)
        self._known: dict[str, Release | None] = {}
        self._verdicts: set[str] = set()
        self._approvals = Approvals(self.ledger, self._home_of)
        self._open = lru_cache(maxsize=3)(self._read)

    @cached_property
    def cache(self) -> Cache:
        return Cache(self.folder)

    def _read(self, name: str) -> Session:
        return open_session(self.folder / name, self._options, self.policy)

    def _key(self, name: str) -> str:
        return name_of_run(self.folder / name, self.policy.digest, self._options.encoding, self._options.language)

    def _describe(self, name: str, key: str) -> Row:
        try:
            session = self._open(name)
            figures = {field: value for field, value in overall(session).items() if field != "name"}
        except (CancelledError, RunChangedError):
            raise
        except NotARunError as error:
            # A run that has lost one column is broken. A suite, or another tool's results, lacks more.
            return {"trouble": error.cause if error.nearly else None}
        except CafaError as error:
            return {"trouble": error.cause}
        if fault := session.run.analysis.first_fault:
            return {"trouble": fault.cause}
        with scratch_file() as tests:
            rows = session.scoped(f"select {test_key(session)} as test, attribution, impact_level as tier from trials")
            session.store.run(f"copy ({rows}) to {literal(str(tests))} (format parquet)")
            self.cache.put(f"{key}.parquet", session.file.real, tests)
        lessons = json.dumps(session.table(OWN_LESSONS).rows if figures["labelled_count"] else [])
        return {"trouble": "", "figures": figures, "lessons": lessons, **digests(session)._asdict()}

    def release(self, name: str) -> Release | None:
        """Without its verdict. None for a file that is no run."""
        if name not in self._known:
            found = self.cache.get(key := self._key(name))
            if not found or ("figures" in found and not os.access(self.cache.folder / f"{key}.parquet", os.R_OK)):
                found = self._describe(name, key)
                self.cache.put(f"{key}.json", self.folder / name, json.dumps(found).encode())
            self._known[name] = None if found["trouble"] is None else Release(name, key, **found)
        return self._known[name]

    def opens(self, name: str) -> bool:
        """Whether it is a run, without the wait for its figures."""
        if found := self.cache.get(self._key(name)):
            return "figures" in found
        try:
            return bool(self._open(name))
        except CafaError:
            return False

    def runs(self, newest_first: bool = False) -> Iterator[Release]:
        """Those that can be read."""
        names = reversed(self.names) if newest_first else self.names
        return (each for each in map(self.release, names) if each and each.figures)

    def run_of(self, name: str, evidence: str) -> Release | None:
        """The run that a decision was about, though it may have been renamed."""
        named = self.release(name) if Path(name).name == name and os.path.isfile(self.folder / name) else None  # noqa: PTH113
        if named and named.evidence == evidence:
            return named
        return next((each for each in self.runs() if each.evidence == evidence), None)

    def _home_of(self, approval: Approval) -> str | None:
        run = self.run_of(approval.run, approval.evidence)
        return run.name if run else None

    def last_approved(self, candidate: str) -> str | None:
        own = self.release(candidate) if candidate in self.names else None
        return self._approvals.to_meet(candidate, own.evidence if own else "")

    def baseline_of(self, name: str) -> str | None:
        """The last approved run before it, unless that has changed. With no such approval, the run before it."""
        if approved := self._approvals.before(name):
            other, is_there = approved
            return other if is_there else None
        earlier = (self.release(each) for each in reversed(self.names) if natural(each) < natural(name))
        return next((each.name for each in earlier if each and each.figures), None)

    def with_approval(self, run: Release) -> Release:
        approval = self._approvals.of(run.name, run.evidence)
        changed = changes_since(approval, run.evidence, run.labels, self.policy) if approval else ()
        return replace(run, approval=approval, changed=changed)

    def judged(self, run: Release) -> Release:
        run = self.with_approval(run)
        if not (name := self.baseline_of(run.name)):
            return run
        waivers = self.ledger.for_the_gate
        if run.approval and not run.changed:
            # It is judged as it was on the day.
            waivers = [replace(each, until="9999") for each in self.ledger.waivers if each.uid in run.approval.waivers]
        self._verdicts.add(key := name_of(run.key, self._key(name), waivers, [each.holds for each in waivers]))
        if (failed := self.cache.get(key)) is None:
            verdict = Comparison(self._open(name), self._open(run.name), waivers=waivers).verdict()
            failed = [check.name for check in verdict.checks if check.status == FAIL]
            self.cache.put(f"{key}.json", self.folder / run.name, json.dumps(failed).encode())
        return replace(run, baseline=name, failed_checks=failed)

    def releases(self) -> Iterator[Release]:
        """Newest first, and whole. Broken runs are among them."""
        for name in reversed(self.names):
            if run := self.release(name):
                yield self.judged(run) if run.figures else run
        self.cache.keep_only(self._verdicts | set(map(self._key, self.names)))

    def query_tests(self, runs: list[Release], query: str) -> list[Row]:
        """The query reads `tests`: place (among `runs`), test, attribution, tier."""
        files = ", ".join(unglobbed(self.cache.folder / f"{each.key}.parquet") for each in runs)
        tests = f"select file_index::int as place, * from read_parquet([{files}], hive_partitioning = false)"
        try:
            with closing(Store()) as store:
                return store.table(f"with tests as ({tests}) {query}").records() if runs else []
        except QueryError as error:
            self.cache.keep_only(set())
            raise CafaError("The workspace's cache was damaged, and has been emptied.", "Try again.") from error
