"""The strategies `model` and `all`, and a search's `always`, `from`, `minimize` and `time`."""

import json
import shutil
from statistics import median

import pytest
from driver import Results
from searches import chosen, in_round, knobs, records, resume, rewind

# Takes `nap` microseconds, and touches `pages` new pages.
NAPS = """
#include <sys/mman.h>
#include <unistd.h>
void twice(const float *src, float *dst, int n, int nap, int pages) {
    char *fresh = mmap(0, 4096L * pages + 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (int page = 0; page < pages; page++)
        fresh[4096L * page] = 1;
    munmap(fresh, 4096L * pages + 1);
    usleep(nap);
    for (int i = 0; i < n; i++)
        dst[i] = 2 * src[i];
}
"""


def naps(ksweep, params, search, more=""):
    ksweep.write("naps.c", NAPS)
    return ksweep.experiment(
        f"source: naps.c\nkernel: twice\nparams: {{n: 8, {params}}}\ncache: warm\n"
        f"args: [src, dst, int: n, int: nap, int: pages]\nsearch: {search}\n{more}"
    )


def answer(folder, round_number, outcome):
    """Rewinds to before that round, and gives each case the time of `outcome`, or a failure."""
    rewind(folder, in_round(round_number))
    settings = {case["case"]: case["settings"] for case in records(folder, "case")}
    kept = records(folder)
    for record in kept:
        if record["record"] == "measurement":
            time_us = outcome(**settings[record["case"]])
            record |= {"times_us": [time_us]} if time_us else {"status": "invalid"}
    (folder / "journal.jsonl").write_text("".join(json.dumps(record) + "\n" for record in kept))


@pytest.mark.sanitized
@pytest.mark.parametrize("target", [150, 800])
def test_the_model_learns_where_times_are_short(ksweep, target):
    results = ksweep.run(knobs(ksweep, "{cases: 200}"), **{"search.cases": 48})
    assert "A model search" in results.process.stdout
    for number in range(2, 6):
        answer(results.folder, number, lambda x, **_: 1 + abs(x - target))
        resume(ksweep, results.folder)
    assert median(abs(case["x"] - target) for case in chosen(results.folder, 4, 5)) < 100


def test_the_model_learns_from_failures(ksweep):
    folder = ksweep.run(knobs(ksweep, "{cases: 200}")).folder
    answer(folder, 2, lambda x, y, **_: x > 600 and 1 + y % 7)
    resume(ksweep, folder)
    assert sum(case["x"] > 600 for case in chosen(folder, 2)) >= 13


def test_the_model_takes_strings_and_axes_that_depend_on_others(ksweep):
    more = "defines: {KIND: [a, b, c], W: {from: 1, to: x}, pair: [{P: 1, Q: u}, {P: 0.5, Q: v}]}"
    rows = ksweep.run(knobs(ksweep, "{cases: 14}", more + "\nproblem: [n]", last=9)).rows
    assert len({row["case"] for row in rows if int(row["W"]) <= int(row["x"])}) == 14


def test_a_stored_search_keeps_its_strategy(ksweep):
    folder = ksweep.run(knobs(ksweep, "{strategy: local, cases: 16}")).folder
    before = chosen(folder, 1, 2)
    default = ksweep.run(knobs(ksweep, "{cases: 16}")).folder
    rewind(folder, in_round(2))
    shutil.copy(folder / "journal.jsonl", default)
    assert "A local search" in resume(ksweep, default).process.stdout
    assert chosen(default, 1, 2) == before


@pytest.mark.sanitized
def test_all_screens_every_case_and_restarts_only_finalists(ksweep):
    path = knobs(ksweep, "{strategy: all}", "where: [x + y <= 5]", last=20)
    results = ksweep.run(path, restarts=2)
    assert len(chosen(results.folder, 1)) == len(results.where(status="ok")) == 30
    assert len(results.where(stage="screening")) >= 25 and len(results.where(winner=1)) == 1
    assert "An exhaustive search tried 30 of 30" in results.process.stdout
    endless = knobs(ksweep, "{strategy: all}", last="1e9")
    assert "cannot go through" in ksweep("plan", endless, status=2).stderr


@pytest.mark.sanitized
def test_always_finds_its_cases_in_any_space_and_measures_them_in_full(ksweep):
    always = "x == 7 and y in [1, 999_999_999] and z > 2 or (y == 5 and x == 5 and z == 1)"
    path = knobs(ksweep, f"{{cases: 2, always: '{always}'}}", last="1e12")
    results = ksweep.run(path, restarts=2)
    found = sorted((row["x"], row["y"], row["z"]) for row in results.rows if row["ci_low_us"])
    assert found == [("5", "5", "1"), ("7", "1", "3"), ("7", "999999999", "3")]
    vague = ksweep("plan", path, "--set", "search.always=x % 2^39 == 0", status=2)
    assert "too many combinations" in vague.stderr


def test_always_counts_toward_the_budget_and_says_if_it_finds_nothing(ksweep):
    variants = "variants: {tuned: {}, library: {args: [src, dst, int: n]}}"
    path = knobs(ksweep, "{cases: 6, always: variant == library or x == 3 and y == 4}", variants)
    results = ksweep.run(path)
    assert len(results.rows) == 6 and len(results.where(x=3, y=4)) == 3
    assert "No case meets" in ksweep.run(path, "--set", "search.always=x in [0, -1]").process.stdout


