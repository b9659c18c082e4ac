"""`search`: its spaces, rounds and finals."""

import re
import shutil
import signal
from collections import Counter
from statistics import median

import pytest
from driver import Results, parse_csv, wait_until
from lab import CPU, edit_journal, measurements
from searches import chosen, in_round, knobs, records, resume, rewind

# Spoils the file that $SAVED names as soon as it is loaded, as an editor might.
SAVES_ITSELF = """
#include <stdio.h>
#include <stdlib.h>
__attribute__((constructor)) static void save(void) {
    FILE *file = getenv("SAVED") ? fopen(getenv("SAVED"), "a") : NULL;
    if (file)
        fputs("}", file), fclose(file);
}
"""


@pytest.mark.sanitized
@pytest.mark.parametrize("strategy", ["random", "local", "model"])
def test_a_space_too_large_to_list(ksweep, strategy):
    search = f"{{strategy: {strategy}, cases: 20}}"
    path = knobs(ksweep, search, "where: [x % 10 == 3, y < x]", last="1e12")
    results = ksweep.run(path, "--only", "z != 2")
    assert len({row["case"] for row in results.where(status="ok")}) == len(results.rows) == 20
    for row in results.rows:
        assert int(row["x"]) % 10 == 3 and int(row["y"]) < int(row["x"]) and row["z"] != "2"
    assert f"A {strategy} search tried 20 of about 1e+23 cases" in results.process.stdout
    assert "unfinished" not in results.process.stdout


def test_on_every_backend(ksweep, backend):
    text = "launch: {items: n, block: [8, 16, 32], threads: 1}\nsearch: {cases: 2}"
    rows = ksweep.run(ksweep.experiment(text), *backend.flags, restarts=2).rows
    assert [row["status"] for row in rows] == ["ok"] * (1 if backend.name == "cpu" else 2)
    assert any(row["best"] == "1" and row["ci_low_us"] for row in rows)


def test_only_a_gpu_has_a_clock_and_a_temperature(ksweep, backend):
    samples = ksweep.run(ksweep.experiment(), *backend.flags).samples
    assert {bool(each["clock_mhz"] + each["temperature_c"]) for each in samples} == {
        backend.kind == "gpu"
    }


def test_the_seed_decides(ksweep):
    path = knobs(ksweep, "{strategy: random, cases: 8}")
    first, again, other = (chosen(ksweep.run(path, seed=seed).folder) for seed in (1, 1, 2))
    assert first == again and not any(case in first for case in other)


def test_a_small_space_is_tried_whole(ksweep):
    path = knobs(ksweep, "{cases: 500}", "where: [x + y <= 5]", last=20)
    results = ksweep.run(path)
    assert {row["case"] for row in results.rows} == {
        row["case"] for row in ksweep.table("plan", path, "--csv")
    }
    assert "tried 30 of 30 cases" in results.process.stdout
    assert len(ksweep.run(path, **{"search.cases": 1, "search": "none", "x": 1}).rows) == 12


def test_cases_that_are_one_in_a_trillion_are_found(ksweep):
    where = "where: [x % 1000 == 1, y % 1000 == 2, z % 1000 == 3, y % 999 == 2]"
    path = knobs(ksweep, "{cases: 2}", where, last="1e9", z="{from: 1, to: 1e9}")
    assert len(ksweep.run(path).where(status="ok")) == 2


def test_problems_and_variants_share_the_budget(ksweep):
    variants = "variants: {tuned: {}, baseline: {args: [src, dst, int: n]}}"
    results = ksweep.run(knobs(ksweep, "{cases: 22}", variants, n="[8, 9]"))
    counts = Counter((row["variant"], row["n"]) for row in results.rows)
    assert counts == {("tuned", "8"): 10, ("tuned", "9"): 10} | {("baseline", n): 1 for n in "89"}
    assert len(records(results.folder, "pick")) == 4


