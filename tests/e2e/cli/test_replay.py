"""`ksweep replay`, alone and under the tools that it is for."""

import os
import re
import shlex
import shutil
import subprocess

import pytest
from driver import BINARY, DEADLINE_S

STRAY = """
    source: {cuda: bounds.c, opencl: bounds.c, cpu: bounds.c}
    kernel: stray_write
    params: {n: 1024, offset: [-4, 4096]}
    args: [src, dst, int: n, dst, long: offset]
"""


def under(tool, ksweep, *args):
    """Everything that the tool and the replay print."""
    words = shlex.split(tool)
    if not shutil.which(words[0]):
        pytest.skip(f"no {words[0]}")
    return subprocess.run(
        [*words, BINARY, "replay", *args],
        env=ksweep.environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=DEADLINE_S,
    ).stdout


def test_the_command_in_a_log_shows_the_fault_again_from_the_stored_sources(ksweep, backend):
    file = ksweep.experiment(STRAY)
    out = ksweep.folder / "it's here"
    ksweep("run", file, *backend.flags, "--set", "offset=-4", "--out", out, status=1)
    (log,) = (out / "logs").iterdir()
    command = shlex.split(re.search(r"ksweep (replay .*)", log.read_text())[1])
    (ksweep.folder / "bounds.c").unlink()
    before = sorted(out.rglob("*"))
    (temporary := ksweep.folder / "tmp").mkdir()
    replayed = ksweep(*command, status=1, env={"TMPDIR": str(temporary)})
    assert re.match(r"wrong: .*dst\[-1\]", replayed.stdout)
    assert sorted(out.rglob("*")) == before
    assert not list(temporary.glob("scratch-*"))


def test_a_right_case_passes_with_its_setup_and_reference(ksweep, backend):
    file = ksweep.experiment("""
        setup:
          source: twice.c
          buffers: {seed: {type: float, count: n, role: scratch, init: 3}}
          args: [seed, src, int: n]
        launch: {items: n, block: [32, 64]}
    """)
    run = ksweep.run(file, *backend.flags)
    case = run.rows[-1]["case"]
    assert ksweep("replay", run.folder, case).stdout == "Every check passed in 1 launch.\n"
    assert "in 3 launches" in ksweep("replay", run.folder, case[:6], "--launches", 3).stdout
    assert "has no case 'nothing'" in ksweep("replay", run.folder, "nothing", status=2).stderr


@pytest.mark.backends("cpu", "cuda")
def test_a_case_that_fails_late_is_launched_until_it_does(ksweep, cases, backend):
    only = "variant == bad_value and first == 5"
    run = ksweep.run(cases / "sometimes.yaml", *backend.flags, "--only", only, status=1)
    assert "in launch 5" in ksweep("replay", run.folder, run.row()["case"], status=1).stdout


@pytest.mark.backends("cpu")
def test_a_kernel_that_exits_does_not_pass(ksweep, cases, backend):
    run = ksweep.run(cases / "process.yaml", *backend.flags, "--only", "variant == exits", status=1)
    replayed = ksweep("replay", run.folder, run.row()["case"], status=1)
    assert replayed.stdout == "crashed: exit status 0 while the kernel ran\n"


@pytest.mark.backends("cpu")
def test_a_replay_on_one_core_starts_no_threads(ksweep, backend):
    file = ksweep.experiment("source: lonely.c\nparams: {n: 2^20}")
    run = ksweep.run(file, *backend.flags, status=None)
    pinned = f"taskset -c {min(os.sched_getaffinity(0))}"
    assert "Every check passed" in under(pinned, ksweep, run.folder, run.row()["case"])


@pytest.mark.backends("cpu")
def test_gdb_and_valgrind_name_the_line_that_crashes(ksweep, backend):
    run = ksweep.run(ksweep.experiment(STRAY), *backend.flags, offset=4096, status=1)
    case = run.row(status="crashed")["case"]
    trace = under("gdb -q -batch -ex run -ex bt --args", ksweep, run.folder, case)
    assert "bounds.c:6" in trace and "Can't read data" not in trace
    report = under("valgrind -q", ksweep, run.folder, case)
    assert re.search(r"Invalid write of size 1\n.*bounds\.c:6", report)
    assert report.index("Invalid write") == report.index("Invalid") and "uninit" not in report


@pytest.mark.backends("cuda")
def test_compute_sanitizer_names_the_line_that_crashes(ksweep, backend):
    run = ksweep.run(ksweep.experiment(STRAY), *backend.flags, offset=4096, status=1)
    report = under("compute-sanitizer", ksweep, run.folder, run.row(status="crashed")["case"])
    assert re.search(r"Invalid __global__ write of size 1 .*\n.*bounds\.c:6", report)


@pytest.mark.backends("cpu", "cuda")
def test_a_memory_checker_finds_a_read_just_past_a_buffer(ksweep, backend):
    for extension in ("c", "cu"):
        ksweep.write(
            f"stray.{extension}",
            """
            #include "portable.h"
            KERNEL stray(input src, output dst, int n) {
                float value = ((const volatile float *)src)[n];
                double_all(src, dst, n);
                if (value == 12345.5f)
                    dst[0] = 0;
            }
            """,
        )
    path = ksweep.experiment("source: [stray.cu, stray.c]\nkernel: stray")
    run = ksweep.run(path, *backend.flags)
    tool = "compute-sanitizer" if backend.name == "cuda" else "valgrind -q"
    report = under(tool, ksweep, run.folder, run.row(status="ok")["case"])
    assert re.search(r"Invalid (__global__ )?read of size 4.*\n.*stray\.cu?:3", report)


@pytest.mark.backends("cuda")
@pytest.mark.alone
def test_nsight_compute_sees_one_launch_of_the_kernel_and_no_other(ksweep, backend):
    run = ksweep.run(ksweep.experiment(), *backend.flags)
    tool = "ncu --clock-control none --metrics sm__inst_executed.sum"
    report = under(tool, ksweep, run.folder, run.row()["case"])
    if "ERR_NVGPUCTRPERM" in report:
        pytest.skip(f"user {os.getuid()} may not read the GPU's counters")
    assert re.findall(r'Profiling "(\w+)', report) == ["twice"]
    assert "Every check passed" in report
