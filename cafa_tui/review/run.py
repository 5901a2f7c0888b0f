"""An open run: its trials in a store of its own, what is worked out about them, and its labels."""

from dataclasses import dataclass
from pathlib import Path

from cafa_tui.analysis.causes import CAUSES
from cafa_tui.analysis.masks import MASKS
from cafa_tui.analysis.outcomes import judge_entities
from cafa_tui.analysis.registry import ANALYSES
from cafa_tui.analysis.runner import Runner
from cafa_tui.db.store import Store, literal, sql
from cafa_tui.errors import RunChangedError
from cafa_tui.labels.mirror import LabelMirror
from cafa_tui.labels.strays import stray_notices
from cafa_tui.labels.write_back import check_whole
from cafa_tui.model import Progress
from cafa_tui.policy import Policy
from cafa_tui.runs.file import RunFile, as_listed
from cafa_tui.runs.loading import read_run
from cafa_tui.scoring.evidence import Settings
from cafa_tui.scoring.masking.masks import hide_text
from cafa_tui.scoring.masking.secrets import Secrets

ATTEMPTS = 5


@dataclass(frozen=True)
class Options:
    """How to read a run."""

    encoding: str = "utf-8"
    language: str = "en"
    policy: Path | None = None
    read_only: bool = False
    progress: Progress | None = None
    background: bool = False
    """Analyse in small batches at the lowest priority, so that no key of the app waits for it."""


class Run:
    """Use `read_whole`, which tries again when the file is written while it is being read."""

    def __init__(self, path: Path, options: Options, policy: Policy) -> None:
        self.options, self.policy = options, policy
        self.store = store = Store()
        self.file = RunFile(
            path,
            options.encoding,
            taken=tuple(name for each in ANALYSES for name in (*each.shown_columns, *each.unshown)),
        )
        check_whole(self.file)
        read_run(store, self.file, options.language, policy)
        store.seal()
        store.run(
            sql(
                "staging/weights",
                weights=" ".join(f"when '{tier}' then {weight}" for tier, weight in policy.weights.items()),
                high_risk=literal(policy.high_risk),
                lowest=str(min(policy.weights.values())),
                highest=str(max(policy.weights.values())),
                owners=" ".join(f"when '{name}' then {literal(owner)}" for name, owner in policy.owners.items()),
            )
        )
        settings = Settings(policy.lexicon, policy.sensitive)
        self.analysis = Runner(store, self.file, settings, options.progress, options.background)
        if policy.outcome == "entities":
            judge_entities(store, self.file, self.analysis)
        self.labels = LabelMirror(store, self.file, options.read_only)
        self.strays = [] if self.labels.read_only else stray_notices(self.labels)
        self._proofs = len(self.labels.proofs)
        store.hide = lambda message: hide_text(message, policy.sensitive, self.secrets())

    def poll(self) -> bool:
        """Takes in what others have added to the journal, and says if there was anything."""
        changed = self.labels.poll()
        self.take_in_proofs()
        return changed

    def take_in_proofs(self) -> None:
        if self._proofs != len(self.labels.proofs):
            self._proofs = len(self.labels.proofs)
            self.analysis.forget(CAUSES)
            self.analysis.ensure([CAUSES] if self.options.background else [])

    def secrets(self) -> Secrets:
        """Everything that is masked anywhere in the run."""
        self.analysis.ensure([MASKS])
        return Secrets(piece for (piece,) in self.store.rows("select distinct text from masks where shown is null"))

    def close(self) -> None:
        self.store.close()


def read_whole(path: Path, options: Options, policy: Policy) -> Run:
    for _ in range(ATTEMPTS):
        try:
            return Run(as_listed(path), options, policy)
        except RunChangedError:
            continue
    raise RunChangedError(path.name)
