"""What an import matched and what a replay proved, in words."""

from collections.abc import Iterator
from pathlib import Path

from cafa_tui.model import INCOMPLETE, QUADRANTS, Row, command_line
from cafa_tui.reports.figures import NAMES, count_of
from cafa_tui.reports.text import counted, plain
from cafa_tui.review.importing.imported import Summary
from cafa_tui.review.running.proving import Replayed


def quadrant_counts(counts: Row) -> str:
    names = [*QUADRANTS, *([INCOMPLETE] if counts["incomplete_count"] else [])]
    return ", ".join(f"{count_of(counts, name):,} {NAMES[name]}" for name in names)


def next_time(recipe: Path, needs_nlu: bool = False) -> str:
    line = f"Next time: cafa-tui import --recipe {command_line([str(recipe)])} --audio NEW_RESULTS --out NEW.csv"
    return f"{line} --nlu SPEC" if needs_nlu else line


def _lines(summary: Summary, out: Path, recipe: Path | None) -> Iterator[str]:
    for source in summary.sources:
        shape = f", read as {source.shape}" if source.shape else ""
        matched = f"{source.records - source.unmatched:,} of {counted(source.records, 'record')}"
        yield f"{source.file} ({source.side}{shape}): {matched} matched on {source.joined_on}."
        if source.unmatched:
            yield f"  Left out, with no test: {source.unmatched:,}, such as {'; '.join(source.unmatched_examples)}."
        if source.missing:
            yield (
                f"  Tests with no result, which are incomplete: {source.missing:,}, "
                f"such as {'; '.join(source.missing_examples)}."
            )
    yield f"Wrote {out}, with {counted(summary.counts['trials'], 'trial')}: {quadrant_counts(summary.counts)}."
    yield f"Open it: cafa-tui {command_line([str(out)])}"
    if recipe:
        yield next_time(recipe, summary.asked_nlu)


def summary_lines(summary: Summary, out: Path, recipe: Path | None) -> list[str]:
    return list(map(plain, _lines(summary, out, recipe)))


def replay_sentence(result: Replayed) -> str:
    left = {
        "whose two outcomes this NLU does not reproduce (is it the one that made the run?)": result.not_reproduced,
        "with a call that failed": result.unanswered,
        "with too many errors to try": result.too_garbled,
    }
    rest = "; ".join(f"{count:,} {why}" for why, count in left.items() if count)
    proved = f"Proved the culprit of {result.proved:,} of {counted(result.speech_failures, 'speech failure')}"
    return f"{proved}, in {counted(result.calls, 'call')}." + (f" Not proved: {rest}." if rest else "")
