"""`python -m ksweep`: the converters for T1 and T4, or else the `ksweep` command."""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path

from . import command, t1, t4


def convert(words: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m ksweep")
    formats = parser.add_subparsers(dest="format")
    for name, operand, purpose in [
        ("t1", "FILE", "Print the experiment for a tuning problem in the T1 format."),
        ("t4", "DIR", "Print a run's results as JSON in the T4 format."),
    ]:
        formats.add_parser(name, description=purpose).add_argument(
            "path", metavar=operand, type=Path
        )
    arguments = parser.parse_args(words)
    if arguments.format == "t4":
        print(json.dumps(t4.convert(arguments.path), indent=1))
        return
    experiment, remarks = t1.convert(arguments.path)
    sys.stdout.buffer.write(experiment.encode())
    for remark in remarks:
        print(f"Note: {remark}", file=sys.stderr)


if __name__ == "__main__":
    if sys.argv[1:2] not in (["t1"], ["t4"]):
        command.main()
    try:
        convert(sys.argv[1:])
    except (command.Error, OSError) as error:
        message = str(error).strip().removeprefix("ksweep: ").removeprefix("error: ")
        print(f"error: {message}", file=sys.stderr)
        sys.exit(command.BAD_INPUT)
