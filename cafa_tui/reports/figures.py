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
    speech = count_of(metrics, SPEECH) - int(metrics["speech_labelled_count"])
    return {SPEECH: speech, DOWNSTREAM: int(metrics["unlabelled_failure_count"]) - speech}.get(quadrant, 0)


def coverage(metrics: Row) -> str:
    return f"{failures(metrics) - metrics['unlabelled_failure_count']:,}/{failures(metrics):,} failures"


def cier(metrics: Row) -> Figure:
    return Figure("CIER", decimal(metrics["cier"]), f"over {metrics['labelled_count']:,} labelled")


def suite(metrics: Row) -> Figure:
    return Figure("suite", span(metrics["cier_suite_low"], metrics["cier_suite_high"]), f"over all {metrics['n']:,}")


def cier_sentence(metrics: Row) -> str:
    labelled, whole = cier(metrics), suite(metrics)
    return f"{labelled.value} {labelled.over}; whole suite {whole.value}"


def headline(metrics: Row) -> list[Figure]:
    entities = metrics["ceer_reference_count"]
    return [
        Figure(
            "ASR-IFR",
            percent(metrics["asr_ifr"]),
            f"({interval(metrics['asr_ifr_low'], metrics['asr_ifr_high'])}) of {metrics['n']:,}",
        ),
        Figure("WER", percent(metrics["wer"]), f"mean of {metrics['n']:,}"),
        Figure(
            "CEER",
            decimal(metrics["ceer"], 2),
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
        cier(metrics),
        suite(metrics)._replace(
            name="CIER, whole suite", over=f"over all {metrics['n']:,}; {coverage(metrics)} labelled"
        ),
        Figure(
            "Speech CIER",
            decimal(metrics["speech_cier"]),
            f"over {metrics['speech_labelled_count']:,} labelled and speech-attributable",
        ),
    ]
    if "semantic_wer" in metrics:
        figures += [
            Figure("Semantic WER", percent(metrics["semantic_wer"]), "from text; mean of the trials analysed"),
            Figure("Entity WER", percent(metrics["entity_wer"]), "from text; over the words inside entities"),
        ]
    return figures
