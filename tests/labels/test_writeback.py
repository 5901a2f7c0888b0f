import json
import os
import random
import resource
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import duckdb
import pytest
from support import COMMAND, csv_text, failure, failures, read, row, save, tiers

from cafa_tui.errors import CafaError
from cafa_tui.review.labelling import decisions
from cafa_tui.review.labelling.decisions import Decision
from cafa_tui.review.run import Options
from cafa_tui.review.session import open_session
from cafa_tui.review.trials.trial import fetch_trials


def give(session, trial_no, tier):
    decisions.decide(fetch_trials(session, [trial_no])[0], Decision(tier, clear=tier is None))


def opened(path="run.csv", **options):
    session = open_session(Path(path), Options(**options))
    session.identify("ana")
    return session


def random_file(rng, tidy=False):
    """A file in a random dialect, as pieces: text, or (trial, its tier cell). Also its transcripts and encoding."""
    delimiter, ends = rng.choice(",;\t|"), rng.choice([["\n"], ["\r\n"], ["\r"], ["\n", "\r\n"]])
    ends = [rng.choice(["\n", "\r\n"])] if tidy else ends
    always_quoted, has_column = rng.random() < 0.3, rng.random() < 0.7
    names = ["test_id", "condition", "reference_text", "asr_transcript", "text_control_pass", "audio_task_success", "x"]
    names += ["impact_level"] * has_column
    rng.shuffle(names)

    def cell(text):
        needed = any(mark in text for mark in (delimiter, "\r", "\n")) or text.lstrip(" ").startswith('"')
        return '"' + text.replace('"', '""') + '"' if needed or always_quoted or rng.random() < 0.1 else text

    def line(number, values):
        cells = [(number, cell(values[name]), "") if name == "impact_level" else cell(values[name]) for name in names]
        pieces = [piece for each in cells for piece in (delimiter, each)][1:]
        return [*pieces, *[(number, "", delimiter)] * (not has_column), rng.choice(ends)]

    def text():
        return "".join(
            rng.choices(["a", "é", " ", '"', ",", ";", "|", "\t", "\n", "\r\n", "L4", "transcript"], k=rng.randrange(6))
        )

    header = line(0, {name: rng.choice([name, name.replace("_", " ").title()]) for name in names})
    pieces = [
        rng.choice(["", "\ufeff"]),
        rng.choice(["", f"sep={delimiter}{ends[0]}", f"A title{ends[0] * 2}"]),
        *header,
    ]
    heard = [text() for _ in range(rng.randint(1, 7))]
    for number, transcript in enumerate(heard, 1):
        fillers = [[], [], [], [ends[0]], [delimiter * (len(names) - 1), ends[0]], [" ", ends[0]], header]
        pieces += [] if tidy else rng.choice(fillers)
        values = {"test_id": rng.choice("AB"), "condition": "c", "reference_text": text(), "asr_transcript": transcript}
        values |= {"text_control_pass": "1", "audio_task_success": "FALSE", "x": text()}
        pieces += line(number, values | {"impact_level": rng.choice(["", "", "l1", "1.0"])})
    return pieces[: -1 if rng.random() < 0.3 else None], heard, rng.choice(["utf-8", "utf-8", "utf-16-le"])


def check_random_file(seed):
    rng = random.Random(seed)
    pieces, heard, encoding = random_file(rng)
    given = {number: rng.choice(["L2", "L3", "L4"]) for number in rng.choices(range(1, len(heard) + 1), k=3)}

    def after(number, written, added):
        if added:
            return added + (given.get(number, "") if number else "impact_level")
        return written if number not in given else f'"{given[number]}"' if written.startswith('"') else given[number]

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "run.csv")
        path.write_bytes("".join(piece if isinstance(piece, str) else piece[1] for piece in pieces).encode(encoding))
        session = opened(path, encoding=encoding)
        assert [text for (text,) in session.table("select asr_transcript from trials order by trial_no").rows] == heard
        for number, tier in given.items():
            give(session, number, tier)
            if seed % 3:
                (session if seed % 3 == 1 else opened(path, encoding=encoding)).save()
        session.save()
        assert path.read_bytes() == "".join(p if isinstance(p, str) else after(*p) for p in pieces).encode(encoding)
        session.file.journal.unlink()
        fresh = dict(opened(path, encoding=encoding).table("select trial_no, impact_level from trials").rows)
        assert {number: fresh[number] for number in given} == given


