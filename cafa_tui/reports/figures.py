"""The metrics in words, each with what it is over. Screens, tables and minutes all say them this way."""

from typing import NamedTuple

from cafa_tui.model import CONTEXT, DOWNSTREAM, HEALTHY, SPEECH, Row
from cafa_tui.reports.text import counted, decimal, interval, percent, span

GRID = ((HEALTHY, SPEECH), (CONTEXT, DOWNSTREAM))
"""Text passes, then fails; in each row audio passes, then fails."""
NAMES = {SPEECH: "speech", DOWNSTREAM: "downstream", CONTEXT: "context", HEALTHY: "healthy", "INCOMPLETE": "incomplete"}


class Figure(NamedTuple):
    name: str
    value: str
    over: str


def count_of(metrics: Row, quadrant: str) -> int:
    return int(metrics[f"{quadrant.lower()}_count"])


def failures(metrics: Row) -> int:
    return count_of(metrics, SPEECH) + count_of(metrics, DOWNSTREAM)


def unlabelled_in(metrics: Row, quadrant: str) -> int:
    if "unlabelled_failure_count" not in metrics:  # The labels have not been read yet.
        return 0
    speech = count_of(metrics, SPEECH) - int(metrics["speech_labelled_count"])
    return {SPEECH: speech, DOWNSTREAM: int(metrics["unlabelled_failure_count"]) - speech}.get(quadrant, 0)


def coverage(metrics: Row) -> str:
    return f"{failures(metrics) - metrics['unlabelled_failure_count']:,}/{failures(metrics):,} failures"


def cier(metrics: Row) -> Figure:
    """The one to report: the whole suite's. Until every failure has a tier, it is an estimate or a range."""
    if is_estimated(metrics):
        return Figure(
            "CIER", f"≈{decimal(metrics['cier_estimate'])}", f"({span(*cier_bounds(metrics))}) of {metrics['n']:,}"
        )
    return Figure("CIER", span(*cier_bounds(metrics)), f"over all {metrics['n']:,}")


def is_estimated(metrics: Row) -> bool:
    return metrics.get("cier_estimate") is not None and metrics["unlabelled_failure_count"] > 0


def cier_bounds(metrics: Row) -> tuple[float, float]:
    name = "estimate" if is_estimated(metrics) else "suite"
    return metrics[f"cier_{name}_low"], metrics[f"cier_{name}_high"]


def labelled_cier(metrics: Row) -> Figure:
    """The method's mean over labelled trials, which misleads until all are."""
    return Figure("", decimal(metrics["cier"]), f"over {metrics['labelled_count']:,} labelled")


def cier_sentence(metrics: Row) -> str:
    whole, labelled = cier(metrics), labelled_cier(metrics)
    return f"{whole.value} {whole.over} ({labelled.value} {labelled.over})"


def to_report(metrics: Row) -> str:
    whole, waiting = cier(metrics), metrics["unlabelled_failure_count"]
    if is_estimated(metrics):
        low, high = map(decimal, cier_bounds(metrics))
        return (
            f"The CIER to report is {decimal(metrics['cier_estimate'])} (95% interval {low} to {high}) over all "
            f"{metrics['n']:,} trials, from a random sample of {metrics['sample_labelled_count']:,} labelled failures."
        )
    if waiting:
        return f"CIER is between {whole.value.replace('–', ' and ')}, with {counted(waiting, 'failure')} left to label."
    return f"The CIER to report is {whole.value}, {whole.over} trials."


def sample_sentence(metrics: Row, size: int, needed: int | None, precision: float) -> str:
    """Where the labelling of a sample stands, and when to stop."""
    done = metrics["sample_labelled_count"] or 0
    if needed is None:
        return f"{done:,} of {size:,} labelled. An estimate needs the first 20 or so."
    reached = (
        f"{done:,} of {size:,} labelled: ±{(metrics['cier_estimate_high'] - metrics['cier_estimate_low']) / 2:.3f}."
    )
    return f"{reached} About {needed:,} more for ±{precision:g}." if needed else f"{reached} That is enough to report."


def headline(metrics: Row) -> list[Figure]:
    entities, low, high = metrics["ceer_reference_count"], metrics["asr_ifr_low"], metrics["asr_ifr_high"]
    within = "" if low is None else f"({interval(low, high)}) "
    return [
        Figure("ASR-IFR", percent(metrics["asr_ifr"]), f"{within}of {metrics['n']:,}"),
        Figure("WER", percent(metrics["wer"]), f"mean of {metrics['n']:,}"),
        Figure(
            "CEER",
            decimal(metrics["ceer"]),
            f"over {counted(entities, 'entity', 'entities')}" if entities else "no entities",
        ),
    ]


def everything(metrics: Row) -> list[Figure]:
    ifr, wer, ceer = headline(metrics)
    controls = count_of(metrics, HEALTHY) + count_of(metrics, SPEECH)
    trials = counted(metrics["n"], "trial")
    figures = [
        ifr._replace(over=f"of {trials}; 95% interval {interval(metrics['asr_ifr_low'], metrics['asr_ifr_high'])}"),
        Figure("Conditional ASR-IFR", percent(metrics["conditional_asr_ifr"]), f"of {controls:,} whose text passes"),
        Figure("Audio accuracy", percent(metrics["intent_accuracy"]), f"of {trials}"),
        Figure("Text control accuracy", percent(metrics["text_control_accuracy"]), f"of {trials}"),
        wer._replace(over=f"mean of {trials}; {percent(metrics['pooled_wer'])} over all their words"),
        ceer,
        cier(metrics)._replace(over=f"{cier(metrics).over}; {coverage(metrics)} labelled"),
        labelled_cier(metrics),
        Figure(
            "Speech CIER",
            decimal(metrics["speech_cier"]),
            f"over {metrics['speech_labelled_count']:,} labelled and speech-attributable",
        ),
    ]
    if calls := metrics.get("conversation_count"):
        passed = percent(metrics["conversation_success"])
        figures.append(Figure("Conversation success", passed, f"of {counted(calls, 'call')}; every turn must pass"))
    if metrics.get("judged_by"):
        figures.insert(0, Figure("Judged by", metrics["judged_by"], "not the paired method: no text control was run"))
    if "semantic_wer" in metrics:
        figures += [
            Figure(
                "Semantic WER",
                percent(metrics["semantic_wer"]),
                f"from text; mean of {metrics['semantic_count']:,} analysed",
            ),
            Figure("Entity WER", percent(metrics["entity_wer"]), "from text; over the words inside entities"),
        ]
    return figures
