"""The gate's verdict as JUnit XML, which CI systems show as a list of tests."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from cafa_tui.reports.tables import check_advice, check_cells, waiver_sentence
from cafa_tui.reports.text import plain
from cafa_tui.review.comparing.gate import FAIL, OFF, Verdict


def _text(value: str) -> str:
    return re.sub("[\ufffe\uffff]", "\ufffd", plain(value))


def junit(verdict: Verdict) -> str:
    statuses = [check.status for check in verdict.checks]
    counts = {"tests": len(statuses), "failures": statuses.count(FAIL), "errors": 0, "skipped": statuses.count(OFF)}
    root = Element("testsuites")
    name = _text(f"{verdict.candidate} against {verdict.baseline}")
    suite = SubElement(root, "testsuite", {key: str(count) for key, count in counts.items()}, name=name)
    for check in verdict.checks:
        case = SubElement(suite, "testcase", classname="cafa-tui.gate", name=_text(check.name))
        _, before, after, _, limit, _ = (cell.plain for cell in check_cells(check))
        advice = _text(check_advice(check))
        if check.status in (FAIL, OFF):
            SubElement(case, "failure" if check.status == FAIL else "skipped", message=advice).text = advice
        SubElement(
            case, "system-out"
        ).text = f"{check.status}: from {before} to {after}, limit {limit}. {advice}".strip()
    if verdict.waivers:
        SubElement(suite, "system-out").text = "\n".join(_text(waiver_sentence(each)) for each in verdict.waivers)
    indent(root)
    return tostring(root, encoding="unicode", xml_declaration=True) + "\n"