def test_more_problems_than_the_budget(ksweep):
    results = ksweep.run(knobs(ksweep, "{cases: 5}", n="{from: 1, to: 50}"))
    assert len(results.rows) == 5 and "different work" in " ".join(results.process.stdout.split())


def test_a_missing_device_costs_nothing(ksweep):
    text = "launch: {items: n, block: [8, 16, 32]}\ndefines: {U: [1, 2, 3]}\nsearch: {cases: 2}"
    flags = ["--backend", "cpu,cuda"]
    rows = ksweep.run(ksweep.experiment(text), *flags, env={"CUDA_VISIBLE_DEVICES": ""}).rows
    assert sorted(row["status"] for row in rows) == ["ok", "ok", "skipped"]


def test_failed_cases_count_and_never_win(ksweep):
    path = knobs(ksweep, "{strategy: random, cases: 12}")
    ksweep.write(path, (ksweep.folder / path).read_text().replace("n + 0 *", "n - z % 2 + 0 *"))
    results = ksweep.run(path, status=1)
    assert len(results.rows) == 12 and results.where(status="wrong")
    (pick,) = records(results.folder, "pick")
    assert results.row(case=pick["case"])["z"] == "2"
    wrong = results.where(status="wrong")[0]
    assert wrong["reason"] in ksweep("replay", results.folder, wrong["case"], status=1).stdout


@pytest.mark.parametrize("written", [0, 2, 6], ids=["before", "torn", "measuring"])
def test_the_same_times_give_the_same_choices(ksweep, written):
    folder = ksweep.run(knobs(ksweep, "{cases: 16}")).folder
    before = chosen(folder, 1, 2, 3)
    rewind(folder, in_round(3), more=written)
    assert len(resume(ksweep, folder).rows) == 16 and chosen(folder) == before
    whole = (folder / "journal.jsonl").read_bytes()
    resume(ksweep, folder)
    assert (folder / "journal.jsonl").read_bytes() == whole


@pytest.mark.parametrize("fastest", [0, 5])
def test_local_goes_on_from_the_fastest(ksweep, fastest):
    folder = ksweep.run(knobs(ksweep, "{strategy: local, cases: 200}", last="1e6")).folder
    cases = [case["case"] for case in records(folder, "case")]
    rewind(folder, in_round(2), lambda record: 1 + (cases.index(record["case"]) - fastest) % 99)
    resume(ksweep, folder)
    leaders = chosen(folder, 1)[fastest : fastest + 4]
    kept = [any(a[k] == b[k] for b in leaders for k in "xy") for a in chosen(folder, 2)]
    assert sum(kept) >= len(kept) / 3


@pytest.mark.sanitized
def test_luck_that_chose_the_winner_is_not_in_its_time(ksweep):
    folder = ksweep.run(knobs(ksweep, "{cases: 12}"), restarts=3).folder
    lucky = records(folder, "case")[7]["case"]

    def luck(record):
        return 1e-5 if record["case"] == lucky else 3e-5

    rewind(folder, lambda record: record["record"] == "finalist", luck)
    resume(ksweep, folder)
    rewind(folder, lambda record: record["record"] == "pick", luck)
    results = resume(ksweep, folder)
    fresh = [each for each in results.samples if each["confirmation"] == "1"]
    assert [each["case"] for each in fresh] == [lucky] * 3
    (winner,) = results.where(best=1)
    assert winner["case"] == lucky and winner["restarts"] == "3"
    assert float(winner["time_us"]) == pytest.approx(median(float(x["time_us"]) for x in fresh))
    assert [row["ci_low_us"] for row in results.where(restarts=1)] == [""] * 11
    assert results.process.stdout.split("vs best")[1].split("\n")[1].split()[0] == winner["x"]


def test_precision_narrows_the_winners_own_interval(ksweep):
    results = ksweep.run(knobs(ksweep, "{cases: 1}", "precision: 0.0001%"), restarts=24)
    assert sum(each["confirmation"] == "1" for each in results.samples) == 30
    assert results.rows[0]["restarts"] == "30"


