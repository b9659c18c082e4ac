"""`sanitize`: races and stray reads that leave the results right. The kernels are in sanitize/."""

import json
import re
import shutil

import pytest
from driver import ROOT, Results

KERNELS = ROOT / "tests/e2e/measure/sanitize"
CPU = ["--backend", "cpu"]
QUICK = {"restarts": 1, "spacing": 0}
UNCHECKED = re.compile(r"Some cases could not be checked by .*")
# What a machine may lack. Any other note is a failure.
ABSENT = re.compile(r"is not installed|libomp-dev|[Nn]ot supported|cores allowed")

# A lower rank is faster. Ranks 0 and 1 read past their input, and discard the value.
RANKED = """
source: ranked.c
kernel: twice
defines: {RANK: [0, 1, 2, 3]}
"""
RANKED_SOURCE = """
#include <unistd.h>
void twice(const float *src, float *dst, int n) {
    static const int delays_us[] = {0, 3000, 12000, 48000};
    if (RANK < 2)
        (void)((const volatile float *)src)[n];
    for (int i = 0; i < n; i++)
        dst[i] = 2 * src[i];
    usleep(delays_us[RANK]);
}
"""


def records(run, kind):
    lines = (run.folder / "journal.jsonl").read_text().splitlines()
    return [record for record in map(json.loads, lines) if record["record"] == kind]


def log_of(run, row):
    return (run.folder / "logs" / f"{row['case']}.log").read_text()


def require_tools(run):
    """Skips where a tool is missing or refuses the device, which must then be a note."""
    notes = {note for record in records(run, "sanitized") for note in record["notes"]}
    assert all(ABSENT.search(note) for note in notes), notes
    if notes:
        assert UNCHECKED.search(run.process.stdout)
        pytest.skip(" ".join(notes))


def statuses(run):
    return [row["status"] for row in sorted(run.rows, key=lambda row: row["RANK"])]


def sanitized_ranks(run):
    return sorted(run.row(case=record["case"])["RANK"] for record in records(run, "sanitized"))


def check_finding(ksweep, backend, name, finding, in_log, **settings):
    path = KERNELS / name / "case.yaml"
    run = ksweep.run(path, *backend.flags, sanitize="all", status=None, **QUICK, **settings)
    if run.row(variant="right")["status"] == "invalid":
        pytest.skip(run.row(variant="right")["reason"])
    assert run.row(variant="right")["status"] == "ok"
    require_tools(run)
    faulty = run.row(variant="faulty")
    assert (faulty["status"], faulty["time_us"], run.process.returncode) == ("wrong", "", 1)
    if name == "race-b" and backend.kind == "gpu" and "found by" not in faulty["reason"]:
        return  # there the missing barrier spoils the result, before any tool runs
    assert re.search(finding, faulty["reason"]), faulty["reason"]
    assert re.search(in_log, log_of(run, faulty))


@pytest.mark.backends("cuda")
def test_a_warp_that_is_trusted_to_run_in_step(ksweep, backend):
    finding = r"data race in shared memory at kernel\.cu:\d+, found by .*racecheck"
    check_finding(ksweep, backend, "race-a", finding, "Race reported between", groups=64)


@pytest.mark.backends("cuda", "opencl")
def test_a_missing_barrier(ksweep, backend):
    check_finding(ksweep, backend, "race-b", r"data race .* at kernel\.c[lu]:\d+", "[Rr]ace", n=256)


@pytest.mark.backends("cpu")
def test_a_missing_atomic_in_openmp(ksweep, backend):
    check_finding(ksweep, backend, "race-c", r"data race at kernel\.c:\d+", "ThreadSanitizer")


@pytest.mark.backends("cpu")
def test_a_vector_load_that_is_partly_outside(ksweep, backend):
    finding = r"buffer-overflow in a read at kernel\.c:\d+"
    check_finding(ksweep, backend, "overread-c", finding, "AddressSanitizer")


@pytest.mark.parametrize("index", ["n", "-1"])
def test_a_stray_read_whose_value_is_discarded(ksweep, backend, index):
    kernel = """
        #include "portable.h"
        KERNEL stray(input src, output dst, int n) {
            float value = ((GLOBAL const volatile float *)src)[STRAYS ? %s : 0];
            double_all(src, dst, n);
            if (value == 12345.5f)
                dst[0] = 0;
        }
        """
    for extension in ("c", "cl", "cu"):
        ksweep.write(f"stray.{extension}", kernel % index)
    path = ksweep.experiment("""
        source: [stray.cu, stray.cl, stray.c]
        kernel: stray
        defines: {STRAYS: [0, 1]}
        sanitize: all
        """)
    run = ksweep.run(path, *backend.flags, status=None)
    require_tools(run)
    assert run.row(STRAYS=0)["status"] == "ok"
    stray = run.row(STRAYS=1, status="wrong")
    assert re.search(r"read.* at stray\.c[lu]?:3, found by", stray["reason"]), stray["reason"]
    assert "wrong under a sanitizer" in log_of(run, stray)


@pytest.mark.parametrize(
    ("name", "only"),
    [
        ("steps", "variant in [own_keys, loop_with_offsets, copies_keep_order, steps_in_setup]"),
        ("calls", "variant in [round_trip, output_on_the_host, queue_and_buffers_of_opencl]"),
    ],
)
def test_right_steps_and_calls_raise_no_alarm(ksweep, backend, cases, name, only):
    short = {"delay": 10} if name == "steps" else {}
    run = ksweep.run(
        cases / f"{name}.yaml", *backend.flags, "--only", only, sanitize="all", **short
    )
    require_tools(run)
    assert {row["status"] for row in run.rows} == {"ok"}
    assert len(records(run, "sanitized")) == len(run.rows) > 1


