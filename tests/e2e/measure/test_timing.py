"""What is inside a time and what is not, and the warnings about times.

Noise only adds time, so these compare fastest samples, with wide margins.
"""

import contextlib
import os
import sys
from subprocess import PIPE, Popen

import pytest

pytestmark = pytest.mark.alone

TIMING = """
source: {cuda: timing.c, opencl: timing.c, cpu: timing.c}
buffers: {dst: {type: uint, count: 1, role: out}}
launch: {grid: 1, block: 1}
reference: ~
"""
SPY = "source: spy.c\nparams: {n: 1}\n"

# These can be true of a healthy kernel, on a machine that does other things.
CIRCUMSTANCES = {"busy_device", "restarts_disagree", "throttled"}

HOLD_GPU = """
import ctypes
cuda, context = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
assert cuda.cuInit(0) == cuda.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0) == 0
print(flush=True)
input()
"""
HOLD_CORE = """
import os, sys, time
os.sched_setaffinity(0, [int(sys.argv[1])])
print(flush=True)
while time.process_time() < 60: pass
"""


def fastest(results, **cells):
    return float(results.row(**cells)["min_us"])


def warnings(row):
    return set(row["warnings"].split())


def restarts(backend):
    """On shared cores a whole restart can be unlucky."""
    return 1 if backend.kind == "gpu" else 5


def others_seconds():
    """The CPU time that the machine has given to anything but this test's commands."""
    with open("/proc/stat") as counters:
        user_nice_system = map(int, counters.readline().split()[1:4])
    return sum(user_nice_system) / os.sysconf("SC_CLK_TCK") - sum(os.times()[:4])


def test_every_timer_sees_the_whole_kernel(ksweep, backend):
    path = ksweep.experiment(
        TIMING + "kernel: works\nparams: {steps: [2e5, 2e6]}\nargs: [dst, long: steps]"
    )
    timers = "auto,host" if backend.name == "cpu" else "auto,events,host"
    results = ksweep.run(
        path, *backend.flags, timer=timers, repetitions=9, restarts=restarts(backend)
    )
    best = {"cuda": {"cupti", "events"}, "opencl": {"events"}, "cpu": set()}[backend.name]
    assert {row["timer"] for row in results.rows} == best | {"host"}
    short, long = (
        [float(row["min_us"]) for row in results.where(steps=n)] for n in (200000, 2000000)
    )
    assert min(long) > 2e6 / 7e3  # a step a cycle, at 7 GHz
    assert max(long) < 2 * min(long)
    assert 4 * max(short) < min(long) and max(long) < 25 * min(short)


def test_cold_is_the_default_and_is_slower_than_warm(ksweep, backend):
    path = ksweep.experiment("""
        source: {cuda: timing.c, opencl: timing.c, cpu: timing.c}
        kernel: chases
        buffers:
          next: {type: int, count: 2^18, init: {formula: (i * 1664525 + 1013904223) % 2^18}}
          dst: {type: int, count: 1, role: out}
        args: [next, dst, int: 2000]
        launch: {grid: 1, block: 1}
        reference: ~
        repetitions: 15
        variants: {default: {}, other: {cache: [warm, dirty]}}""")
    results = ksweep.run(path, *backend.flags)
    warm = fastest(results, cache="warm")
    assert float(results.row(variant="default", cache="cold")["time_us"]) > 1.3 * warm
    assert float(results.row(cache="dirty")["time_us"]) > 1.3 * warm


def test_restoring_and_checking_are_outside_the_time(ksweep, backend):
    path = ksweep.experiment(
        TIMING.replace("count: 1, role: out", "count: 2^25, role: inout, init: 0")
        + "kernel: works\nargs: [dst, long: 1]\ncache: [cold, warm]\ntimer: [auto, host]"
    )
    # Copying the buffer's 128 MiB at 3 TB/s, or at 100 GB/s, takes longer than this.
    limit_us = 80 if backend.kind == "gpu" else 2000
    assert max(float(row["min_us"]) for row in ksweep.run(path, *backend.flags).rows) < limit_us


def test_short_calls_are_repeated_and_averaged(ksweep):
    results = ksweep.run(ksweep.experiment("source: twice.c\nparams: {n: [1, 4000]}\ncache: warm"))
    tiny = results.row(n=1)
    assert all(int(each["calls"]) > 1 for each in results.samples if each["case"] == tiny["case"])
    assert 0 < 5 * fastest(results, n=1) < fastest(results, n=4000)


