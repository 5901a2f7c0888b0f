"""The keys that act on the trial under the cursor, in the Triage view and the Trial view alike."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path

from cafa_tui.errors import CafaError
from cafa_tui.model import TIERS, Group, View
from cafa_tui.reports.text import counted
from cafa_tui.reports.trial import consequence_sentence
from cafa_tui.review.labelling import decisions
from cafa_tui.review.labelling.decisions import Decision
from cafa_tui.review.trials.audio import find_clip, play
from cafa_tui.review.trials.clip import culprit_times, play_part
from cafa_tui.review.trials.drilldown import drill_down, similar_group
from cafa_tui.review.trials.selection import numbered
from cafa_tui.review.trials.suggestions import alike, suggest
from cafa_tui.review.trials.trial import Trial, fetch_trials
from cafa_tui.ui.dialogs.file_name import ask_path
from cafa_tui.ui.dialogs.tiers import as_reviewer, ask_remarks, preview, preview_decision
from cafa_tui.ui.views.base import BaseView
from cafa_tui.ui.widgets.trial_grid import TrialGrid


class TrialActions(BaseView):
    trials: TrialGrid
    lists_trials = False

    @property
    def marks(self) -> set[int]:
        """Where there are any, they are acted on in place of the trial under the cursor."""
        return set()

    def chosen(self) -> tuple[Group, str] | None:
        """The marked trials, else all that a filter lists, else the one under the cursor."""
        trial, listing = self.trials.current(), self.trials.listing
        if not (trial and listing):
            return None
        if self.marks:
            return numbered(counted(len(self.marks), "marked trial"), sorted(self.marks)), trial.owner
        if listing.view.groups and self.lists_trials:
            return replace(listing.group, title=listing.view.groups[-1].title), trial.owner
        return numbered(f"{trial['test_id']} {trial['condition']}", [trial.number]), trial.owner

    def labelled(self, advance: bool) -> None:
        raise NotImplementedError

    def _refetch(self, trial: Trial) -> None:
        """What follows from a label, such as a mark for a second look, need not hold up the next key."""
        outdated = self.trials.outdated

        def done(trials: list[Trial]) -> None:
            self.trials.put([each for each in trials if each.number in outdated])
            outdated.clear()
            self.labelled(advance=False)

        outdated.add(trial.number)
        self.state.jobs.start(
            "refetch", partial(fetch_trials, trial.session, sorted(outdated)), done, after=self.state.debounce
        )

    async def _decide(self, decision: Decision, chosen: Trial | None = None) -> None:
        trial, marks = chosen or self.trials.current(), self.marks

        async def record() -> None:
            assert trial
            self.trials.put([decisions.decide(trial, decision)])
            did = (
                f"{decision.tier} {TIERS[decision.tier]}" if decision.tier else "cleared" if decision.clear else "noted"
            )
            self.state.message = f"{trial['test_id']} {trial['condition']}: {did}"
            self._refetch(trial)
            if decision.tier:
                self.trials.just_labelled, self.state.labelled_at = trial.number, self.state.key_count
            self.labelled(advance=decision.tier is not None)
            self.state.labels_changed()

        if marks:
            group = numbered(counted(len(marks), "marked trial"), sorted(marks))
            await preview_decision(self.state, group.title, group.condition, decision, marks.clear)
        elif trial and (trial.tier or not decision.clear):
            await as_reviewer(self.state, record)

    async def do_label(self, tier: str) -> None:
        await self._decide(Decision(tier))

    async def do_clear(self) -> None:
        await self._decide(Decision(clear=True))

    async def do_accept(self) -> None:
        session, trial = self.state.session, self.trials.current()
        chosen = fetch_trials(session, sorted(self.marks)) if self.marks else [trial] if trial else []
        offers = [
            (each.number, offer.tier, f"suggestion: {offer.reason}") for each in chosen if (offer := suggest(each))
        ]
        if not offers:
            self.state.say("There is no suggestion to accept.")
        elif self.marks:
            await preview(
                self.state, "Accept the suggestions", partial(decisions.plan_each, session, offers), self.marks.clear
            )
        else:
            await self._decide(Decision(offers[0][1], origin=offers[0][2]))

    async def do_alike(self) -> None:
        number = self.trials.just_labelled if self.state.follows_label else None
        trial = fetch_trials(self.state.session, [number])[0] if number else self.trials.current()
        if not (trial and trial.tier):
            raise CafaError("Give a failure its tier first, then press L.")
        group = alike(trial)
        what = f"{group.title}: {consequence_sentence(trial)}"
        await preview_decision(self.state, what, group.condition, Decision(trial.tier))

    async def do_edit(self) -> None:
        """Straight after a tier, the note is about the trial that got it, though the cursor has moved on."""
        number = self.trials.just_labelled if self.state.follows_label else None
        if trial := fetch_trials(self.state.session, [number])[0] if number else self.trials.current():
            title = (
                counted(len(self.marks), "marked trial") if self.marks else f"{trial['test_id']} {trial['condition']}"
            )
            given = ("", "", "") if self.marks else (trial["label_note"] or "", trial.note, trial.owner)
            await as_reviewer(
                self.state, partial(ask_remarks, self.state, title, *given, partial(self._decide, chosen=trial))
            )

    def do_play(self, culprit_only: bool = False) -> None:
        def failed(error: CafaError) -> None:
            self.state.say("")
            self.state.complain(error)

        if trial := self.trials.current():
            clip = find_clip(trial)
            times = culprit_times(trial) if culprit_only else None
            if culprit_only and not times:
                raise CafaError(
                    "To play only the culprit takes word_timings, and this trial has none.", "p plays it all."
                )
            self.state.say(f"Playing {clip.name}")
            work = partial(play_part, clip, times) if times else partial(play, clip)
            self.state.jobs.start("play", work, lambda _: None, failed)

    async def do_what_if(self) -> None:
        from cafa_tui.ui.dialogs.what_if import WhatIfDialog

        if trial := self.trials.current():
            nlu = self.state.nlu
            if trial.is_masked:
                raise CafaError("Part of this trial is masked, so it cannot be edited.", "Press v to reveal it first.")
            await WhatIfDialog(self.state, trial, nlu).open()

    async def do_similar(self) -> None:
        if trial := self.trials.current():
            await self.navigator.open_trials(View(groups=(similar_group(trial),)))

    async def do_ticket(self) -> None:
        from cafa_tui.reports.documents import ticket
        from cafa_tui.review.exports import write_text

        def write(trial: Trial, text: str, path: Path) -> None:
            write_text(trial.session, path, text)

        if trial := self.trials.current():
            text = ticket(drill_down(trial, wait=False))
            self.app.copy_to_clipboard(text)
            name = re.sub(r"[^\w-]+", "_", f"ticket-{trial['test_id']}-{trial['condition']}")[:80]
            title = "The ticket is copied, if your terminal allows it. Save it too?"
            await ask_path(self.state, title, f"{name}.md", partial(write, trial, text))
