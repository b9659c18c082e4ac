"""A case on several devices, and host code that runs beside a device.

PoCL gives two real devices. On a GPU, the one device is used twice."""

import os

import pytest

pytestmark = pytest.mark.backends("cuda", "opencl")

KERNELS = """
    #include "portable.h"
    KERNEL twice(GLOBAL const float *src, GLOBAL float *dst, int n, int fault) {
        int i = FIRST;
        if (i < n && !(fault == 1 && i == 7))
            dst[i] = 2 * src[i];
        if (fault == 2 && i == 0)
            dst[-1] = 1;
        if (fault == 3 && i == n - 1)
            ((GLOBAL float *)src)[i] = -5;
    }
"""
SPLIT = """
    source: [split.cu, split.cl]
    kernel: twice
    devices: 2
    params: {n: 4096, share: n // devices, fault: 0}
    buffers:
      src: {type: float, count: n, device: each}
      part: {type: float, count: share, role: scratch, device: each}
      dst: {type: float, count: n, role: out}
    launch: {items: share, block: 64}
    steps:
      - for: {k: {from: 0, to: devices - 1}}
        device: k
        steps:
          - args: [src + k * share, part, int: share, int: fault * k]
          - copy: {from: part, to: dst + k * share}
"""


@pytest.fixture
def ksweep(ksweep):
    ksweep.environment |= {"POCL_DEVICES": "pthread pthread"}
    for name in ("split.cu", "split.cl"):
        ksweep.write(name, KERNELS)
    return ksweep


def pair(backend):
    return ["--backend", backend.name, "--device", "gpu,gpu" if backend.kind == "gpu" else "cpu"]


@pytest.mark.both_builds
def test_a_problem_is_split_over_as_many_devices_as_there_are(ksweep, backend):
    path = ksweep.experiment(SPLIT + "    baseline: devices == 1\n    work: {bytes: 8 * n}")
    results = ksweep.run(path, *pair(backend), devices="1,2,4")
    one, two, four = results.rows
    assert [row["status"] for row in results.rows] == ["ok", "ok", "skipped"]
    assert "needs 4 devices" in four["reason"] and "has 2" in four["reason"]
    assert one["timer"] == two["timer"] == "host" and float(two["speedup"]) > 0
    assert one["memory_share"] and not two["memory_share"]
    assert ("more than once" in results.process.stdout) == (backend.kind == "gpu")


def test_the_buffers_of_every_device_are_checked(ksweep, backend):
    results = ksweep.run(ksweep.experiment(SPLIT), *pair(backend), status=1, fault="1,2,3")
    unwritten, outside, changed = [row["reason"] for row in results.where(status="wrong")]
    assert "dst[2055]" in unwritten
    assert "device 1's part[-1] was written" in outside
    assert "the input device 1's src[4095] changed" in changed


def test_steps_without_a_device_wait_for_all_and_pinned_memory_is_shared(ksweep, backend):
    text = """
        source: [split.cu, split.cl]
        kernel: twice
        devices: 2
        params: {n: 2^18, half: n // 2}
        buffers:
          src: {type: float, count: n}
          sent: {type: float, count: n, role: scratch, device: 1}
          shared: {type: float, count: n, role: scratch, placement: pinned}
          dst: {type: float, count: n, role: out}
        steps:
          - copy: {from: src, to: sent}
          - {args: [src, shared, int: half, int: 0], device: 0}
          - {args: [sent + half, shared + half, int: half, int: 0], device: 1}
          - copy: {from: shared, to: dst}"""
    results = ksweep.run(ksweep.experiment(text), *pair(backend))
    assert results.row()["status"] == "ok"
    assert len((results.folder / "steps.csv").read_text().splitlines()) == 1 + 4
    assert "Every check passed" in ksweep("replay", results.folder, results.row()["case"]).stdout


def test_only_the_hosts_clock_covers_several_devices(ksweep, backend):
    row = ksweep.run(ksweep.experiment(SPLIT), *pair(backend), status=3, timer="events").row()
    assert row["status"] == "invalid" and "timer: host" in row["reason"]


@pytest.mark.parametrize(
    "old, new, words",
    [
        ("device: k", "device: k + 1", "there is no device 2"),
        ("device: k", "device: 0", "no step runs on device 1"),
        ("count: n, device: each", "count: n", "'src' is on device 0"),
        ("role: out}", "role: out, device: each}", "only an in or scratch buffer"),
        ("devices: 2", "devices: 17", "may use 16 devices"),
    ],
)
def test_a_mistake_is_explained(ksweep, old, new, words):
    assert words in ksweep("plan", ksweep.experiment(SPLIT.replace(old, new)), status=2).stderr