@pytest.mark.sanitized
def test_from_starts_at_the_best_of_another_problem_and_is_kept(ksweep):
    earlier = ksweep.run(knobs(ksweep, "{strategy: random, cases: 12}"))
    winner = earlier.row(winner=1)
    path = knobs(ksweep, "{cases: 16}", n=16, z="[1, 2, 30]")
    (ksweep.folder / "sub").mkdir()
    for name in (path, "twice.c", "portable.h"):
        shutil.move(ksweep.folder / name, ksweep.folder / "sub")
    results = ksweep.run(f"sub/{path}", seed=5, **{"search.from": earlier.folder})
    cases = chosen(results.folder, 1, 2)
    first = cases[0]
    assert (first["n"], str(first["x"]), str(first["y"])) == (16, winner["x"], winner["y"])
    assert first["z"] == min(int(winner["z"]), 2)
    shutil.rmtree(earlier.folder)
    rewind(results.folder, in_round(1), more=1)
    resume(ksweep, results.folder)
    assert chosen(results.folder, 1) == cases[:8]


def test_from_an_unrelated_run_is_a_note(ksweep):
    earlier = ksweep.run(ksweep.experiment(), "--backend", "cpu").folder
    path = knobs(ksweep, f"{{cases: 3, from: {earlier.name}}}", last=2)
    results = ksweep.run(path, **{"search.from": earlier.name})
    assert "could not start from" in results.process.stdout and len(results.rows) == 3
    assert ksweep("plan", path, "--count", "--set", "search=none").stdout == "12\n"


@pytest.mark.sanitized
def test_minimize_can_choose_a_slower_winner(ksweep):
    path = naps(ksweep, "pair: [{nap: 20000, pages: 1}, {nap: 0, pages: 200}]", "{strategy: all}")
    results = ksweep.run(path, repetitions=1, restarts=2, **{"search.minimize": "page_faults"})
    if not results.rows[0]["page_faults"]:
        pytest.skip("page_faults cannot be read here")
    winner = results.row(winner=1)
    assert winner["pages"] == "1" and "It minimized page_faults" in results.process.stdout
    stages = [
        each for each in records(results.folder, "observation") if each["case"] == winner["case"]
    ]
    assert len(stages) == 3
    (best,) = json.loads(ksweep("best", results.folder, "--format", "json").stdout)
    assert best["case"] == winner["case"]
    assert Results(results.folder, ksweep("report", results.folder)).row(winner=1) == winner


def test_a_case_without_a_cost_cannot_win(ksweep):
    path = knobs(ksweep, "{strategy: all, minimize: -x if y < 3 else inf}", last=4, z=1)
    winner = ksweep.run(path).row(winner=1)
    assert winner["x"] == "4" and int(winner["y"]) < 3


def test_a_cost_that_cannot_be_read_ends_the_search(ksweep):
    results = ksweep.run(knobs(ksweep, "{cases: 200, minimize: energy * time_us}"), status=2)
    assert "no winner" in results.process.stderr and "NVML" in results.process.stdout
    assert len(results.rows) == 32 and "unfinished" not in results.process.stdout


def test_a_hopeless_case_is_checked_but_gets_few_samples(ksweep):
    path = naps(ksweep, "pages: 0, nap: [0, 40000]", "{cases: 2, always: nap == 0, time: 10min}")
    folder = ksweep.run(path, repetitions=6).folder
    naps_of = {case["case"]: case["settings"]["nap"] for case in records(folder, "case")}
    fast, slow = sorted(records(folder, "measurement")[:2], key=lambda x: naps_of[x["case"]])
    kept = [*records(folder, "plan", "search", "case"), fast]
    (folder / "journal.jsonl").write_text("".join(json.dumps(record) + "\n" for record in kept))
    row = resume(ksweep, folder).row(case=slow["case"])
    assert (row["status"], row["samples"], len(fast["times_us"])) == ("ok", "2", 6)
    assert ksweep.run(path, repetitions=6, search="none").row(nap=40000)["samples"] == "6"


@pytest.mark.sanitized
def test_a_round_that_runs_out_of_time_leaves_no_case_behind(ksweep):
    folder = ksweep.run(knobs(ksweep, "{cases: 8, time: 10min}"), restarts=2, spacing="10ms").folder
    fourth = records(folder, "measurement")[3]
    rewind(folder, lambda record: record == fourth)
    with (folder / "journal.jsonl").open("a") as journal:
        journal.write('{"record": "spent", "seconds": 600}\n')
    results = resume(ksweep, folder)
    assert [row["status"] for row in results.rows] == ["ok"] * 3
    assert sorted(row["stage"] for row in results.rows) == ["confirmation", *["screening"] * 2]
    assert "more closely" in results.process.stdout and "unfinished" not in results.process.stdout
    ksweep("replay", folder, results.row(winner=1)["case"])
    assert resume(ksweep, folder).rows == results.rows
