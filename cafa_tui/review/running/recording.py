"""Records a run: each test of a suite as text, and as audio under some conditions."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cafa_tui.db.store import literal
from cafa_tui.errors import CafaError
from cafa_tui.model import Progress
from cafa_tui.policy import load_policy
from cafa_tui.review.importing.imported import Summary, stamp
from cafa_tui.review.importing.importer import Importer
from cafa_tui.review.importing.writing import check_out, kept_calls, write_run
from cafa_tui.review.running.both_paths import ERROR
from cafa_tui.review.trials.audio import local_clip
from cafa_tui.runs.file import way_to
from cafa_tui.runs.importing.mapping import SUITE, map_sides
from cafa_tui.runs.importing.recipe import Audio, Recipe
from cafa_tui.runs.importing.sources import Source
from cafa_tui.scoring.entities.cells import BrokenCellError, read_cell
from cafa_tui.systems.asking import Asker, Question
from cafa_tui.systems.conditions import CONDITIONS, Condition, quicken, read_speech, write_speech
from cafa_tui.systems.piper_voices import DEFAULT_VOICE, speak
from cafa_tui.systems.specs import ASR, NLU, Calling


class _Test(NamedTuple):
    test_id: str | None
    turn: str | None
    said: str
    language: str
    voice: str | None
    clip: Path | None


def _conditions(names: Sequence[str]) -> list[Condition]:
    known = {condition.name: condition for condition in CONDITIONS}
    if unknown := set(names) - {*known, "all"}:
        raise CafaError(f"There is no condition called {min(unknown)}.", f"They are {', '.join(known)}, and all.")
    return list(CONDITIONS) if "all" in names else [known[name] for name in dict.fromkeys(names or ["clean"])]


def _read_tests(importer: Importer, recipe: Recipe, suite: Path) -> list[_Test]:
    """Whatever is wrong with the suite is refused before any model is loaded or any call is made."""
    source = importer.sources[suite]
    (side,) = map_sides(importer.store, [(SUITE, source, "")], recipe.maps)
    names = ("test_id", "turn", "reference_text", "expected_entities_json", "language", "voice")
    listed = ", ".join(name if name in side.names else "null" for name in names)
    clips = "clips_in(audio_path)" if "audio_path" in side.names else "null"
    tests, seen = [], set()
    for place, test_id, turn, said, cell, language, voice, paths in importer.store.rows(
        f"select row_no, {listed}, {clips} from {side.view} order by row_no"
    ):
        try:
            if not (said or "").strip():
                raise CafaError(
                    "It has no reference_text.", "Fill it in, or name its column with --map reference_text=COLUMN."
                )
            if (key := ((test_id or said).strip().lower(), turn)) in seen:
                raise CafaError("Its test is in the suite twice.", "Give each test an id of its own.")
            seen.add(key)
            read_cell(cell)
            found: list[Path | None] = [local_clip(path, [suite]) for path in paths or () if path and path.strip()]
        except BrokenCellError as error:
            raise CafaError(f"{source.place(place)}: expected_entities_json {error}.", "Mend that cell.") from error
        except CafaError as error:
            raise CafaError(f"{source.place(place)}: {error.cause}", error.remedy) from error
        tests += [
            _Test(test_id, turn, said, language or recipe.language or "en", voice, clip) for clip in found or [None]
        ]
    return tests


def _make_clip(test: _Test, condition: Condition, seed: int, path: Path) -> Path:
    """A recording under `clean` is sent as it is."""
    if test.clip and condition == Condition(condition.name):
        return test.clip
    if test.clip:
        speech = quicken(read_speech(test.clip), condition.speed)
    else:
        speech = speak(test.said, test.voice or DEFAULT_VOICE, condition.speed)
    path.parent.mkdir(parents=True, exist_ok=True)
    # Seeded by the trial alone, so that its noise survives a resume and a reordered suite.
    write_speech(path, condition.apply(speech, f"{seed} {condition.name} {test.said}"))
    return path.absolute()


def _make_clips(
    tests: list[_Test], conditions: list[Condition], seed: int, out: Path, progress: Progress | None
) -> list[tuple[_Test, str, Path]]:
    folder, clips, used = out.with_name(f"{out.stem}.audio"), [], Counter[str]()
    if any(test.clip and test.clip.resolve().is_relative_to(folder.resolve()) for test in tests):
        raise CafaError(f"The suite's clips are in {folder}, where this run would put its own.", "Name another --out.")
    for done, test in enumerate(tests, 1):
        # An id may hold a slash, and must not lead out of the folder.
        name = re.sub(r"[^\w-]", "_", test.clip.stem if test.clip else test.test_id or "test")[:60]
        if re.fullmatch(r"(?i)con|prn|aux|nul|(com|lpt)\d", name):
            name += "_"  # These are devices on Windows.
        used[name.lower()] += 1
        name += f".{used[name.lower()]}" if used[name.lower()] > 1 else ""
        clips += [
            (test, each.name, _make_clip(test, each, seed, folder / each.name / f"{name}.wav")) for each in conditions
        ]
        if progress:
            progress("Making the audio", done, len(tests))
    return clips


def record(
    recipe: Recipe,
    out: Path,
    calling: Calling,
    conditions: Sequence[str],
    seed: int = 0,
    overwrite: bool = False,
    policy: Path | None = None,
    progress: Progress | None = None,
) -> Summary:
    """What the recogniser hears is imported against the suite, like any other tool's results."""
    suite, chosen = recipe.suite, _conditions(conditions)
    assert suite
    check_out(out, [suite], overwrite)
    importer = Importer(recipe, load_policy(policy, out), progress)
    store, tests = importer.store, _read_tests(importer, recipe, suite)
    with (
        closing(store),
        Asker(calling, NLU, kept_calls(out, NLU), progress) as nlu,
        Asker(calling, ASR, kept_calls(out, ASR), progress) as asr,
    ):
        clips = _make_clips(tests, chosen, seed, out, progress)
        questions = [Question(str(clip), test.language) for test, _, clip in clips]
        answers = asr.ask(questions, "Recognising")
        if not any(answers.values()):
            raise CafaError(" ".join(asr.notices), "No call was answered, so nothing was written.")
        names = ["test_id", "turn", "reference_text", "condition", "asr_transcript", "passed", "audio_path"]
        store.run(f"create table heard ({', '.join(f'{name} text' for name in names)})")
        rows = []
        for (test, condition, clip), answer in zip(clips, map(answers.get, questions), strict=True):
            result = (answer.text, None) if answer else (None, ERROR)
            rows.append((*test[:3], condition, *result, way_to(clip, out.parent)))
        store.append("heard", rows)
        names = [name for place, name in enumerate(names) if place > 1 or any(test[place] for test in tests)]
        importer.sources[out] = Source(asr.system.name, "heard", names)
        maps = {f"{SUITE}.{key.removeprefix(f'{SUITE}.')}": column for key, column in recipe.maps.items()}
        summary = importer.build(replace(recipe, audio=(Audio(out),), maps=maps), nlu)
        stamp(store, "asr_version", asr.system.name)
        stamp(store, "seed", str(seed))
        if not any(test.clip for test in tests):
            store.run("alter table imported add column if not exists voice text")
            store.run(f"update imported set voice = coalesce(voice, {literal(DEFAULT_VOICE)})")
        write_run(store, out, suite)
        return Summary([], summary.counts, asr.notices + summary.notices)
