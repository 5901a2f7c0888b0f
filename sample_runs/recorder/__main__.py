"""The recorder's command line."""

import argparse
import sys
from functools import partial
from pathlib import Path

from cafa_tui.errors import CafaError

_BANKING_SUITE = Path(__file__).parent.parent / "suite.csv"


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m cafa_tui.sample_runs.recorder",
        description="Record a run: each test as text, and as synthetic speech through Whisper. Run it again to resume.",
    )
    add = parser.add_argument
    add("out", type=Path, metavar="RUN", help="the CSV file to write")
    add("--suite", type=Path, default=_BANKING_SUITE, metavar="FILE", help="the tests (default: the banking suite)")
    add("--model", default="openai/whisper-tiny", metavar="NAME", help="a Whisper model (default: %(default)s)")
    add("--seed", type=int, default=0, metavar="N", help="seeds the noise (default: %(default)s)")
    add("--clips", nargs="+", default=[], metavar="TEST_ID:CONDITION", help="trials whose audio to keep")
    add("--overwrite", action="store_true", help="replace RUN if it exists")
    return parser


def main(argv: list[str] | None = None) -> int:
    args = _parser().parse_args(argv)
    try:
        # Imported here, so that a missing extra gets a remedy and --help works without it.
        from .recording import record
        from .whisper import transcribe

        count = record(
            args.suite,
            args.out,
            recognise=partial(transcribe, args.model),
            asr_version=args.model,
            seed=args.seed,
            clips=args.clips,
            overwrite=args.overwrite,
        )
    except ModuleNotFoundError as error:
        print(f'Recording needs {error.name}. In a clone of cafa-tui, run: pip install ".[record]"', file=sys.stderr)
        return 2
    except (CafaError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Stopped. Run the same command to resume.", file=sys.stderr)
        return 130
    print(f"Wrote {count} trials to {args.out}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