def test_a_repeated_call_gains_nothing_from_the_one_before(ksweep):
    path = ksweep.experiment("""
        source: spy.c
        kernel: $variant
        params: {n: 1}
        cache: [cold, warm]
        variants:
          takes: &timed {params: {us: [0.5, 5]}, args: [src, dst, int: n, double: us]}
          remembers: *timed
          needs_fresh_buffers:
            buffers:
              src: {type: int, role: scratch, init: 1}
              dst: {type: int, role: inout, init: 1}
            args: [dst, src]
            reference: ~""")
    for row in ksweep.run(path).rows:
        assert float(row["min_us"]) >= 0.9 * float(row["us"] or 0), row


def test_each_doubtful_case_draws_its_warning_and_healthy_ones_none(ksweep, backend):
    path = ksweep.experiment(
        TIMING
        + """
kernel: works
args: [dst, long: 1e6]
repetitions: 9
variants:
  healthy:
    params: {steps: [2e5, 4e6]}
    args: [dst, long: steps]
    work: {flops: 2 * steps, bytes: 4}
    reference: {source: timing.c}
  timer_floor: {kernel: empty, args: [], buffers: ~, cache: warm}
  flat_time:
    kernel: discards
    params: {steps: [1e6, 1e7, 1e8]}
    args: [dst, long: steps]
    work: {flops: 2 * steps}
  above_peak: {work: {bytes: 1e13}}
  loose_tolerance: {buffers: {dst: {atol: 5e9}}, reference: {source: timing.c}}"""
    )
    results = ksweep.run(path, *backend.flags, restarts=restarts(backend))
    for variant in ("healthy", "timer_floor", "flat_time", "above_peak", "loose_tolerance"):
        drawn = set().union(*map(warnings, results.where(variant=variant)))
        allowed = CIRCUMSTANCES if backend.kind == "cpu" else set()
        assert drawn - allowed == {variant} - {"healthy"}, variant


@pytest.mark.backends("cuda", "opencl", "vulkan", "cpu")
def test_healthy_cases_do_not_all_draw_warnings_of_circumstance(ksweep, backend):
    path = ksweep.experiment("""
        source: [twice.cu, twice.cl, twice.comp, twice.c]
        params: {n: {from: 4e6, to: 4e6 + 7}}
        restarts: 2
        reference: ~
    """)
    before = others_seconds()
    drawn = [warnings(row) for row in ksweep.run(path, *backend.flags).rows]
    assert set().union(*drawn) <= CIRCUMSTANCES
    if all(drawn) and backend.kind == "cpu" and others_seconds() - before > 0.2:
        pytest.skip("other programs really were using the cores")
    assert set() in drawn


def test_restarts_that_disagree(ksweep):
    path = ksweep.experiment(
        SPY + "kernel: slow_in_even_restarts\nargs: [src, dst, int: n, double: 30000]\nrestarts: 4"
    )
    row = ksweep.run(path, env={"SPY": str(ksweep.folder / "count")}).row()
    assert "restarts_disagree" in warnings(row)
    assert float(row["ci_low_us"]) < 10_000 and float(row["ci_high_us"]) > 30_000


@pytest.mark.parametrize(("slow_us", "is_met"), [(50, True), (1000, False)])
def test_precision_adds_restarts_until_it_is_met_or_says_so(ksweep, slow_us, is_met):
    path = ksweep.experiment(f"""
        source: spy.c
        params: {{n: 1}}
        kernel: slow_in_even_restarts
        args: [src, dst, int: n, double: {slow_us}]
        precision: 50%
        cache: warm
        restarts: 6""")
    row = ksweep.run(path, env={"SPY": str(ksweep.folder / "count")}).row()
    assert int(row["restarts"]) in ((6, 12, 18, 24) if is_met else (30,))
    assert ("imprecise" in warnings(row)) != is_met


def test_another_process_on_the_device(ksweep, backend):
    path = ksweep.experiment(TIMING + "kernel: works\nargs: [dst, long: 1e7]")
    with contextlib.ExitStack() as others:
        scripts = [[HOLD_GPU]]
        if backend.kind == "cpu":
            scripts = [[HOLD_CORE, str(core)] for core in os.sched_getaffinity(0)]
        for script in scripts:
            other = others.enter_context(
                Popen([sys.executable, "-c", *script], stdin=PIPE, stdout=PIPE)
            )
            others.callback(other.kill)
            assert other.stdout.readline()
        row = ksweep.run(path, *backend.flags).row()
    assert "busy_device" in warnings(row) and row["samples"] == "5"