@pytest.mark.parametrize("seed", range(40))
def test_only_the_tier_cells_change_in_any_dialect(seed):
    check_random_file(seed)


def test_a_run_with_no_tier_column_is_saved_again_and_again():
    rows = [{name: cell for name, cell in each.items() if name != "impact_level"} for each in failures(3)]
    ours, theirs = opened(save(rows)), opened()
    for session, trial_no, tier in ((ours, 1, "L2"), (ours, 2, "L3"), (theirs, 3, "L4")):
        give(session, trial_no, tier)
        session.save()
    assert tiers() == ["L2", "L3", "L4"]
    assert ours.file.locate(3) == "run.csv, line 4"


def test_json_lines_keep_every_other_byte():
    without = {name: value for name, value in failure("B").items() if name != "impact_level"}
    lines = [
        json.dumps(failure("A", tier=None, meta={"impact_level": "é"}), separators=(",", " :  ")),
        " " + json.dumps(without | {"n": 1.50}) + " ",
        json.dumps(failure("C", '"impact_level": ""')),
    ]
    session = opened(save("\r\n\r\n".join(lines), "run.jsonl"))
    give(session, 1, "L4")
    give(session, 2, "L2")
    session.save()
    lines[:2] = lines[0].replace("null", '"L4"'), lines[1].replace("}", ', "impact_level": "L2"}')
    assert Path("run.jsonl").read_bytes() == "\r\n\r\n".join(lines).encode()


def test_a_byte_order_mark_is_kept_whichever_way_it_points(cli):
    text = "\ufeff" + save([failure()]).read_text()
    save(text.encode("utf-16-be"))
    cli("label", "run.csv", "L4", "--trial", "A", "--reviewer", "ana", "--encoding", "utf-16")
    assert Path("run.csv").read_bytes() == text.replace(",Low", "L4,Low").encode("utf-16-be")


def test_a_label_that_is_taken_back_leaves_the_file_alone():
    before = save([failure(tier="l3")]).read_bytes()
    session = opened()
    give(session, 1, "L4")
    decisions.take_back(session)
    session.save()
    assert Path("run.csv").read_bytes() == before


def test_links_and_mode_stay():
    save([failure()], "real.csv").chmod(0o640)
    Path("soft.csv").symlink_to("real.csv")
    os.link("real.csv", "hard.csv")
    session = opened("soft.csv")
    give(session, 1, "L3")
    session.save()
    assert (tiers("hard.csv"), Path("soft.csv").is_symlink(), session.run.labels.poll()) == (["L3"], True, False)
    assert {path.name: path.stat().st_mode & 0o777 for path in Path().iterdir()} == dict.fromkeys(
        ["real.csv", "soft.csv", "hard.csv", "real.csv.labels.sqlite"], 0o640
    )


def test_a_hard_linked_run_whose_write_back_was_cut_short_is_refused():
    give(opened(save([failure()])), 1, "L4")
    save([failure()], "run.csv.rescue")
    with pytest.raises(CafaError, match="cut short"):
        opened()


def test_write_back_merges_with_the_file_as_it_is_then():
    save([failure("A"), failure("B")])
    session = opened()
    give(session, 1, "L4")
    save([row("NEW"), failure("B", tier="L2"), failure("A")])
    session.save_merging()
    assert tiers() == ["", "L2", "L4"]


def test_a_file_that_is_gone_is_not_made_again_and_loses_nothing():
    content = save([failure()]).read_bytes()
    session = opened()
    give(session, 1, "L4")
    Path("run.csv").unlink()
    with pytest.raises(CafaError, match="safe in the journal"):
        session.save_merging()
    assert not Path("run.csv").exists()
    save(content)
    session.save_merging()
    assert tiers() == ["L4"]


