"""The commands, their exit statuses and output, and the results folder."""

import contextlib
import json
import os
import pty
import re
import shutil
import signal
import statistics
import time

import pytest
from driver import Results, wait_until

CPU = ["--backend", "cpu"]
COLUMNS = """case variant backend device n block grid cache status reason time_us ci_low_us
    ci_high_us min_us samples restarts best gb_per_s gflop_per_s items_per_s compile_ms upload_ms
    download_ms registers shared_bytes local_bytes occupancy max_error timer warnings"""


@pytest.mark.sanitized
@pytest.mark.parametrize(
    ("command", "flags"),
    [
        ("run", "--out --set --only --backend --device --repetitions --restarts --jobs"),
        ("plan", "--csv --count --set"),
        ("devices", "--csv"),
    ],
)
def test_help(ksweep, command, flags):
    assert command in ksweep("--help").stdout
    assert set(flags.split()) <= set(re.findall(r"--\w+", ksweep(command, "--help").stdout))


@pytest.mark.sanitized
def test_version_and_bad_commands(ksweep):
    assert re.fullmatch(r"ksweep \d+\.\d+\.\d+\n", ksweep("--version").stdout)
    assert "'plan'" in ksweep("plna", status=2).stderr
    assert "missing.yaml" in ksweep("run", "missing.yaml", status=2).stderr
    assert ksweep("run", status=2).stderr


def test_devices_says_why_a_backend_is_missing(ksweep):
    process = ksweep("devices", env={"CUDA_VISIBLE_DEVICES": "", "OCL_ICD_VENDORS": "/nonexistent"})
    for backend in ("cpu", "cuda", "opencl"):
        assert re.search(backend + r"\W+\w+", process.stdout + process.stderr)


def test_a_missing_device_is_no_failure_but_measuring_nothing_is(ksweep):
    path = ksweep.experiment("backend: [cuda, cpu]")
    results = ksweep.run(path, env={"CUDA_VISIBLE_DEVICES": ""})
    assert results.row(backend="cpu")["status"] == "ok"
    assert results.row(backend="cuda", status="skipped", device="", time_us="")["reason"]
    ksweep.run(path, "--backend", "cuda", env={"CUDA_VISIBLE_DEVICES": ""}, status=3)


@pytest.mark.sanitized
def test_the_results_folder(ksweep, backend):
    path = ksweep.experiment("""
        params: {n: [100_000, 200_000]}
        work: {bytes: 8 * n, flops: n, items: n}""")
    results = ksweep.run(path, *backend.flags, "--restarts", 2, "--repetitions", 3, seed=5)

    row = results.row(n=100_000, status="ok", reason="", samples=6, restarts=2, best=1, max_error=0)
    assert set(COLUMNS.split()) <= set(row)
    samples = [sample for sample in results.samples if sample["case"] == row["case"]]
    assert " ".join(each["restart"] + each["repetition"] for each in samples) == "11 12 13 21 22 23"
    times = [float(sample["time_us"]) for sample in samples]
    time = (statistics.median(times[:3]) + statistics.median(times[3:])) / 2
    derived = {"time_us": time, "min_us": min(times), "items_per_s": 1e11 / time}
    derived |= {"gb_per_s": 800 / time, "gflop_per_s": 100 / time}
    assert {name: float(row[name]) for name in derived} == pytest.approx(derived, rel=1e-5)
    assert float(row["ci_low_us"]) < time < float(row["ci_high_us"])
    assert float(row["compile_ms"]) > 0
    if backend.name == "cuda":
        assert int(row["registers"]) > 0 and 0 < float(row["occupancy"]) <= 1
        assert float(row["upload_ms"]) > 0 and float(row["download_ms"]) > 0
    if backend.name == "cpu":
        assert row["registers"] == row["occupancy"] == row["block"] == row["grid"] == ""

    run = results.provenance
    assert (run["version"], run["seed"], run["protocol"]["restarts"]) == (1, 5, 2)
    assert "--restarts" in run["command"]
    assert row["device"] in [device["name"] for device in run["devices"]]
    assert all((results.folder / source).is_file() for source in run["sources"])
    assert "inputs/portable.h" in run["sources"]
    journal = (results.folder / "journal.jsonl").read_text().splitlines()
    assert [json.loads(line)["record"] for line in journal].count("measurement") == 4
    assert str(results.folder) in results.process.stdout


def test_a_run_never_overwrites_another(ksweep):
    path = ksweep.experiment()
    ksweep("run", path, *CPU)
    first = (ksweep.folder / "results/test/latest").resolve()
    journal = (first / "journal.jsonl").read_bytes()
    ksweep("run", path, *CPU)
    assert (ksweep.folder / "results/test/latest").resolve() != first
    assert ksweep("run", path, *CPU, "--out", first, status=None).returncode in (2, 3)
    assert (first / "journal.jsonl").read_bytes() == journal


