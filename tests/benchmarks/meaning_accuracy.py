"""Measures text entities against a labelled file, and the CPU time of the analysis on a run.

python tests/benchmarks/meaning_accuracy.py [--gold GOLD.jsonl [--misses]] [--run RUN.csv] [--judged RUN.csv ...]

A judged run's audio outcome says whether the meaning, or its one entity, came through. Every other call is held out.
Each line of GOLD has `source`, `language`, `text`, `labelled_types` and `entities` (`type`, `span`, `value`).
"""

import argparse
import csv
import json
import time
from collections import defaultdict
from decimal import Decimal
from pathlib import Path

from scipy.stats import mannwhitneyu

import cafa_tui
from cafa_tui.scoring.meaning.comparing import analyse
from cafa_tui.scoring.meaning.lexicon import build_lexicon
from cafa_tui.scoring.words.splitting import compose

LEXICON = build_lexicon({})
QUANTITIES = ("amount", "number")


def quantity(entity):
    """The labels do not set strings of digits apart from numbers."""
    if entity.kind in QUANTITIES or (entity.kind == "digits" and entity.value.isdigit()):
        return Decimal(entity.value.split()[0])
    return None


def judge(row):
    """Yields (measure, whether it holds, what was looked for). Each entity found answers for one label only."""
    text = compose(row["text"])
    found = list(analyse(text, "", row["language"], LEXICON).said)
    if not row["entities"] and set(QUANTITIES) & set(row["labelled_types"]):
        yield "rows without entities left without", all(quantity(entity) is None for entity in found), "nothing"
    for label in row["entities"]:
        span = compose(label["span"]).strip()
        starts = [at for at in range(len(text)) if text.startswith(span, at)]
        there = [e for e in found if any(e.start < at + len(span) and at < e.end for at in starts)]
        if label["type"] == "date":
            measure, right = "dates found", [e for e in there if e.kind == "date"]
        else:
            measure, right = "amounts and numbers right", [e for e in there if quantity(e) == Decimal(label["value"])]
        if right:
            found.remove(right[0])
        yield f"{measure}: {row['source']} {row['language']}", bool(right), f"{span} = {label['value']}"


def accuracy(path, misses):
    results = defaultdict(list)
    for line in path.read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        for measure, right, wanted in judge(row):
            results[measure].append(right)
            if misses and not right:
                found = [entity[:2] for entity in analyse(row["text"], "", row["language"], LEXICON).said]
                print(f"{measure} | {wanted} | {found} | {row['text']}")
    for measure, outcomes in sorted(results.items()):
        print(f"{measure:50} {sum(outcomes):4}/{len(outcomes):<4} {sum(outcomes) / len(outcomes):.1%}")


def judged(path):
    call = "regexp_extract(test_id, '(\\d+)-', 1)::int"
    query = f"""select spoken_language, dense_rank() over (partition by spoken_language order by {call}) % 2 = 0,
        is_failure, coalesce(ceer, semantic_wer) from trials"""
    groups = defaultdict(lambda: ([], []))
    with cafa_tui.open_run(path) as run:
        for language, held_out, failed, score in run.sql(query).rows:
            groups[language, "held out" if held_out else "tuned on"][failed].append(score)
    for name, (harmless, changed) in sorted(groups.items()):
        caught, flagged = (f"{sum(map(bool, each)) / len(each):.1%} of {len(each)}" for each in (changed, harmless))
        auc = mannwhitneyu(changed, harmless)[0] / len(changed) / len(harmless)
        print(*name, f"caught {caught}, harmless flagged {flagged}, AUC {auc:.3f}")


def speed(path):
    with path.open(encoding="utf-8", newline="") as file:
        pairs = [(row["reference_text"], row["asr_transcript"]) for row in csv.DictReader(file)]
    start = time.process_time()
    for said, heard in pairs:
        analyse(said, heard, "en", LEXICON)
    print(f"{len(pairs):,} pairs in {time.process_time() - start:.2f} s of CPU")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gold", type=Path)
    parser.add_argument("--misses", action="store_true")
    parser.add_argument("--run", type=Path)
    parser.add_argument("--judged", type=Path, nargs="+", default=[])
    options = parser.parse_args()
    for path in options.judged:
        judged(path)
    if options.gold:
        accuracy(options.gold, options.misses)
    if options.run:
        speed(options.run)