def test_time_counts_across_resumes(ksweep):
    folder = ksweep.folder / "out"
    with ksweep.started("run", knobs(ksweep, "{time: 10min}"), "--out", folder) as process:
        wait_until(lambda: len(measurements(folder)) > 10)
        process.send_signal(signal.SIGINT)
        assert "unfinished" in process.communicate()[0]
    assert sum(record["seconds"] for record in records(folder, "spent")) > 0
    tried = chosen(folder)
    with (folder / "journal.jsonl").open("a") as journal:
        journal.write('{"record": "spent", "seconds": 600}\n')
    assert "unfinished" not in resume(ksweep, folder).process.stdout
    assert chosen(folder) == tried and len(records(folder, "pick")) == 1


def test_plan_counts_the_space_and_lists_a_sample(ksweep):
    path = knobs(ksweep, "{cases: 5}", last="1e6")
    assert ksweep("plan", path, "--count").stdout == "3000000000000\n"
    process = ksweep("plan", path, "--set", "search.cases=7", "--set", "search.strategy=random")
    assert "8 cases" in process.stdout
    assert all(word in process.stderr for word in ("random", "up to 7", "sample"))


def test_plan_counts_past_the_limit_of_a_sweep(ksweep):
    path = knobs(ksweep, "{cases: 5}", "where: [x > 1]", last=2000)
    assert ksweep("plan", path, "--count").stdout == f"{1999 * 2000 * 3}\n"


@pytest.mark.sanitized
def test_a_mistake_in_a_rare_case_is_located_and_passed_over(ksweep):
    path = knobs(ksweep, "{cases: 3}", last="1e9")
    text = (ksweep.folder / path).read_text()
    folder = ksweep.run(path).folder
    last = chosen(folder, 1)[-1]
    ksweep.write(path, text.replace("n + 0 *", f"n + 0 // (x - {last['x']}) *"))
    results = ksweep.run(path, status=2)
    assert re.search(r"^test\.yaml:3:.*zero", results.process.stderr, re.MULTILINE)
    assert len(results.where(status="ok")) == 3 and last not in chosen(results.folder)
    assert len(records(results.folder, "pick")) == 1
    assert "passed over" in resume(ksweep, results.folder).process.stdout


def with_source(ksweep, path, source):
    text = (ksweep.folder / path).read_text()
    ksweep.write(path, text.replace("source: twice.c\n", f"kernel: twice\nsource: {source}\n", 1))


def test_the_source_of_a_rare_case_is_kept_from_the_start(ksweep):
    path = knobs(ksweep, "{cases: 1}", "where: [z == 1 or z == 2 and x % 500_000 == 0]", last="1e6")
    with_source(ksweep, path, "k$z.c")
    for z in "12":
        shutil.copy(ksweep.folder / "twice.c", ksweep.folder / f"k{z}.c")
    results = ksweep.run(path)
    assert results.rows[0]["z"] == "1" and (results.folder / "inputs/k2.c").exists()


@pytest.mark.sanitized
def test_a_source_that_is_met_late_is_kept(ksweep):
    path = knobs(ksweep, "{cases: 3}", last="1e9")
    last = chosen(ksweep.run(path).folder, 1)[-1]
    ksweep.write(
        path, (ksweep.folder / path).read_text().replace("z: [", f"k: x == {last['x']}, z: [")
    )
    with_source(ksweep, path, "k$k.c")
    for k in "01":
        shutil.copy(ksweep.folder / "twice.c", ksweep.folder / f"k{k}.c")
    results = ksweep.run(path)
    (ksweep.folder / "k1.c").unlink()
    ksweep("replay", results.folder, results.row(k=1)["case"])
    resume(ksweep, results.folder)


