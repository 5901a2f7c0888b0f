"""The help page: what to do, the rubric, what the screen's words mean, and every key."""

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.text import Text

from cafa_tui.model import EXPLANATIONS, QUADRANTS, TIERS
from cafa_tui.policy import Policy
from cafa_tui.reports.tables import COLOURS, TIER_STYLES, say, table
from cafa_tui.ui.keys import SECTIONS

_GOALS = {
    "Label": "Read what was said and heard, and press 0 to 4. u undoes. Labels save themselves.",
    "Report CIER": "Label every failure, or press S for a sample and stop when told. q prints the sentence.",
    "Hold a meeting": "] turns the views. In Backlog, F opens a finding. In Changes, W waives and A approves. "
    "m writes minutes.",
    "Find out why": "enter opens a trial. p plays it, R proves the culprit, and E tries other words.",
}
_TERMS = {
    "ASR-IFR": "the share of trials that work as text and fail as audio, with its 95% interval",
    "WER": "misheard words for each word said",
    "CEER": "missing and invented entities for each one expected; a changed value counts twice",
    "CIER": "the mean weight over all trials, a pass being 0; it is a range until every failure has a tier",
    "over N labelled": "the same mean over the labelled trials alone, which is too high while those are failures",
    "[-a-] {+b+}": "a was said, and b was heard instead; ∅ is nothing",
    "a → b?": "in bold, the words that broke the trial; with ?, a guess that replay has not proved",
    "• ×": "a masked digit, and one that differs; ••• is a masked word; v reveals them",
    "≠ ? *": "beside a tier: reviewers disagree; worth a second look; it has a note",
    "WER# CEER#": "where a backlog group would rank by that metric, and not by consequence",
    "from text": "read from the two texts by rules, not annotated; it never enters CEER",
    "in journal": "the label is safe, and goes into the run file in a moment",
}


def _titled(title: str, body: RenderableType) -> Group:
    return Group(Text(title, "bold blue"), body, "")


def help_page(policy: Policy, width: int) -> RenderableType:
    tiers = [
        (Text(f"{tier[1]}  {tier}", TIER_STYLES[tier]), f"{policy.weights[tier]:g}", say(policy.rubric[tier]))
        for tier in TIERS
    ]
    quadrants = [
        (Text(name, COLOURS[name]), say(f"{EXPLANATIONS[name]}: {policy.owners[name] or 'no action'}"))
        for name in QUADRANTS
    ]
    keys = [
        _titled(title, table(["", ""], [(Text(f"{key.shown:<9}", "bold"), key.help) for key in section]))
        for title, section in SECTIONS.items()
    ]
    return Group(
        _titled("What to do", table(["", ""], [(Text(goal, "bold"), steps) for goal, steps in _GOALS.items()])),
        _titled("Tiers: ask what would have happened to the caller", table(["Key", "Weight", "Rubric"], tiers)),
        Columns(keys, width=(width - 2) // 2) if width >= 130 else Group(*keys),
        _titled("Whose failure it is", table(["", ""], quadrants)),
        _titled("On the screen", table(["", ""], [(Text(term, "bold"), text) for term, text in _TERMS.items()])),
    )
