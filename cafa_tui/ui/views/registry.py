"""Every view, by its name on screen. Each is imported late, which keeps it out of the wait for the first screen."""

VIEWS = {
    "Triage": "triage:TriageView",
    "Trial": "trial:TrialView",
    "Backlog": "backlog:BacklogView",
    "Conditions": "conditions:ConditionsView",
    "Changes": "changes:ChangesView",
    "Releases": "releases:ReleasesView",
    "SQL": "sql:SqlView",
}


def tabs(in_workspace: bool) -> list[str]:
    """A lone run has no Releases."""
    return [name for name in VIEWS if name != "Trial" and (in_workspace or name != "Releases")]