def test_a_full_disk_leaves_the_file_whole(cli):
    content = save(failures(3000)).read_bytes()
    command = [*COMMAND, "label", "run.csv", "L4", "--trial", "T1", "--reviewer", "ana"]
    done = subprocess.run(
        command,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (99_000,) * 2),
    )
    assert (done.returncode, "safe in the journal" in done.stderr) == (2, True)
    assert Path("run.csv").read_bytes() == content
    assert len(list(Path().iterdir())) == 2
    assert cli("score", "run.csv").json["cier"] == 1


def test_parquet_gets_a_labelled_copy_that_is_kept_if_someone_edits_it(cli):
    duckdb.execute(f"copy (from '{save([failure('A'), failure('B', '=x')], 'source.csv')}') to 'run.parquet'")
    before = Path("run.parquet").read_bytes()
    assert "run.labelled.csv" in cli("label", "run.parquet", "L4", "--trial", "A", "--reviewer", "ana").err
    cli("label", "run.parquet", "L2", "--trial", "B", "--reviewer", "ana")
    assert (tiers("run.labelled.csv"), Path("run.parquet").read_bytes()) == (["L4", "L2"], before)
    assert read("run.labelled.csv")[1]["reference_text"] == "'=x"
    assert cli("score", "run.parquet").json == cli("score", "run.labelled.csv").json
    edited = save(Path("run.labelled.csv").read_text().replace("L4", "L3"), "run.labelled.csv").read_bytes()
    assert cli("label", "run.parquet", "L1", "--trial", "B", "--reviewer", "ana").code == 2
    assert Path("run.labelled.csv").read_bytes() == edited


def test_a_long_labelled_copy_keeps_its_order(cli):
    source = save([failure()], "source.csv")
    many = f"select source.* replace ('T' || range as test_id) from '{source}' as source, range(70000) order by range"
    duckdb.execute(f"copy ({many}) to 'run.parquet'")
    cli("label", "run.parquet", "L4", "--trial", "T69999", "--reviewer", "ana")
    found = [(each["test_id"], each["impact_level"]) for each in read("run.labelled.csv")]
    assert found == [(f"T{n}", "L4" * (n == 69999)) for n in range(70000)]


@pytest.mark.parametrize("said", ["one line", "two\nlines", "a\n\ngap"])
@pytest.mark.parametrize("ending", ["", "\n", "\n\n \n"])
def test_labels_land_on_their_rows_whether_or_not_each_is_one_line(cli, said, ending):
    def content(*given):
        rows = [failure(f"T{n}", said if n == 1 else "fine", tier=tier) for n, tier in enumerate(given)]
        return csv_text(rows).rstrip("\n") + ending

    save(content("", "", "", "", ""))
    cli("label", "run.csv", "L3", "--where", "test_id in ('T0', 'T3', 'T4')", "--yes", "--reviewer", "ana")
    assert Path("run.csv").read_text() == content("L3", "", "", "L3", "L3")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_labels_land_on_their_rows_all_through_a_long_file(cli, end):
    def content(tier):
        rows = [failure(f"T{n}", "é" * (n % 300), tier=tier * (n % 7 != 3)) for n in range(3000)]
        return (csv_text(rows) + "\n" * 200_000).replace("\n", end).encode()

    save(content(""))
    cli("label", "run.csv", "L3", "--where", "test_id[2:]::int % 7 <> 3", "--yes", "--reviewer", "ana")
    assert Path("run.csv").read_bytes() == content("L3")


def test_a_poll_tells_once_of_other_peoples_labels_and_never_of_ones_own():
    ours, theirs = opened(save(failures(3))), opened()
    with ThreadPoolExecutor() as threads:
        with ours.run.labels.lock:
            polled = threads.submit(ours.run.labels.poll)
            assert not wait([polled], 0.1).done
            give(ours, 1, "L4")
        assert polled.result() is False
    give(theirs, 2, "L3")
    give(ours, 3, "L2")
    assert (ours.run.labels.poll(), ours.run.labels.poll()) == (True, False)
