"""How often the guessed culprit is one whose repair mends the trial, where the choice matters.

python tests/benchmarks/cause_accuracy.py RUN NLU_SPEC [RUN NLU_SPEC ...]

It matters where several stretches differ, and some but not all would each mend the trial alone.
"""

import sys

import cafa_tui
from cafa_tui.analysis.causes import CAUSES, examine
from cafa_tui.model import Calling
from cafa_tui.review.running.both_paths import outcomes
from cafa_tui.scoring.causes.suspects import repaired
from cafa_tui.systems.asking import Asker, Question


def choices(path, spec):
    """For each failure where the choice matters: its case, and whether each stretch mends it, the likeliest first."""
    with cafa_tui.open_run(path) as run, Asker(Calling(spec), "nlu") as nlu:
        runner = run.session.run.analysis
        for case in runner.cases(CAUSES, "attribution = 'SPEECH_ATTRIBUTABLE'"):
            pair, _, order, _ = examine(case, runner.context(CAUSES))
            expected = case.inputs["expected_intent"], case.expected, case.language
            answers = [(expected, nlu.call(Question(repaired(pair, [each]), case.language))) for each in order]
            mends = [outcome == "1" for outcome in outcomes(run.session.store, answers, by_entities=True)]
            if any(mends) and not all(mends):
                yield case, runner.context(CAUSES), mends


if __name__ == "__main__":
    for path, spec in zip(sys.argv[1::2], sys.argv[2::2], strict=True):
        found = [mends for *_, mends in choices(path, spec)]
        right, chance = (sum(each) / len(found) for each in zip(*((m[0], sum(m) / len(m)) for m in found), strict=True))
        print(f"{path}: {right:.0%} of {len(found)} are right, and chance gives {chance:.0%}")
