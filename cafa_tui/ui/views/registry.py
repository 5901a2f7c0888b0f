"""Every view, by its name on screen. Each is imported late, which keeps it out of the wait for the first screen."""

VIEWS = {
    "Triage": "triage:TriageView",
    "Trial": "trial:TrialView",
    "Backlog": "backlog:BacklogView",
    "Conditions": "conditions:ConditionsView",
    "Changes": "changes:ChangesView",
    "SQL": "sql:SqlView",
}
TABS = tuple(name for name in VIEWS if name != "Trial")
