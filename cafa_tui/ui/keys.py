"""Every key of the app. The bindings, the footer, the help and the palette are all built from this table.

A key works wherever the current view, or else the main screen, has a `do_` method for its action.
"""

from typing import NamedTuple

from cafa_tui.model import CONTEXT, DOWNSTREAM, HEALTHY, SPEECH, TIERS


class Key(NamedTuple):
    keys: str
    shown: str
    action: str
    argument: object
    hint: str
    """A word or two for the footer."""
    help: str


SECTIONS = {
    "Label": [
        *(Key(tier[1], tier[1], "label", tier, name, f"Label {tier} {name}") for tier, name in TIERS.items()),
        Key("x", "x", "clear", None, "clear", "Clear the tier"),
        Key("y", "y", "accept", None, "accept", "Accept the suggested tier"),
        Key("u", "u", "undo", False, "undo", "Undo"),
        Key("U", "U", "undo", True, "redo", "Redo"),
        Key("e", "e", "edit", None, "note, owner", "Give a note and an owner; in SQL, edit the query"),
        Key("space", "space", "mark", None, "mark", "Mark a trial, to label several at once"),
        Key("b", "b", "bulk", None, "label all", "Label all that the view shows, after a preview"),
        Key(
            "L", "L", "alike", None, "label alike", "Give the tier just given to the failures with the same consequence"
        ),
        Key("S", "S", "sample", None, "sample", "Label a random sample, to get a CIER to report"),
        Key("P", "P", "passing", None, "label passes", "Label the passing trials, after a preview"),
        Key("C", "C", "carry", None, "carry over", "Carry the baseline's labels over, after a preview"),
        Key("r", "r", "reviewer", None, "reviewer", "Change the reviewer"),
    ],
    "Find": [
        Key("n", "n", "next_unlabelled", None, "next to label", "Go to the next unlabelled failure"),
        *(
            Key(name[0].lower(), name[0].lower(), "quadrant", name, name, f"Show {name}")
            for name in (SPEECH, DOWNSTREAM, CONTEXT, HEALTHY)
        ),
        Key("a", "a", "all", None, "all", "Show all trials, failures first"),
        Key("slash", "/", "search", None, "search", "Search texts, tests, intents and notes"),
        Key("f", "f", "filter", None, "filter", "Filter, from a list or with a SQL condition"),
        Key("o", "o", "order", None, "order", "Order by a column"),
        Key("g", "g", "group", None, "group by", "Group the Backlog or Conditions another way"),
        Key("i", "i", "similar", None, "similar", "List the failures with this trial's confusion"),
    ],
    "Move": [
        Key("enter", "enter", "open", None, "open", "Open the trial, group or cell"),
        Key("escape", "esc", "back", None, "back", "Go back; drop marks or a filter; cancel a query"),
        Key("right_square_bracket", "]", "turn", 1, "views", "Next view"),
        Key("left_square_bracket", "[", "turn", -1, "views", "Previous view"),
        Key("tab,shift+tab", "tab", "pane", None, "other pane", "Go to the view's other pane"),
        Key("down,j", "↓ j", "move", 1, "", "Down"),
        Key("up,k", "↑ k", "move", -1, "", "Up"),
        Key("right", "→", "sideways", 1, "next trial", "Right; in a trial, the next one"),
        Key("left", "←", "sideways", -1, "previous", "Left; in a trial, the previous one"),
        Key("pagedown", "page down", "page", 1, "", "A page down"),
        Key("pageup", "page up", "page", -1, "", "A page up"),
        Key("home", "home", "move", -(2**40), "", "To the top"),
        Key("end", "end", "move", 2**40, "", "To the bottom"),
    ],
    "Look into": [
        Key("p", "p", "play", None, "play", "Play the trial's audio"),
        Key("l", "l", "play", True, "listen to culprit", "Play only the culprit, given word timings"),
        Key("E", "E", "what_if", None, "what if", "Edit what was heard, and see your NLU's answer"),
        Key("R", "R", "replay", None, "prove", "Replay the speech failures, to prove each culprit"),
    ],
    "Decide": [
        Key("F", "F", "finding", None, "finding", "Open a finding on these failures, to follow them"),
        Key("W", "W", "waive", None, "waive", "Waive these failures at the gate, for a time"),
        Key("A", "A", "approve", None, "approve", "Approve the run, if it passes the gate"),
    ],
    "Share": [
        Key("t", "t", "ticket", None, "ticket", "Copy a Markdown ticket, and save it"),
        Key("m", "m", "minutes", None, "minutes", "Write the meeting's minutes"),
        Key("w", "w", "export", None, "export", "Export the view as CSV"),
        Key("v", "v", "reveal", None, "reveal", "Reveal or mask long numbers and secrets"),
        Key("T", "T", "theme", None, "theme", "Change theme: dark, light, high contrast"),
    ],
    "App": [
        Key("ctrl+r,f5", "ctrl+r", "run", None, "run", "Run the SQL query"),
        Key("exclamation_mark", "!", "notices", None, "notices", "Read the notices about this run"),
        Key("question_mark,f1", "?", "help", None, "help", "Help, with the rubric of each tier"),
        Key("ctrl+p", "ctrl+p", "palette", None, "commands", "Find a command by name"),
        Key("ctrl+s", "ctrl+s", "save", None, "save", "Write the labels back now"),
        Key("q", "q", "quit", None, "quit", "Write the labels back and quit"),
    ],
}
KEYS = [key for section in SECTIONS.values() for key in section]
BY_NAME = {key.shown: key for key in KEYS}
RARE = [
    Key("", "", "merge", None, "merge", "Merge the labels of another copy of this run"),
    Key("", "", "take_file", None, "take", "Take the tiers of this old copy in place of later labels"),
]
"""Commands that only the palette has."""
