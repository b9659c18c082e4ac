"""Restarts, order, isolation, cores and inputs, as seen from inside a kernel (cases/spy.c)."""

import itertools
import os
import shutil
from collections import Counter, namedtuple
from pathlib import Path

import numpy as np
import pytest
from driver import wait_until

Call = namedtuple("Call", "worker n start_us end_us process")

LOGS = "source: spy.c\nkernel: logs\nrepetitions: 1\n"


@pytest.fixture
def spy(ksweep):
    """The file that the kernels write to."""
    path = ksweep.folder / "spy.log"
    ksweep.environment = ksweep.environment | {"SPY": str(path)}
    return path


def take_calls(spy):
    calls = [Call(*map(int, line.split())) for line in spy.read_text().splitlines()]
    spy.unlink()
    return calls


def by_worker(calls):
    return [list(group) for _, group in itertools.groupby(calls, lambda call: call.worker)]


def test_each_restart_is_a_fresh_process_with_a_new_seeded_order(ksweep, spy):
    path = ksweep.experiment(LOGS + "params: {n: {from: 1, to: 10}}\nrestarts: 3")

    def orders(seed):
        ksweep.run(path, seed=seed)
        return [tuple(Counter(call.n for call in each)) for each in by_worker(take_calls(spy))]

    first = orders(seed=1)
    assert [sorted(order) for order in first] == [list(range(1, 11))] * 3
    assert len(set(first)) == 3
    assert orders(seed=1) == first != orders(seed=2)


def test_isolated_cases_have_a_process_each(ksweep, spy):
    ksweep.run(ksweep.experiment(LOGS + "params: {n: [1, 2, 3]}\nrestarts: 2\nisolate: case"))
    counts = [len({call.n for call in each}) for each in by_worker(take_calls(spy))]
    assert set(counts) == {1} and len(counts) >= 6  # a case that noise disturbs is run again


def test_cpu_cases_never_share_a_process(ksweep, spy):
    ksweep.run(ksweep.experiment(LOGS + "params: {n: [1, 2, 3]}"))
    pairs = {(call.process, call.n) for call in take_calls(spy)}
    assert len(pairs) == len({process for process, _ in pairs}) >= 3


def test_isolation_on_a_device(ksweep, backend):
    path = ksweep.experiment("params: {n: [1, 2]}\nisolate: case")
    assert len(ksweep.run(path, *backend.flags).where(status="ok")) == 2


def test_launches_are_checked_ones_then_warmup_then_samples(ksweep, spy):
    def launches(**settings):
        buffers = "buffers:\n  src: {type: float, count: n, init: 1}\n"
        buffers += "  dst: {type: float, count: n, role: out}"
        ksweep.run(ksweep.experiment(LOGS + buffers), **settings)
        return len(take_calls(spy))

    # The first launch, the warm-up, the samples and the second input. If that comes last, one more.
    assert launches(warmup=4, repetitions=1) in (7, 8)
    assert launches(warmup=9, repetitions=3) in (14, 15)


def test_restarts_are_spaced(ksweep, spy):
    ksweep.run(ksweep.experiment(LOGS + "restarts: 3\nspacing: 1s"))
    starts = [each[0].start_us for each in by_worker(take_calls(spy))]
    assert starts[2] - starts[0] > 1.5e6  # the first may take longer to reach its kernel


def test_wrong_in_one_restart_is_wrong(ksweep, spy):
    path = ksweep.experiment("source: spy.c\nkernel: wrong_in_second_restart\nrestarts: 3")
    results = ksweep.run(path, status=1)
    assert results.row(status="wrong", time_us="") and not results.samples


