"""Experiments to search, and their journals. A test that needs certain times writes them into the
journal, and resumes."""

import json

from driver import Results

# The kernel takes x, y and z, which leave the problem as it is.
KNOBS = """
source: twice.c
params: {{n: {n}, x: {{from: 1, to: {last}}}, y: {{from: 1, to: {last}}}, z: {z}}}
args: [src, dst, int: n + 0 * (x % 2 + y % 2 + z)]
repetitions: 1
cache: warm
search: {search}
"""


def knobs(ksweep, search, more="", n=8, last=1000, z="[1, 2, 3]"):
    return ksweep.experiment(KNOBS.format(search=search, n=n, last=last, z=z) + more)


def records(folder, *kinds):
    every = map(json.loads, (folder / "journal.jsonl").read_text().splitlines())
    return [record for record in every if not kinds or record["record"] in kinds]


def chosen(folder, *rounds):
    cases = records(folder, "case")
    return [case["settings"] for case in cases if not rounds or case["place"]["round"] in rounds]


def rewind(folder, is_first_lost, time_of=None, more=0):
    """Drops the journal from a record on, or `more` after it, and gives the rest new times."""
    kept = records(folder)
    kept = kept[: more + next(i for i, record in enumerate(kept) if is_first_lost(record))]
    for record in kept:
        if time_of and record["record"] == "measurement":
            record["times_us"] = [time_of(record)]
    (folder / "journal.jsonl").write_text("".join(json.dumps(record) + "\n" for record in kept))


def in_round(number):
    return lambda record: record.get("place", {}).get("round") == number


def resume(ksweep, folder):
    return Results(folder, ksweep("resume", folder))