def test_a_source_that_is_saved_meanwhile_fails_no_case(ksweep):
    text = "backend: cpu\ndefines: {U: {from: 1, to: 99}}\nsearch: {cases: 3, time: 10min}"
    path = ksweep.experiment(text)
    ksweep.write("twice.c", (ksweep.folder / "twice.c").read_text() + SAVES_ITSELF)
    env = {"SAVED": str(ksweep.folder / "twice.c")}
    assert len(ksweep.run(path, env=env).where(status="ok")) == 3
    assert (ksweep.folder / "twice.c").read_text().endswith("}")


def test_a_winner_that_proves_slower_gives_way(ksweep):
    folder = ksweep.run(knobs(ksweep, "{cases: 2}"), restarts=3).folder
    lucky, other = (case["case"] for case in records(folder, "case"))

    def luck(record):
        return 1e-5 if record["case"] == lucky else 1.5e-5

    for stage in ("finalist", "pick"):
        rewind(folder, lambda record, stage=stage: record["record"] == stage, luck)
        resume(ksweep, folder)
    rewind(
        folder, lambda r: r.get("restart") == 7, lambda r: 1e3 if r["restart"] > 4 else luck(r), 1
    )
    results = resume(ksweep, folder)
    assert [pick["case"] for pick in records(folder, "pick")] == [lucky, other]
    assert results.row(best=1)["case"] == other
    first = results.process.stdout.split("vs best")[1].split("\n")[1]
    assert first.split()[0] == results.row(case=other)["x"]


def test_steps_and_warnings_are_of_the_restarts_that_give_the_time(ksweep):
    folder = ksweep.run(knobs(ksweep, "{cases: 1}", "steps: [{name: a}, {name: b}]")).folder

    def change(record):
        record["warnings"] = "throttled" if record["restart"] == 3 else ""
        for step in record["steps"]:
            step["time_us"] = record["restart"]

    edit_journal(folder, change)
    results = Results(folder, ksweep("report", folder))
    assert "throttled" in results.rows[0]["warnings"]
    assert [row["time_us"] for row in parse_csv((folder / "steps.csv").read_text())] == ["3", "3"]


def test_a_run_that_lacks_readings_is_unfinished(ksweep):
    folder = ksweep.run(knobs(ksweep, "none", "observe: [energy]", last=1, z=1)).folder
    rewind(folder, lambda record: record["record"] == "observation")
    assert "unfinished" in ksweep("report", folder).stdout
    assert "unfinished" not in resume(ksweep, folder).process.stdout


@pytest.mark.parametrize("command", [["run", "--shard", "1/2"], ["submit", "--print"]])
def test_shards_are_refused(ksweep, command):
    process = ksweep(command[0], knobs(ksweep, "{cases: 5}"), *CPU, *command[1:], status=2)
    assert "--set search=none" in process.stderr and not (ksweep.folder / "results").exists()


@pytest.mark.sanitized
@pytest.mark.parametrize(
    ("search", "cause"),
    [
        ("{strategy: local}", "needs a budget"),
        ("local", "needs a budget"),
        ("{strategy: locl, cases: 5}", "did you mean 'local'"),
        ("{cases: 0}", "from 1 to"),
        ("{time: 0s}", "longer than 0"),
        ("{case: 5}", "did you mean 'cases'"),
        ("{cases: 5}\nwhere: [x < 0]", "no cases"),
        ("{strategy: all, cases: 5}", "'cases' allows only 5"),
        ("{cases: 5, from: nowhere}", "nowhere is not the results folder"),
        ("{cases: 5, always: w == 1}", "'w'"),
        ("{cases: 5, minimize: time_ms}", "time_us"),
        ("{cases: 5, minimize: time_us < 3}", "needs a number"),
        ("{cases: 5, minimize: best}", "'best'"),
    ],
)
def test_mistakes(ksweep, search, cause):
    assert cause in ksweep("run", knobs(ksweep, search), status=2).stderr