def test_a_worker_does_not_outlive_its_run(ksweep, spy):
    def is_running(process):
        try:
            return ") Z " not in Path(f"/proc/{process}/stat").read_text()
        except OSError:
            return False

    with ksweep.started("run", ksweep.experiment(LOGS + "warmup: 20_000")) as run:
        wait_until(lambda: spy.exists() and "\n" in spy.read_text())
        run.kill()
    worker = spy.read_text().split()[4]
    wait_until(lambda: not is_running(worker))
    assert len(take_calls(spy)) < 20_000


def test_threads_are_pinned_to_allowed_cores(ksweep, spy):
    allowed = sorted(os.sched_getaffinity(0))
    if len(allowed) < 2:
        pytest.skip("needs two cores")
    path = ksweep.experiment("source: spy.c\nkernel: logs_cores\nlaunch: {threads: [1, 2]}")
    ksweep.run(path, "--only", "threads == 2")
    places = set(spy.read_text().splitlines())
    assert len(places) == 2 and places <= {f"1 {core}" for core in allowed}

    spy.unlink()
    os.sched_setaffinity(0, allowed[-1:])
    try:
        results = ksweep.run(path)
    finally:
        os.sched_setaffinity(0, allowed)
    assert results.row(threads=2)["status"] == "invalid"
    assert set(spy.read_text().splitlines()) == {f"1 {allowed[-1]}"}


@pytest.fixture
def first_sight(ksweep, spy):
    """The contents that a kernel finds in a buffer of 10,000 elements."""

    def contents(dtype, keys="", status=0, **settings):
        path = ksweep.experiment(f"""
            source: spy.c
            kernel: saves
            buffers: {{seen: {{type: {dtype}, count: 10000, {keys}}}}}
            args: [seen, int: 10000 * sizeof({dtype})]
            reference: ~""")
        ksweep.run(path, status=status, **settings)
        return np.fromfile(shutil.move(spy, ksweep.folder / "seen.raw"), dtype)

    return contents


@pytest.mark.sanitized
def test_inputs_are_random_by_default_and_follow_the_seed(first_sight):
    reals = first_sight("float32")
    assert 0 <= reals.min() < 0.01 and 0.99 < reals.max() < 1 and len(set(reals)) > 9900
    assert (first_sight("float32") == reals).all()
    assert (first_sight("float32", seed=2) != reals).mean() > 0.99
    assert first_sight("float16").max() < 1
    assert set(first_sight("int8")) == set(range(101))
    assert set(first_sight("int64", "init: {random: {from: -3, to: 3}}")) == set(range(-3, 4))


@pytest.mark.parametrize("dtype", ["uint8", "uint32", "float32"])
def test_an_output_may_equal_the_poison(ksweep, backend, first_sight, dtype):
    first_sight(dtype, "role: out", status=1)
    path = ksweep.experiment(f"""
        source: {{cuda: types.c, opencl: types.c, cpu: types.c}}
        kernel: copy
        buffers:
          poison: {{type: {dtype}, count: 10000, init: {{file: seen.raw}}}}
          seen: {{type: {dtype}, count: 10000, role: out}}
        args: [poison, seen, int: 10000 * sizeof({dtype}), int: 0]
        reference: ~
        variants:
          unverified:
          ok: {{reference: {{source: types.c}}}}
          wrong:
            args: [poison, seen, int: 9999 * sizeof({dtype}), int: 0]
            buffers: {{seen: {{expected: seen.raw}}}}""")
    rows = ksweep.run(path, *backend.flags, status=1).rows
    checked = "unverified" if dtype == "float32" else "ok"  # a float's first poison is NaN
    assert [row["status"] for row in rows] == ["unverified", checked, "wrong"]


def test_normal_inputs_have_their_mean_and_deviation(first_sight):
    standard = first_sight("float32", "init: normal")
    assert abs(standard.mean()) < 0.05 and abs(standard.std() - 1) < 0.05 and standard.max() > 3
    shifted = first_sight("uint8", "init: {normal: {mean: 250, sd: 3}}")
    assert np.median(shifted) == 250 and shifted.min() > 230 and shifted.max() == 255