@pytest.mark.parametrize("name", ["latest", "latest/results.csv"])
def test_a_latest_that_is_no_link_stops_a_run(ksweep, name):
    kept = ksweep.write(f"results/test/{name}", "of an older run")
    assert "latest is not a link" in ksweep("run", ksweep.experiment(), *CPU, status=3).stderr
    assert kept.read_text() == "of an older run"
    assert [path.name for path in (ksweep.folder / "results/test").iterdir()] == ["latest"]


def test_several_files_in_one_command(ksweep):
    shutil.copy(ksweep.folder / ksweep.experiment(), ksweep.folder / "right.yaml")
    ksweep("run", ksweep.experiment("args: [src, dst, int: 1]"), "right.yaml", *CPU, status=1)
    for name, status in (("test", "wrong"), ("right", "ok")):
        assert Results(ksweep.folder / "results" / name / "latest", None).row(status=status)


def test_results_that_cannot_be_stored(ksweep):
    process = ksweep("run", ksweep.experiment(), *CPU, "--out", "twice.c/out", status=3)
    assert "twice.c" in process.stderr


@pytest.mark.sanitized
def test_inputs_are_enough_to_run_again(ksweep):
    ksweep.write("a project/shared/factor.h", "#define FACTOR 2")
    ksweep.write("a project/kernels/inner.h", '#include "../shared/factor.h"')
    ksweep.write(
        "a project/kernels/scale.c",
        '#include "inner.h"\nvoid scale(const char *in, char *out) { *out = FACTOR * *in; }',
    )
    ksweep.write("a project/data/in.raw", "!")
    ksweep.write("a project/data/out.raw", "B")
    path = ksweep.write(
        "a project/experiments/it's.yaml",
        """
        source: ../kernels/scale.c
        buffers:
          a: {type: char, count: 1, init: {file: ../data/in.raw}}
          b: {type: char, count: 1, role: out, expected: ../data/out.raw}
        args: [a, b]
        restarts: 1""",
    )
    first = ksweep.run(path)
    shutil.rmtree(ksweep.folder / "a project")
    again = ksweep.run(first.folder / first.provenance["experiment"]["path"])
    assert again.row(status="ok")["case"] == first.row(status="ok")["case"]


def test_the_log_of_a_failed_case_has_what_it_printed(ksweep):
    ksweep.write("last.c", '#include <stdio.h>\nvoid last(float *p) { fputs("farewell", stderr); }')
    ksweep.write("typo.c", "// one\n// two\nvoid typo(float *p) { *p = undeclared; }")
    text = "args: [dst]\nvariants: {last: {source: last.c}, typo: {source: typo.c}}"
    results = ksweep.run(ksweep.experiment(text), status=1)
    for variant, words in (("last", "farewell"), ("typo", "typo.c:3")):
        log = results.folder / "logs" / f"{results.row(variant=variant)['case']}.log"
        assert words in log.read_text()
        assert variant in results.process.stdout


def test_missing_gnuplot_costs_only_the_figures(ksweep):
    (ksweep.folder / "bin").mkdir()
    for program in ("cc", "gcc", "cpp", "as", "ld"):
        (ksweep.folder / "bin" / program).symlink_to(shutil.which(program))
    path = ksweep.experiment("params: {n: [10, 20]}")
    results = ksweep.run(path, *CPU, env={"PATH": str(ksweep.folder / "bin")})
    assert len(results.where(status="ok")) == 2
    assert "gnuplot is not installed" in results.process.stdout
    assert not list(results.folder.glob("figures/*.png"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=lambda each: each.name)
def test_an_interrupted_run_keeps_what_it_measured(ksweep, number):
    path = ksweep.experiment("params: {n: {from: 1, to: 300}}\nisolate: case")
    journal = ksweep.folder / "out/journal.jsonl"
    with ksweep.started("run", path, *CPU, "--out", "out") as process:
        wait_until(lambda: journal.exists() and journal.read_text().count('"measurement"') >= 3)
        os.killpg(process.pid, number)
        process.communicate()
    assert process.returncode == 128 + number
    statuses = [row["status"] for row in Results(journal.parent, None).rows]
    assert set(statuses) == {"ok", "pending"} and statuses.count("ok") >= 3


def test_progress_is_one_line_on_a_terminal_and_plain_elsewhere(ksweep):
    path = ksweep.experiment("restarts: 3\nspacing: 0.3s")
    start = time.monotonic()
    plain = ksweep("run", path, *CPU)
    assert len(plain.stderr.splitlines()) <= (time.monotonic() - start) // 10
    assert "\x1b" not in plain.stderr + plain.stdout

    screen, terminal = pty.openpty()
    shown = b""
    with ksweep.started("run", path, *CPU, stderr=terminal, env={"TERM": "xterm"}) as process:
        os.close(terminal)
        with open(screen, "rb", buffering=0) as stream, contextlib.suppress(OSError):
            while part := stream.read(4096):
                shown += part
        assert process.wait() == 0
    assert len(re.findall(rb"\r(?!\n)", shown)) >= 2 and b"left" in shown


def test_plan_compile_checks_the_arguments(ksweep):
    path = ksweep.experiment("args: [src, dst, float: n]")
    [row] = ksweep.preview(path, status=1)
    assert "twice: argument 3 (float: n) is a scalar float" in row["reason"]