@pytest.mark.backends("cuda", "opencl")
def test_no_placement_raises_an_alarm(ksweep, backend, cases):
    only = ["--only", "variant == contents and first == 1"]
    run = ksweep.run(cases / "placements.yaml", *backend.flags, *only, sanitize="all")
    require_tools(run)
    assert len(run.where(status="ok")) == len(records(run, "sanitized")) == 5


@pytest.mark.backends("opencl")
def test_work_groups_race_unless_a_fence_may_order_them(ksweep, backend):
    if backend.kind == "gpu" or not shutil.which("oclgrind"):
        pytest.skip("needs Oclgrind, and a device on which the race does not show")
    folder = shutil.copytree(KERNELS / "last-group", ksweep.folder / "last")
    arguments = [folder / "case.yaml", *backend.flags]
    run = ksweep.run(*arguments, sanitize="all", **QUICK)
    assert run.row()["status"] == "ok" and "cannot follow work-groups" in run.process.stdout
    source = folder / "kernel.cl"
    source.write_text(source.read_text().replace("mem_fence(", "// mem_fence("))
    run = ksweep.run(*arguments, sanitize="all", status=1, **QUICK)
    assert "data race in global memory" in run.row(status="wrong")["reason"]


@pytest.fixture
def ranked(ksweep):
    ksweep.write("ranked.c", RANKED_SOURCE)
    return ksweep.experiment(RANKED + "repetitions: 3\nrestarts: 6")


def test_nothing_is_sanitized_by_default(ksweep, ranked):
    run = ksweep.run(ranked, *CPU, restarts=1)
    assert statuses(run) == ["ok"] * 4 and not records(run, "sanitized")
    assert "sanitize" not in run.provenance["protocol"]


def test_the_next_best_is_sanitized_until_one_is_right(ksweep, ranked):
    run = ksweep.run(ranked, *CPU, sanitize="best", status=1)
    assert statuses(run) == ["wrong", "wrong", "ok", "ok"]
    assert sanitized_ranks(run) == ["2"] == [row["RANK"] for row in run.where(best=1)]
    assert run.provenance["protocol"]["sanitize"] == "best"


def test_the_winner_of_a_search_is_sanitized(ksweep, ranked):
    path = ksweep.experiment(RANKED + "restarts: 6\nsearch: {cases: 4}")
    run = ksweep.run(path, *CPU, sanitize="best", status=1)
    assert statuses(run) == ["wrong", "wrong", "ok", "ok"]
    assert sanitized_ranks(run) == ["2"] and "unfinished" not in run.process.stdout


def test_resume_sanitizes_what_is_left(ksweep, ranked):
    run = ksweep.run(ranked, *CPU, sanitize="all", restarts=1, status=1)
    journal = run.folder / "journal.jsonl"
    lines = journal.read_text().splitlines(keepends=True)
    journal.write_text("".join(lines[:-3]))
    assert "unfinished" in ksweep("report", run.folder, status=None).stdout
    assert "unfinished" not in ksweep("resume", run.folder, status=1).stdout
    assert statuses(run) == ["wrong", "wrong", "ok", "ok"] and sanitized_ranks(run) == ["2", "3"]


def test_the_best_of_merged_shards_has_been_sanitized(ksweep, ranked):
    shards = [
        ksweep.run(ranked, *CPU, "--shard", f"{i}/2", sanitize="best", status=None) for i in (1, 2)
    ]
    out = ksweep.folder / "merged"
    process = ksweep("merge", *(shard.folder for shard in shards), "--out", out, status=1)
    merged = Results(out, process)
    assert statuses(merged) == ["wrong", "wrong", "ok", "ok"] and "2" in sanitized_ranks(merged)
    assert "AddressSanitizer" in log_of(merged, merged.row(RANK=0))
    assert "unfinished" not in process.stdout + process.stderr


def test_a_missing_runtime_is_a_note(ksweep, ranked):
    script = '#!/bin/sh\ncase $1 in -print-file-name=*) echo "${1#*=}";; *) exec cc "$@";; esac\n'
    compiler = ksweep.write("bare-cc", script)
    compiler.chmod(0o755)
    run = ksweep.run(ranked, *CPU, sanitize="all", restarts=1, env={"CC": str(compiler)})
    assert statuses(run) == ["ok"] * 4
    assert run.process.stdout.count("libasan.so is not installed") == 1


@pytest.mark.backends("opencl")
def test_a_tool_that_fails_is_a_note(ksweep, backend):
    ksweep.write("bin/oclgrind", "#!/bin/sh\necho 'Error: no licence'\nexit 3\n").chmod(0o755)
    path = f"{ksweep.folder}/bin:{ksweep.environment['PATH']}"
    run = ksweep.run(ksweep.experiment("sanitize: all"), *backend.flags, env={"PATH": path})
    assert run.row()["status"] == "ok"
    assert "could not be checked by Oclgrind: no licence" in run.process.stdout


def test_an_unknown_choice_is_refused(ksweep):
    assert "best" in ksweep("plan", ksweep.experiment("sanitize: bets"), status=2).stderr