@pytest.mark.parametrize(
    "text, listed, words",
    [("", "0,1", "--device all"), (SPLIT, "0,5", "has devices '0,5' of one model")],
    ids=["no devices", "missing"],
)
def test_a_list_of_devices_must_make_sense(ksweep, text, listed, words):
    flags = ["--backend", "opencl", "--device", listed]
    assert words in ksweep("run", ksweep.experiment(text), *flags, status=2).stderr


def test_a_parameter_named_devices_keeps_its_meaning(ksweep):
    path = ksweep.experiment("params: {n: 100 * devices, devices: [1, 3]}")
    rows = ksweep.run(path, "--backend", "cpu").rows
    assert [(row["n"], row["status"]) for row in rows] == [("100", "ok"), ("300", "ok")]


HOST = """
    #include <omp.h>
    #include <time.h>
    // Waits until the device has written its half, which it does only if it runs at the same time.
    void rest(const float *src, volatile float *dst, int first, int n, int threads) {
        time_t end = time(0) + 2;
        while (dst[first - 1] != 2 * src[first - 1] && time(0) < end)
            ;
        for (int i = first; i < n; i++)
            dst[i] = 2 * src[i] + (omp_get_max_threads() != threads);
    }
"""
BESIDE = """
    source: [split.cu, split.cl]
    params: {n: 4096, half: n // 2}
    buffers:
      src: {type: float, count: n, placement: host}
      sent: {type: float, count: n, role: scratch}
      part: {type: float, count: half, role: scratch}
      dst: {type: float, count: n, role: out, placement: pinned}
    launch: {items: half, block: 64, threads: [1, 2]}
    steps:
      - call: rest
        source: host.c
        flags: [-fopenmp]
        args: [src, dst, int: half, int: n, int: threads]
        stream: 0
      - {copy: {from: src, to: sent}, stream: 1}
      - {kernel: twice, args: [sent, part, int: half, int: 0], stream: 1}
      - {copy: {from: part, to: dst}, stream: 1}
"""


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_a_call_on_its_own_stream_runs_beside_the_device_with_its_threads(ksweep, backend):
    """The breakdown runs each step alone, so there the call gives up waiting."""
    ksweep.write("host.c", HOST)
    results = ksweep.run(ksweep.experiment(BESIDE), *backend.flags, threads=2)
    assert results.row()["status"] == "ok" and float(results.row()["time_us"]) < 900_000


def test_a_call_beside_the_device_follows_its_own_stream(ksweep, backend):
    text = """
        source: [split.cu, split.cl]
        buffers:
          src: {type: float, count: n}
          between: {type: float, count: n, role: scratch}
          dst: {type: float, count: n, role: out}
        params: {n: 2^18}
        steps:
          - {kernel: twice, args: [src, between, int: n, int: 0], stream: 3}
          - {call: halve, source: halve.c, args: [between, int: n], memory: host, stream: 3}
          - {kernel: twice, args: [between, dst, int: n, int: 0], stream: 3}"""
    ksweep.write("halve.c", "void halve(float *x, int n) { while (n--) x[n] /= 2; }")
    assert ksweep.run(ksweep.experiment(text), *backend.flags).row()["status"] == "ok"


def test_a_merged_run_still_says_that_a_device_was_used_twice(ksweep, backend):
    flags = ["--backend", backend.name, "--device", f"{backend.kind},{backend.kind}"]
    path = ksweep.experiment(SPLIT)
    shards = [ksweep.run(path, *flags, "--shard", f"{i}/2", n="128,256").folder for i in (1, 2)]
    assert ksweep("merge", *shards, "--out", "merged").stdout.count("more than once") == 1


@pytest.mark.backends("cuda")
def test_a_variable_is_filled_on_every_device(ksweep, backend):
    code = """
        __constant__ float factor[1];
        __global__ void twice(const float *src, float *dst, int n, int fault) {
            dst[blockIdx.x * 64 + threadIdx.x] = factor[0] * src[blockIdx.x * 64 + threadIdx.x];
        }"""
    ksweep.write("split.cu", code)
    factor = "buffers:\n      factor: {type: float, count: 1, init: 2, symbol: factor}"
    path = ksweep.experiment(SPLIT.replace("buffers:", factor))
    assert ksweep.run(path, *pair(backend)).row()["status"] == "ok"
