"""The backlog of fixes, in words, as a table and as JSON."""

from rich.table import Table
from rich.text import Text

from cafa_tui.model import Row
from cafa_tui.reports.tables import say, table
from cafa_tui.reports.text import decimal, percent

_FIELDS = (
    "consequence",
    "unlabelled",
    "worst_tier",
    "owner",
    "cause",
    "heard_as",
    "asr_ifr_gain",
    "concentrates",
    "proved",
    "remedy",
)


def fix_record(row: Row) -> Row:
    return {"name": row["name"], "failures": row["trials"]} | {name: row[name] for name in _FIELDS}


def fix_remarks(row: Row) -> str:
    remarks = [f"{row['concentrates']}."] if row["concentrates"] else []
    if row["proved"] == row["trials"]:
        remarks.append("Proved by replay.")
    elif row["cause"] not in ("nlu", "not_repeatable", "nothing_heard"):
        remarks.append(
            f"Proved for {row['proved']:,}, and a guess for the rest." if row["proved"] else "The culprits are guesses."
        )
    return " ".join(remarks)


def fixes_table(rows: list[Row]) -> Table:
    cells = (
        [
            rank,
            Text.assemble(say(row["title"], "bold"), "\n", say(f"{row['remedy']} {fix_remarks(row)}", "dim")),
            decimal(row["consequence"], 2),
            f"{row['trials']:,}",
            f"{row['unlabelled']:,}",
            percent(row["asr_ifr_gain"] or None),
            row["owner"],
        ]
        for rank, row in enumerate(rows, 1)
    )
    return table(
        ["#", "Fix", "Consequence", "Failures", "To label", "ASR-IFR to win", "Owner"], cells, right=[0, 2, 3, 4, 5]
    )
